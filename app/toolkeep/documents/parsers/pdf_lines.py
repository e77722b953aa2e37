"""The lines of a PDF's page, in the order in which it draws them, and where each lies."""

import ctypes
import math
import re
import struct
from array import array
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from toolkeep.documents.parsers.pdf_hyphens import HYPHEN

Box = tuple[float, float, float, float]
"""Left, right, bottom and top, as the text is read."""

_LINE = re.compile(rf"[^\s{HYPHEN}][^\n{HYPHEN}]*{HYPHEN}?")
_RECTANGLE = struct.Struct("4f")
_WORD = re.compile(r"\S+")
_CELL_GAP = 0.7  # In heights of the line. A space is about a quarter.


class _Characters:
    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        count = pdfium.FPDFText_CountChars(self._raw)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = max(0, pdfium.FPDFText_GetText(self._raw, 0, count, buffer) - 1)
        units = bytes(buffer)[: 2 * written]
        self.text = units.decode("utf-16-le", "surrogatepass")
        self.has_pairs = len(self.text) != written
        if self.has_pairs:  # PDFium counts a character beyond U+FFFF as two.
            self.text = "".join(map(chr, array("H", units)))
        self._is_one_to_one = written == count
        self._box = pdfium.FS_RECTF()
        # Wide tables are often drawn sideways.
        angles = sorted(pdfium.FPDFText_GetCharAngle(self._raw, count * quarter // 4) for quarter in (1, 2, 3))
        self._quarter_turns = round(max(0, angles[1]) / (math.pi / 2)) % 4

    def box(self, position: int) -> Box:
        if not self._is_one_to_one:
            position = pdfium.FPDFText_GetCharIndexFromTextIndex(self._raw, position)
        pdfium.FPDFText_GetLooseCharBox(self._raw, position, self._box)
        left, top, right, bottom = _RECTANGLE.unpack(self._box)
        for _ in range(self._quarter_turns):
            left, right, bottom, top = -top, -bottom, left, right
        return left, right, bottom, top


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    middle: float
    """How high on the page it lies."""
    height: float
    _characters: _Characters
    _span: tuple[int, int]

    def cells(self) -> list[tuple[float, float]]:
        """The left and right of each stretch between wide gaps. It costs a look-up for each word."""
        characters, edges = self._characters, [self.left]
        for before, after in pairwise(_WORD.finditer(characters.text, *self._span)):
            end, start = characters.box(before.end() - 1)[1], characters.box(after.start())[0]
            if start - end > _CELL_GAP * self.height:
                edges += [end, start]
        return list(zip(edges[::2], [*edges[1::2], self.right], strict=True))


def read_lines(page: Any) -> list[Line]:
    characters, lines = _Characters(page), []
    for found in _LINE.finditer(characters.text):
        text, start = found[0].rstrip(), found.start()
        span = start, start + len(text)
        if characters.has_pairs:
            text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        left, first_right, bottom, top = characters.box(span[0])
        last_left, right, last_bottom, last_top = characters.box(span[1] - 1)
        if last_left < left:  # It is read from the right.
            left, right = last_left, first_right
        if last_top - last_bottom > top - bottom:  # It starts with a footnote's number, or the like.
            bottom, top = last_bottom, last_top
        lines.append(Line(text, left, right, (bottom + top) / 2, top - bottom, characters, span))
    return lines
