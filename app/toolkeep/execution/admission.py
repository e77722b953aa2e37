"""A tenant's limits on how fast and how many at once. Beyond them a request is refused, and never queued."""

import math
from collections import Counter
from datetime import timedelta
from uuid import UUID

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import RequestError
from toolkeep.store import counters
from toolkeep.store.database import Database
from toolkeep.tenants.access import NoSuchTenant

_BURST = timedelta(seconds=1)


class Admission:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._running: Counter[UUID] = Counter()

    def is_free(self, tenant: TenantRef) -> bool:
        """Whether `enter` would neither refuse a batch nor count it against a rate."""
        most = tenant.settings.concurrent_calls
        return not tenant.settings.calls_per_second and (most is None or self._running[tenant.id] < most)

    async def enter(self, tenant: TenantRef, calls: int) -> None:
        """Unless it raises, `leave` must follow."""
        most = tenant.settings.concurrent_calls
        if most is not None and self._running[tenant.id] >= most:
            raise RequestError(429, "too_many_calls", f"The tenant has {most} requests running (concurrent_calls).")
        self._running[tenant.id] += 1
        try:
            if (rate := tenant.settings.calls_per_second) and calls:
                await self._take(tenant, rate, calls)
        except BaseException:
            self.leave(tenant)
            raise

    def leave(self, tenant: TenantRef) -> None:
        self._running[tenant.id] -= 1
        if not self._running[tenant.id]:
            del self._running[tenant.id]

    async def _take(self, tenant: TenantRef, rate: float, calls: int) -> None:
        """A batch gets in if it fits into one second's allowance or, if it is larger than that, if nothing is owed."""
        cost = timedelta(seconds=calls / rate)
        may_owe = max(_BURST - cost, timedelta())
        async with self._db.transaction(tenant.id, durable=False) as tx:
            if await counters.take_time(tx, tenant.id, cost, may_owe):
                return
            if (owed := await counters.time_owed(tx, tenant.id)) is None:
                raise NoSuchTenant
        raise RequestError(
            429,
            "rate_limited",
            f"The tenant is over its {rate:g} calls a second (calls_per_second).",
            retry_after=max(1, math.ceil((owed - may_owe).total_seconds())),
        )
