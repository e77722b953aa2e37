"""Finds the lines in which two texts differ, holding only a bounded number of lines as objects at a time."""

from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate, islice
from typing import NamedTuple

from rapidfuzz.distance import Indel

from toolkeep.core.offload import checkpoint

_EXACT_LINES = 10_000  # The shortest diff costs a bit of memory for each pair of lines.
_QUICK_LINES = 400
MOST_BLOCKS = 20_000
_COMPARED_BYTES = 4096


class Block(NamedTuple):
    """Whole lines of the old text, and the lines that they become, as byte offsets."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class _Run(NamedTuple):
    """Lines that are the same in both texts."""

    old_start: int
    new_start: int
    size: int
    lines: int


def changed_blocks(old: bytes, new: bytes) -> Iterator[Block]:
    """In order. They are the fewest lines possible if the changes lie within `_EXACT_LINES` of each other."""
    i = j = 0
    for run in _equal_runs(old, new):
        if (i, j) != (run.old_start, run.new_start):
            yield Block(i, run.old_start, j, run.new_start)
        i, j = run.old_start + run.size, run.new_start + run.size
    if (i, j) != (len(old), len(new)):
        yield Block(i, len(old), j, len(new))


def _equal_runs(old: bytes, new: bytes) -> Iterator[_Run]:
    head = _same_start(old, new, Block(0, len(old), 0, len(new)))
    tail = _same_end(old, new, min(len(old), len(new)) - head)
    rest = Block(head, len(old) - tail, head, len(new) - tail)
    if head:
        yield _Run(0, 0, head, 0)
    is_short = max(old.count(b"\n", head, rest.old_end), new.count(b"\n", head, rest.new_end)) <= _EXACT_LINES
    found = 0
    while found < MOST_BLOCKS and rest.old_start < rest.old_end and rest.new_start < rest.new_end:
        checkpoint()
        # Text that has much in common is aligned a little at a time. Where too little matches, all of it has changed.
        runs = [] if is_short else _align(old, new, rest, _QUICK_LINES, least=_QUICK_LINES // 2)
        if not (runs := runs or _align(old, new, rest, _EXACT_LINES + 1, least=_EXACT_LINES // 10)):
            break
        last = runs[-1]
        rest = rest._replace(old_start=last.old_start + last.size, new_start=last.new_start + last.size)
        more = _same_start(old, new, rest)
        rest = rest._replace(old_start=rest.old_start + more, new_start=rest.new_start + more)
        yield from (*runs[:-1], last._replace(size=last.size + more))
        found += len(runs)
    if tail:
        yield _Run(rest.old_end, rest.new_end, tail, 0)


def _align(old: bytes, new: bytes, within: Block, window: int, *, least: int) -> list[_Run]:
    """The equal runs near the start of `within`. None if a window of lines has fewer than `least` in common."""
    numbers: dict[bytes, int] = {}
    a, old_at = _numbered(old, within.old_start, within.old_end, window, numbers)
    b, new_at = _numbered(new, within.new_start, within.new_end, window, numbers)
    runs = [
        _Run(old_at[same.a], new_at[same.b], old_at[same.a + same.size] - old_at[same.a], same.size)
        for same in Indel.opcodes(a, b).as_matching_blocks()
        if same.size
    ]
    if (old_at[-1], new_at[-1]) == (within.old_end, within.new_end):
        return runs
    common = sum(run.lines for run in runs)
    if common < least:
        return []
    # The later matches are unreliable, since a line's true partner may lie beyond the window.
    passed = accumulate((run.lines for run in runs), initial=0)
    return [run for run, before in zip(runs, passed, strict=False) if before <= common // 2]


def _numbered(text: bytes, start: int, end: int, most: int, numbers: dict[bytes, int]) -> tuple[list[int], list[int]]:
    """A number for each of the first lines, the same for equal lines, and the offsets between those lines."""
    stream = BytesIO(text)  # It shares the bytes.
    stream.seek(start)
    found, offsets = [], [start]
    for line in islice(stream, most):
        if offsets[-1] == end:
            break
        found.append(numbers.setdefault(line, len(numbers)))
        offsets.append(offsets[-1] + len(line))
    return found, offsets


def _same_start(old: bytes, new: bytes, within: Block) -> int:
    """The size of the whole lines with which both sides of `within` begin."""
    i, j = within.old_start, within.new_start
    most, size, step = min(within.old_end - i, within.new_end - j), 0, _COMPARED_BYTES
    while step := min(step, most - size):
        if old[i + size : i + size + step] == new[j + size : j + size + step]:
            size += step
        else:
            step //= 2
    return max(old.rfind(b"\n", i, i + size) + 1 - i, 0)


def _same_end(old: bytes, new: bytes, most: int) -> int:
    """The size of the whole lines with which both texts end, up to `most`."""
    i, j, step = len(old), len(new), _COMPARED_BYTES
    while step := min(step, most - (len(old) - i)):
        if old[i - step : i] == new[j - step : j]:
            i, j = i - step, j - step
        else:
            step //= 2
    if all(at == 0 or text[at - 1 : at] == b"\n" for text, at in ((old, i), (new, j))):
        return len(old) - i
    return len(old) - (old.find(b"\n", i) + 1 or len(old))
