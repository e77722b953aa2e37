"""Picks the parser by what a file holds, whatever its name says."""

import io
import re

import olefile

from toolkeep.documents import kinds
from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers import (
    doc,
    docx,
    epub,
    mail,
    notebook,
    odf,
    ods,
    outlook,
    pdf,
    pptx,
    prose,
    rtf,
    xls,
    xlsx,
)
from toolkeep.documents.parsers.output import DRM, LOCKED, Text
from toolkeep.documents.parsers.packages import Package
from toolkeep.text.charsets import decode_page
from toolkeep.text.webpage import text_of_html

_UNKNOWN = "is damaged, or is not the kind of file that its name says"
_OLDEST_WORKBOOKS = (b"\x09\x00", b"\x09\x02", b"\x09\x04", b"\x09\x08")  # Bare records, with no container.
_PICTURES_ONLY = re.compile(rb"(?:\s|\[(?:Slide \d++|Picture)(?:: [^\]\n]*+)?\])*+")


def parse(kind: str, data: bytes) -> Text:
    try:
        text = _parsed(kind, data)
    except Unreadable as error:
        if kind == kinds.FOREIGN.name and error.flaw.cause == _UNKNOWN:
            raise Unreadable("is in a format that cannot be read, unless it is exported as PDF") from None
        raise
    # Such as a scan that was pasted into Word. To give its empty text would say that it has no words.
    if all(map(_PICTURES_ONLY.fullmatch, text.pieces)) and any(b"[Picture" in piece for piece in text.pieces):
        raise Unreadable("holds only pictures, whose words cannot be read")
    return text


def _parsed(kind: str, data: bytes) -> Text:
    text = Text()
    if data.startswith(b"PK"):
        _read_package(Package(data), text)
    elif data.startswith(olefile.MAGIC):
        _read_compound_file(data, text)
    elif kinds.is_rtf(data):
        rtf.read(data, text)
    elif kind == kinds.NOTEBOOK.name:
        notebook.read(data, text)
    elif kind != kinds.PDF.name and kinds.is_mail(data):
        mail.read(data, text)
    elif b"%PDF-" in data[:1024]:  # Readers allow some junk before it.
        pdf.read(data, text)
    elif kinds.is_html(data):
        text.write(text_of_html(decode_page(data, None, is_markup=True)))
    elif kind == kinds.WORKBOOK.name and data.startswith(_OLDEST_WORKBOOKS):
        xls.read(data, text)
    else:
        raise Unreadable(_UNKNOWN)
    return text


def _read_package(package: Package, text: Text) -> None:
    if package.is_encrypted or (odf.MANIFEST in package and b"encryption-data" in package.read(odf.MANIFEST)):
        raise Unreadable(LOCKED)
    if epub.CONTAINER in package:
        epub.read(package, text)
    elif odf.CONTENT in package:
        body = next(element for _, element in package.stream(odf.CONTENT, *odf.BODIES, starts=True))
        {odf.TEXT: odf.read_text, odf.SPREADSHEET: ods.read}.get(body.tag, odf.read_slides)(package, text)
    else:
        main = next(iter(package.linked("", "officeDocument")), "")
        if main.endswith(".bin"):
            xls.read_values(package.data, text)
        elif reader := {"word": docx.read, "ppt": pptx.read, "xl": xlsx.read}.get(main.lower().partition("/")[0]):
            reader(package, main, text)
            for name in package.linked(main, "aFChunk"):
                _read_import(package.read(name), name, text)
        else:
            raise Unreadable(_UNKNOWN)


def _read_import(data: bytes, name: str, text: Text) -> None:
    """Programs that make Word files often leave a web page or another document in one, for Word to merge in."""
    if name.lower().endswith(".txt"):
        text.write(decode_page(data, None, is_markup=False))
    elif data.startswith(b"PK") or kinds.is_rtf(data) or kinds.is_mail(data):
        text.write(b"".join(_parsed(kinds.PROSE.name, data).pieces).decode().strip("\n"))
    else:
        text.write(text_of_html(decode_page(data, None, is_markup=True)))


def _read_compound_file(data: bytes, text: Text) -> None:
    """The container of Office's older formats, and of any Office file with a password."""
    file = olefile.OleFileIO(io.BytesIO(data))
    if file.exists("EncryptedPackage"):
        raise Unreadable(LOCKED if not file.exists("\6DataSpaces/TransformInfo/DRMEncryptedTransform") else DRM)
    if file.exists(outlook.PROPERTIES):
        outlook.read(file, text)
    elif file.exists("Workbook") or file.exists("Book"):
        xls.read(data, text)
    elif file.exists("WordDocument"):
        doc.read(data, text)
    elif file.exists("PowerPoint Document"):
        prose.read(data, "ppt", text)
    else:
        raise Unreadable(_UNKNOWN)
