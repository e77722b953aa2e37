"""Tells which files are documents: first by name, and then, since names lie, by their first bytes."""

import re
from dataclasses import dataclass
from typing import Literal

from toolkeep.text.encoding import is_binary


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    """The extractor's name."""
    version: int
    """Raise it whenever the same bytes would give another text, so that kept texts are made anew."""
    is_text: bool = False
    """Whether such a file is usually text itself. `form_of` knows about a given file."""
    part: Literal["page", "slide", "sheet"] | None = None


PDF = Kind("pdf", 1, part="page")
PROSE = Kind("prose", 1)
RTF = Kind("rtf", 1, is_text=True)
SLIDES = Kind("slides", 1, part="slide")
WORKBOOK = Kind("workbook", 1, part="sheet")
MAIL = Kind("mail", 1, is_text=True)
OUTLOOK = Kind("outlook", 1)
NOTEBOOK = Kind("notebook", 1, is_text=True)
FOREIGN = Kind("foreign", 1)
"""Formats that have no parser. They count as documents so that a search names them."""
KINDS = (PDF, PROSE, RTF, SLIDES, WORKBOOK, MAIL, OUTLOOK, NOTEBOOK, FOREIGN)

_EXTENSIONS = {
    PDF: "pdf",
    PROSE: "docx docm dotx dotm doc odt ott epub",
    RTF: "rtf",
    SLIDES: "pptx pptm potx potm ppsx ppsm ppt pps odp otp odg",
    WORKBOOK: "xlsx xlsm xltx xltm xlsb xls xlt ods ots",
    MAIL: "eml",
    OUTLOOK: "msg",
    NOTEBOOK: "ipynb",
    FOREIGN: "pages numbers xps oxps djvu mobi azw3 wpd wps hwp vsd vsdx one pst",
}
_OFFICE = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"
_MEDIA_TYPES = {
    PDF: "application/pdf",
    PROSE: f"{_OFFICE}.wordprocessingml.document {_OPEN_DOCUMENT}.text application/msword application/epub+zip",
    RTF: "application/rtf text/rtf",
    SLIDES: f"{_OFFICE}.presentationml.presentation {_OPEN_DOCUMENT}.presentation application/vnd.ms-powerpoint",
    WORKBOOK: f"{_OFFICE}.spreadsheetml.sheet {_OPEN_DOCUMENT}.spreadsheet application/vnd.ms-excel",
    MAIL: "message/rfc822",
    OUTLOOK: "application/vnd.ms-outlook",
    NOTEBOOK: "application/x-ipynb+json",
}
_BY_EXTENSION = {extension: kind for kind, listed in _EXTENSIONS.items() for extension in listed.split()}
_BY_MEDIA_TYPE = {media_type: kind for kind, listed in _MEDIA_TYPES.items() for media_type in listed.split()}
# Browsers on Windows send a CSV as Excel's type, and Graphviz and gettext share extensions with Office's templates.
_USUALLY_TEXT = {"csv", "tsv", "txt", "md", "json", "dot", "pot", "mht", "mhtml"}

_SNIFFED_BYTES = 1024
_RTF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_HTML_START = re.compile(rb"\s*(?:<[?!][^>]*>\s*)*<(?:html|head|meta|body|table|style|div)\b", re.IGNORECASE)
_MAIL_START = re.compile(rb"\s*(?:From .*\n)?[!-9;-~]+:")
_MAIL_HEADER = re.compile(rb"^(?:from|to|subject|date|received|message-id|mime-version):", re.IGNORECASE | re.MULTILINE)

Form = Literal["binary", "source", "plain"]
"""
- `binary`: a document that can be read only through its extracted text.
- `source`: a document that is text itself, such as a notebook. It can also be read raw, and edited.
- `plain`: an ordinary text file with a document's name, such as a Git LFS pointer. There is nothing to extract.
"""


def kind_of(path: str, content_type: str, is_binary: bool = False) -> Kind | None:
    """By the extension or, failing that, by the media type that the file was stored with."""
    extension = path.rpartition(".")[2].lower() if "." in path else ""
    if kind := _BY_EXTENSION.get(extension):
        # Office keeps the name of whoever has `a.docx` open in `~$a.docx`.
        return None if path.startswith("~$", path.rfind("/") + 1) else kind
    if extension in _USUALLY_TEXT and not is_binary:
        return None
    return _BY_MEDIA_TYPE.get(content_type.partition(";")[0].lower())


def form_of(kind: Kind, data: bytes) -> Form:
    """It looks only at the start of the file, and parses nothing."""
    if is_binary(data) or data.startswith((b"%PDF-", b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return "binary"
    if not data:
        return "plain" if kind.is_text else "source"
    if kind is NOTEBOOK:
        return "source" if _start(data).lstrip().startswith(b"{") else "plain"
    if kind in (MAIL, OUTLOOK) or b"multipart/related" in _start(data):  # Word's "single file web page" is a mail.
        return "source" if is_mail(data) else "plain"
    return "source" if is_rtf(data) or (kind is not PDF and is_html(data)) else "plain"


def is_rtf(data: bytes) -> bool:
    return _RTF_START.match(data, 0, _SNIFFED_BYTES) is not None


def is_html(data: bytes) -> bool:
    """Many programs export a web page under the name `.xls` or `.doc`."""
    return _HTML_START.match(_start(data)) is not None


def is_mail(data: bytes) -> bool:
    start = _start(data, 16 * _SNIFFED_BYTES)
    return bool(_MAIL_START.match(start) and _MAIL_HEADER.search(start))


def _start(data: bytes, size: int = _SNIFFED_BYTES) -> bytes:
    """The ASCII in the first bytes, whether they are UTF-8 or UTF-16."""
    return data[:size].lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")
