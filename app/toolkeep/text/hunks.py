"""Finds where a patch's hunks go."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, chain, groupby

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import checkpoint
from toolkeep.text.folding import plain_characters
from toolkeep.text.lines import Splice
from toolkeep.text.near_miss import explain_miss
from toolkeep.text.patch import Hunk

_ONE_WORD = re.compile(r"\w\w")


class _Finder:
    """Finds runs of whole lines, comparing them as `form` spells them."""

    def __init__(self, lines: Sequence[str], form: Callable[[str], str]) -> None:
        self._lines = lines
        self._form = form

    @cached_property
    def _index(self) -> tuple[str, list[int]]:
        lines = list(map(self._form, self._lines))
        return "\n" + "".join(f"{line}\n" for line in lines), [0, *accumulate(len(line) + 1 for line in lines)]

    def find(self, wanted: Sequence[str], first: int) -> int | None:
        checkpoint()
        text, starts = self._index
        found = text.find("\n" + "".join(f"{self._form(line)}\n" for line in wanted), starts[first])
        return None if found == -1 else bisect_left(starts, found)


def place_hunks(lines: list[str], hunks: Sequence[Hunk], *, allow_loose: bool) -> list[Splice]:
    """Each hunk goes at its first match after its anchor, or else after the hunk before it."""
    finders = [_Finder(lines, str), *[_Finder(lines, lambda line: plain_characters(line).rstrip())] * allow_loose]
    unindented = _Finder(lines, str.strip)
    splices: list[Splice] = []
    position = 0
    earlier: list[str] = []
    for number, hunk in enumerate(hunks, 1):
        old = [line for mark, line in hunk.rows if mark != "+"]
        try:
            after = _past_anchors(lines, hunk, position, earlier, [finders[0], unindented])
            start = _start(lines, hunk, old, after, position, finders)
        except _Miss as miss:
            raise ToolError("patch_mismatch", f"Hunk {number} of {len(hunks)} does not apply. {miss}") from None
        position, earlier = start, hunk.anchors or earlier
        for is_context, run in groupby(hunk.rows, key=lambda row: row[0] == " "):
            rows = list(run)
            stop = position + sum(mark != "+" for mark, _ in rows)
            if not is_context:
                splices.append(Splice(position, stop, [line for mark, line in rows if mark == "+"]))
            position = stop
    return splices


class _Miss(Exception):
    pass


def _past_anchors(lines: list[str], hunk: Hunk, position: int, earlier: list[str], finders: list[_Finder]) -> int:
    """`earlier` are the anchors under which the hunk before was placed."""
    has_lines = any(mark != "+" for mark, _ in hunk.rows)
    for anchor in hunk.anchors:
        whole = (at for finder in finders if (at := finder.find([anchor], position)) is not None)
        started = (at for at in range(position, len(lines)) if _starts_with(lines[at], anchor))
        if (found := next(chain(whole, started), None)) is not None:
            position = found + 1
        # A second hunk in one class or function names an anchor that the first has passed.
        elif not (has_lines and (anchor in earlier or _is_inside(lines, position, anchor))):
            raise _Miss(f"Its anchor {quote(anchor)} starts no line{f' after line {position}' if position else ''}.")
    return position


def _starts_with(line: str, anchor: str) -> bool:
    """`class User` starts `class User(Base):`, and not `class UserAdmin:`."""
    line, anchor = line.strip(), anchor.strip()
    return line.startswith(anchor) and not _ONE_WORD.fullmatch(line[len(anchor) - 1 : len(anchor) + 1])


def _is_inside(lines: list[str], position: int, anchor: str) -> bool:
    """Whether, going by indentation, the anchor opens a block that holds the line before `position`."""
    shallowest = None
    for line in filter(str.strip, reversed(lines[:position])):
        depth = len(line) - len(line.lstrip())
        if shallowest is None or depth < shallowest:
            if _starts_with(line, anchor):
                return True
            shallowest = depth
    return False


def _start(lines: list[str], hunk: Hunk, old: list[str], after: int, position: int, finders: list[_Finder]) -> int:
    if not old and hunk.line is not None:
        if not position <= hunk.line <= len(lines):
            raise _Miss(f"Line {hunk.line} is out of reach. Give the unchanged lines around the addition.")
        return hunk.line
    if not old:
        return after if hunk.anchors and not hunk.at_end else len(lines)
    on_anchor = max(after - 1, position)  # Models often repeat the anchor as the hunk's first line.
    firsts = [max(len(lines) - len(old), on_anchor)] if hunk.at_end else [after, on_anchor]
    for finder in finders:
        for first in firsts:
            if (start := finder.find(old, first)) is not None:
                return start
    if (elsewhere := finders[0].find(old, 0)) is not None:
        where = "the end of the file" if hunk.at_end else f"after line {after}. Hunks must be in the file's order"
        raise _Miss(f"Its lines are at line {elsewhere + 1}, not {'at ' * hunk.at_end}{where}.")
    raise _Miss(explain_miss("\n".join(lines), "\n".join(old), "its text", whole_lines=True))
