"""Removes all of a tenant's content that nothing holds, since nothing says any more whose it was."""

import time
from datetime import timedelta

from toolkeep.core.ids import first_id_at
from toolkeep.erasure.run import NotYet, Run
from toolkeep.s3.objects import Objects
from toolkeep.store import erasing
from toolkeep.store.collection import blobs_after, lock_free_blobs, release_blobs
from toolkeep.store.objects import discard_orphans, find_orphans, refuse_pointers_below, some_discarded
from toolkeep.vfs.collection import remove_discarded


async def erase_leftovers(run: Run) -> None:
    if run.dry_run:
        return
    async with run.reading() as tx:
        if any(row["is_deleted"] for row in await erasing.workspaces(tx, run.tenant.id)):
            raise NotYet("A deleted workspace is being purged.")
    for backend in ("postgres", "s3"):
        await _release_blobs(run, backend)
    if objects := run.stores.objects:
        await _purge_bucket(run, objects)
    async with run.reading() as tx:
        if any(each.is_purged for each in await some_discarded(tx, run.tenant.id)):
            remedy = "" if objects else " Set TOOLKEEP_S3_BUCKET, so that they can."
            raise NotYet(f"Objects have yet to leave the bucket.{remedy}")


async def _release_blobs(run: Run, backend: str) -> None:
    """Documents' texts and signatures go with their blobs."""
    position = b""
    while True:
        async with run.reading() as tx:
            blobs = await blobs_after(tx, run.tenant.id, backend, position, timedelta(0))
        if not blobs:
            return
        if garbage := [blob.sha256 for blob in blobs if blob.is_garbage]:
            async with run.writing() as tx:
                # Waiting for a commit that is taking one of them up could deadlock, and fail that commit.
                free = await lock_free_blobs(tx, run.tenant.id, backend, garbage)
                await release_blobs(tx, run.tenant.id, backend, free, is_purged=True)
            if len(free) < len(garbage):
                continue
        position = blobs[-1].sha256


async def _purge_bucket(run: Run, objects: Objects) -> None:
    """Also the uploads of calls that crashed, and what a versioned bucket keeps of objects that were deleted before."""
    bound = first_id_at(time.time())
    for listing in (objects.names, objects.names_with_versions):
        async with run.writing() as tx:
            await erasing.purge_all_discarded(tx, run.tenant.id)
        await remove_discarded(run.stores.db, objects, run.tenant.id)
        async for names in listing(run.tenant.id):
            async with run.writing() as tx:
                if orphans := await find_orphans(tx, run.tenant.id, [name for name in names if name < bound]):
                    await refuse_pointers_below(tx, run.tenant.id, bound)
                    await discard_orphans(tx, run.tenant.id, orphans)
                    await erasing.purge_all_discarded(tx, run.tenant.id)
    await remove_discarded(run.stores.db, objects, run.tenant.id)
