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
# These are in font sizes.
_LEVEL = 0.5
_CELL_PITCH = 1.45  # The lines of one cell lie closer together than this, and rows mostly do not.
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
        self.low, self.high = min(self.low, line.baseline), max(self.high, line.baseline)


def join_rows(lines: list[Line]) -> list[str]:
    rows: list[_Row] = []
    position = 0
    while position < len(lines):
        line, taken = lines[position], 0
        if rows and line.baseline > rows[-1].low - _LEVEL * line.size:
            taken = _place_beside(rows, lines[position : position + _MOST_ROWS])
        elif rows and line.left > rows[-1].left + _INDENT * line.size and _continues_a_cell(rows[-1], line):
            rows[-1].add(line)
            taken = 1
        if not taken:
            rows.append(_Row([line], line.left, line.right, line.baseline, line.baseline))
            # Where cells are aligned at the bottom, the other cells follow the last line of the first.
            is_wider = len(rows) > 1 and _runs_on(rows[-2], line, line.left + 0.6 * (line.right - line.left))
            if is_wider and len(cells := line.cells()) > 1:
                _merge(rows, 1, cells[1][0])
        position += taken or 1
    return [" ".join([line.text for line in row.lines]).replace(f"{HYPHEN} ", HYPHEN) for row in rows]


def _place_beside(rows: list[_Row], lines: list[Line]) -> int:
    """Adds the first of the lines, or more, to the rows at their left. Returns how many it has placed."""
    line, count = lines[0], 0
    while count < min(len(rows), _MOST_ROWS) and rows[-1 - count].low < line.baseline + _LEVEL * line.size:
        count += 1
    beside = rows[-count:] if count else []
    if not beside or beside[0].high < line.baseline - _MOST_LINES_IN_A_CELL * line.size:
        return 0
    if count > 1 and (pairs := _as_column(beside, lines)):
        for row, each in pairs:
            row.add(each)
        return len(pairs)
    first = beside[0]
    is_within = count == 1 and len(first.lines) > 1 and line.left > first.left and line.baseline < first.high
    if not is_within and (count > _MOST_LINES_IN_A_CELL or any(row.right > line.left + line.size for row in beside)):
        return 0
    _merge(rows, count, line.left)
    rows[-1].add(line)
    return 1


def _merge(rows: list[_Row], count: int, edge: float) -> None:
    """Makes one of the last `count` rows, and of the lines above them that belong to a cell at the left of `edge`."""
    while count < min(len(rows), _MOST_LINES_IN_A_CELL) and _runs_on(rows[-count - 1], rows[-count].lines[0], edge):
        count += 1
    first, *others = rows[-count:]
    for other in others:
        for line in other.lines:
            first.add(line)
    rows[-count:] = [first]


def _runs_on(row: _Row, line: Line, edge: float) -> bool:
    is_under = 0 < row.low - line.baseline < _CELL_PITCH * line.size and abs(row.left - line.left) < _INDENT * line.size
    return is_under and row.right < edge and len(row.lines) == 1 and line.text[0].islower()


def _as_column(rows: list[_Row], lines: list[Line]) -> list[tuple[_Row, Line]]:
    """Each of the next lines with its row, if they are one more column of a table."""
    pairs: list[tuple[_Row, Line]] = []
    for row in rows:
        if len(pairs) == len(lines):
            break
        line = lines[len(pairs)]
        if abs(row.high - line.baseline) < _LEVEL * line.size and row.right < line.left:
            pairs.append((row, line))
    if len(pairs) < 2 or len(pairs) * 2 < len(rows):
        return []
    words = min(median(len(line.text.split()) for line in side) for side in _sides(pairs))
    pitch = (rows[0].high - rows[-1].high) / (len(rows) - 1)
    if pitch > _CELL_PITCH * lines[0].size:
        return pairs if words <= 4 else []
    return pairs if words <= 2 and (len(rows) > _MOST_LINES_IN_A_CELL or len(pairs) == len(rows) > 2) else []


def _sides(pairs: list[tuple[_Row, Line]]) -> tuple[list[Line], list[Line]]:
    return [row.lines[-1] for row, _ in pairs], [line for _, line in pairs]


def _continues_a_cell(row: _Row, line: Line) -> bool:
    """Whether the line hangs under one cell of the row, other than the first. A bare number there is a total."""
    last = row.lines[-1]
    if last.baseline - line.baseline > _CELL_PITCH * line.size or not any(map(str.isalpha, line.text)):
        return False
    cells = last.cells()
    if last.left <= row.left + _INDENT * line.size and line.left < cells[0][1]:
        # Narrow cells may lie only a space apart. Then it must start right under a word, and carry on a sentence.
        return line.text[0].islower() and last.has_word_at(line.left)
    above = [left for left, right in cells if left < line.right and line.left < right]
    return len(above) == 1 and len(line.cells()) == 1
