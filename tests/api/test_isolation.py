"""Walks every route in the OpenAPI document, so that a new route cannot be forgotten."""

import pytest

from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Bearer, as_calls

ALL_SCOPES = ["call", "files", "audit", "review", "manage"]
SCOPE_OF_TAG = {"Calls": "call", "Files": "files", "Audit": "audit", "Admin": "manage", "Providers": None}
SCOPE_OF_TAG |= {"Leases": "call", "Approvals": "review", "Webhooks": None, "Erasures": None}
SCOPE_OF_OPERATION = {"list_versions": "files", "list_changes": "audit", "undo_changes": "review"}
SCOPE_OF_OPERATION |= dict.fromkeys(["check_stored_content", "export_tenant", "import_tenant"])
SCOPE_OF_OPERATION |= dict.fromkeys(["merge_workspace", "restore_files"], "review")
QUERIES = {"list_changes": "?session_id=earlier"}
BODIES = {
    "create_tenant": {"id": "intruder"},
    "update_tenant": {"suspended": True},
    "create_workspace": {"name": "planted"},
    "update_workspace": {"policy": {"read_only": True}},
    "create_key": {},
    "create_token": {"subject": "ann"},
    "create_provider": {"name": "planted", "type": "mcp", "url": "http://127.0.0.1/"},
    "update_provider": {},
    "create_webhook": {"url": "http://127.0.0.1/", "events": ["files.changed"]},
    "update_webhook": {},
    "run_calls": {"session_id": "s", "turn_id": "t", "calls": as_calls(("read_file", {"path": "plan.md"}))},
    "mcp": {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "search", "arguments": {"query": "e"}},
    },
    "take_lease": {"session_id": "s", "access": "read"},
    "decide_approval": {"decision": "deny"},
    "undo_changes": {"session_id": "earlier", "dry_run": True},
    "merge_workspace": {"from_workspace": "fork", "dry_run": True},
    "create_erasure": {"workspace": "main"},
    "create_link": {"path": "plan.md"},
    "put_file": b"overwritten",
    "import_archive": tar_of({"plan.md": b"overwritten"}),
}


@pytest.fixture(scope="module")
def routes(server):
    paths = server.http.get("/openapi.json").json()["paths"]
    found = [(verb.upper(), path, op) for path in paths if path.startswith("/v1/") for verb, op in paths[path].items()]
    assert len(found) >= 25
    return sorted(found, key=lambda route: route[0] == "DELETE")


def requests(routes, ws, workspace="main"):
    names = {"tenant": ws.tenant, "workspace": workspace, "path": "plan.md", "key_id": ws.agent.id}
    names["provider"] = "crm"
    names["audit_id"] = names["lease_id"] = names["webhook_id"] = ws.audit()[-1]["id"]
    names["erasure_id"] = names["audit_id"]
    names["approval_id"] = ws.admin.items("/v1/approvals")[0]["id"]
    bodies = BODIES | {"restore_files": {"at": ws.audit()[-1]["time"], "dry_run": True}}
    return [
        (verb, path.format(**names) + QUERIES.get(op["operationId"], ""), bodies.get(op["operationId"]), op)
        for verb, path, op in routes
    ]


def scope_of(op):
    return SCOPE_OF_OPERATION.get(op["operationId"], SCOPE_OF_TAG.get(op["tags"][0]))


def with_history(ws):
    """Gives it a fork, a change to undo, and a call that waits for approval."""
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "fork", "from_workspace": "main"})
    ws.call("write_file", {"path": "draft.md", "content": "TOP SECRET"}, session="earlier")
    ws.set_policy(approval=[{"tools": ["move_file"]}])
    assert ws.call("move_file", {"source": "draft.md", "destination": "b"}, session="private-session")["approval_id"]
    return ws


def state(ws):
    parts = [ws.operator.ok("GET", ws.home + part) for part in ("", "/workspaces", "/keys", "/providers", "/webhooks")]
    return parts, ws.audit()


