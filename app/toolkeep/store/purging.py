"""Finds deleted tenants and workspaces, and erases their rows. `erase_some_*` say whether they found any."""

from uuid import UUID

import sqlalchemy as sa

from toolkeep.core.access import TenantRef
from toolkeep.store import tables
from toolkeep.store.collection import BLOB_HOLDERS, release_blobs
from toolkeep.store.database import Transaction
from toolkeep.store.erase import erase_batch
from toolkeep.store.tables import tenants, workspaces

_AT_ONCE = 100
_BEING_IMPORTED = sa.select(tables.imports.c.tenant_id).where(tables.imports.c.running_until.is_not(None))
_TO_PURGE = sa.select(tenants.c.tenant_id, tenants.c.slug).where(
    tenants.c.deleted_at.is_not(None), tenants.c.tenant_id.not_in(_BEING_IMPORTED)
)


async def deleted_tenants(tx: Transaction) -> list[TenantRef]:
    """With those whose import has been given up."""
    return [TenantRef(*row) for row in await tx.rows(_TO_PURGE.order_by(sa.func.random()).limit(_AT_ONCE))]


async def deleted_workspaces(tx: Transaction) -> list[tuple[UUID, UUID]]:
    query = sa.select(workspaces.c.tenant_id, workspaces.c.workspace_id).where(workspaces.c.deleted_at.is_not(None))
    return [(row[0], row[1]) for row in await tx.rows(query.limit(_AT_ONCE))]


async def workspace_ids(tx: Transaction, tenant_id: UUID) -> list[UUID]:
    return [row[0] for row in await tx.rows(sa.select(workspaces.c.workspace_id).filter_by(tenant_id=tenant_id))]


async def erase_some_files(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> bool:
    """Erases a batch of the workspace's rows, with the blobs that only they held."""
    for table in (tables.files, tables.session_reads, tables.leases, tables.session_budgets, tables.erasure_finds):
        if await erase_batch(tx, table, tenant_id=tenant_id, workspace_id=workspace_id):
            return True
    for table in BLOB_HOLDERS:
        if rows := await erase_batch(tx, table, ("backend", "sha256"), tenant_id=tenant_id, workspace_id=workspace_id):
            hashes = list({row["sha256"] for row in rows if row["sha256"]})
            await release_blobs(tx, tenant_id, rows[0]["backend"], hashes, is_purged=True)
            return True
    return False


async def erase_some_blobs(tx: Transaction, tenant_id: UUID) -> bool:
    """For a tenant with no workspace left. Their objects are queued."""
    rows = await erase_batch(tx, tables.blobs, ("object_id",), tenant_id=tenant_id)
    if objects := [{"tenant_id": tenant_id, "object_id": row[0], "is_purged": True} for row in rows if row[0]]:
        await tx.execute(tables.discarded_objects.insert().values(objects))
    return bool(rows)


async def erase_workspace_row(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> None:
    await tx.execute(workspaces.delete().filter_by(tenant_id=tenant_id, workspace_id=workspace_id))


async def erase_some_keys(tx: Transaction, tenant_id: UUID) -> bool:
    owned = (tables.api_keys, tables.providers, tables.upstream_sessions, tables.request_records, tables.call_rates)
    return any([await erase_batch(tx, table, tenant_id=tenant_id) for table in owned])


async def awaits_purge(tx: Transaction, tenant_id: UUID) -> bool:
    return bool(await tx.row(_TO_PURGE.where(tenants.c.tenant_id == tenant_id)))


async def workspace_awaits_purge(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> bool:
    query = sa.select(workspaces.c.deleted_at).filter_by(tenant_id=tenant_id, workspace_id=workspace_id)
    return await tx.value(query) is not None or await awaits_purge(tx, tenant_id)


async def erase_tenant_row(tx: Transaction, tenant_id: UUID) -> None:
    await tx.execute(tenants.delete().filter_by(tenant_id=tenant_id))
