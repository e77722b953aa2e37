"""Lets go of the content of old versions. Their rows stay, so an undo knows exactly what it can no longer do."""

from datetime import timedelta
from uuid import UUID

from toolkeep.store import versions
from toolkeep.store.database import Database

_VERSIONS_AT_ONCE = 1000  # The workspace is locked meanwhile.


async def expire_versions(db: Database, tenant_id: UUID, keep: timedelta) -> None:
    """A version expires once the change that replaced it is older than `keep`."""
    async with db.transaction(tenant_id) as tx:
        workspace_ids = await versions.workspaces_to_expire(tx, tenant_id, keep)
    for workspace_id in workspace_ids:
        more = True
        while more:
            async with db.transaction(tenant_id) as tx:
                more = await versions.expire_some(tx, tenant_id, workspace_id, keep, _VERSIONS_AT_ONCE)
