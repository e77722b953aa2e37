"""The change set: what a call would do to a workspace, held back until it commits."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from toolkeep.core.calls import Effect, FileOp
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.json_values import canonical_json
from toolkeep.documents.kinds import Kind, kind_of
from toolkeep.text.encoding import is_binary
from toolkeep.vfs.content_types import content_type_for

SHEBANG = b"#!"

STAGED = 0
"""The version of an entry that has not been committed."""

# For `offload`: about the text that could be handled in the time that one listed path or one change takes.
BYTES_PER_PATH = 32
BYTES_PER_CHANGE = 256


class FileEntry(NamedTuple):
    path: str
    sha256: bytes
    size: int
    content_type: str
    is_binary: bool
    version: int
    updated_at: datetime
    executable_bit: bool | None = None
    """None if it was never set. The file is then executable if it starts with `#!`."""
    has_shebang: bool | None = None
    """Whether it starts with `#!`. None, along with the bit, in a version from before these two were stored."""

    @property
    def document_kind(self) -> Kind | None:
        """None unless its name or its type says that it is a document."""
        return kind_of(self.path, self.content_type, self.is_binary)

    @property
    def executable(self) -> bool | None:
        """None if only the content can tell: see `executable_with`."""
        return self.has_shebang if self.executable_bit is None else self.executable_bit

    def executable_with(self, data: bytes) -> bool:
        """`data` is the file's content, or at least its first two bytes."""
        return data.startswith(SHEBANG) if self.executable_bit is None else self.executable_bit

    @property
    def state(self) -> bytes:
        """Equal for two files that have the same bytes and are both executable, or both not. It needs no content."""
        is_flipped = self.executable_bit is not None and self.executable_bit != self.has_shebang
        return self.sha256 + b"x" if is_flipped else self.sha256


def new_entry(
    path: str, sha256: bytes, data: bytes, content_type: str | None = None, executable: bool | None = None
) -> FileEntry:
    binary, now = is_binary(data), datetime.now(UTC)
    media_type = content_type_for(path, content_type, is_binary=binary, data=data)
    return FileEntry(path, sha256, len(data), media_type, binary, STAGED, now, executable, data.startswith(SHEBANG))


def in_place_of(old: FileEntry | None, new: FileEntry) -> FileEntry:
    """New content keeps the bit of the file that it replaces, unless it brings its own."""
    if old is None or old.executable_bit is None or new.executable_bit is not None:
        return new
    return new._replace(executable_bit=old.executable_bit)


def restaged(entry: FileEntry, path: str) -> FileEntry:
    """The same file as a new version, at this path."""
    return entry._replace(path=path, version=STAGED, updated_at=datetime.now(UTC))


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
        both = ChangeSet(dict(self.changes), dict(self.contents), dict(self.reads))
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
            [path, *(entry and [entry.state.hex(), entry.content_type] for entry in (change.before, change.after))]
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
        effects: list[Effect] = []
        for path in self.reads:
            if path not in self.changes:
                effects.append({"kind": "file", "op": "read", "path": path})
        if not self.changes:
            return effects
        renames = self.renames()
        moved_away = set(renames.values())
        for path, change in self.changes.items():
            if path not in moved_away:
                effects.append(effect := Effect(kind="file", op=operation_of(change, renames), path=path))
                if path in renames:
                    effect["from_path"] = renames[path]
                if change.after:
                    effect["bytes_after"] = change.after.size
                if (bit := _new_bit(self.changes[renames.get(path, path)].before, change.after)) is not None:
                    effect["executable"] = bit
        return effects

    def first_clash(self) -> str | None:
        """A name that these changes alone make both a file and a folder. The commit compares them with stored files."""
        kept = sorted((path for path, each in self.changes.items() if each.after), key=lambda path: path.split("/"))
        return next((path for path, following in pairwise(kept) if following.startswith(f"{path}/")), None)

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


def _new_bit(old: FileEntry | None, new: FileEntry | None) -> bool | None:
    """Whether the file is executable, if that has changed."""
    if new is None:
        return None
    was = old.executable if old else False
    if was is None:  # The old content is not at hand, so only a bit that the new content does not imply counts.
        was = new.has_shebang
    return None if new.executable == was else new.executable


def path_conflict(path: str) -> ToolError:
    return ToolError("path_conflict", f"{quote(path)} cannot be both a file and a folder.")


def operation_of(change: Change, renames: dict[str, str]) -> FileOp:
    if change.after is None:
        return "delete"
    if change.path in renames:
        return "rename"
    if change.before is None:
        return "create"
    return "append" if change.appends else "modify"
