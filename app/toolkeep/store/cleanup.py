"""Whose turn it is to be cleaned up, and the deletion of records that are kept only for a time."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store import tables
from toolkeep.store.database import Transaction
from toolkeep.store.erase import erase_batch

Expiring = Literal[
    "call_records",
    "request_records",
    "session_reads",
    "session_budgets",
    "approvals",
    "deliveries",
    "upstream_sessions",
    "ended_sign_ins",
]

_AGE_COUNTS_FROM: dict[Expiring, sa.Column[datetime]] = {
    "call_records": tables.call_records.c.created_at,
    "request_records": tables.request_records.c.created_at,
    "session_reads": tables.session_reads.c.created_at,
    "session_budgets": tables.session_budgets.c.updated_at,
    "approvals": tables.approvals.c.expires_at,
    "deliveries": tables.deliveries.c.created_at,
    "upstream_sessions": tables.upstream_sessions.c.closes_at,
    "ended_sign_ins": tables.ended_sign_ins.c.expires_at,
}
_CLAIM = """
    UPDATE tenants SET cleaned_at = clock_timestamp() WHERE tenant_id = (
        SELECT tenant_id FROM tenants WHERE deleted_at IS NULL AND cleaned_at < $1
        ORDER BY cleaned_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
    ) RETURNING tenant_id, version_days
"""


class Turn(NamedTuple):
    tenant_id: UUID
    version_days: float | None


async def time_ago(tx: Transaction, interval: timedelta) -> datetime:
    """By the database's clock."""
    moment: datetime = await tx.value("SELECT now() - $1::interval", interval)
    return moment


async def claim_turn(tx: Transaction, cleaned_before: datetime) -> Turn | None:
    """Marks the tenant that has waited longest as cleaned, so that no other process takes it."""
    row = await tx.row(_CLAIM, cleaned_before)
    return Turn(*row) if row else None


async def erase_some_expired(tx: Transaction, tenant_id: UUID, records: Expiring, lifetime: timedelta) -> bool:
    """Erases a batch, and says whether there were any."""
    since = _AGE_COUNTS_FROM[records]
    expired = [since < sa.func.now() - lifetime]
    if records == "deliveries":  # However long the service was down, each gets its last attempt.
        expired.append(tables.deliveries.c.status != "pending")
    return bool(await erase_batch(tx, since.table, where=expired, tenant_id=tenant_id))
