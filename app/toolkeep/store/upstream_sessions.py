"""The rows of stateful providers' sessions. A row without a `handle` says that its session has ended."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import upstream_sessions as sessions

_TAKE_DUE = """
    WITH due AS (
        SELECT tenant_id, provider, owner, handle FROM upstream_sessions
        WHERE handle IS NOT NULL AND closes_at <= now() AND tenant_id <> ALL($2::uuid[])
        ORDER BY closes_at LIMIT $1 FOR UPDATE SKIP LOCKED
    )
    UPDATE upstream_sessions s SET handle = NULL FROM due
    WHERE (s.tenant_id, s.provider, s.owner) = (due.tenant_id, due.provider, due.owner)
    RETURNING due.*,
        (SELECT slug FROM tenants t WHERE t.tenant_id = due.tenant_id) AS tenant,
        (SELECT credentials FROM providers p WHERE (p.tenant_id, p.name) = (due.tenant_id, due.provider))
"""
_IS_OPEN = sessions.c.handle.is_not(None)


class Key(NamedTuple):
    tenant_id: UUID
    provider: str
    owner: bytes


async def use(tx: Transaction, key: Key, keep_for: timedelta) -> Row | None:
    """Puts off its closing, unless that is due already. `is_due` says so."""
    now = sa.func.now()
    closes_at = sa.case(
        (sessions.c.closes_at > now, sa.func.greatest(sessions.c.closes_at, now + keep_for)), else_=sessions.c.closes_at
    )
    update = sessions.update().filter_by(**key._asdict()).values(closes_at=closes_at)
    return await tx.row(update.returning(sessions, (sessions.c.closes_at <= now).label("is_due")))


async def add(tx: Transaction, key: Key, handle: str, keep_for: timedelta, turn: bytes) -> bool:
    """It takes the place of a session whose end the model has been told of in another turn, and of no other."""
    values = {"handle": handle, "closes_at": sa.func.now() + keep_for, "is_told": False}
    insert = postgresql.insert(sessions).values(**key._asdict(), **values)
    was_told_earlier = sa.and_(sessions.c.is_told, sessions.c.told_in != turn)
    upsert = insert.on_conflict_do_update(index_elements=key._fields, set_=values, where=was_told_earlier)
    return bool(await tx.row(upsert.returning(sessions.c.owner)))


async def mark_told(tx: Transaction, key: Key, handle: str | None, turn: bytes) -> None:
    """Does nothing if a newer session than `handle` has taken its place."""
    is_that_one = sa.or_(sessions.c.handle == handle, ~_IS_OPEN)
    update = sessions.update().filter_by(**key._asdict()).where(is_that_one)
    now = sa.func.now()
    await tx.execute(update.values(handle=None, closes_at=now, is_told=True, told_at=now, told_in=turn))


async def end_soon(tx: Transaction, tenant_id: UUID, provider: str | None = None) -> bool:
    """Makes the open sessions of a provider, or of a whole tenant, due. Says whether there are any."""
    update = sessions.update().filter_by(tenant_id=tenant_id).where(_IS_OPEN)
    if provider:
        update = update.filter_by(provider=provider)
    return await tx.execute(update.values(closes_at=sa.func.least(sessions.c.closes_at, sa.func.now()))) != "UPDATE 0"


async def take_due(tx: Transaction, most: int, but_not_of: list[UUID]) -> list[Row]:
    """Marks them as ended. Each row has the `handle` that it had, its `tenant` and its provider's `credentials`."""
    return await tx.rows(_TAKE_DUE, most, but_not_of)
