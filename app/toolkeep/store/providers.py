"""Providers' rows."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import providers


async def insert(tx: Transaction, tenant_id: UUID, columns: Mapping[str, Any]) -> Row | None:
    """The new row, or None if the name is taken."""
    statement = postgresql.insert(providers).values(tenant_id=tenant_id, **columns)
    return await tx.row(statement.on_conflict_do_nothing().returning(providers))


async def count(tx: Transaction, tenant_id: UUID) -> int:
    return int(await tx.value(sa.select(sa.func.count()).where(providers.c.tenant_id == tenant_id)))


async def find(tx: Transaction, tenant_id: UUID, name: str) -> Row | None:
    return await tx.row(_by_name(tenant_id).where(providers.c.name == name))


async def page(tx: Transaction, tenant_id: UUID, after_name: str = "", limit: int | None = None) -> list[Row]:
    return await tx.rows(_by_name(tenant_id).where(providers.c.name > after_name).limit(limit))


async def update_if_unchanged(
    tx: Transaction, tenant_id: UUID, name: str, updated_at: datetime, columns: Mapping[str, Any]
) -> Row | None:
    """The new row, or None if the provider has been changed or deleted since `updated_at`."""
    unchanged = providers.update().filter_by(tenant_id=tenant_id, name=name, updated_at=updated_at)
    return await tx.row(unchanged.values(**columns, updated_at=sa.func.clock_timestamp()).returning(providers))


async def delete(tx: Transaction, tenant_id: UUID, name: str) -> None:
    await tx.execute(providers.delete().filter_by(tenant_id=tenant_id, name=name))


def _by_name(tenant_id: UUID) -> sa.Select[Any]:
    return sa.select(providers).filter_by(tenant_id=tenant_id).order_by(providers.c.name)
