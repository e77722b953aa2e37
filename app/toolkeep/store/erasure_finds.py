"""The versions that an erasure has found. They are noted first, since erasing takes away what they were found by."""

from collections.abc import Sequence
from uuid import UUID

from toolkeep.store import tables
from toolkeep.store.database import Row, Transaction
from toolkeep.store.erase import BATCH_ROWS, erase_batch

_KEY = "workspace_id, path, version"
_INSERT = f"INSERT INTO erasure_finds (tenant_id, erasure_id, {_KEY})"
_GIVEN = f"unnest($3::uuid[], $4::text[], $5::bigint[]) AS given ({_KEY})"
_ADD = f"{_INSERT} SELECT $1, $2, * FROM {_GIVEN} ON CONFLICT DO NOTHING"
_TAKE_OVER = f"""
    WITH taken AS (
        DELETE FROM erasure_finds WHERE ctid = ANY(ARRAY(
            SELECT find.ctid FROM erasures earlier, LATERAL (
                SELECT ctid FROM erasure_finds WHERE tenant_id = $1 AND erasure_id = earlier.erasure_id OFFSET 0
            ) find
            WHERE tenant_id = $1 AND tag = $3 AND status <> 'running' LIMIT {BATCH_ROWS}
        )) RETURNING {_KEY}
    ), added AS ({_INSERT} SELECT $1, $2, * FROM taken ON CONFLICT DO NOTHING)
    SELECT count(*) FROM taken
"""
_COPY_EARLIER = f"""
    {_INSERT} SELECT $1, $2, {_KEY} FROM erasure_finds WHERE tenant_id = $1 AND erasure_id IN (
        SELECT erasure_id FROM erasures WHERE tenant_id = $1 AND tag = $3 AND status <> 'running'
    ) ON CONFLICT DO NOTHING
"""
_SAME_PATH = "tenant_id = $1 AND workspace_id = found.workspace_id AND path = found.path"
# Each LIMIT and OFFSET keeps a look-up by key from becoming a join, which is quadratic until a table has statistics.
_PAGE = f"""
    SELECT found.*, own.*, next.created_at AS replaced_at, next.audit_id AS replaced_by FROM (
        SELECT {_KEY} FROM erasure_finds WHERE tenant_id = $1 AND erasure_id = $2 AND ({_KEY}) > ($3, $4, $5)
        ORDER BY {_KEY} LIMIT {BATCH_ROWS}
    ) found LEFT JOIN LATERAL (
        SELECT backend, sha256, size, audit_id, created_at FROM file_versions
        WHERE {_SAME_PATH} AND version = found.version LIMIT 1
    ) own ON true LEFT JOIN LATERAL (
        SELECT created_at, audit_id FROM file_versions WHERE {_SAME_PATH} AND version > found.version
        ORDER BY version LIMIT 1
    ) next ON true
    ORDER BY {_KEY}
"""
_HOLDERS = """(
    SELECT * FROM (SELECT * FROM file_versions WHERE sha256 = content.sha256 OFFSET 0) any_tenant
    WHERE tenant_id = $1
)"""
_ADD_IN_WORKSPACE = f"""
    {_INSERT} SELECT $1, $2, {_KEY} FROM unnest($3::bytea[]) AS content (sha256), LATERAL {_HOLDERS} holder
    WHERE workspace_id = ANY($4) ON CONFLICT DO NOTHING
"""
# A copy was made by a fork, a merge, a restore, an undo or a move, and not written anew in a session or by a person.
_ADD_COPIES = f"""
    {_INSERT} SELECT $1, $2, {_KEY} FROM (
        SELECT content.sha256 FROM unnest($3::bytea[]) AS content (sha256),
            LATERAL (SELECT {_KEY} FROM {_HOLDERS} holder ORDER BY created_at LIMIT 1) found
        WHERE (SELECT true FROM erasure_finds WHERE {_SAME_PATH} AND version = found.version AND erasure_id = $2)
        OFFSET 0
    ) content, LATERAL {_HOLDERS} holder
    WHERE (session_id IS NULL AND subject IS NULL) OR from_path IS NOT NULL OR by_undo
       OR (SELECT type = 'review' FROM audit_events WHERE id = holder.audit_id LIMIT 1)
    ON CONFLICT DO NOTHING
"""
_LIVE = f"""
    SELECT content.sha256, workspace_id, path FROM unnest($2::bytea[]) AS content (sha256), LATERAL {_HOLDERS} found
    WHERE (SELECT version = found.version FROM files WHERE {_SAME_PATH})
"""
_LOCK_WORKSPACE = "SELECT FROM workspaces WHERE tenant_id = $1 AND workspace_id = $2 FOR NO KEY UPDATE"
# The bytes of a version count in `superseded_bytes` of the one that replaced it.
_DROP = f"""
    WITH old AS MATERIALIZED (
        SELECT (SELECT ctid FROM file_versions WHERE {_SAME_PATH} AND version = found.version) AS place, next.*
        FROM (SELECT $2::uuid AS workspace_id, * FROM unnest($3::text[], $4::bigint[]) AS given (path, version)) found,
        LATERAL (
            SELECT ctid AS next_place, superseded_bytes, change_number FROM file_versions
            WHERE {_SAME_PATH} AND version > found.version ORDER BY version LIMIT 1
        ) next
    ), changed AS (
        UPDATE file_versions SET
            sha256 = CASE WHEN ctid IN (SELECT place FROM old) THEN NULL ELSE sha256 END,
            superseded_bytes = CASE WHEN ctid IN (SELECT next_place FROM old) THEN 0 ELSE superseded_bytes END
        WHERE ctid = ANY(ARRAY(SELECT place FROM old UNION SELECT next_place FROM old))
    )
    UPDATE workspaces SET history_bytes = history_bytes - (
        SELECT coalesce(sum(superseded_bytes), 0) FROM old WHERE change_number > expired_through
    ) WHERE tenant_id = $1 AND workspace_id = $2
"""
_FORGET = f"DELETE FROM erasure_finds WHERE tenant_id = $1 AND erasure_id = $2 AND ({_KEY}) = ($3, $4, $5)"