def test_another_tenants_key_reaches_nothing_by_any_route(space, routes):
    victim, intruder = with_history(space({"plan.md": "TOP SECRET"})), space(key={"scopes": ALL_SCOPES})
    victim.operator.ok("POST", f"{victim.home}/workspaces", {"name": "vault"})
    victim.call("read_file", {"path": "plan.md"}, session="private-session")
    before = state(victim)
    impostor = Bearer(victim.operator.server, intruder.agent.token, victim.tenant)
    for verb, url, body, op in requests(routes, victim):
        impostor.refused(404, "tenant_not_found", verb, url, body)
        response = intruder.agent.send(verb, url, body)
        assert not any(secret in response.text for secret in ("TOP SECRET", "private-session", "vault", victim.tenant))
        if victim.tenant in url or op["operationId"] in ("get_audit_row", "get_approval", "decide_approval"):
            assert response.status_code == 404, url
    for verb, url, body, _ in requests(routes, victim, "vault"):
        if "vault" in url:
            real, unreal = (
                intruder.agent.send(verb, url.replace("vault", name), body) for name in ("vault", "nothing")
            )
            assert real.status_code == unreal.status_code == 404
            assert verb == "HEAD" or real.json()["detail"] == unreal.json()["detail"]
    intruder.agent.refused(404, "key_not_found", "DELETE", f"{intruder.home}/keys/{victim.agent.id}")
    assert state(victim) == before
    assert victim.files() == {"draft.md": b"TOP SECRET", "plan.md": b"TOP SECRET"}


def test_no_route_answers_without_a_valid_token(any_space, routes, server):
    for verb, url, _, op in requests(routes, with_history(any_space())):
        assert op["security"] == [{"token": []}]
        for headers in ({}, {"Authorization": "Bearer tk_wrong"}, {"Authorization": f"Basic {server.admin_token}"}):
            response = server.http.request(verb, url, headers=headers, content=b"{not even JSON")
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer"), url


@pytest.mark.parametrize("scope", ALL_SCOPES)
def test_a_scope_opens_its_own_routes_and_no_others(any_space, routes, scope):
    ws = with_history(any_space({"plan.md": "x"}))
    key = ws.new_key(scopes=[scope])
    for verb, url, body, op in requests(routes, ws):
        operators_only = url in ("/v1/admin/tenants", ws.home)
        if op["operationId"] == "create_token":  # Any key may hand on its own scopes, but for manage.
            assert key.send(verb, url, body).status_code == (422 if scope == "manage" else 201)
        elif scope_of(op) == scope and not operators_only:
            assert key.send(verb, url, body, {"Content-Type": "application/json"}).is_success, url
        else:
            key.refused(403, "missing_scope", verb, url, body)


def test_a_token_reaches_no_admin_route_and_nothing_of_others(any_space, routes):
    ws = with_history(any_space({"plan.md": "TOP SECRET"}, key={"scopes": ALL_SCOPES}))
    ann = ws.person("ann", policy={"allow_paths": ["users/${subject}/"]}).agent
    for verb, url, body, op in requests(routes, ws):
        if scope_of(op) in ("manage", None):
            ann.refused(403, "missing_scope", verb, url, body)
        else:
            text = ann.send(verb, url, body, {"Content-Type": "application/json"}).text
            assert not any(secret in text for secret in ("TOP SECRET", "private-session", "draft.md")), url


def test_the_admin_token_acts_for_the_tenant_that_it_names(any_space, server):
    ws = any_space()
    ws.operator.refused(422, "tenant_required", "GET", f"{MAIN}/tools")
    Bearer(server, server.admin_token, "no-such-tenant").refused(404, "tenant_not_found", "GET", "/v1/audit")
    Bearer(server, ws.agent.token, ws.tenant).ok("GET", f"{MAIN}/tools")
