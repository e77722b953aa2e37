"""One request for a file: what it asks for and, once the file is found, what is to be sent."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any

from toolkeep.core.access import WorkspaceRef
from toolkeep.transfers.conditions import Conditions
from toolkeep.transfers.contents import Contents, Reader, without_hash
from toolkeep.transfers.memory import PIECE_BYTES
from toolkeep.vfs.changes import FileEntry


class Download:
    entry: FileEntry
    parts: list[range] | None
    """None stands for the whole file."""
    _read: Reader

    def __init__(
        self, conditions: Conditions, version: int | None = None, *, at: datetime | None = None, is_head: bool = False
    ) -> None:
        self.conditions = conditions
        self.version = version
        self.at = at
        self.is_head = is_head

    async def prepare(
        self, contents: Contents, workspace: WorkspaceRef, entry: FileEntry, *, is_masked: bool
    ) -> dict[str, Any]:
        """Returns what the audit log says of it.

        Content is loaded only if some is going to be sent, or to learn the size of a masked file.
        """
        sha256 = None if is_masked else entry.sha256.hex()
        if is_masked:
            self._read, size = await contents.open_masked(workspace, entry)
            entry = without_hash(entry)._replace(size=size)
        self.entry, self.parts = entry, None
        self.conditions.check(entry.path, entry, changing=False)
        if not (self.is_head or self.conditions.is_unchanged(entry)):
            self.parts = self.conditions.parts(entry)
            if not is_masked:
                in_part = self.parts not in (None, [range(entry.size)])
                self._read = await contents.open(workspace, entry, in_part=in_part)
        logged = {"path": entry.path, "size": entry.size, "version": entry.version, "sha256": sha256}
        return logged | ({"ranges": [f"{part[0]}-{part[-1]}" for part in self.parts]} if self.parts else {})

    async def pieces(self, part: range) -> AsyncIterator[bytes]:
        for start in part[::PIECE_BYTES]:
            yield await self._read(range(start, min(start + PIECE_BYTES, part.stop)))

    async def whole(self) -> bytes:
        return await self._read(range(self.entry.size))
