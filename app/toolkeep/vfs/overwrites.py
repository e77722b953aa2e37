"""Keeps a session from destroying a version of a file that it has not seen."""

from dataclasses import dataclass, field

from toolkeep.core.errors import ToolError, quote
from toolkeep.vfs.changes import STAGED, FileEntry
from toolkeep.vfs.stored_tree import StoredTree


@dataclass(slots=True)
class OverwriteGuard:
    """By default, a session that has seen an older version of a file cannot replace the current one unseen.

    Under `require_read_before_write` (`is_strict`), it cannot change a file in any way unless it has seen this version.
    """

    stored: StoredTree
    session_id: str | None
    is_strict: bool
    known: set[str] = field(default_factory=set)
    """Paths whose current version the caller has been shown, or has named by its ETag."""
    opened: set[str] = field(default_factory=set)
    """Paths whose current version this call starts from, as an edit does. That satisfies only the default rule."""

    async def check(self, entry: FileEntry, *, replaces: bool) -> None:
        path = entry.path
        is_blind = replaces and path not in self.opened
        if entry.version == STAGED or path in self.known or not (self.is_strict or is_blind):
            return
        seen = await self.stored.seen_by(self.session_id, entry) if self.session_id else "nothing"
        if seen == "another_version":
            raise ToolError(
                "file_changed",
                f"{quote(path)} has changed since this session last read or wrote it. Read it, then try again.",
            )
        if seen == "nothing" and self.is_strict:
            raise ToolError(
                "file_changed",
                f"This session has not read the current version of {quote(path)}. Read it, then try again.",
            )
        self.known.add(path)
