"""A tenant's keys."""

import json
import shlex
from datetime import UTC, datetime

from starlette.responses import Response

from toolkeep.api import admin
from toolkeep.api.routing import Paging
from toolkeep.console.forms import Field, Form
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.errors import RequestError
from toolkeep.tenants.models import ApiKey, CreatedKey, NewKey

pages = Pages()

_TICKABLE = 40
_SCOPES = {
    "call": "call: list and run tools. This is all that an agent needs",
    "files": "files: upload, download and see versions",
    "audit": "audit: read the log, sessions and diffs",
    "review": "review: approve, deny, undo, merge and restore",
    "manage": "manage: create workspaces and keys",
}


@pages.at("/keys")
async def keys(visit: Visit) -> Response:
    found = await admin.list_keys(visit, visit.one_tenant(), visit.paging())
    return await visit.page("keys.html", keys=found, now=datetime.now(UTC))


@pages.at("/keys/new", "GET", "POST")
async def new(visit: Visit) -> Response:
    tenant = visit.one_tenant()
    spaces = await admin.list_workspaces(visit, tenant, Paging(limit=_TICKABLE))
    names = {space.name: space.name for space in spaces.items}
    reach = "With none, it reaches all of the tenant's, future ones too."
    fields = [
        Field("name", "Name", help="What will use it.", placeholder="support-agent"),
        Field("scopes", "Scopes", "checks", options=_SCOPES),
        Field("workspaces", "Workspaces", "words" if spaces.next_cursor else "checks", reach, names),
        Field("expires_at", "Expires", "date", "Optional. At the start of this day, in UTC."),
        Field("policy", "Policy", "json", "Optional. It narrows each workspace's.", placeholder='{"read_only": true}'),
        Field("trusts.issuer", "Trusted issuer", help="Optional. MCP clients can bring this OIDC issuer's tokens."),
        Field("trusts.claims", "Claims that those tokens need", "json", "Optional.", placeholder='{"groups": "staff"}'),
    ]
    form = Form(visit, fields, {"scopes": ["call"], "workspaces": [visit.workspace] if visit.workspace else None})
    if visit.posted:
        async with form.attempt():
            form.require_ticks("scopes")
            key = await admin.create_key(visit, tenant, NewKey.model_validate(form.filled()), visit.once)
            reached = key.workspaces or list(names)
            workspace = reached[0] if reached and "main" not in reached else "main"
            return await visit.page("created_key.html", key=key, snippets=_snippets(visit, key, workspace))
    return await visit.page("new_key.html", form.status, form=form)


@pages.at("/keys/{key_id}/revoke", "GET", "POST")
async def revoke(visit: Visit) -> Response:
    tenant, key_id = visit.one_tenant(), visit.path_params["key_id"]
    if visit.posted:
        await admin.revoke_key(visit, tenant, key_id)
        return visit.go("/keys", done="revoked")
    key = await _find(visit, tenant, key_id)
    own = " You are signed in with it, so you will be signed out." * (key.id == visit.caller.principal.key_id)
    return await visit.page(
        "confirm.html",
        form=Form(visit, []),
        section="keys",
        action="Revoke key",
        name=key.name or str(key.id),
        consequence=f"Whatever uses it is refused from its next request on. This cannot be taken back.{own}",
        back=visit.here("/keys"),
    )


async def _find(visit: Visit, tenant: str, key_id: str) -> ApiKey:
    """On the page of the list that the link came from."""
    for key in (await admin.list_keys(visit, tenant, visit.paging(1000))).items:
        if str(key.id) == key_id:
            return key
    raise RequestError(404, "key_not_found", "There is no such key.")


def _snippets(visit: Visit, key: CreatedKey, workspace: str) -> dict[str, str]:
    """The browser's Origin is the address that people use, even behind a proxy."""
    origin = visit.headers.get("origin", "")
    url = origin if origin.startswith("http") else str(visit.base_url).rstrip("/")
    first = {
        "call": f"workspaces/{workspace}/tools",
        "files": f"workspaces/{workspace}/files",
        "audit": "audit",
        "review": "approvals",
        "manage": f"admin/tenants/{visit.tenant}/workspaces",
    }[key.scopes[0]]
    snippets = {
        "Shell": f"export TOOLKEEP_URL={shlex.quote(url)} TOOLKEEP_TOKEN={key.token}\n"
        f'curl -H "Authorization: Bearer $TOOLKEEP_TOKEN" "$TOOLKEEP_URL/v1/{first}"'
    }
    if "call" in key.scopes:
        snippets["Python"] = (
            f"from toolkeep.client import Toolkeep\n\nkeep = Toolkeep({json.dumps(url)}, {json.dumps(key.token)})\n"
            f'print(keep.call("{workspace}", "list_files", {{}}, session_id="first"))'
        )
        server = {"url": f"{url}/v1/workspaces/{workspace}/mcp", "headers": {"Authorization": f"Bearer {key.token}"}}
        snippets["MCP client"] = json.dumps({"mcpServers": {"toolkeep": {"type": "http", **server}}}, indent=2)
    if key.mcp_url:
        server = {"type": "http", "url": key.mcp_url}
        snippets["MCP client, with single sign-on"] = json.dumps({"mcpServers": {"toolkeep": server}}, indent=2)
    return snippets
