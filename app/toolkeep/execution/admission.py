"""A tenant's limits on how fast and how many at once. Beyond them a request is refused, and never queued."""

import math
from collections import Counter
from datetime import timedelta
from uuid import UUID

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import RequestError
from toolkeep.store.database import Database
from toolkeep.tenants.access import NoSuchTenant

_BURST = timedelta(seconds=1)
# A batch gets in if it fits into one second's allowance or, when it is larger than that, if nothing is owed.
_TAKE = """
    INSERT INTO call_rates AS rate (tenant_id, caught_up_at)
    SELECT tenant_id, clock_timestamp() + $2::interval FROM tenants WHERE tenant_id = $1 AND deleted_at IS NULL
    ON CONFLICT (tenant_id) DO UPDATE SET caught_up_at = greatest(rate.caught_up_at, clock_timestamp()) + $2::interval
    WHERE rate.caught_up_at <= clock_timestamp() + $3::interval
    RETURNING true
"""
_OWED = "SELECT caught_up_at - clock_timestamp() FROM call_rates WHERE tenant_id = $1"


class Admission:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._running: Counter[UUID] = Counter()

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
        cost = timedelta(seconds=calls / rate)
        may_owe = max(_BURST - cost, timedelta())
        async with self._db.transaction(tenant.id, durable=False) as tx:
            if await tx.value(_TAKE, tenant.id, cost, may_owe):
                return
            if (owed := await tx.value(_OWED, tenant.id)) is None:
                raise NoSuchTenant
        raise RequestError(
            429,
            "rate_limited",
            f"The tenant is over its {rate:g} calls a second (calls_per_second).",
            retry_after=max(1, math.ceil((owed - may_owe).total_seconds())),
        )
