"""Stored content for downloads and archives. It is checked before its first byte leaves, and evicts nothing cached."""

import asyncio
import os
import tempfile
import weakref
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Sequence
from functools import partial

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.limits import MIB
from toolkeep.core.offload import in_thread, offload
from toolkeep.core.queues import Queues
from toolkeep.store import blobs as blob_rows
from toolkeep.store.database import Database
from toolkeep.transfers.memory import PIECE_BYTES, Memory, using_temporary_folder
from toolkeep.vfs.blobs import Blobs, damaged, digest, intact
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import FileEntry

Reader = Callable[[range], Awaitable[bytes]]
"""Gives a piece of one file."""

_KEPT_BYTES = 256 * MIB
_KEPT_COPIES = 32


class _Copy:
    """A blob in a temporary file with no name, which is gone once nothing refers to this."""

    def __init__(self, data: bytes) -> None:
        self.size = len(data)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.write(data)
        self._file.flush()

    async def read(self, piece: range) -> bytes:
        # Not on one of the tenant's few threads, where a download would stall behind a long search.
        return await asyncio.to_thread(self._read, piece)

    def _read(self, piece: range) -> bytes:
        return os.pread(self._file.fileno(), len(piece), piece.start)


class Contents:
    """Only a whole blob can be checked against its hash, or taken out of Postgres's compression.

    So a large one is fetched once, into a copy on disk that all its downloads share. The latest copies are kept, since
    a video player or a PDF viewer comes back for range after range.
    """

    def __init__(self, db: Database, blobs: Blobs) -> None:
        self.memory = Memory()
        self._db = db
        self._blobs = blobs
        self._copies: weakref.WeakValueDictionary[Hashable, _Copy] = weakref.WeakValueDictionary()
        self._kept: OrderedDict[Hashable, _Copy] = OrderedDict()
        self._copying = Queues(1)

    async def load(self, workspace: WorkspaceRef, entries: Sequence[FileEntry]) -> dict[bytes, bytes]:
        """By hash. The caller makes room for it in `memory`."""
        db, hashes = self._db.of(workspace.tenant.id), {entry.sha256 for entry in entries}
        found = {sha256: blob.data for sha256, blob in self._blobs.cache.get(Blob, db.tenant_id, hashes).items()}
        if missing := hashes - found.keys():
            found |= await self._blobs.store(workspace.backend).get(db, missing)
        if workspace.backend == "postgres":  # The other store has done this.
            found = await offload(sum(map(len, found.values())), intact, found)
        if lost := hashes - found.keys():
            raise damaged(db, lost)
        return found

    async def open(self, workspace: WorkspaceRef, entry: FileEntry, *, in_part: bool) -> Reader:
        """Raises `StorageUnavailable` now, while an error can still be sent, if the content cannot be had."""
        if entry.size <= PIECE_BYTES:
            found = await self.load(workspace, [entry])
            await self._blobs.remember(self._db.of(workspace.tenant.id), found, if_room=True)
            return partial(_slice, found[entry.sha256])
        name = workspace.tenant.id, workspace.backend, entry.sha256
        may_stay_in_row = in_part and workspace.backend == "postgres" and name not in self._copies
        if may_stay_in_row and await self._part_of_row(workspace, entry, range(0)) is not None:
            return partial(self._read_row, workspace, entry)
        return (await self._shared_copy(name, workspace, entry, is_masked=False)).read

    async def open_masked(self, workspace: WorkspaceRef, entry: FileEntry) -> tuple[Reader, int]:
        """Like `open`, with its secrets masked. Also gives its size, which masking may change."""
        if entry.size <= PIECE_BYTES:
            data = await offload(entry.size, masked, (await self.load(workspace, [entry]))[entry.sha256])
            return partial(_slice, data), len(data)
        name = workspace.tenant.id, workspace.backend, entry.sha256, "masked"
        copy = await self._shared_copy(name, workspace, entry, is_masked=True)
        return copy.read, copy.size

    async def _shared_copy(self, name: Hashable, workspace: WorkspaceRef, entry: FileEntry, is_masked: bool) -> _Copy:
        async with self._copying.of(name):
            copy = self._copies[name] = self._copies.get(name) or await self._copy(workspace, entry, is_masked)
        self._keep(name, copy)
        return copy

    async def _copy(self, workspace: WorkspaceRef, entry: FileEntry, is_masked: bool) -> _Copy:
        async with self.memory.room_for(entry.size, "download", workspace):
            data = (await self.load(workspace, [entry]))[entry.sha256]
            with using_temporary_folder():
                return await in_thread(lambda: _Copy(masked(data) if is_masked else data))

    def _keep(self, name: Hashable, copy: _Copy) -> None:
        kept = self._kept
        kept[name] = copy
        kept.move_to_end(name)
        while len(kept) > _KEPT_COPIES or (len(kept) > 1 and sum(each.size for each in kept.values()) > _KEPT_BYTES):
            kept.popitem(last=False)

    async def _read_row(self, workspace: WorkspaceRef, entry: FileEntry, piece: range) -> bytes:
        if (data := await self._part_of_row(workspace, entry, piece)) is None:
            raise damaged(self._db.of(workspace.tenant.id), {entry.sha256})
        return data

    async def _part_of_row(self, workspace: WorkspaceRef, entry: FileEntry, piece: range) -> bytes | None:
        async with self._db.transaction(workspace.tenant.id) as tx:
            return await blob_rows.get_part(tx, workspace.tenant.id, entry.sha256, entry.size, piece)


def masked(data: bytes) -> bytes:
    return Blob.of(data).masked_data()


def without_hash(entry: FileEntry) -> FileEntry:
    """A masked file's real hash would let its reader test guesses at a secret. This stand-in still gives an ETag."""
    return entry._replace(sha256=digest(entry.updated_at.isoformat().encode()))


async def _slice(data: bytes, piece: range) -> bytes:
    return data[piece.start : piece.stop]
