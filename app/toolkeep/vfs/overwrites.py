"""Keeps a session from destroying a version of a file that it has not seen."""

from collections.abc import Iterable

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.policy import Policy
from toolkeep.store.files import Session
from toolkeep.vfs.changes import STAGED, FileEntry
from toolkeep.vfs.stored_tree import StoredTree


class OverwriteGuard:
    """By default, a session that has seen an older version of a file cannot replace the current one unseen.

    Under `require_read_before_write`, it cannot change a file in any way unless it has seen this version.
    """

    def __init__(self, stored: StoredTree, session: Session, policy: Policy, known: Iterable[str]) -> None:
        self._stored = stored
        self._policy = policy
        self._session = session
        self.session_id = session[0]
        self.known = set(known)
        """Paths whose current version the caller has been shown, or has named by its ETag."""
        self.opened: set[str] = set()
        """Paths whose current version this call starts from, as an edit does. That satisfies only the default rule."""

    def for_inner_call(self, read_so_far: Iterable[str]) -> "OverwriteGuard":
        return OverwriteGuard(self._stored, self._session, self._policy, self.known.union(read_so_far))

    async def check(self, entry: FileEntry, *, replaces: bool) -> None:
        path, is_strict = entry.path, self._policy.require_read_before_write
        is_blind = replaces and path not in self.opened
        if entry.version == STAGED or path in self.known or not (is_strict or is_blind):
            return
        seen = await self._stored.seen_by(self._session, entry) if self.session_id else "nothing"
        if seen == "another_version":
            raise ToolError(
                "file_changed",
                f"{quote(path)} has changed since this session last read or wrote it. See it with read_file first.",
            )
        if seen == "nothing" and is_strict:
            raise ToolError(
                "file_changed",
                f"This session has not read the current version of {quote(path)}. Read it, then try again.",
            )
        self.known.add(path)
