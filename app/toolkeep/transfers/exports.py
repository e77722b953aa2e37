"""Streams files as an archive. Each chunk of them is packed into a temporary file, and sent from there."""

import asyncio
import tempfile
import weakref
from collections.abc import AsyncIterator, Sequence
from operator import attrgetter
from typing import Self

from toolkeep.archives.packing import PACKERS, ArchiveFormat
from toolkeep.core.access import Grant
from toolkeep.core.offload import in_thread
from toolkeep.transfers.contents import Contents, masked
from toolkeep.transfers.memory import PIECE_BYTES, using_temporary_folder
from toolkeep.vfs.blobs import in_chunks
from toolkeep.vfs.changes import FileEntry


class Export:
    def __init__(self, contents: Contents, grant: Grant, entries: Sequence[FileEntry], format: ArchiveFormat) -> None:
        self._contents = contents
        self._grant = grant
        self._chunks = in_chunks(entries)
        self._packer = PACKERS[format]()
        self._packed = tempfile.SpooledTemporaryFile(PIECE_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._packed.close)

    async def begun(self) -> Self:
        """Packs the first chunk, so that a store that is down shows while an error can still be sent."""
        await self._pack(next(self._chunks, []))
        return self

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """If content turns out to be damaged, this raises, and the archive never gets its end."""
        with self._packed:
            for chunk in self._chunks:
                async for piece in self._unsent():
                    yield piece
                await self._pack(chunk)
            await in_thread(lambda: self._packed.write(self._packer.end()))
            async for piece in self._unsent():
                yield piece

    async def _pack(self, chunk: list[FileEntry]) -> None:
        workspace = self._grant.workspace
        contents: dict[bytes, bytes] = {}
        async with self._contents.memory.room_for(sum(entry.size for entry in chunk), "archive", workspace):
            for mount, some in self._grant.mounts.grouped(chunk, attrgetter("path")).items():
                contents |= await self._contents.load(mount.ref if mount else workspace, some)
            await in_thread(self._write, chunk, contents)

    def _write(self, chunk: list[FileEntry], contents: dict[bytes, bytes]) -> None:
        with using_temporary_folder():
            for entry in chunk:
                data = contents[entry.sha256]
                data = masked(data) if self._grant.mounts.masks(entry.path) else data
                for packed in self._packer.add(entry._replace(size=len(data)), data):
                    self._packed.write(packed)

    async def _unsent(self) -> AsyncIterator[bytes]:
        self._packed.seek(0)
        while piece := await asyncio.to_thread(self._packed.read, PIECE_BYTES):
            yield piece
        self._packed.seek(0)
        self._packed.truncate()
