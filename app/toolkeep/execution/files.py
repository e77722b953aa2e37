"""File transfers. They take the same path as tool calls, and so are as atomic and as audited."""

from collections.abc import AsyncIterable, Callable, Coroutine
from datetime import datetime
from typing import Any, cast

from pydantic import BaseModel, Field

from toolkeep.archives.packing import ArchiveFormat
from toolkeep.core.access import Grant
from toolkeep.core.calls import CallResult, Origin
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.pages import BadCursor, Page, name_after, name_cursor
from toolkeep.core.paths import folder_path
from toolkeep.derived.secret_documents import refuse_secret_documents, secret_documents
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.commit import as_stored
from toolkeep.execution.context import RequestContext
from toolkeep.execution.importing import Import, Imported, ImportOptions
from toolkeep.execution.operation import Answer, Operation, Outcome, named_paths
from toolkeep.execution.retries import retry_digest
from toolkeep.execution.route_operations import UNRESTRICTED, operate
from toolkeep.execution.storage import Storage
from toolkeep.history.versions import FileVersion, mounted_versions, version_entry, versions
from toolkeep.transfers.conditions import LAST_VERSION, Conditions, etag
from toolkeep.transfers.contents import without_hash
from toolkeep.transfers.downloads import Download
from toolkeep.transfers.exports import Export
from toolkeep.transfers.links import NewLink
from toolkeep.transfers.uploads import Upload
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.past import Past
from toolkeep.vfs.redaction import check_uploads
from toolkeep.vfs.suggestions import not_found

Run = Callable[[Attempt], Coroutine[Any, Any, Answer]]


class FileInfo(BaseModel):
    path: str
    size: int
    content_type: str
    version: int = Field(description="Counts the changes at this path, from 1.")
    updated_at: datetime
    sha256: str | None = Field(description="Null for a mounted file whose source masks secrets.")
    etag: str
    executable: bool | None = Field(description="Null for a file from before this was stored: `#!` decides.")

    @classmethod
    def of(cls, entry: FileEntry, *, is_masked: bool = False) -> "FileInfo":
        sha256, tag = (None, etag(without_hash(entry))) if is_masked else (entry.sha256.hex(), etag(entry))
        return cls.model_validate(entry._asdict() | {"sha256": sha256, "etag": tag, "executable": entry.executable})


