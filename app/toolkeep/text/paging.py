"""Cuts a text into numbered pages that together hold every byte once."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

import stringzilla

from toolkeep.core.errors import ToolError
from toolkeep.core.json_values import json_size

_CUT_NOTICE = " [line cut: continue with offset={} column={}]"
_ENDS_IN_CUT_NOTICE = re.compile(r"\[line cut: continue with offset=\d+ column=\d+\]\Z")
_SKIP_BYTES = 64 * 1024
_MOST_BYTES_PER_CHARACTER = 6  # In JSON, as in \u001b.
_label = b"\n%d\t".__mod__
_LABELS = tuple(map(_label, range(4096)))  # Formatting the numbers would be half the cost of a page.
_count: Callable[[bytes, bytes], int] = stringzilla.count


class TextPage(NamedTuple):
    content: str
    total_lines: int
    resume: tuple[int, int] | None
    """The line and column at which the next page starts."""


def count_lines(text: bytes) -> int:
    return _count(text, b"\n") + (not text.endswith(b"\n") and text != b"")


def ends_in_cut_notice(content: str) -> bool:
    return _ENDS_IN_CUT_NOTICE.search(content.rstrip()[-100:]) is not None


def read_page(text: bytes, *, offset: int, column: int, limit: int, budget: int) -> TextPage:
    """At most `limit` rows of UTF-8 `text`, in `budget` bytes once JSON-encoded."""
    total = count_lines(text)
    if offset > max(total, 1):
        raise ToolError("invalid_arguments", f"offset {offset} is past the end: the file has {total} lines.")
    start = _find_column(text, _line_start(text, offset), offset, column)
    # Only the window's last line can end inside a character, and that line is too long to fit.
    window, count = text[start : start + budget + 1], min(limit, total - offset + 1)
    content = _numbered(window, offset, count).decode(errors="ignore") if count else ""
    if len(content) * _MOST_BYTES_PER_CHARACTER + 2 > budget and json_size(content) > budget:
        rows = content.split("\n")
        # A row's two quotes stand in for the escaped newline between rows.
        count = bisect_right(list(accumulate(map(json_size, rows))), budget)
        if not count:
            return _cut_line(rows[0], offset, column, total, budget)
        content = "\n".join(rows[:count])
    following = offset + count
    return TextPage(content, total, (following, 1) if following <= total else None)


def _numbered(text: bytes, first: int, count: int) -> bytes:
    """The first `count` lines, or as many as there are, each after its number and a tab."""
    lines = text.split(b"\n", count)[:count]
    stop = first + len(lines)
    pieces = lines * 2
    pieces[::2] = _LABELS[first:stop] if stop <= len(_LABELS) else map(_label, range(first, stop))
    pieces[1::2] = lines
    return b"".join(pieces)[1:]


def _line_start(text: bytes, number: int) -> int:
    position, ahead = 0, number - 1
    while ahead and ahead > (in_block := text.count(b"\n", position, position + _SKIP_BYTES)):
        position += _SKIP_BYTES
        ahead -= in_block
    for _ in range(ahead):
        position = text.index(b"\n", position) + 1
    return position


def _find_column(text: bytes, line_start: int, offset: int, column: int) -> int:
    if column == 1:
        return line_start
    line_end = text.find(b"\n", line_start)
    length = (len(text) if line_end == -1 else line_end) - line_start
    if column > length:
        raise ToolError("invalid_arguments", f"column {column} is past the end: line {offset} has {length} bytes.")
    position = start = line_start + column - 1
    while text[start] & 0xC0 == 0x80:
        start -= 1
    if start != position:
        raise ToolError(
            "invalid_arguments",
            f"column {column} is inside a character, which starts at column {start - line_start + 1}.",
        )
    return position


def _cut_line(row: str, number: int, column: int, total: int, budget: int) -> TextPage:
    label = len(f"{number}\t")
    room = budget - len(_CUT_NOTICE.format(number, column + budget))
    low, high = label + 1, len(row) - 1
    while low < high:
        middle = (low + high + 1) // 2
        if json_size(row[:middle]) <= room:
            low = middle
        else:
            high = middle - 1
    following = column + len(row[label:low].encode())
    return TextPage(row[:low] + _CUT_NOTICE.format(number, following), total, (number, following))
