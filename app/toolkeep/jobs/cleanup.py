"""Gives each tenant, in turn, its expiry of old versions and records and its collection of unused content."""

from datetime import timedelta
from uuid import UUID

from toolkeep.derived.kept_texts import forget_outdated_texts
from toolkeep.history.expiry import expire_versions
from toolkeep.jobs.failures import Failures
from toolkeep.s3.objects import Objects
from toolkeep.store.approvals import release_some_held_blobs
from toolkeep.store.cleanup import Expiring, claim_turn, erase_some_expired, time_ago
from toolkeep.store.database import NO_TENANT, Database
from toolkeep.vfs.collection import collect_blobs, collect_orphans, remove_discarded

_KEEP_READS = timedelta(days=30)
_KEEP_IDLE_BUDGETS = timedelta(days=90)  # A session that comes back after this has its whole budget again.
_KEEP_APPROVALS = timedelta(days=7)
_KEEP_DELIVERIES = timedelta(days=7)
_KEEP_ENDED_UPSTREAM = timedelta(days=90)  # A session that comes back after this is not told of the end.
_KEEP_SIGN_OUTS = timedelta(days=1)  # Past the cookie's own end, in case a replica's clock is behind.


class Cleaner:
    def __init__(
        self, db: Database, objects: Objects | None, *, interval: timedelta, keep_retries: timedelta, grace: timedelta
    ) -> None:
        self._db = db
        self._objects = objects
        self._interval = interval
        self._grace = grace
        self._lifetimes: dict[Expiring, timedelta] = {
            "call_records": keep_retries,
            "request_records": keep_retries,
            "session_reads": _KEEP_READS,
            "session_budgets": _KEEP_IDLE_BUDGETS,
            "approvals": _KEEP_APPROVALS,
            "deliveries": _KEEP_DELIVERIES,
            "upstream_sessions": _KEEP_ENDED_UPSTREAM,
        }

    async def run_once(self) -> None:
        failures = Failures()
        async with self._db.across_tenants() as tx:
            while await erase_some_expired(tx, NO_TENANT, "ended_sign_ins", _KEEP_SIGN_OUTS):
                pass
            due = await time_ago(tx, self._interval)
        while True:
            async with self._db.across_tenants() as tx:
                turn = await claim_turn(tx, due)
            if turn is None:
                break
            with failures.noted():
                await self._clean(*turn)
        failures.raise_if_any()

    async def _clean(self, tenant_id: UUID, version_days: float | None) -> None:
        if version_days is not None:
            await expire_versions(self._db, tenant_id, timedelta(days=version_days))
        for records, lifetime in self._lifetimes.items():
            more = True
            while more:
                async with self._db.transaction(tenant_id) as tx:
                    more = await erase_some_expired(tx, tenant_id, records, lifetime)
        more = True
        while more:
            async with self._db.transaction(tenant_id) as tx:
                more = await release_some_held_blobs(tx, tenant_id)
        await forget_outdated_texts(self._db, tenant_id)
        await collect_blobs(self._db, tenant_id, self._grace)
        if self._objects:
            await collect_orphans(self._db, self._objects, tenant_id, self._grace)
            await remove_discarded(self._db, self._objects, tenant_id)
