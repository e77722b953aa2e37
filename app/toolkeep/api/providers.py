"""A tenant's webhooks and upstream MCP servers. They point the service at other hosts, so only the operator may."""

from typing import Annotated

from fastapi import Query

from toolkeep.api.routing import ApiRequest, IdempotencyKey, Paging, api_router
from toolkeep.core.access import TenantRef
from toolkeep.core.pages import Page
from toolkeep.remote.models import ChangedProvider, NewProvider, Provider, ProviderPatch
from toolkeep.tenants.changes import Actor

router = api_router("/v1/admin/tenants/{tenant}/providers", "Providers", 409, 413, 502)


async def as_operator(request: ApiRequest, tenant: str, idempotency_key: str | None = None) -> tuple[Actor, TenantRef]:
    principal = request.caller.operator(tenant)
    owner = await request.services.admin.find_tenant(principal, tenant)
    return Actor(principal, request.origin(), idempotency_key), owner


@router.post("", status_code=201)
async def create_provider(
    request: ApiRequest, tenant: str, body: NewProvider, idempotency_key: IdempotencyKey = None
) -> ChangedProvider:
    """An MCP server is asked for its tools now, and must answer."""
    return await request.services.providers.create(*await as_operator(request, tenant, idempotency_key), body)


@router.get("")
async def list_providers(request: ApiRequest, tenant: str, paging: Annotated[Paging, Query()]) -> Page[Provider]:
    _, owner = await as_operator(request, tenant)
    return await request.services.providers.page(owner, paging.limit, paging.cursor)


@router.get("/{provider}")
async def get_provider(request: ApiRequest, tenant: str, provider: str) -> Provider:
    _, owner = await as_operator(request, tenant)
    return await request.services.providers.get(owner, provider)


@router.patch("/{provider}")
async def update_provider(request: ApiRequest, tenant: str, provider: str, body: ProviderPatch) -> ChangedProvider:
    """With a new `url` or `headers`, an MCP server is asked for its tools again, and must answer."""
    return await request.services.providers.update(*await as_operator(request, tenant), provider, body)


@router.post("/{provider}/refresh")
async def refresh_provider(
    request: ApiRequest, tenant: str, provider: str, idempotency_key: IdempotencyKey = None
) -> Provider:
    """Asks an MCP server for its tools again, and seals the credentials under the current secret key."""
    return await request.services.providers.refresh(*await as_operator(request, tenant, idempotency_key), provider)


@router.delete("/{provider}", status_code=204)
async def delete_provider(request: ApiRequest, tenant: str, provider: str) -> None:
    await request.services.providers.delete(*await as_operator(request, tenant), provider)
