"""Removes content that nothing refers to: what expired, and what a refused or crashed call left behind."""

import time
from datetime import timedelta
from uuid import UUID

from toolkeep.core.ids import first_id_at
from toolkeep.store.database import Database
from toolkeep.store.erase import BATCH_ROWS
from toolkeep.vfs.bucket import Bucket
from toolkeep.vfs.purge import UNHELD, release_blobs

_NEXT_BLOBS = f"""
    SELECT backend, sha256, created_at < now() - $4::interval AND {UNHELD} AS is_garbage FROM blobs
    WHERE tenant_id = $1 AND backend = $2 AND sha256 > $3 ORDER BY sha256 LIMIT {BATCH_ROWS}
"""
# Waiting for a commit that is taking up several of them could deadlock, and fail that commit.
_LOCK_IF_FREE = """
    SELECT free.sha256 FROM unnest($3::bytea[]) AS wanted, LATERAL (
        SELECT sha256 FROM blobs WHERE tenant_id = $1 AND backend = $2 AND sha256 = wanted FOR UPDATE SKIP LOCKED
    ) AS free
"""
_ORPHANS = """
    SELECT name FROM unnest($2::uuid[]) AS name
    WHERE (SELECT true FROM blobs WHERE tenant_id = $1 AND object_id = name LIMIT 1) IS NULL
"""
# FOR UPDATE waits for each transaction that is writing a pointer now, and later ones see the new bound.
_WAIT_FOR_POINTERS = "SELECT FROM tenants WHERE tenant_id = $1 FOR UPDATE"
_FENCE = "UPDATE tenants SET swept_below = greatest(swept_below, $2) WHERE tenant_id = $1"
_DISCARD = f"""
    INSERT INTO discarded_objects (tenant_id, object_id) SELECT $1, name FROM ({_ORPHANS}) AS orphans
    ON CONFLICT DO NOTHING
"""


async def collect_blobs(db: Database, tenant_id: UUID, grace: timedelta) -> None:
    """Foreign keys keep this safe whatever `grace` is. It only spares running calls from starting over."""
    for backend in ("postgres", "s3"):
        position = b""
        while True:
            async with db.transaction(tenant_id) as tx:
                rows = await tx.rows(_NEXT_BLOBS, tenant_id, backend, position, grace)
            if garbage := [row["sha256"] for row in rows if row["is_garbage"]]:
                async with db.transaction(tenant_id) as tx:
                    free = [row[0] for row in await tx.rows(_LOCK_IF_FREE, tenant_id, backend, garbage)]
                    await release_blobs(tx, tenant_id, backend, free)
            if len(rows) < BATCH_ROWS:
                break
            position = rows[-1]["sha256"]


async def collect_orphans(db: Database, bucket: Bucket, tenant_id: UUID, grace: timedelta) -> None:
    """Queues the objects whose upload was never followed by a pointer, once none can follow any more."""
    bound = first_id_at(time.time() - grace.total_seconds())
    async for names in bucket.names(tenant_id):
        async with db.transaction(tenant_id) as tx:
            if orphans := [row[0] for row in await tx.rows(_ORPHANS, tenant_id, [n for n in names if n < bound])]:
                await tx.execute(_WAIT_FOR_POINTERS, tenant_id)
                await tx.execute(_FENCE, tenant_id, bound)
                await tx.execute(_DISCARD, tenant_id, orphans)
