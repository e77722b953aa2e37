"""Lets go of the content of old versions. Their rows stay, so an undo knows exactly what it can no longer do."""

from datetime import timedelta
from uuid import UUID

from toolkeep.store.database import Database
from toolkeep.store.erase import BATCH_ROWS

_HERE = "tenant_id = $1 AND workspace_id = $2"
_BY_NUMBER = "change_number > 0"  # The condition of the index on it.
_DUE = f"""
    SELECT workspace_id FROM workspaces AS w WHERE tenant_id = $1 AND deleted_at IS NULL AND (
        SELECT created_at FROM file_versions
        WHERE tenant_id = $1 AND workspace_id = w.workspace_id AND change_number > w.expired_through
          AND {_BY_NUMBER} ORDER BY change_number LIMIT 1
    ) < now() - $2::interval
"""
_LOCK = f"SELECT expired_through FROM workspaces WHERE {_HERE} FOR NO KEY UPDATE"
_LAST_DUE = f"""
    SELECT max(change_number) FROM (
        SELECT change_number, created_at FROM file_versions WHERE {_HERE} AND {_BY_NUMBER} AND change_number > $3
        ORDER BY change_number LIMIT {BATCH_ROWS}
    ) AS oldest WHERE created_at < now() - $4::interval
"""
_CHANGES = f"{_HERE} AND {_BY_NUMBER} AND change_number > $3 AND change_number <= $4"
_FREE = f"""
    UPDATE workspaces SET expired_through = $4,
        history_bytes = history_bytes - (SELECT sum(superseded_bytes) FROM file_versions WHERE {_CHANGES})
    WHERE {_HERE}
"""
# By ctid, since a join would be quadratic until a new workspace has statistics.
_EXPIRE = f"""
    UPDATE file_versions SET sha256 = NULL WHERE ctid = ANY(ARRAY(
        SELECT (SELECT CASE WHEN sha256 IS NOT NULL THEN ctid END FROM file_versions
                WHERE {_HERE} AND path = change.path AND version < change.version ORDER BY version DESC LIMIT 1)
        FROM file_versions AS change WHERE {_CHANGES} AND version > 1
    ))
"""


async def expire_versions(db: Database, tenant_id: UUID, keep: timedelta) -> None:
    """A version expires once the change that replaced it is older than `keep`."""
    async with db.transaction(tenant_id) as tx:
        workspace_ids = [row[0] for row in await tx.rows(_DUE, tenant_id, keep)]
    for workspace_id in workspace_ids:
        while True:
            async with db.transaction(tenant_id) as tx:
                done = await tx.value(_LOCK, tenant_id, workspace_id)
                if (through := await tx.value(_LAST_DUE, tenant_id, workspace_id, done, keep)) is None:
                    break
                for statement in (_FREE, _EXPIRE):
                    await tx.execute(statement, tenant_id, workspace_id, done, through)
