"""Imports an archive as one change set. It reads the archive twice, so that one that is refused has stored nothing."""

import asyncio
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel, Field

from toolkeep.archives.unpacking import Member, Skipped, unpack
from toolkeep.core.errors import ToolError, quote_some
from toolkeep.core.limits import Limits
from toolkeep.core.offload import in_thread, with_pauses
from toolkeep.core.paths import file_path
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.operation import Answer
from toolkeep.store import blobs as blob_rows
from toolkeep.transfers.uploads import Upload
from toolkeep.vfs.blobs import CHUNK_BYTES, CHUNK_FILES, digest
from toolkeep.vfs.changes import FileEntry, in_place_of, new_entry
from toolkeep.vfs.redaction import check_uploads

_FILES_PER_PAUSE = 500


class Imported(BaseModel):
    imported: int = Field(description="Files, not folders.")
    skipped: list[Skipped]


@dataclass(frozen=True, slots=True)
class ImportOptions:
    prefix: str = ""
    """The folder that the archive's files go into."""
    replace: bool = True
    """If false, a file that exists already refuses the import."""
    skip_mounted: bool = False

    @property
    def placement(self) -> dict[str, str | bool]:
        """For the log and the retry record, where it is not the default."""
        return ({"prefix": self.prefix} if self.prefix else {}) | ({} if self.replace else {"replace": False})


class Import:
    def __init__(self, upload: Upload, limits: Limits, options: ImportOptions) -> None:
        self._options = options
        self._upload = upload
        self._limits = limits
        self._surveyed: tuple[dict[str, FileEntry], list[Skipped]] | None = None

    async def run(self, attempt: Attempt) -> Answer:
        files, skipped = self._surveyed = self._surveyed or await in_thread(self._survey)
        if self._options.skip_mounted and (mounts := attempt.tree.mounts):
            skipped = skipped + [Skipped(path=path, reason="in a read-only mount") for path in files if mounts.of(path)]
            files = {path: entry for path, entry in files.items() if not mounts.of(path)}
        attempt.workspace.note_attempts(files)
        existing = await attempt.tree.find(files)
        replaced = [entry for entry in existing.values() if not attempt.tree.mounts.of(entry.path)]
        if replaced and not self._options.replace:
            names = quote_some(sorted(entry.path for entry in replaced))
            raise ToolError("precondition_failed", f"This would replace {names}.")
        for start in range(0, len(replaced) if attempt.tree.guard.session_id else 0, _FILES_PER_PAUSE):
            # Asked together, the guard's questions share their round trips.
            some = replaced[start : start + _FILES_PER_PAUSE]
            await asyncio.gather(*(attempt.tree.guard.check(entry, replaces=True) for entry in some))
        async for path, entry in with_pauses(files.items(), _FILES_PER_PAUSE):
            await attempt.tree.put(path, in_place_of(existing.get(path), entry))
        upload = partial(self._store, attempt, {entry.sha256 for entry in files.values()})
        return Answer(Imported(imported=len(files), skipped=skipped).model_dump(), upload=upload)

    async def _store(self, attempt: Attempt, hashes: set[bytes]) -> None:
        db, backend = attempt.context.db, attempt.context.grant.workspace.backend
        async with db.transaction() as tx:
            missing = hashes - await blob_rows.stored(tx, db.tenant_id, backend, hashes)
        chunks = self._contents(missing)
        while missing and (chunk := await in_thread(next, chunks, None)):
            await attempt.context.storage.blobs.put(db, backend, chunk, if_room=True)
        await check_uploads(attempt.workspace)

    def _survey(self) -> tuple[dict[str, FileEntry], list[Skipped]]:
        files: dict[str, FileEntry] = {}
        skipped = []
        for member in unpack(self._upload.file, self._limits):
            if isinstance(member, Skipped):
                skipped.append(member)
                continue
            path = member.path
            if self._options.prefix:
                path = file_path(f"{self._options.prefix}/{path}", self._limits)
            if path in files:
                skipped.append(Skipped(path=path, reason="replaced by a later entry of the same name"))
            files[path] = new_entry(path, digest(member.data), member.data, executable=member.executable)
        return files, skipped

    def _contents(self, wanted: Collection[bytes]) -> Iterator[dict[bytes, bytes]]:
        chunk: dict[bytes, bytes] = {}
        size = 0
        for member in unpack(self._upload.file, self._limits):
            if isinstance(member, Member) and (sha256 := digest(member.data)) in wanted:
                chunk[sha256] = member.data
                size += len(member.data)
                if size >= CHUNK_BYTES or len(chunk) == CHUNK_FILES:
                    yield chunk
                    chunk, size = {}, 0
        if chunk:
            yield chunk
