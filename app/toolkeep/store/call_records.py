"""Reads and renews retry records. Commit plans write them."""

from datetime import timedelta

from toolkeep.core.access import WorkspaceRef
from toolkeep.store.database import Database, Row

_THE_RECORD = "tenant_id = $1 AND workspace_id = $2 AND digest = $3"
_FIND = (
    f"SELECT key_id, result, sha256, running_until > clock_timestamp() AS running FROM call_records WHERE {_THE_RECORD}"
)
_RENEW = f"""
    UPDATE call_records SET running_until = clock_timestamp() + $4::interval
    WHERE {_THE_RECORD} AND running_until IS NOT NULL
"""


async def find(db: Database, workspace: WorkspaceRef, digest: bytes) -> Row | None:
    async with db.transaction(workspace.tenant.id) as tx:
        return await tx.row(_FIND, workspace.tenant.id, workspace.id, digest)


async def renew(db: Database, workspace: WorkspaceRef, digest: bytes, running_for: timedelta) -> None:
    """Marks a call that has not ended as still running."""
    async with db.transaction(workspace.tenant.id, durable=False) as tx:
        await tx.execute(_RENEW, workspace.tenant.id, workspace.id, digest, running_for)
