"""Where a tenant's events are sent. A webhook points the service at another host, so only the operator may set one."""

from typing import Annotated

from fastapi import Query

from toolkeep.api.providers import as_operator
from toolkeep.api.routing import ApiRequest, IdempotencyKey, Paging, api_router
from toolkeep.core.pages import Page
from toolkeep.webhooks.models import ChangedWebhook, Delivery, DeliveryStatus, NewWebhook, Webhook, WebhookPatch

router = api_router("/v1/admin/tenants/{tenant}/webhooks", "Webhooks", 409, 413)


class DeliveryQuery(Paging):
    status: DeliveryStatus | None = None


@router.post("", status_code=201)
async def create_webhook(
    request: ApiRequest, tenant: str, body: NewWebhook, idempotency_key: IdempotencyKey = None
) -> ChangedWebhook:
    """It gets the events of what commits from now on, even while the tenant is suspended.

    A change to a mounted workspace is announced once, under that workspace's own name.
    """
    return await request.services.webhooks.create(*await as_operator(request, tenant, idempotency_key), body)


@router.get("")
async def list_webhooks(request: ApiRequest, tenant: str, paging: Annotated[Paging, Query()]) -> Page[Webhook]:
    _, owner = await as_operator(request, tenant)
    return await request.services.webhooks.page(owner, paging.limit, paging.cursor)


@router.get("/{webhook_id}")
async def get_webhook(request: ApiRequest, tenant: str, webhook_id: str) -> Webhook:
    _, owner = await as_operator(request, tenant)
    return await request.services.webhooks.get(owner, webhook_id)


@router.patch("/{webhook_id}")
async def update_webhook(request: ApiRequest, tenant: str, webhook_id: str, body: WebhookPatch) -> ChangedWebhook:
    """With a new `url` or `secret`, deliveries that wait for a retry are tried now."""
    return await request.services.webhooks.update(*await as_operator(request, tenant), webhook_id, body)


@router.delete("/{webhook_id}", status_code=204)
async def delete_webhook(request: ApiRequest, tenant: str, webhook_id: str) -> None:
    """No further attempt starts. A job then erases its deliveries."""
    await request.services.webhooks.delete(*await as_operator(request, tenant), webhook_id)
    request.services.wake_purge()


@router.get("/{webhook_id}/deliveries")
async def list_deliveries(
    request: ApiRequest, tenant: str, webhook_id: str, query: Annotated[DeliveryQuery, Query()]
) -> Page[Delivery]:
    """Newest first, for a week."""
    _, owner = await as_operator(request, tenant)
    return await request.services.webhooks.deliveries(owner, webhook_id, query.status, query.limit, query.cursor)


@router.post("/{webhook_id}/test")
async def test_webhook(
    request: ApiRequest, tenant: str, webhook_id: str, idempotency_key: IdempotencyKey = None
) -> Delivery:
    """Sends a `webhook.test` event once, with `{webhook_id}` as its data, and returns how that went."""
    return await request.services.webhooks.test(*await as_operator(request, tenant, idempotency_key), webhook_id)
