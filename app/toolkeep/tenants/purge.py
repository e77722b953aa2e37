"""Finds deleted tenants and workspaces, and removes their own rows once nothing else of theirs is left."""

from uuid import UUID

import sqlalchemy as sa

from toolkeep.core.access import TenantRef
from toolkeep.store.database import Transaction
from toolkeep.store.erase import erase_batch
from toolkeep.store.tables import api_keys, call_rates, providers, request_records, tenants, workspaces

_AT_ONCE = 100


async def deleted_tenants(tx: Transaction) -> list[TenantRef]:
    query = sa.select(tenants.c.tenant_id, tenants.c.slug).where(tenants.c.deleted_at.is_not(None))
    return [TenantRef(*row) for row in await tx.rows(query.order_by(sa.func.random()).limit(_AT_ONCE))]


async def deleted_workspaces(tx: Transaction) -> list[tuple[UUID, UUID]]:
    query = sa.select(workspaces.c.tenant_id, workspaces.c.workspace_id).where(workspaces.c.deleted_at.is_not(None))
    return [(row[0], row[1]) for row in await tx.rows(query.limit(_AT_ONCE))]


async def workspace_ids(tx: Transaction, tenant_id: UUID) -> list[UUID]:
    return [row[0] for row in await tx.rows(sa.select(workspaces.c.workspace_id).filter_by(tenant_id=tenant_id))]


async def erase_workspace_row(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> None:
    await tx.execute(workspaces.delete().filter_by(tenant_id=tenant_id, workspace_id=workspace_id))


async def erase_some_keys(tx: Transaction, tenant_id: UUID) -> bool:
    tables = (api_keys, providers, request_records, call_rates)
    return any([await erase_batch(tx, table, tenant_id=tenant_id) for table in tables])


async def awaits_purge(tx: Transaction, tenant_id: UUID) -> bool:
    return await tx.value(sa.select(tenants.c.deleted_at).filter_by(tenant_id=tenant_id)) is not None


async def erase_tenant_row(tx: Transaction, tenant_id: UUID) -> None:
    await tx.execute(tenants.delete().filter_by(tenant_id=tenant_id))