class Files:
    """One request's access to a workspace's files."""

    def __init__(self, storage: Storage, grant: Grant, origin: Origin, *, by_link: bool = False) -> None:
        self._storage = storage
        self._grant = grant
        self.origin = origin
        self.by_link = by_link

    async def page(self, prefix: str, limit: int, cursor: str | None, at: datetime | None = None) -> Page[FileInfo]:
        after = name_after(cursor)

        async def run(attempt: Attempt) -> Answer:
            entries = await _entries(attempt, prefix, at, after, limit + 1)
            files = [FileInfo.of(entry, is_masked=attempt.tree.mounts.masks(entry.path)) for entry in entries]
            page = Page[FileInfo].of(files, limit, lambda last: name_cursor(last.path))
            return Answer({"files": len(page.items)}, value=page)

        return cast(Page[FileInfo], await self._read("file.list", {"prefix": prefix} | _logged(at), run))

    async def versions(self, path: str, limit: int, cursor: str | None) -> Page[FileVersion]:
        """Newest first."""
        below = name_after(cursor) or str(LAST_VERSION)
        if not (below.isascii() and below.isdecimal() and len(below) <= len(str(LAST_VERSION))):
            raise BadCursor

        async def run(attempt: Attempt) -> Answer:
            name = attempt.workspace.visible(path)
            mount = attempt.workspace.mounts.of(name)
            async with attempt.context.db.transaction() as tx:
                if mount:
                    found = await mounted_versions(tx, mount, name, int(below))
                else:
                    found = await versions(tx, self._grant.workspace, name, int(below), limit + 1)
            if mount and not (found or cursor):
                raise ToolError("file_not_found", f"There is no file {quote(name)}.")
            if not (found or cursor):
                raise ToolError("file_not_found", f"There has never been a file {quote(name)}.")
            for version in found:
                if version.from_path and not attempt.workspace.shows(version.from_path):
                    version.from_path = None
                if self._grant.principal.token and version.subject != self.origin.subject:
                    version.forget_author()
            page = Page[FileVersion].of(found, limit, lambda last: name_cursor(str(last.version)))
            return Answer({"versions": len(page.items)}, value=page)

        return cast(Page[FileVersion], await self._read("file.versions", {"path": path}, run))

    async def get(self, path: str, download: Download) -> None:
        """Prepares the download."""

        async def run(attempt: Attempt) -> Answer:
            name = attempt.workspace.visible(path)
            mount = attempt.workspace.mounts.of(name)
            workspace = mount.ref if mount else self._grant.workspace
            if download.at:
                entry = await (await _past(attempt, download.at)).file(name, attempt.workspace.mounts)
            elif download.version and not mount:
                async with attempt.context.db.transaction() as tx:
                    entry = await version_entry(tx, workspace, name, download.version)
            elif current := await attempt.workspace.stat(name):
                entry = current
            elif self.by_link or download.is_head:  # Whoever has a link must not learn the names of other files.
                raise ToolError("file_not_found", f"There is no file {quote(name)}.")
            else:
                raise await not_found(attempt.tree, name, "file")
            if download.version not in (None, entry.version):
                message = f"{quote(name)} is mounted, and only its current version, {entry.version}, shows here."
                raise ToolError("version_not_found", message, kind="not_found")
            if not download.is_head:
                attempt.tree.staged.reads[name] = entry
            if is_masked := attempt.tree.mounts.masks(name):
                await refuse_secret_documents(self._storage.texts, attempt.tree.mounts, [entry])
            return Answer(await download.prepare(self._storage.contents, workspace, entry, is_masked=is_masked))

        await self._operate("file.head" if download.is_head else "file.get", {"path": path} | _logged(download.at), run)

    async def put(
        self, path: str, upload: Upload, content_type: str | None, conditions: Conditions
    ) -> tuple[FileInfo, bool]:
        """Also says whether the file is new."""

        async def run(attempt: Attempt) -> Answer:
            await _check_conditions(attempt, path, conditions)
            entry = await attempt.workspace.write(path, await upload.read(), content_type)
            await check_uploads(attempt.workspace)
            return Answer({"path": entry.path, "size": entry.size}, value=attempt.workspace.changes[entry.path])

        arguments = {"path": path, "size": upload.size, "sha256": upload.sha256}
        async with self._storage.contents.memory.room_for(upload.size, "upload", self._grant.workspace):
            outcome = await self._operate("file.put", arguments, run, writes=True)
        assert outcome.answer and outcome.committed
        change = outcome.answer.value
        return FileInfo.of(as_stored(change.after, outcome.committed)), change.before is None

    async def delete(self, path: str, conditions: Conditions) -> None:
        async def run(attempt: Attempt) -> Answer:
            await _check_conditions(attempt, path, conditions)
            return Answer({"path": (await attempt.workspace.delete(path)).path})

        await self._operate("file.delete", {"path": path}, run, writes=True)

    async def import_archive(self, upload: Upload, idempotency_key: str | None, options: ImportOptions) -> Imported:
        outcome = await self._operate(
            "archive.import",
            {"size": upload.size, "sha256": upload.sha256, **options.placement},
            Import(upload, self._storage.limits, options).run,
            writes=True,
            is_cheap=False,
            retry_digest=self._retry_digest("archive", idempotency_key),
            metadata={"sha256": upload.sha256, **options.placement},
        )
        return Imported.model_validate(outcome.result.data)

    async def export_archive(
        self, prefix: str, format: ArchiveFormat, at: datetime | None = None
    ) -> AsyncIterable[bytes]:
        """The listing is one snapshot and blobs never change, so later writes do not show in the stream."""

        async def run(attempt: Attempt) -> Answer:
            entries = await _entries(attempt, prefix, at)
            if any(mount.masks for mount in attempt.tree.mounts):
                left_out = await secret_documents(self._storage.texts, attempt.tree.mounts, entries)
                entries = [entry for entry in entries if entry.path not in left_out]
            attempt.tree.staged.reads.update((entry.path, entry) for entry in entries)
            export = await Export(self._storage.contents, attempt.context.grant, entries, format).begun()
            return Answer({"files": len(entries), "size": sum(entry.size for entry in entries)}, value=export)

        return cast(Export, await self._read("archive.export", {"prefix": prefix, "format": format} | _logged(at), run))

    async def allow_link(self, new: NewLink, idempotency_key: str | None) -> CallResult:
        """Its `data` is the link's terms. It counts as a writer, so that it gets a retry record."""

        async def run(attempt: Attempt) -> Answer:
            return Answer(new.terms(attempt.workspace, self._grant.principal.token))

        asked, digest = new.model_dump(exclude_none=True), self._retry_digest("link", idempotency_key)
        options: dict[str, Any] = {"writes": True, "respects_leases": False, "retry_digest": digest, "metadata": asked}
        return (await self._operate("link.create", asked, run, **options)).result

    def _retry_digest(self, route: str, idempotency_key: str | None) -> bytes | None:
        return retry_digest(route, *self._grant.principal.identity, idempotency_key) if idempotency_key else None

    async def _read(self, name: str, arguments: dict[str, Any], run: Run) -> Any:
        outcome = await self._operate(name, arguments, run)
        return outcome.answer and outcome.answer.value

    async def _operate(self, name: str, arguments: dict[str, Any], run: Run, **options: Any) -> Outcome:
        """The operator is bound by limits alone, and so can fill a read-only workspace or place hidden files."""
        limits, has_key = self._storage.limits, self._grant.principal.key is not None
        usual: dict[str, Any] = {"is_cheap": True, "respects_leases": has_key, "paths": named_paths(arguments, limits)}
        operation = Operation("file", name, arguments, run, **usual | options)
        context = RequestContext(self._storage, self._grant, self.origin, None if has_key else UNRESTRICTED)
        return await operate(context, operation)


async def _past(attempt: Attempt, at: datetime) -> Past:
    return await Past.at(attempt.context.db, attempt.context.grant.workspace.id, at)


async def _entries(
    attempt: Attempt, prefix: str, at: datetime | None, after: str = "", limit: int | None = None
) -> list[FileEntry]:
    if at is None:
        return await attempt.workspace.entries(prefix, after=after, limit=limit)
    folder, tree = folder_path(prefix, attempt.workspace.limits), attempt.tree
    return await (await _past(attempt, at)).entries(folder, tree.rules, tree.mounts, after, limit)


def _logged(at: datetime | None) -> dict[str, str]:
    return {"at": at.isoformat()} if at else {}


async def _check_conditions(attempt: Attempt, path: str, conditions: Conditions) -> None:
    entry = await attempt.workspace.stat(attempt.workspace.changeable(path))
    conditions.check(path, entry, changing=True)
    if entry and conditions.names(entry):
        attempt.tree.guard.known.add(entry.path)
