"""Confirms that a workspace's content is all there and intact, and that its counters are right."""

from collections.abc import AsyncIterator
from typing import Literal

from pydantic import BaseModel, Field

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.errors import quote
from toolkeep.core.offload import in_thread
from toolkeep.store.checking import (
    Usage,
    counted_and_real_usage,
    is_kept,
    kept_versions_after,
    paths_unlike_their_history,
)
from toolkeep.store.database import TenantDb
from toolkeep.vfs.blobs import CHUNK_FILES, Blobs, in_chunks, intact
from toolkeep.vfs.changes import FileEntry

_MOST_PROBLEMS = 1000


class Flaw(BaseModel):
    code: Literal["content_lost", "wrong_counter", "history_mismatch"]
    message: str
    path: str | None = None
    version: int | None = None


class CheckReport(BaseModel):
    ok: bool
    files: int
    versions: int = Field(description="Those whose content was read, the current ones included.")
    bytes: int
    problems: list[Flaw] = Field(description=f"At most {_MOST_PROBLEMS:,}.")


async def check_workspace(db: TenantDb, blobs: Blobs, workspace: WorkspaceRef) -> CheckReport:
    """Reads from the store, and never from the cache."""
    ids = (workspace.tenant.id, workspace.id)
    async with db.transaction() as tx:
        counters, usage = await counted_and_real_usage(tx, *ids)
        astray = await paths_unlike_their_history(tx, *ids, _MOST_PROBLEMS)
    report = CheckReport(ok=True, files=usage.files, versions=0, bytes=0, problems=[])
    for name, counted, real in zip(Usage._fields, counters, usage, strict=True):
        if counted != real:
            report.problems.append(Flaw(code="wrong_counter", message=f"usage.{name} is {counted}, not {real}."))
    for path in astray:
        message = f"{quote(path)} is not as its latest version has it."
        report.problems.append(Flaw(code="history_mismatch", message=message, path=path))
    async for chunk in _kept_versions(db, workspace):
        contents = await blobs.store(workspace.backend).get(db, {entry.sha256 for entry in chunk})
        report.versions += len(chunk)
        report.bytes += sum(entry.size for entry in chunk)
        for entry in await in_thread(_not_intact, chunk, contents):
            async with db.transaction() as tx:
                if await is_kept(tx, *ids, entry.path, entry.version):  # It may have just expired.
                    message = f"The content of {quote(entry.path)}, version {entry.version}, is missing or damaged."
                    flaw = Flaw(code="content_lost", message=message, path=entry.path, version=entry.version)
                    report.problems.append(flaw)
        if len(report.problems) >= _MOST_PROBLEMS:
            break
    return report.model_copy(update={"ok": not report.problems, "problems": report.problems[:_MOST_PROBLEMS]})


async def _kept_versions(db: TenantDb, workspace: WorkspaceRef) -> AsyncIterator[list[FileEntry]]:
    position = ("", 0)
    while True:
        async with db.transaction() as tx:
            kept = await kept_versions_after(tx, workspace.tenant.id, workspace.id, position, CHUNK_FILES)
        entries = [FileEntry(*version) for version in kept]
        if not entries:
            return
        for chunk in in_chunks(entries):
            yield chunk
        position = (entries[-1].path, entries[-1].version)


def _not_intact(entries: list[FileEntry], contents: dict[bytes, bytes]) -> list[FileEntry]:
    sizes = {sha256: len(data) for sha256, data in intact(contents).items()}
    return [entry for entry in entries if sizes.get(entry.sha256) != entry.size]
