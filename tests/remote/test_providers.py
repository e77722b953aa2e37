"""The admin side: registering, changing and removing, and what becomes of credentials."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from tests.support.servers import SECRETS, server_thread
from tests.support.spaces import MAIN
from tests.support.upstreams import SECRET, Hook, add_hook, hook_tool
from tests.support.waiting import eventually

TOKEN, PASSWORD, QUERY_KEY = "plain-words-as-a-token", "open sesame now", "quiet-little-words"


def body_for(hook, **fields):
    return {"name": "crm", "type": "webhook", "url": hook.url, "tools": [hook_tool()]} | fields


async def everything_stored(database):
    connection = await asyncpg.connect(database)
    try:
        await connection.execute("SET toolkeep.all_tenants = on")
        tables = ("providers", "request_records", "audit_events", "call_records")
        return {table: str([dict(row) for row in await connection.fetch(f"TABLE {table}")]) for table in tables}
    finally:
        await connection.close()


def test_a_change_binds_the_next_request_on_every_replica_and_no_other_tenant(ws, new_space, site, server):
    replica, stranger, url = ws.via(server), new_space(), f"{ws.home}/providers/crm"
    add_hook(ws, Hook(site))
    assert replica.tool_names()[-2:] == ["crm__act", "crm__look"]
    stranger.error("unknown_tool", "crm__act")
    stranger.operator.refused(404, "provider_not_found", "GET", f"{stranger.home}/providers/crm")
    ws.operator.ok("PATCH", url, {"tools": [hook_tool("other")]})
    assert replica.tool_names()[-2:] == ["search", "crm__other"]
    ws.set_policy(extra_tools=[])
    ws.error("tool_not_allowed", "crm__other")
    ws.operator.ok("DELETE", url)
    replica.error("unknown_tool", "crm__other")
    ws.operator.refused(404, "provider_not_found", "DELETE", url)
    actions = [row["tool"] for row in ws.audit(type="admin") if row["tool"].startswith("provider.")]
    assert actions == ["provider.create", "provider.update", "provider.delete"]


async def test_credentials_reach_the_provider_and_nowhere_else(ws, site, database, outbound):
    basic = base64.b64encode(f"me:{PASSWORD}".encode()).decode()
    echo = f"{TOKEN} / {PASSWORD} / {QUERY_KEY} / {basic} / {SECRET} / production"
    hook = Hook(site, lambda call: (200, {}, {"data": {"echo": echo}} | call["arguments"]))
    url = hook.url.replace("//", f"//me:{PASSWORD.replace(' ', '%20')}@") + f"?key={QUERY_KEY}"
    body = body_for(hook, url=url, secret=SECRET, headers={"X-Api-Key": f"{TOKEN}\n", "X-Stage": "production"})
    providers = f"{ws.home}/providers"
    seen = [ws.operator.ok("POST", providers, body, {"Idempotency-Key": "k"})]
    assert (seen[0]["url"], seen[0]["header_names"]) == (hook.url, ["X-Api-Key", "X-Stage"])
    ws.set_policy(extra_tools=["crm__act"])
    seen += [ws.data("crm__act"), ws.error("provider_error", "crm__act", error={"kind": "fatal", "message": "no"})]
    assert seen[1]["echo"].endswith("[REDACTED] / production")
    request = site.requests[0]
    assert (request.headers["X-Api-Key"], request.headers["Authorization"]) == (TOKEN, f"Basic {basic}")
    assert request.path.endswith(QUERY_KEY)
    hook.reply = (200, {}, {"error": {"kind": "permission", "message": echo}})
    seen += [
        ws.error("provider_error", "crm__act"),
        ws.operator.items(providers),
        ws.operator.ok("PATCH", f"{providers}/crm", {"headers": {"X-Other-Key": TOKEN}}),
        ws.operator.refused(422, "invalid_request", "POST", providers, body | {"secret": TOKEN, "url": f"x{url}"}),
        ws.new_key(scopes=["manage"]).refused(403, "missing_scope", "POST", providers, body),
    ]
    text = json.dumps(seen) + str(await everything_stored(database)) + outbound.output
    assert [each for each in (TOKEN, "sesame", QUERY_KEY, basic, SECRET[6:]) if each in text] == []


async def test_a_generated_secret_is_shown_once_and_can_be_replaced(ws, site, database):
    hook, providers, once = Hook(site), f"{ws.home}/providers", {"Idempotency-Key": "k"}
    first, repeat = (ws.operator.ok("POST", providers, body_for(hook), once) for _ in range(2))
    assert first == repeat
    hook.secret = first["secret"]
    ws.set_policy(extra_tools=["crm__*"])
    assert ws.data("crm__act") == {"got": {}}
    assert "secret" not in ws.operator.ok("GET", f"{providers}/crm")
    ws.operator.refused(422, "idempotency_key_reused", "POST", providers, body_for(hook, secret=SECRET), once)
    ws.operator.refused(409, "provider_exists", "POST", providers, body_for(hook))
    second = ws.operator.ok("PATCH", f"{providers}/crm", {"secret": None})["secret"]
    ws.error("provider_unavailable", "crm__act")
    hook.secret = second
    assert ws.data("crm__act") == {"got": {}}
    assert "secret" not in ws.operator.ok("POST", providers, body_for(hook), once)
    assert second[6:] not in str(await everything_stored(database))


def test_patches_merge_even_when_they_come_at_once(ws, site):
    add_hook(ws, Hook(site), headers={"A": "1", "B": "2"})
    url = f"{ws.home}/providers/crm"
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda patch: ws.operator.ok("PATCH", url, {"headers": patch}), [{"a": None}, {"b": "3"}, {"C": "4"}]
            )
        )
    ws.data("crm__act")
    assert [site.requests[0].headers.get_all(name) for name in "ABC"] == [None, ["3"], ["4"]]
    assert ws.operator.ok("PATCH", url, {"headers": None})["header_names"] == []
    for patch in ({"url": None}, {"tools": None}, {"trust_hints": True}, {"name": "new"}):
        assert ws.operator.refused(422, "invalid_request", "PATCH", url, patch).startswith(next(iter(patch)))


def test_an_unusable_registration_is_refused_with_the_cause(ws, site):
    hook = Hook(site)
    remote = {"type": "object", "properties": {"a": {"$ref": site.page((200, {}, {"type": "string"}))}}}
    faults = [
        *(({"name": name}, "name: must be") for name in ("a__b", "a_", "1a", "a.b", "a" * 33)),
        ({"url": "file:///etc/hosts"}, "url: must start with http"),
        ({"headers": {"Host": "x"}}, "sets itself"),
        ({"headers": {"A": "x\r\nB: y"}}, "printable ASCII"),
        ({"secret": "whsec_not base64!"}, "secret: must be whsec_"),
        ({"tools": None}, "must list them"),
        ({"type": "mcp"}, "tools: is not a field"),
        ({"tools": [hook_tool(), hook_tool()]}, "tools[1]: an earlier tool"),
        ({"tools": [hook_tool("a.b")]}, "letters, digits"),
        ({"tools": [hook_tool("a" * 60)]}, "64 characters"),
        ({"tools": [hook_tool(description=" ")]}, "needs a description"),
        ({"tools": [hook_tool(parameters=remote)]}, "None is fetched"),
    ]
    for fields, cause in faults:
        body = body_for(hook, **fields)
        assert cause in ws.operator.refused(422, "invalid_request", "POST", f"{ws.home}/providers", body)
    assert (ws.operator.items(f"{ws.home}/providers"), site.connections) == ([], 0)


@pytest.mark.parametrize("format_", ["native", "openai-chat", "openai-responses", "anthropic", "gemini", "text"])
def test_a_schema_reaches_the_model_as_it_was_written(ws, site, format_):
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "type": "object",
        "properties": {"zebra": {"$ref": "#/definitions/z"}, "a": {"oneOf": [{"const": 1}, {"format": "date"}]}},
        "definitions": {"z": {"type": "string", "x-note": "é"}},
    }
    add_hook(ws, Hook(site), hook_tool(parameters=schema))
    for strict in (False, True):
        listed = ws.agent.send("GET", f"{MAIN}/tools", format=format_, strict=strict)
        assert json.dumps(schema, separators=(",", ":"), ensure_ascii=False) in listed.text


def test_credentials_survive_a_new_secret_key_once_they_are_refreshed(ws, site, database, monkeypatch):
    hook, new_key, old_key = Hook(site), "n" * 32, SECRETS["TOOLKEEP_SECRET_KEY"]
    add_hook(ws, hook, name="stale")
    add_hook(ws, hook)
    ws.set_policy(extra_tools=["crm__*", "stale__*"])
    monkeypatch.setitem(SECRETS, "TOOLKEEP_SECRET_KEY", f"{new_key},{old_key}")
    with server_thread(database, None, egress_allow="127.0.0.1") as both:
        ws.via(both).operator.ok("POST", f"{ws.home}/providers/crm/refresh")
    monkeypatch.setitem(SECRETS, "TOOLKEEP_SECRET_KEY", new_key)
    with server_thread(database, None, egress_allow="127.0.0.1") as only_new:
        ws, stale = ws.via(only_new), f"{ws.home}/providers/stale"
        assert ws.data("crm__act") == {"got": {}}
        assert "retired" in ws.error("provider_unavailable", "stale__act")
        assert "url, secret" in ws.operator.refused(409, "credentials_lost", "POST", f"{stale}/refresh")
        ws.operator.ok("PATCH", stale, {"url": hook.url, "secret": SECRET})
        assert ws.data("stale__act") == {"got": {}}


async def test_a_deleted_tenants_providers_are_erased(ws, site, database):
    add_hook(ws, Hook(site), name="to-be-erased")
    assert "to-be-erased" in (await everything_stored(database))["providers"]
    ws.operator.ok("DELETE", ws.home)
    eventually(lambda: any(row["tenant"] == ws.tenant for row in ws.operator.items("/v1/audit", tool="tenant.purge")))
    assert "to-be-erased" not in (await everything_stored(database))["providers"]
