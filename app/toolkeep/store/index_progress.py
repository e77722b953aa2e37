"""How far the indexing job has got in each workspace, and whose turn it is.

A pass goes in path order through the files that changed after the change set `done`, up to `target`. Writers leave no
note for it: the workspace's `head` tells that there is work.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from toolkeep.core.access import Backend, TenantRef, WorkspaceRef
from toolkeep.store.database import Row, Transaction
from toolkeep.store.files import SELECT_FILES

FILES_AT_ONCE = 1024

_BEHIND = """
    SELECT DISTINCT ON (tenant_id) tenant_id, slug, workspace_id, w.name, backend, is_due
    FROM workspaces w JOIN tenants t USING (tenant_id)
    LEFT JOIN (SELECT * FROM index_progress WHERE edition = $1) AS p USING (tenant_id, workspace_id),
    LATERAL (SELECT coalesce(claimed_until < now(), true) AND (
        after_path <> '' OR head_id < $3 OR coalesce(turn_at, w.created_at) < now() - $4::interval
    ) IS TRUE AS is_due) AS turn
    WHERE head > coalesce(done, 0) AND backend = ANY($2) AND w.deleted_at IS NULL AND t.deleted_at IS NULL
    ORDER BY tenant_id, is_due DESC, turn_at NULLS FIRST
"""
_CLAIM = """
    WITH workspace AS (
        SELECT head, used_files, used_bytes FROM workspaces
        WHERE tenant_id = $1 AND workspace_id = $2 AND deleted_at IS NULL FOR KEY SHARE SKIP LOCKED
    ), claimed AS (
        INSERT INTO index_progress AS p (tenant_id, workspace_id, edition, target, claimed_until, turn_at)
        SELECT $1, $2, $3, head, now() + $4::interval, now() FROM workspace
        ON CONFLICT (tenant_id, workspace_id, edition) DO UPDATE SET
            claimed_until = excluded.claimed_until, turn_at = excluded.turn_at,
            target = CASE WHEN p.after_path = '' THEN excluded.target ELSE p.target END
        WHERE coalesce(p.claimed_until < now(), true) AND p.done < excluded.target
        RETURNING done, target, after_path, claimed_until
    )
    SELECT claimed.*, used_files, used_bytes FROM claimed, workspace
"""
_ADVANCE = """
    UPDATE index_progress SET claimed_until = NULL, after_path = coalesce($5, ''),
        done = CASE WHEN $5::text IS NULL THEN target ELSE done END
    WHERE tenant_id = $1 AND workspace_id = $2 AND edition = $3 AND claimed_until = $4
"""
_ALL_FILES = f"{SELECT_FILES} AND path > $3 ORDER BY path LIMIT {FILES_AT_ONCE}"
# The innermost query is written for the index on the change's number, as in `files.py`.
_CHANGED_FILES = f"""
    SELECT file.* FROM (
        SELECT DISTINCT path AS changed FROM (
            SELECT path FROM file_versions WHERE tenant_id = $1 AND workspace_id = $2
              AND change_number > 0 AND change_number > $4 AND change_number <= $5 ORDER BY change_number OFFSET 0
        ) AS versions WHERE path > $3 ORDER BY 1
    ) AS paths, LATERAL ({SELECT_FILES} AND path = changed LIMIT 1) AS file ORDER BY changed LIMIT {FILES_AT_ONCE}
"""


class Claim(NamedTuple):
    done: int
    target: int
    after_path: str
    until: datetime
    """When it lapses. That also tells it from a later claim."""
    used_files: int
    used_bytes: int


async def activity(tx: Transaction) -> int:
    """A number that grows with every call and every change in the whole service, and costs nothing to read."""
    number: int = await tx.value("SELECT last_value FROM audit_events_seq_seq")
    return number


async def workspaces_behind(
    tx: Transaction, edition: str, backends: Collection[Backend], quiet_since: UUID, patience: timedelta
) -> dict[WorkspaceRef, bool]:
    """For each tenant with changes to index, the workspace that has waited longest, and whether it is due.

    A workspace is due once its latest change has an ID below `quiet_since`, or it has waited for all of `patience`.
    """
    rows = await tx.rows(_BEHIND, edition, list(backends), quiet_since, patience)
    return {WorkspaceRef(TenantRef(*row[:2]), *row[2:5]): row["is_due"] for row in rows}


async def claim(tx: Transaction, ref: WorkspaceRef, edition: str, lasting: timedelta) -> Claim | None:
    """None if another process has the workspace, or has finished it."""
    row = await tx.row(_CLAIM, ref.tenant.id, ref.id, edition, lasting)
    return Claim(*row) if row else None


async def next_files(tx: Transaction, ref: WorkspaceRef, claimed: Claim) -> list[Row]:
    """Only files as they are now, so a version that has been replaced is never indexed."""
    where = ref.tenant.id, ref.id, claimed.after_path
    if not claimed.done or claimed.target - claimed.done >= claimed.used_files:
        return await tx.rows(_ALL_FILES, *where)
    return await tx.rows(_CHANGED_FILES, *where, claimed.done, claimed.target)


async def advance(tx: Transaction, ref: WorkspaceRef, edition: str, claimed: Claim, after_path: str | None) -> None:
    """Gives the claim up. Without a path, the pass is over."""
    await tx.execute(_ADVANCE, ref.tenant.id, ref.id, edition, claimed.until, after_path)
