"""Imports an archive as one change set: check it all, store the content, then commit the metadata."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from pydantic import BaseModel, Field

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.offload import in_thread
from toolkeep.execution.storage import Storage
from toolkeep.execution.work import Answer
from toolkeep.text.encoding import is_binary
from toolkeep.vfs.blobs import CHUNK_BYTES, CHUNK_FILES, digest
from toolkeep.vfs.commit import PreparedChanges, read_usage
from toolkeep.vfs.redaction import check_uploads
from toolkeep.vfs.unpacking import Member, Skipped, unpack
from toolkeep.vfs.view import Workspace

_FILES_PER_PAUSE = 500


@dataclass(frozen=True, slots=True)
class Upload:
    file: BinaryIO
    size: int
    sha256: str


class Imported(BaseModel):
    imported: int = Field(description="Files, not folders.")
    skipped: list[Skipped]


@dataclass(frozen=True, slots=True)
class _Summary:
    sha256: bytes
    size: int
    is_binary: bool


class Import:
    def __init__(self, storage: Storage, workspace: WorkspaceRef, upload: Upload) -> None:
        self._storage = storage
        self._workspace = workspace
        self._upload = upload
        self._files: dict[str, _Summary] = {}
        self._skipped: list[Skipped] = []

    async def prepare(self, view: Workspace) -> None:
        """Reads the archive twice, so that one that is refused has stored nothing."""
        await in_thread(self._survey)
        await self._place(view)
        view.staged.observed.clear()  # Versions are for the commit to check.
        changes = await in_thread(PreparedChanges, self._workspace, view.staged)
        db = self._storage.db.of(self._workspace.tenant.id)
        async with db.transaction() as tx:
            await changes.verify(tx, await read_usage(tx, self._workspace, lock=False))
        chunks = self._contents()
        while chunk := await in_thread(next, chunks, None):
            await self._storage.blobs.put(db, self._workspace.backend, chunk)

    async def stage(self, view: Workspace) -> Answer:
        await self._place(view)
        await check_uploads(view)
        return Answer(
            Imported(imported=len(self._files), skipped=self._skipped).model_dump(), {"sha256": self._upload.sha256}
        )

    async def _place(self, view: Workspace) -> None:
        await view.look_up(self._files)
        for count, (path, file) in enumerate(self._files.items(), 1):
            await view.place(path, file.sha256, file.size, file.is_binary)
            if count % _FILES_PER_PAUSE == 0:
                await asyncio.sleep(0)

    def _survey(self) -> None:
        self._files, self._skipped = {}, []
        for member in unpack(self._upload.file, self._storage.limits):
            if isinstance(member, Skipped):
                self._skipped.append(member)
                continue
            if member.path in self._files:
                self._skipped.append(Skipped(path=member.path, reason="replaced by a later entry of the same name"))
            self._files[member.path] = _Summary(digest(member.data), len(member.data), is_binary(member.data))

    def _contents(self) -> Iterator[dict[bytes, bytes]]:
        chunk: dict[bytes, bytes] = {}
        size = 0
        for member in unpack(self._upload.file, self._storage.limits):
            if isinstance(member, Member) and (sha256 := digest(member.data)) == self._files[member.path].sha256:
                chunk[sha256] = member.data
                size += len(member.data)
                if size >= CHUNK_BYTES or len(chunk) == CHUNK_FILES:
                    yield chunk
                    chunk, size = {}, 0
        if chunk:
            yield chunk
