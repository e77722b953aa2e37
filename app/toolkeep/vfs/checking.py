"""Confirms that a workspace's content is all there and intact, and that its counters are right."""

from collections.abc import AsyncIterator
from typing import Literal

from pydantic import BaseModel, Field

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.errors import quote
from toolkeep.core.offload import in_thread
from toolkeep.store.database import TenantDb
from toolkeep.vfs.blobs import CHUNK_FILES, Blobs, digest, in_chunks
from toolkeep.vfs.changes import FileEntry

_MOST_PROBLEMS = 1000
_HERE = "tenant_id = $1 AND workspace_id = $2"
_KEPT = f"FROM file_versions WHERE {_HERE} AND sha256 IS NOT NULL"
_NEXT = f"""
    SELECT path, sha256, size, content_type, is_binary, version, created_at {_KEPT} AND (path, version) > ($3, $4)
    ORDER BY path, version LIMIT {CHUNK_FILES}
"""
_STILL_KEPT = f"SELECT true {_KEPT} AND path = $3 AND version = $4"
# One statement, and so one snapshot, whatever is being written meanwhile.
_COUNTERS = f"""
    SELECT used_files, used_bytes, history_bytes,
           (SELECT count(*) FROM files WHERE {_HERE}),
           (SELECT coalesce(sum(size), 0)::bigint FROM files WHERE {_HERE}),
           (SELECT coalesce(sum(superseded_bytes), 0)::bigint FROM file_versions
            WHERE {_HERE} AND change_number > expired_through)
    FROM workspaces WHERE {_HERE}
"""
_ASTRAY = f"""
    SELECT path FROM (SELECT path, version, sha256, size FROM files WHERE {_HERE}) AS file FULL JOIN (
        SELECT DISTINCT ON (path) path, version, sha256, size, op FROM file_versions WHERE {_HERE}
        ORDER BY path, version DESC
    ) AS latest USING (path)
    WHERE CASE WHEN latest.op = 'delete' THEN file.version IS NOT NULL
          ELSE (file.version, file.sha256, file.size) IS DISTINCT FROM (latest.version, latest.sha256, latest.size) END
    LIMIT {_MOST_PROBLEMS}
"""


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
        counters, astray = await tx.row(_COUNTERS, *ids) or (0,) * 6, await tx.rows(_ASTRAY, *ids)
    report = CheckReport(ok=True, files=counters[3], versions=0, bytes=0, problems=[])
    for name, counted, real in zip(("files", "bytes", "history_bytes"), counters[:3], counters[3:], strict=True):
        if counted != real:
            report.problems.append(Flaw(code="wrong_counter", message=f"usage.{name} is {counted}, not {real}."))
    for (path,) in astray:
        message = f"{quote(path)} is not as its latest version has it."
        report.problems.append(Flaw(code="history_mismatch", message=message, path=path))
    async for chunk in _kept_versions(db, workspace):
        contents = await blobs.store(workspace.backend).get(db, {entry.sha256 for entry in chunk})
        report.versions += len(chunk)
        report.bytes += sum(entry.size for entry in chunk)
        for entry in await in_thread(_not_intact, chunk, contents):
            async with db.transaction() as tx:
                if await tx.value(_STILL_KEPT, *ids, entry.path, entry.version):  # It may have just expired.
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
            entries = list(map(FileEntry._make, await tx.rows(_NEXT, workspace.tenant.id, workspace.id, *position)))
        if not entries:
            return
        for chunk in in_chunks(entries):
            yield chunk
        position = (entries[-1].path, entries[-1].version)


def _not_intact(entries: list[FileEntry], contents: dict[bytes, bytes]) -> list[FileEntry]:
    sizes = {sha256: len(data) for sha256, data in contents.items() if digest(data) == sha256}
    return [entry for entry in entries if sizes.get(entry.sha256) != entry.size]
