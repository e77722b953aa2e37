"""Tenants' rows. A deleted tenant keeps its row until it is purged, and no query here finds it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import call_rates, tenants

_LIVE = sa.select(tenants).where(tenants.c.deleted_at.is_(None))


async def insert(tx: Transaction, tenant_id: UUID, slug: str, columns: Mapping[str, Any]) -> Row | None:
    """The new row, or None if the slug is taken."""
    statement = postgresql.insert(tenants).values(tenant_id=tenant_id, slug=slug, **columns)
    return await tx.row(statement.on_conflict_do_nothing().returning(tenants))


async def find(tx: Transaction, slug: str) -> Row | None:
    return await tx.row(_LIVE.where(tenants.c.slug == slug))


async def page(tx: Transaction, after_slug: str, limit: int) -> list[Row]:
    return await tx.rows(_LIVE.where(tenants.c.slug > after_slug).order_by(tenants.c.slug).limit(limit))


async def lock(tx: Transaction, tenant_id: UUID, *, to_change: bool) -> bool:
    """Keeps others from changing or deleting the tenant until the transaction ends. False if it is gone."""
    query = _LIVE.where(tenants.c.tenant_id == tenant_id)
    return bool(await tx.row(query.with_for_update(key_share=True) if to_change else query.with_for_update(read=True)))


async def update(tx: Transaction, tenant_id: UUID, columns: Mapping[str, Any]) -> Row:
    unchanged = {"name": tenants.c.name}  # An UPDATE must set something, and `columns` may be empty.
    return await tx.one(_update(tenant_id).values({**unchanged, **columns}).returning(tenants))


async def mark_deleted(tx: Transaction, tenant_id: UUID) -> datetime:
    row = await tx.one(_update(tenant_id).values(deleted_at=sa.func.now()).returning(tenants.c.deleted_at))
    deleted_at: datetime = row["deleted_at"]
    return deleted_at


async def reset_call_rate(tx: Transaction, tenant_id: UUID) -> None:
    await tx.execute(call_rates.delete().filter_by(tenant_id=tenant_id))


def _update(tenant_id: UUID) -> sa.Update:
    return tenants.update().filter_by(tenant_id=tenant_id)
