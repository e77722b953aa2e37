"""The forms for tenants, workspaces, keys and providers."""

import json
import subprocess
from contextlib import closing

from mcp.server.mcpserver import MCPServer

from tests.support.console import Console
from tests.support.servers import clean_environment
from tests.support.spaces import MAIN, Space
from tests.support.upstreams import serving
from toolkeep.core.policy import Policy

TOOLS = [{"name": "find", "description": "Finds a customer.", "parameters": {"type": "object"}}]
EVERY_FIELD = {
    **{name: not value for name, value in Policy().model_dump().items() if isinstance(value, bool)},
    **dict.fromkeys(["allow_paths", "deny_paths", "read_only_paths", "skill_paths", "tool_paths"], ("a b", "c")),
    **dict.fromkeys(["max_file_bytes", "max_result_bytes", "max_scan_bytes"], 1001),
    **dict.fromkeys(["max_calls_per_session", "max_repeated_failures"], 7),
    "call_timeout_seconds": 2.5,
    "allowed_extensions": [".md"],
    "extra_tools": ["bash", "workspace__later"],
    "allowed_tools": ["grep", "bash"],
    "excluded_tools": ["glob", "search_tools"],
    "descriptions": {"grep": "Ours."},
    "tool_preferences": {"grep": {"deferred": True, "weight": 2, "arguments": {"pattern": "x"}}},
    "approval": [{"tools": ["bash"], "paths": ["c"]}, {}],
}


def policy_of(ws):
    return ws.operator.ok("GET", f"{ws.home}/workspaces/main")["policy"]


def test_an_error_is_beside_its_field_and_what_was_typed_stays(console, any_space):
    ws, operator = any_space(), console()
    for page, button, typed, name, said in [
        ("/tenants/new", "Create tenant", {"id": "Acme Ltd", "name": '"><b>'}, "id", "form that is needed"),
        ("/tenants/new", "Create tenant", {"id": ws.tenant}, "id", "exists already"),
        ("/workspaces/new", "Create workspace", {"name": "b", "from_workspace": "x"}, "from_workspace", "no workspace"),
        ("/tenant", "Save", {"limits.calls_per_second": "nan"}, "limits.calls_per_second", "Enter a number"),
        ("/tenant", "Save", {"limits.concurrent_calls": "0"}, "limits.concurrent_calls", "greater than"),
        ("/tenant", "Save", {"limits.max_stored_bytes": "1,5 GB"}, "limits.max_stored_bytes", "Enter a size"),
        ("/keys/new", "Create key", {"name": "a", "policy": "{oops"}, "policy", "not usable JSON"),
        ("/keys/new", "Create key", {"policy": '{"readonly": true}'}, "policy", "readonly"),
        ("/keys/new", "Create key", {"expires_at": "2020-01-01"}, "expires_at", "past"),
        ("/workspace", "Save policy", {"policy.deny_paths": "a\r\nb\\c"}, "policy.deny_paths", "Entry 2"),
        ("/workspace", "Save policy", {"policy.deny_paths": "a\r\nb, c"}, "policy.deny_paths", '"b", "c"'),
        ("/workspace", "Save policy", {"policy.allowed_tools": "grpe"}, "policy.allowed_tools", '"grpe"'),
        ("/workspace", "Save policy", {"rule0.on": "on", "rule0.tools": "grpe"}, "rule0.tools", '"grpe"'),
        ("/workspace", "Save policy", {"rule0.on": "on", "rule0.paths": "../a"}, "rule0.paths", "no path"),
        ("/workspace", "Save policy", {"rule0.paths": "a"}, "rule0.on", "Tick this"),
        ("/providers/new", "Create provider", {"name": "crm", "url": "ftp://crm.example"}, "url", "http"),
        ("/providers/new", "Create provider", {"headers": "Bearer x"}, "headers", "NAME: VALUE"),
    ]:
        shown = operator.get(page, tenant=ws.tenant, workspace="main" if page == "/workspace" else None)
        shown = shown.submit(button, typed)
        assert 400 <= shown.status < 500 and said in shown.error_beside(name), (typed, shown.text)
        assert {name: [value] for name, value in typed.items()}.items() <= shown.form(button)[1].items()


