"""Reads a workspace's file metadata."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from operator import attrgetter

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.offload import offload
from toolkeep.store.database import TenantDb, Transaction
from toolkeep.vfs.cache import Cache, Listing
from toolkeep.vfs.changes import FileEntry

ENTRY_COLUMNS = ", ".join(FileEntry._fields)
_SELECT = f"SELECT {ENTRY_COLUMNS} FROM files WHERE tenant_id = $1 AND workspace_id = $2"
_FIND = f"{_SELECT} AND path = ANY($3)"
_FIND_ONE = f"""
    SELECT file.*, n FROM unnest($2::uuid[], $3::text[]) WITH ORDINALITY AS wanted (workspace_id, name, n), LATERAL (
        SELECT {ENTRY_COLUMNS} FROM files WHERE tenant_id = $1 AND workspace_id = wanted.workspace_id AND path = name
        LIMIT 1
    ) AS file
"""
_LIST_ROOT = f"{_SELECT} AND path > $3 ORDER BY path LIMIT $4"
# "0" is the character after "/", so this range is exactly what lies in the folder.
_LIST_FOLDER = f"{_SELECT} AND path > $3 AND path < $5 || '0' ORDER BY path LIMIT $4"
_HEAD = """
    SELECT n, (SELECT head_id FROM workspaces WHERE tenant_id = $1 AND workspace_id = wanted.workspace_id) AS head_id
    FROM unnest($2::uuid[]) WITH ORDINALITY AS wanted (workspace_id, n)
"""
_PATH = attrgetter("path")

_KNOWS_VERSION = """
    SELECT EXISTS (SELECT FROM session_reads WHERE tenant_id = $1 AND workspace_id = $2 AND digest = $3)
        OR EXISTS (SELECT FROM file_versions
                   WHERE tenant_id = $1 AND workspace_id = $2 AND path = $4 AND version = $5 AND session_id = $6)
"""
_REMEMBER_READS = """
    INSERT INTO session_reads (tenant_id, workspace_id, digest)
    SELECT $1, $2, unnest($3::bytea[]) ON CONFLICT DO NOTHING
"""
_BYTES_PER_ENTRY = 16  # About the text that could be handled in the time that one entry takes.


class FileIndex:
    def __init__(self, db: TenantDb, workspace: WorkspaceRef, cache: Cache) -> None:
        self._db = db
        self._cache = cache
        self._ids = (workspace.tenant.id, workspace.id)

    async def find(self, paths: Collection[str]) -> dict[str, FileEntry]:
        if len(paths) == 1:
            row = await self._db.find(_FIND_ONE, self._ids[1], *paths)
            return {row["path"]: FileEntry._make(row[:-1])} if row else {}
        async with self._db.transaction() as tx:
            rows = await tx.rows(_FIND, *self._ids, list(paths))
        return {row["path"]: FileEntry._make(row) for row in rows}

    async def entries(self, folder: str, after: str, limit: int | None) -> list[FileEntry]:
        """In path order, from one snapshot."""
        tenant_id, name = self._ids[0], self._ids[1].bytes
        after = max(after, f"{folder}/") if folder else after
        # The head is read first. The rows may then be newer than it, but it will never be asked for again.
        head = await self._db.find(_HEAD, self._ids[1])
        head_id = head["head_id"] if head else None
        listing = self._cache.get(Listing, tenant_id, [name]).get(name)
        if listing and listing.head_id == head_id:
            start = bisect_right(listing.entries, after, key=_PATH)
            stop = bisect_left(listing.entries, f"{folder}0", key=_PATH) if folder else None
            return listing.entries[start:stop][:limit]
        async with self._db.transaction() as tx:
            if folder:
                rows = await tx.rows(_LIST_FOLDER, *self._ids, after, limit, folder)
            else:
                rows = await tx.rows(_LIST_ROOT, *self._ids, after, limit)
        entries = await offload(len(rows) * _BYTES_PER_ENTRY, lambda: list(map(FileEntry._make, rows)))
        if not after and len(rows) != limit:
            self._cache.put(tenant_id, name, Listing(head_id, list(entries)))
        return entries

    async def session_knows(self, session_id: str, entry: FileEntry) -> bool:
        """Whether the session has read or written this version."""
        async with self._db.transaction() as tx:
            digest = _read_digest(session_id, entry)
            return bool(await tx.value(_KNOWS_VERSION, *self._ids, digest, entry.path, entry.version, session_id))


async def remember_reads(
    tx: Transaction, workspace: WorkspaceRef, session_id: str, entries: Iterable[FileEntry]
) -> None:
    # One order for every writer, so that two of them cannot deadlock.
    if digests := sorted({_read_digest(session_id, entry) for entry in entries}):
        await tx.execute(_REMEMBER_READS, workspace.tenant.id, workspace.id, digests)


def _read_digest(session_id: str, entry: FileEntry) -> bytes:
    return hashlib.sha256(f"{session_id}\0{entry.path}\0{entry.version}".encode()).digest()[:16]
