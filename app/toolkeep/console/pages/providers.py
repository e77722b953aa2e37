"""A tenant's webhooks and upstream MCP servers."""

from typing import Any

from starlette.responses import Response

from toolkeep.api import providers as api
from toolkeep.console.forms import Field, Form, unless_gone
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.errors import InvalidRequest
from toolkeep.remote.models import ChangedProvider, NewProvider, Provider, ProviderPatch
from toolkeep.remote.names import offered_name

pages = Pages()

_NAME = Field(
    "name",
    "Name",
    help="Its tools are offered as NAME__TOOL.",
    placeholder="crm",
    required=True,
    codes=["provider_exists"],
)
_URL_CODES = ["address_not_allowed", "provider_unavailable"]
_HEADER = "Authorization: Bearer …"
_TRUST = Field("trust_hints", "Trust its hints", "check", "Believe it when it says that a tool only reads.")
_STATEFUL = Field(
    "stateful", "Stateful", "check", "Keep one session with it for each agent session, as a browser needs."
)
_TOOLS = Field(
    "tools",
    "Tools",
    "json",
    "A list. Each has name, description, parameters (a JSON Schema) and, optionally, read_only.",
    placeholder='[{"name": "find", "description": "Finds a customer.", "parameters": {"type": "object"}}]',
    required=True,
)
_NEW_URL = Field("url", "URL", placeholder="https://", required=True, codes=_URL_CODES)
_NEW_HEADERS = Field("headers", "Headers, one a line", "lines", "Stored encrypted.", placeholder=_HEADER)
_NEW = {
    "mcp": [_NAME, _NEW_URL, _NEW_HEADERS, _TRUST, _STATEFUL],
    "webhook": [_NAME, _NEW_URL, _NEW_HEADERS, Field("secret", "Signing secret", placeholder="Generate one"), _TOOLS],
}
_URL = Field(
    "url", "URL", help="Shown without its user, password and query. A change replaces those too.", codes=_URL_CODES
)
_HEADERS = Field(
    "headers",
    "Headers to set, one a line",
    "lines",
    "Others stay. A name with no value removes one.",
    placeholder=_HEADER,
)
_RENEW = Field("renew", "Generate a new signing secret", "check", "The old one stops working at once.")
_SETTINGS = {"mcp": [_URL, _HEADERS, _TRUST, _STATEFUL], "webhook": [_URL, _HEADERS, _TOOLS, _RENEW]}


@pages.at("/providers")
async def providers(visit: Visit) -> Response:
    found = await api.list_providers(visit, visit.one_tenant(), visit.paging())
    return await visit.page("providers.html", providers=found)


@pages.at("/providers/new", "GET", "POST")
async def new(visit: Visit) -> Response:
    visit.caller.operator(tenant := visit.one_tenant())
    kind = "webhook" if visit.param("type") == "webhook" else "mcp"
    form = Form(visit, _NEW[kind])
    if visit.posted:
        async with form.attempt():
            body = NewProvider.model_validate(_with_headers(form.filled()) | {"type": kind})
            return await _saved(visit, await api.create_provider(visit, tenant, body, visit.once))
    return await visit.page("new_provider.html", form.status, form=form, kind=kind)


@pages.at("/provider", "GET", "POST")
async def settings(visit: Visit) -> Response:
    provider = await _provider(visit)
    tenant, form = visit.one_tenant(), Form(visit, _SETTINGS[provider.type], provider.model_dump())
    refreshes = visit.field("intent") == "refresh"
    if refreshes and any(map(form.is_changed, form.fields)):
        form.blame("", "Refreshing would not keep what you have changed here. Save that first")
    elif visit.posted:
        async with form.attempt():
            if refreshes:
                await api.refresh_provider(visit, tenant, provider.name, visit.once)
                return visit.go("/provider", provider=provider.name, done="refreshed")
            changes = _with_headers(form.changes())
            changes |= {"secret": None} if changes.pop("renew", False) else {}
            patch = ProviderPatch.model_validate(changes)
            acting = await api.as_operator(visit, tenant, form.once)  # So that a double click makes one secret.
            return await _saved(visit, await visit.services.providers.update(*acting, provider.name, patch))
    tools = [tool.model_copy(update={"name": offered_name(provider.name, tool.name)}) for tool in provider.tools]
    return await visit.page("provider.html", form.status, form=form, provider=provider, tools=tools)


@pages.at("/provider/delete", "GET", "POST")
async def delete(visit: Visit) -> Response:
    if visit.posted:
        with unless_gone("provider_not_found"):
            await api.delete_provider(visit, visit.one_tenant(), visit.param("provider") or "")
        return visit.go("/providers", done="deleted")
    return await visit.page(
        "confirm.html",
        form=Form(visit, []),
        section="providers",
        action="Delete provider",
        name=(await _provider(visit)).name,
        consequence="Its tools leave every workspace at once, and its credentials are erased.",
        back=visit.here("/provider"),
    )


async def _provider(visit: Visit) -> Provider:
    return await api.get_provider(visit, visit.one_tenant(), visit.param("provider") or "")


async def _saved(visit: Visit, provider: ChangedProvider) -> Response:
    if provider.secret:
        address = visit.link("/provider", provider=provider.name)
        return await visit.page(
            "secret.html", section="providers", name=provider.name, secret=provider.secret, back=address
        )
    return visit.go("/provider", provider=provider.name, done="saved")


def _with_headers(values: dict[str, Any]) -> dict[str, Any]:
    """An empty field changes no header, where null would remove them all."""
    lines = [line.partition(":") for line in values.pop("headers", None) or ()]
    if not all(colon for _, colon, _ in lines):
        raise InvalidRequest("headers: write each as NAME: VALUE.")
    return values | ({"headers": {name.strip(): value.strip() or None for name, _, value in lines}} if lines else {})
