"""A diff as numbered lines, a bounded part at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from toolkeep.core.long_text import LongText
from toolkeep.core.offload import checkpoint, offload

PART_LINES = 1500

_PIECE = 2000  # A longer line is shown in pieces, each of which counts as several lines.
_CHARACTERS_PER_LINE = 200
_LISTED_FILES = 200
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_KINDS: dict[str, "Kind"] = {"+": "added", "-": "removed", " ": "same"}
_SAID_ELSEWHERE = ("--- ", "+++ ", "index ", "old mode ")
_MODES = {
    "new file mode 100644": "new file",
    "new file mode 100755": "new executable file",
    "deleted file mode 100644": "deleted file",
    "deleted file mode 100755": "deleted executable file",
    "new mode 100644": "no longer executable",
    "new mode 100755": "made executable",
}

Kind = Literal["file", "hunk", "note", "added", "removed", "same"]


class Line(NamedTuple):
    kind: Kind
    text: str
    old: int | None = None
    new: int | None = None


@dataclass(slots=True)
class Shown:
    """One part of a diff, and figures for the whole."""

    part: int
    parts: int = 1
    lines: list[Line] = field(default_factory=list)
    total: int = 0
    added: int = 0
    removed: int = 0
    files: int = 0
    starts: list[tuple[str, int]] = field(default_factory=list)
    """The first files, each with the part that it starts in."""


async def show(diff: LongText, *, part: int = 1, lines: int = PART_LINES) -> Shown:
    """A part beyond the end is the last one, so that no address makes a change look empty."""
    shown = await offload(len(diff.spelling), _show, diff, part, lines)
    return shown if part <= shown.parts else await show(diff, part=shown.parts, lines=lines)


def _show(diff: LongText, part: int, most: int) -> Shown:
    shown, room = Shown(part), most
    for line in _lines(diff):
        shown.added += line.kind == "added"
        shown.removed += line.kind == "removed"
        for piece in _pieces(line):
            if room <= 0:
                checkpoint()
                shown.parts, room = shown.parts + 1, most
            room -= 1 + len(piece.text) // _CHARACTERS_PER_LINE
            shown.total += 1
            if shown.parts == part:
                shown.lines.append(piece)
        if line.kind == "file":
            shown.files += 1
            shown.starts += [(line.text, shown.parts)] * (shown.files <= _LISTED_FILES)
    return shown


def _pieces(line: Line) -> Iterator[Line]:
    yield line if len(line.text) <= _PIECE else line._replace(text=line.text[:_PIECE])
    for start in range(_PIECE, len(line.text), _PIECE):
        yield Line(line.kind, line.text[start : start + _PIECE])


def _lines(diff: LongText) -> Iterator[Line]:
    in_hunk, old, new = False, 0, 0
    for row, following in pairwise(chain(_readable(diff), [""])):
        if in_hunk and (kind := _KINDS.get(row[:1])):
            yield Line(kind, row[1:], None if kind == "added" else old, None if kind == "removed" else new)
            old, new = old + (kind != "added"), new + (kind != "removed")
        elif hunk := _HUNK.match(row):
            in_hunk, old, new = True, int(hunk[1]), int(hunk[2])
            yield Line("hunk", row)
        elif row.startswith("diff --git "):
            in_hunk = False
            yield Line("file", _name(row.removeprefix("diff --git ")))
        elif row.startswith("+++ ") and not _HUNK.match(following):
            yield Line("note", "The text reads the same, but its bytes change, as with another encoding.")
        elif not row.startswith(_SAID_ELSEWHERE):
            yield Line("note", _MODES.get(row, row.removeprefix("\\ ")))


def _readable(diff: LongText) -> Iterator[str]:
    """A document, or text that is not UTF-8, has its readable diff as comments. They replace its binary diff."""
    headers_ahead = 0
    for row in diff.lines():
        if row.startswith("# "):
            headers_ahead = 2  # The first is this file's again, and the second starts the next file.
            yield row[2:]
            continue
        if headers_ahead and row.startswith("diff --git "):
            headers_ahead -= 1
        if not headers_ahead:
            yield row


def _name(both: str) -> str:
    """`a/NAME b/NAME` becomes the name. Anything else stays whole, since a name may itself hold ` b/`."""
    name = both[2 : len(both) // 2]
    return name if both == f"a/{name} b/{name}" else both
