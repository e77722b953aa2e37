"""The change set: what a call would do to a workspace, held back until it commits."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from toolkeep.core.calls import Effect, FileOp
from toolkeep.core.json_values import canonical_json

STAGED = 0
"""The version of an entry that has not been committed."""


class FileEntry(NamedTuple):
    path: str
    sha256: bytes
    size: int
    content_type: str
    is_binary: bool
    version: int
    updated_at: datetime


@dataclass(frozen=True, slots=True)
class Change:
    """The net change at one path. None stands for no file."""

    path: str
    before: FileEntry | None
    after: FileEntry | None
    came_from: str | None = None
    appends: bool = False


@dataclass(slots=True)
class ChangeSet:
    changes: dict[str, Change] = field(default_factory=dict)
    contents: dict[bytes, bytes] = field(default_factory=dict)
    """New content by SHA-256, not yet in the blob store."""
    observed: dict[str, FileEntry | None] = field(default_factory=dict)
    """What the database held at each path that was looked up. The commit requires that it still does."""
    reads: dict[str, FileEntry] = field(default_factory=dict)

    def stage(self, change: Change) -> None:
        came_from = change.came_from
        if came_from and (source := self.changes.get(came_from)):
            came_from = source.came_from or (came_from if source.before else None)
        before = change.before
        if earlier := self.changes.pop(change.path, None):
            before = earlier.before
            came_from = came_from or (earlier.came_from if change.after else None)
        if before or change.after:
            self.changes[change.path] = Change(change.path, before, change.after, came_from)

    def followed_by(self, later: "ChangeSet") -> "ChangeSet":
        both = ChangeSet(dict(self.changes), dict(self.contents), {}, dict(self.reads))
        both.extend(later)
        return both

    def extend(self, later: "ChangeSet") -> None:
        self.contents |= later.contents
        self.reads |= later.reads
        for change in later.changes.values():
            self.stage(change)

    def fingerprint(self) -> bytes:
        """Equal for two change sets that turn the same files into the same files."""
        sides = [
            [path, *(entry and [entry.sha256.hex(), entry.content_type] for entry in (change.before, change.after))]
            for path, change in sorted(self.changes.items())
        ]
        return hashlib.sha256(canonical_json(sides)).digest()

    def new_contents(self) -> dict[bytes, bytes]:
        """The staged content that some file ends up with."""
        kept = {change.after.sha256 for change in self.changes.values() if change.after}
        return {sha256: data for sha256, data in self.contents.items() if sha256 in kept}

    def renames(self) -> dict[str, str]:
        """The source of each destination. A move whose source is filled again is not a rename."""
        return {
            path: source.path
            for path, change in self.changes.items()
            if change.came_from and (source := self.changes.get(change.came_from)) and source.after is None
        }

    def effects(self) -> list[Effect]:
        renames = self.renames()
        moved_away = set(renames.values())
        reads = [Effect(op="read", path=path) for path in self.reads if path not in self.changes]
        return reads + [
            Effect(
                op=operation(change, renames),
                path=path,
                from_path=renames.get(path),
                bytes_after=change.after.size if change.after else None,
            )
            for path, change in self.changes.items()
            if path not in moved_away
        ]

    def growth(self) -> tuple[int, int]:
        """The change in live bytes and in live files."""
        before = [change.before.size for change in self.changes.values() if change.before]
        after = [change.after.size for change in self.changes.values() if change.after]
        return sum(after) - sum(before), len(after) - len(before)

    def superseded_bytes(self) -> list[int]:
        """For each change, the size of the content that leaves the live files for the history."""
        renamed = {source: self.changes[path].after for path, source in self.renames().items()}
        return [
            change.before.size
            if change.before and not ((now := renamed.get(path, change.after)) and now.sha256 == change.before.sha256)
            else 0
            for path, change in self.changes.items()
        ]


def operation(change: Change, renames: dict[str, str]) -> FileOp:
    if change.after is None:
        return "delete"
    if change.path in renames:
        return "rename"
    if change.before is None:
        return "create"
    return "append" if change.appends else "modify"
