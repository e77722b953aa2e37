"""One request for a file: what it asks for and, once the file is found, what is to be sent."""

from collections.abc import AsyncIterator
from typing import Any

from toolkeep.core.access import WorkspaceRef
from toolkeep.transfers.conditions import Conditions
from toolkeep.transfers.contents import Contents, Reader
from toolkeep.transfers.memory import PIECE_BYTES
from toolkeep.vfs.changes import FileEntry


class Download:
    entry: FileEntry
    parts: list[range] | None
    """None stands for the whole file."""
    _read: Reader

    def __init__(self, conditions: Conditions, version: int | None = None, *, is_head: bool = False) -> None:
        self.conditions = conditions
        self.version = version
        self.is_head = is_head

    async def prepare(self, contents: Contents, workspace: WorkspaceRef, entry: FileEntry) -> dict[str, Any]:
        """Returns what the audit log says of it. Content is loaded only if some is going to be sent."""
        self.entry, self.parts = entry, None
        self.conditions.check(entry.path, entry, changing=False)
        if not (self.is_head or self.conditions.is_unchanged(entry)):
            self.parts = self.conditions.parts(entry)
            self._read = await contents.open(workspace, entry, in_part=self.parts not in (None, [range(entry.size)]))
        logged = {"path": entry.path, "size": entry.size, "version": entry.version, "sha256": entry.sha256.hex()}
        return logged | ({"ranges": [f"{part[0]}-{part[-1]}" for part in self.parts]} if self.parts else {})

    async def pieces(self, part: range) -> AsyncIterator[bytes]:
        for start in part[::PIECE_BYTES]:
            yield await self._read(range(start, min(start + PIECE_BYTES, part.stop)))

    async def whole(self) -> bytes:
        return await self._read(range(self.entry.size))
