"""API keys' rows. Each comes with `workspace_names`: those of its workspaces that have not been deleted."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import api_keys, workspaces


async def insert(tx: Transaction, tenant_id: UUID, key_id: UUID, columns: Mapping[str, Any]) -> Row:
    await tx.execute(api_keys.insert().values(tenant_id=tenant_id, key_id=key_id, **columns))
    return await tx.one(_keys(tenant_id).where(api_keys.c.key_id == key_id))


async def page(tx: Transaction, tenant_id: UUID, after_id: UUID | None, limit: int) -> list[Row]:
    query = _keys(tenant_id).order_by(api_keys.c.key_id).limit(limit)
    return await tx.rows(query.where(api_keys.c.key_id > after_id) if after_id else query)


async def revoke(tx: Transaction, tenant_id: UUID, key_id: UUID) -> Row | None:
    """The key's row, or None if there is no such key. A key that is revoked already keeps its first time."""
    unrevoked = api_keys.update().filter_by(tenant_id=tenant_id, key_id=key_id, revoked_at=None)
    await tx.execute(unrevoked.values(revoked_at=sa.func.now()))
    return await tx.row(_keys(tenant_id).where(api_keys.c.key_id == key_id))


async def usual_workspace(tx: Transaction, tenant_id: UUID) -> str:
    """`main`, unless the tenant has only others: then its oldest."""
    names = sa.select(workspaces.c.name).filter_by(tenant_id=tenant_id, deleted_at=None)
    row = await tx.row(names.order_by(workspaces.c.name != "main", workspaces.c.workspace_id).limit(1))
    return str(row["name"]) if row else "main"


def name_of(tenant_id: sa.Column[UUID], key_id: sa.Column[UUID]) -> sa.ScalarSelect[str | None]:
    """The name of the key that these columns of an outer query's row point to."""
    its_key = api_keys.c.tenant_id == tenant_id, api_keys.c.key_id == key_id
    return sa.select(api_keys.c.name).where(*its_key).correlate_except(api_keys).scalar_subquery()


def _keys(tenant_id: UUID) -> sa.Select[Any]:
    names = (
        sa.select(workspaces.c.name)
        .filter_by(tenant_id=tenant_id, deleted_at=None)
        .where(workspaces.c.workspace_id == sa.any_(api_keys.c.workspace_ids))
        .order_by(workspaces.c.name)
    )
    listed = sa.func.array(names.scalar_subquery()).label("workspace_names")
    return sa.select(api_keys, listed).where(api_keys.c.tenant_id == tenant_id)
