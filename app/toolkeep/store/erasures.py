"""Erasures' own rows: what was asked, who is at work on it, and how far it has come."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import erasures

# A tenant's erasures run one after another.
_CLAIM = """
    UPDATE erasures e SET claim = $1, claimed_until = clock_timestamp() + $2::interval
    WHERE (tenant_id, erasure_id) = (
        SELECT tenant_id, erasure_id FROM erasures own
        WHERE status = 'running' AND claimed_until < clock_timestamp()
          AND (SELECT deleted_at IS NULL FROM tenants WHERE tenant_id = own.tenant_id)
          AND NOT EXISTS (
              SELECT FROM erasures other
              WHERE tenant_id = own.tenant_id AND status = 'running' AND erasure_id <> own.erasure_id
                AND (erasure_id < own.erasure_id OR claimed_until >= clock_timestamp())
          )
        ORDER BY claimed_until LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
    ) RETURNING *, (SELECT slug FROM tenants WHERE tenant_id = e.tenant_id) AS tenant
"""
_LOOK = """
    SELECT now(), (SELECT true FROM erasures WHERE status = 'running' LIMIT 1),
           ARRAY(SELECT (tenant_id, swept_at) FROM erasures WHERE swept_at > coalesce($1, now()) - interval '1 minute')
"""
_IS_KNOWN = """
    SELECT EXISTS (SELECT FROM workspaces WHERE tenant_id = $1 AND name = $2)
        OR EXISTS (SELECT FROM audit_events WHERE tenant_id = $1 AND workspace = $2)
        OR EXISTS (SELECT FROM audit_usage_days WHERE tenant_id = $1 AND group_by = 'workspace' AND name = '=' || $2)
"""


def from_now(interval: timedelta) -> sa.ColumnElement[Any]:
    """A value for `update`, by the database's clock."""
    return sa.func.clock_timestamp() + interval


async def insert(tx: Transaction, tenant_id: UUID, erasure_id: UUID, **columns: Any) -> Row:
    return await tx.one(
        erasures.insert().values(tenant_id=tenant_id, erasure_id=erasure_id, **columns).returning(erasures)
    )


async def retag(tx: Transaction, tenant_id: UUID, older: Sequence[str], tag: str) -> None:
    """Brings the tags that were made under earlier secrets up to date."""
    statement = "UPDATE erasures SET tag = $3 WHERE tenant_id = $1 AND tag = ANY($2) AND status <> 'running'"
    await tx.execute(statement, tenant_id, older, tag)


async def find(tx: Transaction, tenant_id: UUID, erasure_id: UUID) -> Row | None:
    return await tx.row(sa.select(erasures).filter_by(tenant_id=tenant_id, erasure_id=erasure_id))


async def page(tx: Transaction, tenant_id: UUID, before_id: UUID | None, limit: int) -> list[Row]:
    """Newest first."""
    query = sa.select(erasures).filter_by(tenant_id=tenant_id).order_by(erasures.c.erasure_id.desc()).limit(limit)
    return await tx.rows(query if before_id is None else query.where(erasures.c.erasure_id < before_id))


async def any_running(tx: Transaction, tenant_id: UUID) -> bool:
    """Dry runs do not count."""
    query = "SELECT true FROM erasures WHERE tenant_id = $1 AND status = 'running' AND NOT dry_run"
    return bool(await tx.value(query, tenant_id))


async def has_had_workspace(tx: Transaction, tenant_id: UUID, name: str) -> bool:
    return bool(await tx.value(_IS_KNOWN, tenant_id, name))


async def look(tx: Transaction, since: datetime | None) -> tuple[datetime, bool, set[tuple[UUID, datetime]]]:
    """The time, whether any erasure is running, and each tenant whose caches were to be swept, with when.

    The sweeps start a little before `since`, since one may commit after the time that it names.
    """
    now, any_running, sweeps = await tx.one(_LOOK, since)
    return now, bool(any_running), set(sweeps)


async def claim_one(tx: Transaction, claim: UUID, valid_for: timedelta) -> Row | None:
    """A running erasure that nobody is at work on, with the name of its `tenant`."""
    return await tx.row(_CLAIM, claim, valid_for)


async def update(tx: Transaction, claimed: Row, columns: Mapping[str, Any]) -> bool:
    """False if another process has claimed it since. Otherwise none can until the transaction ends."""
    same = {name: claimed[name] for name in ("tenant_id", "erasure_id", "claim")}
    return bool(await tx.row(erasures.update().filter_by(**same).values(columns).returning(erasures.c.status)))
