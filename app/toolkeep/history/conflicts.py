"""Shows both sides of a merge's conflicts."""

from collections.abc import Awaitable, Callable, Sequence

from pydantic import BaseModel, Field

from toolkeep.core.limits import KIB, MIB
from toolkeep.derived.preview import Difference
from toolkeep.history.diffs import FileChange
from toolkeep.history.merge import Conflict
from toolkeep.history.merge_file import Reason
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.past import has_expired

_MOST_SHOWN = 100
_MOST_COMPARED_BYTES = 16 * MIB
_LONGEST_DIFF = 64 * KIB


class ConflictSide(BaseModel):
    path: str
    version: int = Field(description="In that side's workspace, for `GET /files/{path}?version=`.")
    size: int
    diff: str | None = Field(None, description="From the base, or from nothing. Null if it is too long to show.")


class ConflictSides(BaseModel):
    path: str
    reason: Reason
    ours: ConflictSide | None = Field(description="Null if that side deleted the file.")
    theirs: ConflictSide | None


async def both_sides(
    conflicts: Sequence[Conflict], diffs: Callable[[Sequence[Difference]], Awaitable[list[FileChange]]]
) -> list[ConflictSides]:
    """Of the first conflicts."""
    shown, wanted, room = [], [], _MOST_COMPARED_BYTES
    for path, reason, base, *entries in conflicts[:_MOST_SHOWN]:
        base = None if has_expired(base) else base
        sides = [_side(entry) for entry in entries]
        shown.append(ConflictSides(path=path, reason=reason, ours=sides[0], theirs=sides[1]))
        for entry, side in zip(entries, sides, strict=True):
            if entry and side and (size := entry.size + (base.size if base else 0)) < room:
                wanted.append((side, Difference(entry.path, (base or entry).path, base, entry)))
                room -= size
    for (side, _), change in zip(wanted, await diffs([each for _, each in wanted]), strict=False):
        side.diff = diff if len(diff := str(change.diff)) <= _LONGEST_DIFF else None
    return shown


def _side(entry: FileEntry | None) -> ConflictSide | None:
    return entry and ConflictSide(path=entry.path, version=entry.version, size=entry.size)