async def add(tx: Transaction, tenant_id: UUID, erasure_id: UUID, versions: Sequence[Row]) -> None:
    if versions:
        await tx.execute(_ADD, tenant_id, erasure_id, *zip(*map(_key, versions), strict=True))


async def add_paths(
    tx: Transaction, tenant_id: UUID, erasure_id: UUID, workspace_id: UUID, paths: Sequence[str]
) -> None:
    """Under version 0, which no file has."""
    await tx.execute(_ADD, tenant_id, erasure_id, [workspace_id] * len(paths), paths, [0] * len(paths))


async def take_over_some(tx: Transaction, tenant_id: UUID, erasure_id: UUID, tag: str) -> bool:
    """Takes a batch of what earlier erasures of the same thing had to leave, and says whether there were any."""
    return bool(await tx.value(_TAKE_OVER, tenant_id, erasure_id, tag))


async def copy_earlier(tx: Transaction, tenant_id: UUID, erasure_id: UUID, tag: str) -> None:
    """As `take_over_some`, for a dry run."""
    await tx.execute(_COPY_EARLIER, tenant_id, erasure_id, tag)


async def page(tx: Transaction, tenant_id: UUID, erasure_id: UUID, after: Row | None) -> list[Row]:
    """In the order of their keys. `replaced_at` and `replaced_by` are of the path's next version, if it has one.

    A version that has been purged has only its key.
    """
    return await tx.rows(_PAGE, tenant_id, erasure_id, *(_key(after) if after else (UUID(int=0), "", 0)))


async def add_within(
    tx: Transaction, tenant_id: UUID, erasure_id: UUID, hashes: Sequence[bytes], workspace_ids: Sequence[UUID]
) -> None:
    """Adds every version in these workspaces that has one of the contents."""
    await tx.execute(_ADD_IN_WORKSPACE, tenant_id, erasure_id, hashes, workspace_ids)


async def add_copies(tx: Transaction, tenant_id: UUID, erasure_id: UUID, hashes: Sequence[bytes]) -> None:
    """Adds the copies of those contents whose first version is among the finds."""
    await tx.execute(_ADD_COPIES, tenant_id, erasure_id, hashes)


async def live_files(tx: Transaction, tenant_id: UUID, hashes: Sequence[bytes]) -> list[Row]:
    """The `sha256`, `workspace_id` and `path` of each file that has one of the contents now."""
    return await tx.rows(_LIVE, tenant_id, hashes)


async def drop_contents(tx: Transaction, tenant_id: UUID, workspace_id: UUID, versions: Sequence[Row]) -> None:
    """Leaves these old versions as retention would, and takes their bytes off the workspace's counter."""
    await tx.execute(_LOCK_WORKSPACE, tenant_id, workspace_id)
    await tx.execute(_DROP, tenant_id, workspace_id, *([row[name] for row in versions] for name in ("path", "version")))


async def forget(tx: Transaction, tenant_id: UUID, erasure_id: UUID, versions: Sequence[Row]) -> None:
    await tx.execute_many(_FORGET, [(tenant_id, erasure_id, *_key(row)) for row in versions])


async def forget_some(tx: Transaction, tenant_id: UUID, erasure_id: UUID) -> bool:
    return bool(await erase_batch(tx, tables.erasure_finds, tenant_id=tenant_id, erasure_id=erasure_id))


def _key(version: Row) -> tuple[UUID, str, int]:
    return version["workspace_id"], version["path"], version["version"]
