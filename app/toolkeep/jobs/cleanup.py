"""Gives each tenant, in turn, its expiry of old versions and records and its collection of unused content."""

from datetime import timedelta
from uuid import UUID

import sqlalchemy as sa

from toolkeep.core.errors import StorageUnavailable
from toolkeep.history.expiry import expire_versions
from toolkeep.store import tables
from toolkeep.store.database import Database
from toolkeep.store.erase import erase_batch
from toolkeep.vfs.bucket import Bucket
from toolkeep.vfs.collection import collect_blobs, collect_orphans
from toolkeep.vfs.purge import remove_discarded

# Whichever process moves the time on has the tenant's turn.
_CLAIM = """
    UPDATE tenants SET cleaned_at = clock_timestamp() WHERE tenant_id = (
        SELECT tenant_id FROM tenants WHERE deleted_at IS NULL AND cleaned_at < $1
        ORDER BY cleaned_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
    ) RETURNING tenant_id, version_days
"""
_KEEP_READS = timedelta(days=30)
_KEEP_APPROVALS = timedelta(days=7)


class Cleaner:
    def __init__(
        self, db: Database, bucket: Bucket | None, *, interval: timedelta, keep_retries: timedelta, grace: timedelta
    ) -> None:
        self._db = db
        self._bucket = bucket
        self._interval = interval
        self._grace = grace
        self._lifetimes = (
            (tables.call_records.c.created_at, keep_retries),
            (tables.request_records.c.created_at, keep_retries),
            (tables.session_reads.c.created_at, _KEEP_READS),
            (tables.approvals.c.expires_at, _KEEP_APPROVALS),
        )

    async def run_once(self) -> None:
        """One tenant's failure does not cost the others their turn. The last failure is raised at the end."""
        failure = None
        async with self._db.across_tenants() as tx:
            due = await tx.value("SELECT now() - $1::interval", self._interval)
        while True:
            async with self._db.across_tenants() as tx:
                claimed = await tx.row(_CLAIM, due)
            if claimed is None:
                break
            try:
                await self._clean(*claimed)
            except StorageUnavailable as error:
                failure = error
        if failure:
            raise failure

    async def _clean(self, tenant_id: UUID, version_days: float | None) -> None:
        if version_days is not None:
            await expire_versions(self._db, tenant_id, timedelta(days=version_days))
        for since, lifetime in self._lifetimes:
            more = True
            while more:
                async with self._db.transaction(tenant_id) as tx:
                    old = [since < sa.func.now() - lifetime]
                    more = bool(await erase_batch(tx, since.table, where=old, tenant_id=tenant_id))
        await collect_blobs(self._db, tenant_id, self._grace)
        if self._bucket:
            await collect_orphans(self._db, self._bucket, tenant_id, self._grace)
            while await remove_discarded(self._db, self._bucket):
                pass
