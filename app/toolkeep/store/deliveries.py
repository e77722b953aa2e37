"""The queue of deliveries. A row has a `next_attempt_at` for as long as it is pending.

A claim puts that time off, so the delivery comes due again if the process that claimed it dies.
"""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import deliveries

_MOST_HASTENED = 10_000

_QUEUE = """
    INSERT INTO deliveries (tenant_id, webhook_id, event_id, body, next_attempt_at)
    SELECT tenant_id, webhook_id, event_id, body::json, now()
    FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::text[]) AS new (tenant_id, webhook_id, event_id, body)
    ON CONFLICT DO NOTHING
"""
_AS_CLAIMED = "RETURNING tenant_id, webhook_id, event_id, body::text, attempts, now() - created_at"
_QUEUE_CLAIMED = f"""
    INSERT INTO deliveries (tenant_id, webhook_id, event_id, body, next_attempt_at, last_attempt_at, attempts)
    VALUES ($1, $2, $3, $4::text::json, now() + $5::interval, now(), 1) {_AS_CLAIMED}
"""
_EARLIEST = """
    SELECT tenant_id, webhook_id, next_attempt_at FROM deliveries WHERE next_attempt_at IS NOT NULL {}
    ORDER BY webhook_id, next_attempt_at LIMIT 1
"""
# It hops from one webhook's earliest delivery to the next webhook's, so the length of a backlog costs nothing.
_DUE = f"""
    WITH RECURSIVE earliest AS (
        ({_EARLIEST.format("")}) UNION ALL
        SELECT following.* FROM earliest, LATERAL ({_EARLIEST.format("AND webhook_id > earliest.webhook_id")}) following
    )
    SELECT tenant_id, webhook_id, credentials FROM earliest e, LATERAL (
        SELECT credentials FROM webhooks JOIN tenants USING (tenant_id)
        WHERE tenant_id = e.tenant_id AND webhook_id = e.webhook_id
          AND webhooks.deleted_at IS NULL AND tenants.deleted_at IS NULL OFFSET 0
    ) AS live
    WHERE next_attempt_at <= now() ORDER BY next_attempt_at
"""
_CLAIM = f"""
    UPDATE deliveries SET next_attempt_at = now() + $3::interval, last_attempt_at = now(), attempts = attempts + 1
    WHERE ctid = ANY(ARRAY(
        SELECT due.ctid FROM unnest($1::uuid[], $2::int[]) AS asked (webhook_id, most), LATERAL (
            SELECT ctid FROM deliveries WHERE webhook_id = asked.webhook_id AND next_attempt_at <= now()
            ORDER BY next_attempt_at LIMIT asked.most FOR UPDATE SKIP LOCKED
        ) AS due
    ))
    {_AS_CLAIMED}
"""
# A failure counts only if no later attempt has begun, or succeeded.
_RECORD = """
    UPDATE deliveries SET response_status = $5, error = $6::text, next_attempt_at = now() + $7::interval,
        status = CASE WHEN $6::text IS NULL THEN 'delivered' WHEN $7::interval IS NULL THEN 'failed' ELSE 'pending' END
    WHERE tenant_id = $1 AND webhook_id = $2 AND event_id = $3
      AND ($6::text IS NULL OR (attempts = $4 AND status = 'pending'))
"""
_HASTEN = f"""
    UPDATE deliveries SET next_attempt_at = now() WHERE tenant_id = $1 AND ctid = ANY(ARRAY(
        SELECT ctid FROM deliveries WHERE webhook_id = $2 AND next_attempt_at > now()
        ORDER BY next_attempt_at DESC LIMIT {_MOST_HASTENED} FOR UPDATE SKIP LOCKED
    ))
"""


class NewDelivery(NamedTuple):
    tenant_id: UUID
    webhook_id: UUID
    event_id: UUID
    body: str


class Claimed(NamedTuple):
    tenant_id: UUID
    webhook_id: UUID
    event_id: UUID
    body: str
    attempt: int
    age: timedelta


class Attempted(NamedTuple):
    tenant_id: UUID
    webhook_id: UUID
    event_id: UUID
    attempt: int
    response_status: int | None
    error: str | None
    retry_in: timedelta | None


async def queue(tx: Transaction, new: Sequence[NewDelivery]) -> None:
    if new:
        await tx.execute(_QUEUE, *zip(*new, strict=True))


async def queue_claimed(tx: Transaction, new: NewDelivery, lasting: timedelta) -> Claimed:
    """For a caller that makes the first attempt itself."""
    return Claimed(*await tx.one(_QUEUE_CLAIMED, *new, lasting))


async def webhooks_due(tx: Transaction) -> list[Row]:
    """The IDs and `credentials` of those with a delivery that is due. The one that has waited longest is first."""
    return await tx.rows(_DUE)


async def claim(tx: Transaction, most: Mapping[UUID, int], lasting: timedelta) -> list[Claimed]:
    """Up to so many of each webhook's due deliveries, oldest first."""
    return [Claimed(*row) for row in await tx.rows(_CLAIM, list(most), list(most.values()), lasting)] if most else []


async def record(tx: Transaction, ended: Sequence[Attempted]) -> None:
    if ended:
        await tx.execute_many(_RECORD, ended)


async def hasten(tx: Transaction, tenant_id: UUID, webhook_id: UUID) -> None:
    """Makes the deliveries that wait longest for their retry due now."""
    await tx.execute(_HASTEN, tenant_id, webhook_id)


async def find(tx: Transaction, tenant_id: UUID, webhook_id: UUID, event_id: UUID) -> Row | None:
    return await tx.row(_of(tenant_id, webhook_id).where(deliveries.c.event_id == event_id))


async def page(
    tx: Transaction, tenant_id: UUID, webhook_id: UUID, status: str | None, before_id: UUID | None, limit: int
) -> list[Row]:
    """Newest first."""
    query = _of(tenant_id, webhook_id).order_by(deliveries.c.event_id.desc()).limit(limit)
    if status is not None:
        query = query.where(deliveries.c.status == status)
    return await tx.rows(query if before_id is None else query.where(deliveries.c.event_id < before_id))


def _of(tenant_id: UUID, webhook_id: UUID) -> sa.Select[Any]:
    return sa.select(deliveries).filter_by(tenant_id=tenant_id, webhook_id=webhook_id)
