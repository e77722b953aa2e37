"""Where a tenant's events are sent, and how their delivery went."""

from starlette.responses import Response

from toolkeep.api import webhooks as api
from toolkeep.api.providers import as_operator
from toolkeep.console.forms import Field, Form, unless_gone
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.webhooks.models import ChangedWebhook, NewWebhook, WebhookPatch

pages = Pages()

_EVENTS = Field(
    "events",
    "Events",
    "checks",
    options={
        "approval.pending": "approval.pending: a call waits for a decision",
        "approval.decided": "approval.decided: it was approved or denied, or it lapsed",
        "files.changed": "files.changed: files were written, moved or deleted",
        "call.refused": "call.refused: a policy, a budget or a lease stopped a call",
    },
)
_NEW = [
    Field("url", "URL", placeholder="https://", required=True, codes=["address_not_allowed"]),
    _EVENTS,
    Field("secret", "Signing secret", help="Optional. Stored encrypted.", placeholder="Generate one"),
]
_SETTINGS = [
    Field(
        "url",
        "URL",
        help="Shown without its user, password and query. A change replaces those too.",
        required=True,
        codes=["address_not_allowed"],
    ),
    _EVENTS,
    Field("renew", "Generate a new signing secret", "check", "The old one stops working at once."),
]


@pages.at("/webhooks")
async def webhooks(visit: Visit) -> Response:
    tenant = visit.one_tenant()
    found = await api.list_webhooks(visit, tenant, visit.paging())
    latest = {
        each.id: (await api.list_deliveries(visit, tenant, str(each.id), api.DeliveryQuery(limit=1))).items
        for each in found.items
    }
    return await visit.page("webhooks.html", webhooks=found, latest=latest)


@pages.at("/webhooks/new", "GET", "POST")
async def new(visit: Visit) -> Response:
    visit.caller.operator(tenant := visit.one_tenant())
    form = Form(visit, _NEW, {"events": list(_EVENTS.options)})
    if visit.posted:
        async with form.attempt():
            form.require_ticks("events")
            body = NewWebhook.model_validate(form.filled())
            return await _saved(visit, await api.create_webhook(visit, tenant, body, visit.once))
    return await visit.page("new_webhook.html", form.status, form=form)


@pages.at("/webhooks/{webhook_id}", "GET", "POST")
async def settings(visit: Visit) -> Response:
    tenant, webhook_id = visit.one_tenant(), visit.path_params["webhook_id"]
    webhook = await api.get_webhook(visit, tenant, webhook_id)
    form = Form(visit, _SETTINGS, webhook.model_dump())
    if visit.posted:
        async with form.attempt():
            if visit.field("intent") == "test":
                if any(map(form.is_changed, form.fields)):
                    form.refuse("", "A test would not use what you have changed here. Save that first")
                sent = await api.test_webhook(visit, tenant, webhook_id, visit.once)
                return visit.go(f"/webhooks/{webhook.id}", tested=sent.id)
            form.require_ticks("events")
            changes = form.changes()
            changes |= {"secret": None} if changes.pop("renew", False) else {}
            patch = WebhookPatch.model_validate(changes)
            acting = await as_operator(visit, tenant, form.once)  # So that a double click makes one secret.
            return await _saved(visit, await visit.services.webhooks.update(*acting, webhook_id, patch))
    deliveries = await api.list_deliveries(visit, tenant, webhook_id, visit.parsed(api.DeliveryQuery, limit=50))
    tested = next((each for each in deliveries.items if str(each.id) == visit.param("tested")), None)
    return await visit.page(
        "webhook.html", form.status, form=form, webhook=webhook, deliveries=deliveries, tested=tested
    )


@pages.at("/webhooks/{webhook_id}/delete", "GET", "POST")
async def delete(visit: Visit) -> Response:
    tenant, webhook_id = visit.one_tenant(), visit.path_params["webhook_id"]
    if visit.posted:
        with unless_gone("webhook_not_found"):
            await api.delete_webhook(visit, tenant, webhook_id)
        return visit.go("/webhooks", done="deleted")
    webhook = await api.get_webhook(visit, tenant, webhook_id)
    return await visit.page(
        "confirm.html",
        form=Form(visit, []),
        section="webhooks",
        action="Delete webhook",
        name=webhook.url,
        consequence="Events that are waiting are not sent, and the record of its deliveries is erased.",
        back=visit.link(f"/webhooks/{webhook.id}"),
    )


async def _saved(visit: Visit, webhook: ChangedWebhook) -> Response:
    if webhook.secret:
        address = visit.link(f"/webhooks/{webhook.id}")
        return await visit.page(
            "secret.html", section="webhooks", name=webhook.url, secret=webhook.secret, back=address
        )
    return visit.go(f"/webhooks/{webhook.id}", done="saved")