def test_a_form_sent_twice_makes_one_key_whose_token_is_in_no_address(console, any_space):
    ws = any_space()
    form = console().get("/keys/new", tenant=ws.tenant)
    first, second = (form.submit("Create key", {"name": "twice", "workspaces": "main"}) for _ in range(2))
    (token,) = {page.tree.xpath("//*[@id='token']//pre/text()")[0] for page in (first, second)}
    assert [key["workspaces"] for key in ws.operator.items(f"{ws.home}/keys") if key["name"] == "twice"] == [["main"]]
    assert first.response.headers["cache-control"] == "no-store" and not first.response.history
    assert not any(token in each for each in first.tree.xpath("//@*"))
    keys = first.follow("Done")
    assert token not in keys.response.text
    confirm = keys.follow("Revoke")
    assert ws.tool_names()
    confirm.submit("Revoke key")
    ws.agent.refused(401, "unauthenticated", "GET", f"{MAIN}/tools")


def test_a_new_keys_snippets_work_as_pasted(console, any_space, capsys):
    ws = any_space(files={"plan.md": "x"})
    page = console().get("/keys/new", tenant=ws.tenant).submit("Create key")
    token, shell, python, mcp = page.tree.xpath("//pre/text()")
    assert b'"read_file"' in subprocess.run(["sh", "-c", shell], capture_output=True, env=clean_environment()).stdout
    exec(python, names := {})
    names["keep"].close()
    assert "plan.md" in capsys.readouterr().out
    assert json.loads(mcp)["mcpServers"]["toolkeep"] == {
        "type": "http",
        "url": f"{ws.agent.server.url}{MAIN}/mcp",
        "headers": {"Authorization": f"Bearer {token}"},
    }


def test_the_policy_form_changes_only_what_was_changed(console, any_space):
    odd = {"descriptions": {"grep": "Ours."}, "allowed_extensions": [], "read_only_paths": ["ends in a space "]}
    ws = any_space(**odd, max_file_bytes=1000, approval=[{"tools": ["delete_file"]}], excluded_tools=["glob", "grep"])
    page = console().get("/workspace", tenant=ws.tenant, workspace="main")
    before = ws.set_policy(deny_paths=["set meanwhile"])["policy"]
    page.submit("Save policy")
    assert policy_of(ws) == before
    typed = {
        "policy.repair_arguments": [],
        "policy.max_result_bytes": "8 KiB",
        "rule1.on": "on",
        "rule1.paths": "a\r\nb",
    }
    saved = page.submit("Save policy", typed | {"policy.excluded_tools": []})
    rules = [{"tools": ["delete_file"], "paths": None}, {"tools": None, "paths": ["a", "b"]}]
    changed = {"repair_arguments": False, "max_result_bytes": 8192, "approval": rules, "excluded_tools": []}
    assert policy_of(ws) == before | changed
    saved.submit("Save policy", {"rule0.on": []})
    assert policy_of(ws)["approval"] == rules[1:]


def test_saving_the_policy_form_keeps_every_field_that_was_not_edited(console, any_space):
    ws = any_space(quota={"max_bytes": 12_345_678, "max_files": 99}, **EVERY_FIELD)
    before = ws.set_policy()
    assert all(before["policy"][name] != default for name, default in Policy().model_dump().items())
    page = console().get("/workspace", tenant=ws.tenant, workspace="main")
    assert "Saved." in page.submit("Save policy", {"policy.max_calls_per_session": "8"}).text
    after = ws.set_policy()
    assert (after["policy"], after["quota"]) == (before["policy"] | {"max_calls_per_session": 8}, before["quota"])


def test_saving_a_list_does_not_silently_drop_what_someone_else_added(console, any_space):
    ws = any_space()
    page = console().get("/workspace", tenant=ws.tenant, workspace="main")
    theirs = ws.set_policy(deny_paths=["theirs"], approval=[{"paths": ["held"]}])["policy"]
    asked = page.submit("Save policy", {"policy.deny_paths": "ours", "rule0.on": "on"})
    assert '["theirs"]' in asked.error_beside("policy.deny_paths") and '["held"]' in asked.error_beside("rule0.on")
    assert policy_of(ws) == theirs
    for _ in range(2):
        assert "Saved." in asked.submit("Save policy", {"policy.deny_paths": "ours\r\ntheirs"}).text
    assert policy_of(ws) == theirs | {"deny_paths": ["ours", "theirs"], "approval": [{"tools": None, "paths": None}]}


def test_editing_a_list_leaves_its_other_entries_as_they_are(console, any_space):
    ws = any_space(deny_paths=[" a "], approval=[{"paths": ["b "]}])
    page = console().get("/workspace", tenant=ws.tenant, workspace="main")
    page.submit("Save policy", {"policy.deny_paths": " a \r\n new ", "rule1.on": "on"})
    assert (policy_of(ws)["deny_paths"], policy_of(ws)["approval"][0]["paths"]) == ([" a ", "new"], ["b "])


