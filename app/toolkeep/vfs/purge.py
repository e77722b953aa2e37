"""Erases what a deleted workspace or tenant stored."""

from itertools import groupby
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store import tables
from toolkeep.store.database import Database, Transaction
from toolkeep.store.erase import BATCH_ROWS, erase_batch
from toolkeep.vfs.bucket import Bucket

_HOLDERS = (tables.file_versions, tables.call_records, tables.approvals)
UNHELD = " AND ".join(
    f"""(SELECT true FROM {table.name} AS holder
         WHERE (holder.sha256, holder.tenant_id, holder.backend) = (blobs.sha256, blobs.tenant_id, blobs.backend)
         LIMIT 1) IS NULL"""
    for table in _HOLDERS
)
# The foreign keys make this safe beside a call that reuses one of the blobs: one of the two fails, and repeats.
_RELEASE = f"""
    WITH released AS (
        DELETE FROM blobs WHERE tenant_id = $1 AND backend = $2 AND sha256 = ANY($3) AND {UNHELD}
        RETURNING object_id
    )
    INSERT INTO discarded_objects (tenant_id, object_id)
    SELECT $1, object_id FROM released WHERE object_id IS NOT NULL ON CONFLICT DO NOTHING
"""


async def release_blobs(tx: Transaction, tenant_id: UUID, backend: str, hashes: list[bytes]) -> None:
    """Deletes those that nothing holds. Their objects are queued for `remove_discarded`."""
    await tx.execute(_RELEASE, tenant_id, backend, hashes)


async def erase_some_files(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> bool:
    """Erases a batch of rows, with the blobs that only they held, and says whether there were any."""
    for table in (tables.files, tables.session_reads, tables.leases, tables.session_budgets):
        if await erase_batch(tx, table, tenant_id=tenant_id, workspace_id=workspace_id):
            return True
    for table in _HOLDERS:
        if rows := await erase_batch(tx, table, ("backend", "sha256"), tenant_id=tenant_id, workspace_id=workspace_id):
            hashes = list({row["sha256"] for row in rows if row["sha256"]})
            await release_blobs(tx, tenant_id, rows[0]["backend"], hashes)
            return True
    return False


async def erase_some_blobs(tx: Transaction, tenant_id: UUID) -> bool:
    """For a tenant with no workspace left. Its objects are queued for `remove_discarded`."""
    rows = await erase_batch(tx, tables.blobs, ("object_id",), tenant_id=tenant_id)
    if objects := [{"tenant_id": tenant_id, "object_id": row[0]} for row in rows if row[0]]:
        await tx.execute(tables.discarded_objects.insert().values(objects))
    return bool(rows)


async def remove_discarded(db: Database, bucket: Bucket) -> bool:
    """Deletes a batch of queued objects from S3, and says whether there were any."""
    queue = tables.discarded_objects
    async with db.across_tenants() as tx:
        rows = await tx.rows(sa.select(queue).order_by(queue.c.tenant_id).limit(BATCH_ROWS))
    for tenant_id, group in groupby(rows, key=lambda row: row["tenant_id"]):
        names = [row["object_id"] for row in group]
        await bucket.delete(tenant_id, names)
        async with db.transaction(tenant_id) as tx:
            await tx.execute(queue.delete().filter_by(tenant_id=tenant_id).where(queue.c.object_id.in_(names)))
    return bool(rows)


async def has_discarded(tx: Transaction, tenant_id: UUID) -> bool:
    return await tx.row(sa.select(tables.discarded_objects).filter_by(tenant_id=tenant_id).limit(1)) is not None
