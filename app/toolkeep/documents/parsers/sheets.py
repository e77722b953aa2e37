"""How the cells of any workbook are shown."""

import datetime
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, lru_cache, partial

from toolkeep.documents.parsers.output import Text

_WIDEST_GAP = 32
_TALLEST_GAP = 3
_WRITTEN_AT_ONCE = 256 * 1024

_BUILT_IN_FORMATS = {
    **dict.fromkeys([*range(14, 18), *range(27, 32), 36, *range(50, 59), *range(71, 75), 81], "d"),
    **dict.fromkeys([*range(18, 22), *range(32, 36), 45, 47, 75, 76, 78, 80], "h"),
    **dict.fromkeys([22, 77], "d h"),
    **dict.fromkeys([46, 79], "[h]"),
}
_FORMAT_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[+-]|.', re.IGNORECASE | re.DOTALL)
_DAY_MILLISECONDS = 86_400_000


class Sheet:
    """Writes a line for each row that has a value, so that empty space costs nothing.

    A short gap is kept as empty cells or lines. After a long one, `[XFD]` names the column and `[Row 900]` the row.
    """

    def __init__(self, text: Text, name: str, *, is_hidden: bool) -> None:
        text.start_part("Sheet", f"{name} (hidden)" if is_hidden else name)
        self._text = text
        self._lines: list[str] = []
        self._size = self._last_row = 0

    def add(self, number: int, cells: list[str]) -> None:
        """Rows count from 1. The cells come from `place`, or have no gaps."""
        if not cells:
            return
        if gap := number - self._last_row - 1:
            self._lines += [""] * gap if 0 < gap <= _TALLEST_GAP else [f"[Row {number}]"]
        self._last_row = number
        self._lines.append(line := f"| {' | '.join(cells)} |")
        self._size += len(line)
        if self._size > _WRITTEN_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        if self._lines:
            self._text.write_exactly("\n".join(self._lines))
        self._lines, self._size = [], 0


def place(cells: list[str], expected: int, column: int, value: str) -> None:
    """Adds a value to a row whose next column would be `expected`. Columns count from 0."""
    if 0 <= column - expected <= _WIDEST_GAP:
        cells += [*[""] * (column - expected), value]
    else:
        cells.append(f"[{column_name(column)}] {value}")


def spread(values: list[tuple[int, str]]) -> list[str]:
    """A row's cells, from each one's column and value."""
    cells: list[str] = []
    expected = 0
    for column, value in values:
        if value:
            place(cells, expected, column, value)
            expected = column + 1
    return cells


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_number(name: str) -> int:
    return (26 * (column_number(name[:-1]) + 1) if len(name) > 1 else 0) + ord(name[-1]) - ord("A")


def number(stored: str) -> str:
    """The shortest spelling of the stored number, with no exponent unless it is vast or minute."""
    if stored.isdigit() or (len(stored) < 16 and stored[-1:] != "0" and "E" not in stored and "e" not in stored):
        return stored
    try:
        shortest = repr(value := float(stored))
    except ValueError:
        return stored
    if stored[0] == "-" and stored[1:].isdigit():
        return stored
    if "e" in shortest and 1e-10 < abs(value) < 1e22:
        return f"{Decimal(shortest):f}"
    return shortest.removesuffix(".0")


@cache
def formatter(format_id: int, code: str | None, is_1904: bool) -> Callable[[str], str]:
    """What shows a stored number in a cell of this format. A format decides only about dates and leading zeros."""
    tokens = _FORMAT_TOKEN.findall(code or _BUILT_IN_FORMATS.get(format_id, ""))
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    letters = {token.lower() for token in tokens}
    if any(re.fullmatch(r"\[(h+|m+|s+)\]", token) for token in letters):
        return _duration
    has_time = bool(letters & {"h", "s"})
    has_date = bool(letters & {"d", "y"}) or ("m" in letters and not has_time)
    if has_date or has_time:
        return lru_cache(4096)(partial(_moment, has_date, has_time, is_1904))
    if tokens.count("0") > 1 and not letters & {".", ",", "%", "/", "?", "e+", "e-"}:
        return partial(_padded, [token for token in tokens if token[0] not in "[_*"])
    return number


def _padded(tokens: list[str], stored: str) -> str:
    """As in 00000 or 000-00-0000. A fraction would be rounded, so it stays as it is."""
    exact = number(stored)
    sign, digits = "-" * exact.startswith("-"), exact.removeprefix("-")
    if not digits.isdigit():
        return exact
    left, shown = list(digits.zfill(tokens.count("0"))), []
    first = min(position for position, token in enumerate(tokens) if token in "0#")
    for position, token in reversed(list(enumerate(tokens))):
        if token not in "0#":
            shown.append(token.strip('"').removeprefix("\\"))
        elif left:
            shown.append("".join(left) if position == first else left.pop())
    return sign + "".join(reversed(shown))


def _moment(has_date: bool, has_time: bool, is_1904: bool, stored: str) -> str:
    try:
        days, milliseconds = divmod(round(float(stored) * _DAY_MILLISECONDS), _DAY_MILLISECONDS)
        if days == 0 and not (has_date and is_1904):
            return clock(milliseconds) if has_time or milliseconds else number(stored)
        # Excel counts a 29 February 1900, which never was.
        start = datetime.date(1904, 1, 1) if is_1904 else datetime.date(1899, 12, 31 if 0 < days < 60 else 30)
        day = datetime.date.fromordinal(start.toordinal() + days).isoformat()
    except (ValueError, OverflowError):
        return number(stored)
    return f"{day} {clock(milliseconds)}" if has_time or milliseconds else day


def _duration(stored: str) -> str:
    try:
        return clock(round(float(stored) * _DAY_MILLISECONDS))
    except (ValueError, OverflowError):
        return stored


def clock(milliseconds: int) -> str:
    """The hours may pass 24."""
    seconds, fraction = divmod(abs(milliseconds), 1000)
    shown = f"{'-' * (milliseconds < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{shown}.{fraction:03}" if fraction else shown
