"""Puts each row of a PDF's table on one line.

A PDF knows no tables. It draws pieces of text, and PDFium joins those that follow each other at one height. A row still
falls apart if a cell has several lines, or if the table is drawn column by column. Either shows as a line that is drawn
beside earlier ones and not below them. So do the columns of an article, which must stay apart.
"""

from dataclasses import dataclass
from statistics import median

from toolkeep.documents.parsers.pdf_hyphens import HYPHEN
from toolkeep.documents.parsers.pdf_lines import Line

_MOST_LINES_IN_A_CELL = 12
_MOST_ROWS = 400  # More than a page holds. It bounds the work for each line.
# These are in heights of a line.
_LEVEL = 0.5
_CELL_PITCH = 1.4  # The lines of one cell lie closer together than this, and rows mostly do not.
_INDENT = 2


@dataclass(slots=True)
class _Row:
    lines: list[Line]
    left: float
    right: float
    low: float
    high: float

    def add(self, line: Line) -> None:
        self.lines.append(line)
        self.left, self.right = min(self.left, line.left), max(self.right, line.right)
        self.low, self.high = min(self.low, line.middle), max(self.high, line.middle)


def join_rows(lines: list[Line]) -> list[str]:
    rows: list[_Row] = []
    position = 0
    while position < len(lines):
        line, taken = lines[position], 0
        if rows and line.middle > rows[-1].low - _LEVEL * line.height:
            taken = _place_beside(rows, lines[position : position + _MOST_ROWS])
        elif rows and line.left > rows[-1].left + _INDENT * line.height and _continues_a_cell(rows[-1], line):
            rows[-1].add(line)
            taken = 1
        if not taken:
            rows.append(_Row([line], line.left, line.right, line.middle, line.middle))
        position += taken or 1
    return [" ".join([line.text for line in row.lines]).replace(f"{HYPHEN} ", HYPHEN) for row in rows]


def _place_beside(rows: list[_Row], lines: list[Line]) -> int:
    """Adds the first of the lines, or more, to the rows at their left. Returns how many it has placed."""
    line, count = lines[0], 0
    while count < min(len(rows), _MOST_ROWS) and rows[-1 - count].low < line.middle + _LEVEL * line.height:
        count += 1
    beside = rows[-count:] if count else []
    if not beside or beside[0].high < line.middle - _MOST_LINES_IN_A_CELL * line.height:
        return 0
    if count > 1 and (pairs := _as_column(beside, lines)):
        for row, each in pairs:
            row.add(each)
        return len(pairs)
    first, *others = beside
    is_within = count == 1 and len(first.lines) > 1 and line.left > first.left and line.middle < first.high
    if not is_within and (count > _MOST_LINES_IN_A_CELL or any(row.right > line.left + line.height for row in beside)):
        return 0
    for other in others:
        for each in other.lines:
            first.add(each)
    first.add(line)
    rows[-count:] = [first]
    return 1


def _as_column(rows: list[_Row], lines: list[Line]) -> list[tuple[_Row, Line]]:
    """Each of the next lines with its row, if they are one more column of a table."""
    pairs: list[tuple[_Row, Line]] = []
    for row in rows:
        if len(pairs) == len(lines):
            break
        line = lines[len(pairs)]
        if abs(row.high - line.middle) < _LEVEL * line.height and row.right < line.left:
            pairs.append((row, line))
    if len(pairs) < 2 or len(pairs) * 2 < len(rows):
        return []
    words = min(median(len(line.text.split()) for line in side) for side in _sides(pairs))
    pitch = (rows[0].high - rows[-1].high) / (len(rows) - 1)
    if pitch > _CELL_PITCH * lines[0].height:
        return pairs if words <= 4 else []
    return pairs if words <= 2 and (len(rows) > _MOST_LINES_IN_A_CELL or len(pairs) == len(rows) > 2) else []


def _sides(pairs: list[tuple[_Row, Line]]) -> tuple[list[Line], list[Line]]:
    return [row.lines[-1] for row, _ in pairs], [line for _, line in pairs]


def _continues_a_cell(row: _Row, line: Line) -> bool:
    """Whether the line hangs under one cell of the row, other than the first. A bare number there is a total."""
    last = row.lines[-1]
    if last.middle - line.middle > _CELL_PITCH * line.height or not any(map(str.isalpha, line.text)):
        return False
    cells = last.cells()
    if last.left <= row.left + _INDENT * line.height:
        if line.left < cells[0][1]:
            return False
        del cells[0]
    above = [left for left, right in cells if left < line.right and line.left < right]
    return len(above) == 1 and len(line.cells()) == 1
