"""File transfers. They take the same path as tool calls, and so are as atomic and as audited."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from toolkeep.core.access import Grant
from toolkeep.core.calls import CallResult, Origin
from toolkeep.core.errors import RequestError, ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.core.pages import BadCursor, Page, name_after, name_cursor
from toolkeep.core.policy import Policy
from toolkeep.execution.conditions import Conditions, etag
from toolkeep.execution.importing import Import, Imported, Upload
from toolkeep.execution.operations import UNRESTRICTED, operate
from toolkeep.execution.retries import retry_digest
from toolkeep.execution.serving import Serving
from toolkeep.execution.storage import Storage
from toolkeep.execution.work import Answer, Work, named_paths
from toolkeep.history.versions import FileVersion, version_entry, versions
from toolkeep.vfs.blobs import digest
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.packing import Chunk, tar_gz
from toolkeep.vfs.redaction import check_uploads
from toolkeep.vfs.view import Workspace

T = TypeVar("T")

LAST_VERSION = 2**53


class FileInfo(BaseModel):
    path: str
    size: int
    content_type: str
    version: int = Field(description="Counts the changes at this path, from 1.")
    updated_at: datetime
    sha256: str
    etag: str

    @classmethod
    def of(cls, entry: FileEntry) -> "FileInfo":
        return cls.model_validate(entry._asdict() | {"sha256": entry.sha256.hex(), "etag": etag(entry)})


@dataclass(frozen=True, slots=True)
class Download:
    info: FileInfo
    data: bytes | None
    """None if the caller has this version already."""


class Files:
    """One request's access to a workspace's files."""

    def __init__(self, storage: Storage, grant: Grant, origin: Origin) -> None:
        self._storage = storage
        self._grant = grant
        self._origin = origin
        self._db = storage.db.of(grant.workspace.tenant.id)
        self._operators_policy = UNRESTRICTED.model_copy(update={"max_file_bytes": storage.limits.max_upload_bytes})

    async def page(self, prefix: str, limit: int, cursor: str | None) -> Page[FileInfo]:
        after = name_after(cursor)

        async def run(view: Workspace) -> tuple[Page[FileInfo], dict[str, Any]]:
            files = [FileInfo.of(entry) for entry in await view.entries(prefix, after=after, limit=limit + 1)]
            page = Page[FileInfo].of(files, limit, lambda last: name_cursor(last.path))
            return page, {"files": len(page.items)}

        return (await self._perform("file.list", {"prefix": prefix}, run, writes=False))[0]

    async def versions(self, path: str, limit: int, cursor: str | None) -> Page[FileVersion]:
        """Newest first."""
        below = name_after(cursor) or str(LAST_VERSION)
        if not (below.isascii() and below.isdecimal() and len(below) <= len(str(LAST_VERSION))):
            raise BadCursor

        async def run(view: Workspace) -> tuple[Page[FileVersion], dict[str, Any]]:
            name = view.visible(path)
            async with self._db.transaction() as tx:
                found = await versions(tx, self._grant.workspace, name, int(below), limit + 1)
            if not (found or cursor):
                raise ToolError("file_not_found", f"There has never been a file {quote(name)}.")
            for version in found:
                version.from_path = version.from_path if version.from_path and view.shows(version.from_path) else None
            page = Page[FileVersion].of(found, limit, lambda last: name_cursor(str(last.version)))
            return page, {"versions": len(page.items)}

        return (await self._perform("file.versions", {"path": path}, run, writes=False))[0]

    async def get(self, path: str, conditions: Conditions, version: int | None = None) -> Download:
        async def run(view: Workspace) -> tuple[Download, dict[str, Any]]:
            if version is None:
                file = await view.read(path)
            else:
                name = view.visible(path)
                async with self._db.transaction() as tx:
                    view.staged.reads[name] = await version_entry(tx, self._grant.workspace, name, version)
                file = await view.open(view.staged.reads[name])
            conditions.check(path, file.entry, changing=False)
            download = Download(FileInfo.of(file.entry), None if conditions.is_unchanged(file.entry) else file.data)
            return download, download.info.model_dump(include={"path", "size", "version", "sha256"})

        return (await self._perform("file.get", {"path": path}, run, writes=False))[0]

    async def put(
        self, path: str, data: bytes, content_type: str | None, conditions: Conditions
    ) -> tuple[FileInfo, bool]:
        """Also says whether the file is new."""

        async def run(view: Workspace) -> tuple[tuple[str, bool], dict[str, Any]]:
            before = await _check(view, path, conditions)
            entry = await view.write(path, data, content_type)
            await check_uploads(view)
            return (entry.path, before is None), {"path": entry.path, "size": entry.size}

        arguments = {"path": path, "size": len(data), "sha256": (await offload(len(data), digest, data)).hex()}
        (stored_path, created), work = await self._perform("file.put", arguments, run, writes=True)
        return FileInfo.of(work.stored[stored_path]), created

    async def delete(self, path: str, conditions: Conditions) -> None:
        async def run(view: Workspace) -> tuple[None, dict[str, Any]]:
            await _check(view, path, conditions)
            return None, {"path": (await view.delete(path)).path}

        await self._perform("file.delete", {"path": path}, run, writes=True)

    async def import_archive(self, upload: Upload, idempotency_key: str | None) -> Imported:
        job = Import(self._storage, self._grant.workspace, upload)
        arguments = {"size": upload.size, "sha256": upload.sha256}
        work = Work(
            type="file", name="archive.import", arguments=arguments, prepare=job.prepare, run=job.stage, writes=True
        )
        if idempotency_key is not None:
            work.retry_digest = retry_digest("archive", str(self._grant.principal.key_id), idempotency_key)
        result = await self._run(work)
        if result.metadata != {"sha256": upload.sha256}:
            raise RequestError(422, "idempotency_key_reused", "This Idempotency-Key was used for another archive.")
        return Imported.model_validate(result.data)

    async def export_archive(self) -> AsyncIterator[bytes]:
        """The listing is one snapshot and blobs never change, so later writes do not show in the stream."""

        async def run(view: Workspace) -> tuple[AsyncIterator[bytes], dict[str, Any]]:
            entries = await view.entries()
            view.staged.reads.update((entry.path, entry) for entry in entries)
            chunks = view.contents(entries)
            first: Chunk = await anext(chunks, [])  # A store that is down shows now, while an error can still be sent.
            return tar_gz(first, chunks), {"files": len(entries), "size": sum(entry.size for entry in entries)}

        return (await self._perform("archive.export", {}, run, writes=False))[0]

    async def _perform(
        self,
        name: str,
        arguments: dict[str, Any],
        run: Callable[[Workspace], Awaitable[tuple[T, dict[str, Any]]]],
        *,
        writes: bool,
    ) -> tuple[T, Work]:
        """`run` returns the outcome for the caller, and a summary of it for the log."""
        outcomes: list[T] = []

        async def stage(view: Workspace) -> Answer:
            outcome, summary = await run(view)
            outcomes.append(outcome)
            return Answer(summary)

        work = Work(type="file", name=name, arguments=arguments, run=stage, writes=writes)
        work.paths = named_paths(arguments, self._storage.limits)
        await self._run(work)
        return outcomes[-1], work

    async def _run(self, work: Work) -> CallResult:
        work.respects_leases = self._grant.principal.key is not None
        return await operate(Serving(self._storage, self._grant, self._origin, self._policy), work)

    def _policy(self, grant: Grant) -> Policy:
        """The operator is bound by limits alone, and so can fill a read-only workspace or place hidden files."""
        return grant.policy if grant.principal.key else self._operators_policy


async def _check(view: Workspace, path: str, conditions: Conditions) -> FileEntry | None:
    entry = await view.stat(view.changeable(path))
    conditions.check(path, entry, changing=True)
    if entry and conditions.names(entry):
        view.assume_known(entry)
    return entry
