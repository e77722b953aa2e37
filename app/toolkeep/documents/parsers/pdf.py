"""PDF, by PDFium."""

import ctypes
import io
import re
from collections.abc import Iterator
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers.output import DRM, LOCKED, Text, as_typed, aside
from toolkeep.documents.parsers.pdf_hyphens import mend_hyphens
from toolkeep.documents.parsers.pdf_lines import read_lines
from toolkeep.documents.parsers.pdf_rows import join_rows
from toolkeep.text.images import MOST_BYTES

LONGEST_SIDE = 1568  # Models scale a larger picture down.

_MOST_SCALE = 4
_SMALL_PNG_BYTES = 400_000
# A scan may carry a little real text, such as a stamp or a page number.
_MOST_STAMPED_CHARACTERS = 200
_MOST_CHARACTERS_WITH_MARGINS = 800  # Courts and signing services add whole lines there.
_MARGIN = 0.1  # Of the page, on each side.
_MOST_PLAIN_SEGMENTS = 200  # Frames and rules have fewer. Letters that were turned into outlines have more.
_MEANINGLESS = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read(data: bytes, text: Text) -> None:
    document = _open(data)
    pages, scans = [], set()
    for number in range(1, len(document) + 1):
        page = _page(document, number)
        words = as_typed("\n".join(join_rows(read_lines(page))))
        if _is_scan(page, words):
            scans.add(number)
        pages.append("\n".join(filter(None, [words, *_annotations(page)])))
        page.close()
    for number, words in enumerate(mend_hyphens(pages), 1):
        text.start_part("Page", "scanned" if number in scans else "")
        if words:
            text.write_exactly(words)
    text.scans = sorted(scans)
    for index in range(document.count_attachments()):
        text.write(aside("Attachment", document.get_attachment(index).get_name()))


def inspect(data: bytes) -> tuple[int, bool]:
    document = _open(data)
    for number in range(1, len(document) + 1):
        _page(document, number).close()
    return len(document), pdfium.FPDF_GetSecurityHandlerRevision(document) != -1


def draw(data: bytes, numbers: list[int]) -> list[bytes]:
    document = _open(data)
    document.init_forms()  # Without it, what was filled into a form is not drawn.
    pictures = []
    for number in numbers:
        if not 1 <= number <= len(document):
            raise Unreadable(f"has no page {number}")
        page = _page(document, number)
        scale = min(_MOST_SCALE, (LONGEST_SIDE - 0.5) / max(page.get_size()))  # Sizes are rounded up.
        pictures.append(_encoded(page.render(scale=scale).to_pil()))
        page.close()
    return pictures


def warm_up() -> None:
    """Has PDFium list the system's fonts, and Pillow load its encoders."""
    Image.preinit()
    document = pypdfium2.PdfDocument.new()
    pdfium.FPDFPageObj_Destroy(pdfium.FPDFPageObj_NewTextObj(document, b"Helvetica", 12))
    document.close()


def _open(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        causes = {pdfium.FPDF_ERR_PASSWORD: LOCKED, pdfium.FPDF_ERR_SECURITY: DRM}
        raise Unreadable(causes.get(error.err_code, "is damaged")) from None


def _page(document: Any, number: int) -> Any:
    try:
        return document[number - 1]
    except pypdfium2.PdfiumError:
        raise Unreadable(f"is damaged: page {number} cannot be opened") from None


def _is_scan(page: Any, words: str) -> bool:
    """Whether the page shows words, or may, that are not in its text."""
    sample = words[:500]
    if len(_MEANINGLESS.findall(sample)) * 2 > len(sample) > 20:  # Its font does not say which letters it draws.
        return True
    if len(words) > _MOST_CHARACTERS_WITH_MARGINS:
        return False
    pictured, segments = 0.0, 0
    for each, scale in _objects(page, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject, 1):
        kind = pdfium.FPDFPageObj_GetType(each)
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictured += scale * _area_scale(each)
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            segments += pdfium.FPDFPath_CountSegments(each)
        elif (
            kind == pdfium.FPDF_PAGEOBJ_TEXT
            and words
            and pdfium.FPDFTextObj_GetTextRenderMode(each) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
        ):
            return False  # The scanner has laid the words that it recognised over the picture.
    width, height = page.get_size()
    if not words:
        return bool(pictured > width * height * 0.02 or segments > _MOST_PLAIN_SEGMENTS)
    return bool(pictured > width * height * 0.4 and len(_within_margins(page)) <= _MOST_STAMPED_CHARACTERS)


def _within_margins(page: Any) -> str:
    left, bottom, right, top = page.get_bbox()
    across, down = _MARGIN * (right - left), _MARGIN * (top - bottom)
    return str(page.get_textpage().get_text_bounded(left + across, bottom + down, right - across, top - down))


def _objects(parent: Any, count: Any, get: Any, scale: float) -> Iterator[tuple[Any, float]]:
    """Each thing that is drawn, with the factor by which the groups around it enlarge its area."""
    for index in range(count(parent)):
        each = get(parent, index)
        if pdfium.FPDFPageObj_GetType(each) == pdfium.FPDF_PAGEOBJ_FORM:
            inner = scale * _area_scale(each)
            yield from _objects(each, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject, inner)
        else:
            yield each, scale


def _area_scale(drawn: Any) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(drawn, matrix)
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def _annotations(page: Any) -> Iterator[str]:
    """Comments, and what was filled into a form."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind == pdfium.FPDF_ANNOT_WIDGET:
            yield as_typed(_field(page.pdf, annotation))
        elif kind not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
            said, author = (_string(pdfium.FPDFAnnot_GetStringValue, annotation, key) for key in (b"Contents", b"T"))
            yield as_typed(aside("Comment", said, author))
        pdfium.FPDFPage_CloseAnnot(annotation)


def _field(document: Any, widget: Any) -> str:
    document.init_forms()
    name = _string(pdfium.FPDFAnnot_GetFormFieldName, document.formenv, widget)
    value = _string(pdfium.FPDFAnnot_GetFormFieldValue, document.formenv, widget)
    value = value or _string(pdfium.FPDFAnnot_GetStringValue, widget, b"V")
    return "" if value == "Off" else aside(" ".join(["Field", *name.split()]), value)


def _string(get: Any, *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _encoded(image: Image.Image) -> bytes:
    """PNG keeps print sharp and small. For photographs and scanners' noise, JPEG is far smaller."""
    for kind, quality, most in (("PNG", 0, _SMALL_PNG_BYTES), ("JPEG", 85, MOST_BYTES), ("JPEG", 40, MOST_BYTES)):
        buffer = io.BytesIO()
        image.save(buffer, kind, quality=quality, compress_level=3)
        if buffer.tell() <= most:
            break
    return buffer.getvalue()
