"""Removes content that nothing refers to: what expired, and what a refused or crashed call left behind."""

import time
from datetime import timedelta
from uuid import UUID

from toolkeep.core.ids import first_id_at
from toolkeep.s3.objects import Objects
from toolkeep.store.collection import blobs_after, lock_free_blobs, release_blobs
from toolkeep.store.database import Database
from toolkeep.store.erase import BATCH_ROWS
from toolkeep.store.exporting import is_being_exported
from toolkeep.store.objects import (
    discard_orphans,
    find_orphans,
    forget_discarded,
    refuse_pointers_below,
    some_discarded,
)


async def collect_blobs(db: Database, tenant_id: UUID, grace: timedelta) -> None:
    """Foreign keys keep this safe whatever `grace` is. It only spares running calls from starting over."""
    for backend in ("postgres", "s3"):
        position = b""
        while True:
            async with db.transaction(tenant_id) as tx:
                blobs = await blobs_after(tx, tenant_id, backend, position, grace)
            if garbage := [blob.sha256 for blob in blobs if blob.is_garbage]:
                async with db.transaction(tenant_id) as tx:
                    # Waiting for a commit that is taking up several of them could deadlock, and fail that commit.
                    free = await lock_free_blobs(tx, tenant_id, backend, garbage)
                    await release_blobs(tx, tenant_id, backend, free, is_purged=False)
            if len(blobs) < BATCH_ROWS:
                break
            position = blobs[-1].sha256


async def collect_orphans(db: Database, objects: Objects, tenant_id: UUID, grace: timedelta) -> None:
    """Queues the objects whose upload was never followed by a pointer, once none can follow any more."""
    bound = first_id_at(time.time() - grace.total_seconds())
    async for names in objects.names(tenant_id):
        async with db.transaction(tenant_id) as tx:
            if orphans := await find_orphans(tx, tenant_id, [name for name in names if name < bound]):
                await refuse_pointers_below(tx, tenant_id, bound)
                await discard_orphans(tx, tenant_id, orphans)


async def remove_discarded(db: Database, objects: Objects, tenant_id: UUID) -> bool:
    """Deletes the tenant's queued objects from S3. False if some must wait, since an export may still read them."""
    while True:
        async with db.transaction(tenant_id) as tx:
            if not (queued := await some_discarded(tx, tenant_id)):
                return True
            if await is_being_exported(tx, tenant_id):
                return False
        await objects.purge(tenant_id, [each.object_id for each in queued if each.is_purged])
        await objects.delete(tenant_id, [each.object_id for each in queued if not each.is_purged])
        async with db.transaction(tenant_id) as tx:
            await forget_discarded(tx, tenant_id, [each.object_id for each in queued])
