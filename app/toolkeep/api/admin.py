"""Tenants, workspaces and keys."""

from typing import Annotated

from fastapi import Query

from toolkeep.api.addresses import service_url
from toolkeep.api.routing import ApiRequest, IdempotencyKey, Paging, api_router
from toolkeep.core.access import Principal, TenantRef
from toolkeep.core.pages import Page
from toolkeep.tenants.changes import Actor
from toolkeep.tenants.models import (
    ApiKey,
    CreatedKey,
    Deletion,
    NewKey,
    NewTenant,
    NewWorkspace,
    Tenant,
    TenantPatch,
    Workspace,
    WorkspacePatch,
)
from toolkeep.vfs.checking import CheckReport, check_workspace

router = api_router("/v1/admin/tenants", "Admin", 409, 413)

PagingQuery = Annotated[Paging, Query()]


async def _acting(
    request: ApiRequest, principal: Principal, tenant: str, idempotency_key: str | None = None
) -> tuple[Actor, TenantRef]:
    return Actor(principal, request.origin(), idempotency_key), await request.services.admin.find_tenant(
        principal, tenant
    )


async def _managing(request: ApiRequest, tenant: str, idempotency_key: str | None = None) -> tuple[Actor, TenantRef]:
    return await _acting(request, request.caller.managing(tenant), tenant, idempotency_key)


@router.post("", status_code=201)
async def create_tenant(request: ApiRequest, body: NewTenant, idempotency_key: IdempotencyKey = None) -> Tenant:
    actor = Actor(request.caller.operator(), request.origin(), idempotency_key)
    return await request.services.tenants.create(actor, body)


@router.get("")
async def list_tenants(request: ApiRequest, paging: PagingQuery) -> Page[Tenant]:
    request.caller.operator()
    return await request.services.tenants.page(paging.limit, paging.cursor)


@router.get("/{tenant}")
async def get_tenant(request: ApiRequest, tenant: str) -> Tenant:
    request.caller.operator(tenant)
    return await request.services.tenants.get(tenant)


@router.patch("/{tenant}")
async def update_tenant(request: ApiRequest, tenant: str, body: TenantPatch) -> Tenant:
    return await request.services.tenants.update(*await _acting(request, request.caller.operator(tenant), tenant), body)


@router.delete("/{tenant}", status_code=202)
async def delete_tenant(request: ApiRequest, tenant: str) -> Deletion:
    """Access ends at once. A job then erases all the tenant's data, its log too, leaving one admin row."""
    deletion = await request.services.tenants.delete(*await _acting(request, request.caller.operator(tenant), tenant))
    request.services.wake_purge()
    return deletion


@router.post("/{tenant}/workspaces", status_code=201)
async def create_workspace(
    request: ApiRequest, tenant: str, body: NewWorkspace, idempotency_key: IdempotencyKey = None
) -> Workspace:
    return await request.services.workspaces.create(*await _managing(request, tenant, idempotency_key), body)


@router.get("/{tenant}/workspaces")
async def list_workspaces(request: ApiRequest, tenant: str, paging: PagingQuery) -> Page[Workspace]:
    _, owner = await _managing(request, tenant)
    return await request.services.workspaces.page(owner, paging.limit, paging.cursor)


@router.get("/{tenant}/workspaces/{workspace}")
async def get_workspace(request: ApiRequest, tenant: str, workspace: str) -> Workspace:
    _, owner = await _managing(request, tenant)
    return await request.services.workspaces.get(owner, workspace)


@router.patch("/{tenant}/workspaces/{workspace}")
async def update_workspace(request: ApiRequest, tenant: str, workspace: str, body: WorkspacePatch) -> Workspace:
    return await request.services.workspaces.update(*await _managing(request, tenant), workspace, body)


@router.delete("/{tenant}/workspaces/{workspace}", status_code=202)
async def delete_workspace(request: ApiRequest, tenant: str, workspace: str) -> Deletion:
    """Access ends at once. A job then erases its files and their history. Its audit rows stay."""
    deletion = await request.services.workspaces.delete(*await _managing(request, tenant), workspace)
    request.services.wake_purge()
    return deletion


@router.post("/{tenant}/workspaces/{workspace}/check")
async def check_stored_content(request: ApiRequest, tenant: str, workspace: str) -> CheckReport:
    """Reads every kept version from the store, and compares it with its hash and the usage with the files."""
    _, owner = await _acting(request, request.caller.operator(tenant), tenant)
    storage, ref = request.services.storage, await request.services.workspaces.ref(owner, workspace)
    return await check_workspace(storage.db.of(owner.id), storage.blobs, ref)


@router.post("/{tenant}/keys", status_code=201)
async def create_key(
    request: ApiRequest, tenant: str, body: NewKey | None = None, idempotency_key: IdempotencyKey = None
) -> CreatedKey:
    actor, owner = await _managing(request, tenant, idempotency_key)
    return await request.services.keys.create(actor, owner, body or NewKey(), service_url(request))


@router.get("/{tenant}/keys")
async def list_keys(request: ApiRequest, tenant: str, paging: PagingQuery) -> Page[ApiKey]:
    _, owner = await _managing(request, tenant)
    return await request.services.keys.page(owner, paging.limit, paging.cursor)


@router.delete("/{tenant}/keys/{key_id}", status_code=204)
async def revoke_key(request: ApiRequest, tenant: str, key_id: str) -> None:
    await request.services.keys.revoke(*await _managing(request, tenant), key_id)
