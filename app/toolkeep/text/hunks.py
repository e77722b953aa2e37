"""Finds where a patch's hunks go."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, groupby

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import checkpoint
from toolkeep.text.folding import plain_characters
from toolkeep.text.lines import Splice
from toolkeep.text.near_miss import explain_miss
from toolkeep.text.patch import Hunk


class _Finder:
    """Finds runs of whole lines, comparing them as `form` spells them."""

    def __init__(self, lines: Sequence[str], form: Callable[[str], str]) -> None:
        self._lines = lines
        self._form = form

    @cached_property
    def _index(self) -> tuple[str, list[int]]:
        lines = list(map(self._form, self._lines))
        return "\n" + "".join(f"{line}\n" for line in lines), [0, *accumulate(len(line) + 1 for line in lines)]

    def find(self, wanted: Sequence[str], first: int, *, whole: bool = True) -> int | None:
        """Without `whole`, the last wanted line need only start the file's."""
        checkpoint()
        text, starts = self._index
        found = text.find("\n" + "\n".join(map(self._form, wanted)) + "\n" * whole, starts[first])
        return None if found == -1 else bisect_left(starts, found)


def place_hunks(lines: list[str], hunks: Sequence[Hunk], *, allow_loose: bool) -> list[Splice]:
    """Each hunk goes at its first match after its anchor, or else after the hunk before it."""
    finders = [_Finder(lines, str), *[_Finder(lines, lambda line: plain_characters(line).rstrip())] * allow_loose]
    unindented = _Finder(lines, str.strip)
    splices: list[Splice] = []
    position = 0
    for number, hunk in enumerate(hunks, 1):
        old = [line for mark, line in hunk.rows if mark != "+"]
        try:
            after = _past_anchors(hunk, position, finders[0], unindented)
            start = _start(lines, hunk, old, after, position, finders)
        except _Miss as miss:
            raise ToolError("patch_mismatch", f"Hunk {number} of {len(hunks)} does not apply. {miss}") from None
        position = start
        for is_context, run in groupby(hunk.rows, key=lambda row: row[0] == " "):
            rows = list(run)
            stop = position + sum(mark != "+" for mark, _ in rows)
            if not is_context:
                splices.append(Splice(position, stop, [line for mark, line in rows if mark == "+"]))
            position = stop
    return splices


class _Miss(Exception):
    pass


def _past_anchors(hunk: Hunk, position: int, exact: _Finder, unindented: _Finder) -> int:
    for anchor in hunk.anchors:
        ways = ((exact, True), (unindented, True), (unindented, False))
        found = next((at for by, whole in ways if (at := by.find([anchor], position, whole=whole)) is not None), None)
        if found is not None:
            position = found + 1
        # Two hunks in one class or function name the same anchor, which the second has passed already.
        elif unindented.find([anchor], 0, whole=False) is None or all(mark == "+" for mark, _ in hunk.rows):
            raise _Miss(f"Its anchor {quote(anchor)} starts no line{f' after line {position}' if position else ''}.")
    return position


def _start(lines: list[str], hunk: Hunk, old: list[str], after: int, position: int, finders: list[_Finder]) -> int:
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