def test_a_list_that_allows_nothing_does_not_look_like_one_that_allows_all(console, any_space):
    ws = any_space(allowed_extensions=[])
    page = console().get("/workspace", tenant=ws.tenant, workspace="main")
    assert page.form("Save policy")[1]["policy.allowed_extensions"] == ["(none)"]
    page.submit("Save policy", {"policy.allowed_extensions": "", "policy.allowed_tools": "(none)"})
    assert (policy_of(ws)["allowed_extensions"], policy_of(ws)["allowed_tools"]) == (None, [])


def test_an_mcp_provider_is_added_and_refreshed(outbound):
    ws, upstream, operator = Space(outbound), MCPServer("upstream"), Console(outbound, outbound.admin_token)
    upstream.tool(name="find")(lambda: "x")
    with closing(operator.http):
        with serving(upstream.streamable_http_app()) as url:
            form = operator.get("/providers/new", tenant=ws.tenant)
            wrong = form.submit("Create provider", {"name": "crm", "url": f"{url}/elsewhere"})
            assert wrong.error_beside("url")
            page = wrong.submit("Create provider", {"url": f"{url}/mcp"})
            assert page.of_class("tool") == ["crm__find"]
            upstream.tool(name="orders.ship")(lambda: "x")
            unsaved = page.submit("Refresh its tools", {"headers": "X-Key: 1"})
            assert "Save that first" in unsaved.text and unsaved.form("Save")[1]["headers"] == ["X-Key: 1"]
            page = page.submit("Refresh its tools")
            assert page.of_class("tool") == ["crm__find", "crm__orders_ship"]
        gone = page.submit("Refresh its tools")
    assert gone.status == 502 and gone.error_beside("url") and gone.of_class("tool") == page.of_class("tool")


def test_the_preview_has_the_tools_that_saving_would_give(console, any_space):
    ws = any_space(excluded_tools=["grep"])
    before, typed = ws.tool_names(), {"policy.read_only": "on", "policy.extra_tools": "bash"}
    previewed = console().get("/workspace", tenant=ws.tenant, workspace="main").submit("Preview tools", typed)
    assert ws.tool_names() == before
    previewed.submit("Save policy")
    assert previewed.of_class("tool") == ws.tool_names() != before


def test_erasing_needs_confirmation(console, any_space):
    ws, operator = any_space(), console()
    asked = operator.get("/tenant", tenant=ws.tenant).submit("Save", {"retention.audit_days": "30"})
    assert asked.error_beside("erase") and ws.operator.ok("GET", ws.home)["retention"]["audit_days"] is None
    asked.submit("Save", {"erase": "on"})
    assert ws.operator.ok("GET", ws.home)["retention"]["audit_days"] == 30
    for kind, name, address in (("workspace", "main", f"{ws.home}/workspaces/main"), ("tenant", ws.tenant, ws.home)):
        page = operator.get(f"/{kind}/delete", tenant=ws.tenant, workspace="main")
        assert page.submit(f"Delete {kind}", {"confirm": "yes"}).error_beside("confirm")
        ws.operator.ok("GET", address)
        assert "Deleted." in page.submit(f"Delete {kind}", {"confirm": name}).text
        ws.operator.refused(404, f"{kind}_not_found", "GET", address)


def test_a_providers_credentials_are_never_shown_again_or_lost(console, any_space):
    ws, operator = any_space(), console()
    typed = {"name": "crm", "url": "https://crm.example/hook?k=hush-1", "headers": "X-Key: hush-2\r\nX-Old: 1"}
    form = operator.get("/providers/new", tenant=ws.tenant, type="webhook")
    assert form.submit("Create provider", typed | {"tools": "[]"}).error_beside("tools")
    created = form.submit("Create provider", typed | {"tools": json.dumps(TOOLS)})
    page = created.follow("Done")
    assert "whsec_" in created.text and "whsec_" not in page.text and "hush" not in page.response.text
    assert "Saved." in page.submit("Save", {"headers": "X-Old:"}).text
    assert ws.operator.ok("GET", f"{ws.home}/providers/crm")["header_names"] == ["X-Key"]
    assert "whsec_" in page.submit("Save", {"renew": "on"}).text
    assert [row["arguments"]["sets"] for row in ws.audit(tool="provider.update")] == [["headers"], ["secret"]]
    assert "hush" not in json.dumps(ws.audit())
    page.follow("Delete").submit("Delete provider")
    assert ws.operator.items(f"{ws.home}/providers") == []
