"""Workspaces' rows. A deleted workspace keeps its row until it is purged."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import workspaces

Lock = Literal["change", "share", "delete"]
"""Each makes the workspace's commits wait until the transaction ends. Several transactions can hold `share`.

`delete` also waits for those that are mounting the workspace, and keeps others from doing so.
"""


async def insert(tx: Transaction, tenant_id: UUID, columns: Mapping[str, Any]) -> Row | None:
    """The new row, or None if the name is taken."""
    statement = postgresql.insert(workspaces).values(tenant_id=tenant_id, **columns)
    return await tx.row(statement.on_conflict_do_nothing().returning(workspaces))


async def find(tx: Transaction, tenant_id: UUID, name: str, lock: Lock | None = None) -> Row | None:
    query = _live(tenant_id).where(workspaces.c.name == name)
    if lock:
        query = query.with_for_update(key_share=lock == "change", read=lock == "share")
    return await tx.row(query)


async def page(tx: Transaction, tenant_id: UUID, after_name: str, limit: int) -> list[Row]:
    query = _live(tenant_id).where(workspaces.c.name > after_name)
    return await tx.rows(query.order_by(workspaces.c.name).limit(limit))


async def ids_by_name(tx: Transaction, tenant_id: UUID, names: Collection[str]) -> dict[str, UUID]:
    rows = await tx.rows(_live(tenant_id).where(workspaces.c.name.in_(names)))
    return {row["name"]: row["workspace_id"] for row in rows}


async def update(tx: Transaction, tenant_id: UUID, workspace_id: UUID, columns: Mapping[str, Any]) -> Row:
    statement = workspaces.update().filter_by(tenant_id=tenant_id, workspace_id=workspace_id)
    return await tx.one(statement.values(**columns).returning(workspaces))


async def mark_deleted(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> datetime:
    deleted_at: datetime = (await update(tx, tenant_id, workspace_id, {"deleted_at": sa.func.now()}))["deleted_at"]
    return deleted_at


def _live(tenant_id: UUID) -> sa.Select[Any]:
    return sa.select(workspaces).filter_by(tenant_id=tenant_id, deleted_at=None)
