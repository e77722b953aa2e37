import hashlib
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.postgres import sql
from tests.support.spaces import MAIN, Bearer

TENANTS = "/v1/admin/tenants"
TOOLS = f"{MAIN}/tools"


def test_a_tenant_is_created_listed_and_patched(any_space):
    ws = any_space()
    ws.operator.refused(409, "tenant_exists", "POST", TENANTS, {"id": ws.tenant})
    assert ws.operator.ok("PATCH", ws.home, {"name": "Acme"})["name"] == "Acme"
    tenant = ws.operator.ok("PATCH", ws.home, {})
    assert (tenant["id"], tenant["name"], tenant["suspended"]) == (ws.tenant, "Acme", False)
    assert tenant["created_at"].endswith("Z")
    assert tenant == ws.operator.ok("GET", ws.home)
    listed = [each["id"] for each in ws.operator.items(TENANTS, limit=50)]
    assert listed == sorted(set(listed))
    assert ws.tenant in listed
    assert ws.operator.ok("PATCH", ws.home, {"name": None})["name"] is None


@pytest.mark.parametrize(
    ("route", "body", "says"),
    [
        *(("", {"id": bad}, "id") for bad in ("Upper", "-a", "a" * 64, "a\n", "", 7)),
        ("", {"id": "a", "colour": "red"}, "colour"),
        ("", {"id": "a", "name": "nul\0"}, "name"),
        ("/workspaces", {"name": "w", "backend": "disk"}, "backend"),
        ("/workspaces", {"name": "w", "quota": {"max_bytes": -1}}, "quota.max_bytes"),
        ("/workspaces", {"name": "w", "quota": {"max_files": 10**30}}, "quota.max_files"),
        ("/workspaces", {"name": "w", "policy": {"readonly": True}}, "policy.readonly"),
        ("/workspaces", {"name": "w", "policy": {"read_only": "no"}}, "policy.read_only"),
        ("/workspaces", {"name": "w", "policy": {"deny_paths": ".env"}}, "policy.deny_paths"),
        *(
            ("/workspaces", {"name": "w", "policy": {field: ["reed_file"]}}, "reed_file")
            for field in ("allowed_tools", "excluded_tools", "extra_tools")
        ),
        ("/keys", {"scopes": ["root"]}, "scopes"),
        ("/keys", {"scopes": []}, "scopes"),
        ("/keys", {"workspaces": ["absent"]}, "absent"),
        ("/keys", {"scopes": ["manage"], "workspaces": ["main"]}, "manage"),
        ("/keys", {"scopes": ["manage"], "policy": {"read_only": True}}, "manage"),
        ("/keys", {"policy": {"descriptions": {"grep": "x"}}}, "descriptions"),
        ("/keys", {"expires_at": "2001-01-01T00:00:00Z"}, "expires_at"),
        ("/keys", {"expires_at": "9999-12-31T23:59:59-23:00"}, "expires_at"),
    ],
)
def test_a_bad_body_is_refused_by_name(any_space, route, body, says):
    ws = any_space()
    assert says in ws.operator.refused(422, "invalid_request", "POST", ws.home + route if route else TENANTS, body)


def test_a_workspace_patch_is_a_json_merge_patch(any_space):
    ws = any_space(quota={"max_files": 5}, deny_paths=["a"], loose_edits=True, descriptions={"grep": "G", "glob": "L"})
    url = f"{ws.home}/workspaces/main"
    patch = {
        "policy": {"deny_paths": None, "read_only": True, "descriptions": {"grep": None}},
        "quota": {"max_bytes": 9},
    }
    workspace = ws.operator.ok("PATCH", url, patch, {"Content-Type": "application/merge-patch+json"})
    expected = {"deny_paths": [], "read_only": True, "loose_edits": True, "descriptions": {"glob": "L"}}
    assert expected.items() <= workspace["policy"].items()
    assert workspace["quota"] == {"max_bytes": 9, "max_files": 5}
    assert ws.operator.ok("PATCH", url, {name: workspace[name] for name in ("policy", "quota", "backend")}) == workspace
    for bad, says in (
        ({"backend": "s3"}, "never changes"),
        ({"policy": {"read_onyl": None}}, "policy.read_onyl"),
        ({"policy": {"max_file_bytes": -1}}, "policy.max_file_bytes"),
        ({"policy": {"excluded_tools": ["gerp"]}}, "gerp"),
    ):
        assert says in ws.operator.refused(422, "invalid_request", "PATCH", url, bad)
    assert ws.operator.items(f"{ws.home}/workspaces") == [workspace]
    reset = ws.operator.ok("PATCH", url, {"policy": None, "quota": {"max_files": None}})
    assert (reset["policy"]["read_only"], reset["quota"]) == (False, {"max_bytes": 9, "max_files": 100_000})
    ws.operator.refused(409, "workspace_exists", "POST", f"{ws.home}/workspaces", {"name": "main"})


