"""The lines of a PDF's page, in the order in which it draws them, and where each lies."""

import ctypes
import math
import re
import struct
from array import array
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import Any

import pypdfium2.raw as pdfium

from toolkeep.documents.parsers.pdf_hyphens import HYPHEN

_LINE = re.compile(rf"[^\s{HYPHEN}][^\n{HYPHEN}]*{HYPHEN}?")
_WORD = re.compile(r"\S+")
# Lam with alef, and the name of God: Arabic fonts draw each as one glyph. Here they are spelled backwards.
_BACKWARD_LIGATURE = re.compile("[\u0622\u0623\u0625\u0627]\u0644|\u0647\u0644\u0644\u0627?")
_RECTANGLE = struct.Struct("4f")
_CELL_GAP = 0.8  # In font sizes. A narrower gap counts too if it is well over the line's spaces.


class _Characters:
    """Positions are places in `text`. Coordinates are turned so that the page's text runs from left to right."""

    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        count = self._page.count_chars()
        # Wide tables are often drawn sideways, and PDFium orders text as if the page were the right way up.
        angles = sorted(pdfium.FPDFText_GetCharAngle(self._page.raw, count * quarter // 4) for quarter in (1, 2, 3))
        self._quarter_turns = round(max(0, angles[1]) / (math.pi / 2)) % 4
        if (upright := -self._quarter_turns % 4) != pdfium.FPDFPage_GetRotation(page.raw):
            pdfium.FPDFPage_SetRotation(page.raw, upright)
            self._page = page.get_textpage()
            count = self._page.count_chars()
        self._raw = self._page.raw
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = max(0, pdfium.FPDFText_GetText(self._raw, 0, count, buffer) - 1)
        units = bytes(buffer)[: 2 * written]
        self.text = units.decode("utf-16-le", "surrogatepass")
        self.has_pairs = len(self.text) != written
        if self.has_pairs:  # PDFium counts a character beyond U+FFFF as two.
            self.text = "".join(map(chr, array("H", units)))
        self._is_one_to_one = written == count
        self._box, self._x, self._y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        self._sizes: dict[float, float] = {}
        if "\u0644" in self.text:
            self.text = _BACKWARD_LIGATURE.sub(self._in_order, self.text)

    def _in_order(self, found: re.Match[str]) -> str:
        """PDFium turns Arabic around letter by letter, even within one glyph, whose letters were in order already."""
        start, end = found.span()
        glyph = self.sides(start)
        if self.sides(end - 1) != glyph:
            return found[0]
        is_part = any(self.sides(each) == glyph for each in (start - 1, end) if 0 <= each < len(self.text))
        return found[0] if is_part else found[0][::-1]

    def sides(self, position: int) -> tuple[float, float]:
        """The character's left and right."""
        pdfium.FPDFText_GetLooseCharBox(self._raw, self._index(position), self._box)
        left, top, right, bottom = _RECTANGLE.unpack(self._box)
        if not self._quarter_turns:
            return left, right
        return ((-top, -bottom), (-right, -left), (bottom, top))[self._quarter_turns - 1]

    def baseline_and_size(self, position: int) -> tuple[float, float]:
        index = self._index(position)
        pdfium.FPDFText_GetCharOrigin(self._raw, index, self._x, self._y)
        x, y, nominal = self._x.value, self._y.value, pdfium.FPDFText_GetFontSize(self._raw, index)
        if nominal == 1 or nominal not in self._sizes:  # Some programs set every font in size 1, and then scale it.
            pdfium.FPDFText_GetMatrix(self._raw, index, matrix := pdfium.FS_MATRIX())
            self._sizes[nominal] = abs(nominal) * math.hypot(matrix.c, matrix.d)
        return (y, x, -y, -x)[self._quarter_turns], self._sizes[nominal]

    def _index(self, position: int) -> Any:
        return position if self._is_one_to_one else pdfium.FPDFText_GetCharIndexFromTextIndex(self._raw, position)


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    """How high on the page it lies."""
    size: float
    """Of its font."""
    _characters: _Characters
    _span: tuple[int, int]

    def cells(self) -> list[tuple[float, float]]:
        """The left and right of each stretch between wide gaps. It costs look-ups for each word."""
        sides, words = self._characters.sides, _WORD.finditer(self._characters.text, *self._span)
        gaps = [(sides(before.end() - 1)[1], sides(after.start())[0]) for before, after in pairwise(words)]
        space = median_low([right - left for left, right in gaps] or [0])
        wide = min(_CELL_GAP * self.size, max(1.5 * space, _CELL_GAP * self.size / 3))
        edges = [self.left, *(edge for left, right in gaps if right - left > wide for edge in (left, right))]
        return list(zip(edges[::2], [*edges[1::2], self.right], strict=True))

    def has_word_at(self, left: float) -> bool:
        sides, words = self._characters.sides, _WORD.finditer(self._characters.text, *self._span)
        return any(abs(sides(word.start())[0] - left) < 0.1 for word in words)


def read_lines(page: Any) -> list[Line]:
    characters, lines = _Characters(page), []
    for found in _LINE.finditer(characters.text):
        text, start = found[0].rstrip(), found.start()
        end = start + len(text)
        # The first character may be a raised number, and a space may be one that PDFium made up.
        middle = start + len(text[: len(text) // 2 + 1].rstrip()) - 1
        if characters.has_pairs:
            text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        (left, first_right), (last_left, right) = characters.sides(start), characters.sides(end - 1)
        if last_left < left:  # It is read from the right.
            left, right = last_left, first_right
        lines.append(Line(text, left, right, *characters.baseline_and_size(middle), characters, (start, end)))
    return lines
