"""A session's budgets and a tenant's rate of calls. Commit plans add to the budgets."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.calls import Origin
from toolkeep.store.database import Database, Transaction

_SPENT = """
    SELECT calls, failing_call, failures FROM session_budgets
    WHERE tenant_id = $1 AND workspace_id = $2 AND session_id = session_key_v1($3, $4)
"""
_TAKE = """
    INSERT INTO call_rates AS rate (tenant_id, caught_up_at)
    SELECT tenant_id, clock_timestamp() + $2::interval FROM tenants WHERE tenant_id = $1 AND deleted_at IS NULL
    ON CONFLICT (tenant_id) DO UPDATE SET caught_up_at = greatest(rate.caught_up_at, clock_timestamp()) + $2::interval
    WHERE rate.caught_up_at <= clock_timestamp() + $3::interval
    RETURNING true
"""
_OWED = "SELECT caught_up_at - clock_timestamp() FROM call_rates WHERE tenant_id = $1"


class Spent(NamedTuple):
    calls: int = 0
    failing_call: str | None = None
    """The hash of the session's latest call, if that failed."""
    failures: int = 0
    """How often in a row it has."""


async def spent(db: Database, workspace: WorkspaceRef, origin: Origin) -> Spent:
    async with db.transaction(workspace.tenant.id) as tx:
        return Spent(*await tx.row(_SPENT, workspace.tenant.id, workspace.id, origin.session_id, origin.subject) or ())


async def take_time(tx: Transaction, tenant_id: UUID, cost: timedelta, may_owe: timedelta) -> bool:
    """Adds `cost` to the time that the tenant owes, unless it owes more than `may_owe` already."""
    return bool(await tx.value(_TAKE, tenant_id, cost, may_owe))


async def time_owed(tx: Transaction, tenant_id: UUID) -> timedelta | None:
    """None if the tenant has been deleted."""
    owed: timedelta | None = await tx.value(_OWED, tenant_id)
    return owed