def test_a_token_is_shown_once_and_stored_hashed(any_space, database):
    ws = any_space()
    created = ws.operator.ok("POST", f"{ws.home}/keys", None, {"Idempotency-Key": "k"})
    keys = ws.operator.items(f"{ws.home}/keys", limit=1)
    assert keys[1] | {"token": created["token"]} == created
    assert [key["scopes"] for key in keys] == [["call"], ["call"]]
    tables = ("api_keys", "audit_events", "request_records")
    for table in tables:
        assert not sql(database, f"SELECT FROM {table} t WHERE strpos(t::text, $1) > 0", created["token"][3:])
    assert sql(
        database, "SELECT FROM api_keys WHERE token_hash = $1", hashlib.sha256(created["token"].encode()).digest()
    )


def test_revoking_suspending_and_policy_changes_bind_the_very_next_request_on_every_replica(any_space, replica):
    ws = any_space()
    far = ws.via(replica)
    assert "write_file" in far.tool_names()
    ws.set_policy(read_only=True)
    far.error("tool_not_allowed", "write_file", path="f", content="")
    ws.operator.ok("PATCH", ws.home, {"suspended": True})
    far.agent.refused(403, "tenant_suspended", "GET", TOOLS)
    far.admin.ok("GET", TOOLS)
    ws.operator.ok("PATCH", ws.home, {"suspended": False})
    far.agent.ok("GET", TOOLS)
    for _ in range(2):
        assert ws.operator.send("DELETE", f"{ws.home}/keys/{ws.agent.id}").status_code == 204
    far.agent.refused(401, "unauthenticated", "GET", TOOLS)
    assert ws.operator.items(f"{ws.home}/keys")[0]["revoked_at"]
    for unknown in (uuid.uuid4(), "x"):
        ws.operator.refused(404, "key_not_found", "DELETE", f"{ws.home}/keys/{unknown}")


def test_a_key_expires(any_space, database):
    ws = any_space(key={"expires_at": (datetime.now(UTC) + timedelta(hours=1)).isoformat()})
    ws.agent.ok("GET", TOOLS)
    sql(database, "UPDATE api_keys SET expires_at = now() WHERE key_id = $1", ws.agent.id)
    ws.agent.refused(401, "unauthenticated", "GET", TOOLS)


def test_a_key_reaches_only_its_workspaces_and_not_a_successor_of_the_same_name(any_space):
    ws = any_space(key={"workspaces": ["main"]})
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "other"})
    ws.agent.refused(404, "workspace_not_found", "GET", "/v1/workspaces/other/tools")
    assert ws.operator.items(f"{ws.home}/keys")[0]["workspaces"] == ["main"]
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "main"})
    ws.agent.refused(404, "workspace_not_found", "GET", TOOLS)
    assert ws.operator.items(f"{ws.home}/keys")[0]["workspaces"] == []


def test_a_manage_key_provisions_its_own_tenant(any_space, server):
    ws = any_space(key={"scopes": ["manage"]})
    ws.agent.ok("POST", f"{ws.home}/workspaces", {"name": "second"})
    key = ws.agent.ok("POST", f"{ws.home}/keys", {"workspaces": ["second"]})
    Bearer(server, key["token"]).ok("GET", "/v1/workspaces/second/tools")
    made = [(row["tool"], row["workspace"]) for row in ws.audit(type="admin", key_id=ws.agent.id)]
    assert made == [("workspace.create", "second"), ("key.create", None)]


def test_a_post_with_an_idempotency_key_happens_once(any_space, replica):
    ws = any_space()
    once = {"Idempotency-Key": uuid.uuid4().hex}
    operators = [ws.operator, ws.via(replica).operator] * 4
    with ThreadPoolExecutor(8) as pool:
        keys = list(pool.map(lambda by: by.ok("POST", f"{ws.home}/keys", {"name": "k"}, once), operators))
        tenants = list(pool.map(lambda by: by.ok("POST", TENANTS, {"id": f"{ws.tenant}-2"}, once), operators))
    assert (keys, tenants) == ([keys[0]] * 8, [tenants[0]] * 8)
    assert len(ws.operator.items(f"{ws.home}/keys")) == len(ws.audit(tool="key.create")) == 2
    ws.operator.refused(422, "idempotency_key_reused", "POST", f"{ws.home}/keys", {"name": "other"}, once)
    assert ws.new_key(scopes=["manage"]).ok("POST", f"{ws.home}/keys", {"name": "k"}, once)["id"] != keys[0]["id"]
    for _ in range(2):
        response = ws.operator.send("POST", f"{ws.home}/workspaces", {"name": "w"}, {"Idempotency-Key": "w"})
        assert response.status_code == 201
