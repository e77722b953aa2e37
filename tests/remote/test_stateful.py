"""Stateful MCP providers, against a server of the official SDK that keeps a list for each session."""

import asyncio
import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from mcp import types
from mcp.server.mcpserver import Context, MCPServer
from starlette.responses import Response

from tests.support.postgres import new_database
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import MAIN, Space, as_calls, error_message
from tests.support.upstreams import add_provider, serving
from tests.support.waiting import eventually

LOST = "provider_session_lost"


@pytest.fixture
def upstream():
    state = SimpleNamespace(notes=defaultdict(list), open=set(), forgotten={}, token="Bearer first-words")
    server = MCPServer("notes")

    @server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
    async def note(text: str, context: Context) -> dict[str, str | list[str]]:
        notes = state.notes[context.request_context.request.headers["mcp-session-id"]]
        notes.append(text)
        await asyncio.sleep(0.05)
        return {"added": text, "notes": notes}

    app = server.streamable_http_app()

    async def watched(scope, receive, send):
        async def noting(message):
            if message["type"] == "http.response.start" and not session:
                state.open |= {value.decode() for name, value in message["headers"] if name == b"mcp-session-id"}
            await send(message)

        headers = dict(scope.get("headers", ()))
        session = headers.get(b"mcp-session-id", b"").decode()
        if scope["type"] == "http":
            if headers.get(b"authorization") != state.token.encode():
                return await Response(status_code=401)(scope, receive, send)
            if session in state.forgotten:
                return await Response(status_code=state.forgotten[session])(scope, receive, send)
            if scope["method"] == "DELETE":
                state.open.discard(session)
        return await app(scope, receive, noting)

    with serving(watched) as url:
        state.body = {"type": "mcp", "url": f"{url}/mcp", "headers": {"Authorization": state.token}, "stateful": True}
        yield state


@pytest.fixture(scope="module")
def settings(cluster):
    """Any replica may close a session. Those of the shared database include one that may not reach loopback."""
    return SECRETS | {"TOOLKEEP_DATABASE_URL": new_database(cluster), "TOOLKEEP_EGRESS_ALLOW": "127.0.0.1/32"}


@pytest.fixture(scope="module")
def outbound(settings):
    with ServerProcess(settings) as process:
        yield process
        assert '"level": "error"' not in process.output


@pytest.fixture(scope="module")
def hasty(settings):
    """A second replica. It gives the sessions that it uses one second of idleness."""
    with ServerProcess(settings | {"TOOLKEEP_PROVIDER_IDLE_SECONDS": 1, "TOOLKEEP_LOG_LEVEL": "debug"}) as process:
        yield process
        assert '"level": "error"' not in process.output


def note(ws, text, **options):
    result = ws.call("crm__note", {"text": text}, **options)
    assert result["status"] == "ok", result
    return result["data"]["notes"]


def test_a_session_keeps_its_state_on_any_replica_and_shares_it_with_no_one(ws, upstream, hasty):
    assert add_provider(ws, **upstream.body)["stateful"] is True
    assert not upstream.open
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "other", "policy": {"extra_tools": ["crm__*"]}})
    stranger = Space(hasty)
    add_provider(stranger, **upstream.body)
    assert note(ws, "a") == ["a"]
    assert note(ws.via(hasty), "b") == ["a", "b"]
    assert note(ws, "c", session="another") == ["c"]
    assert note(ws.person("ada"), "d") == ["d"]
    assert note(ws.person("bob"), "e") == ["e"]
    assert note(ws.person("ada").via(hasty), "f") == ["d", "f"]
    assert note(stranger, "g") == ["g"]
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(("crm__note", {"text": "h"}))}
    assert ws.admin.ok("POST", "/v1/workspaces/other/calls", body)["results"][0]["data"]["notes"] == ["h"]
    assert note(ws, "i") == ["a", "b", "i"]
    log = json.dumps(ws.audit())
    assert not any(session in log or session in hasty.output for session in upstream.notes)


def test_first_calls_that_race_on_two_replicas_end_in_one_session_and_get_their_own_answers(ws, upstream, hasty):
    add_provider(ws, **upstream.body)
    doors = [ws, ws.via(hasty)] * 4
    with ThreadPoolExecutor(len(doors)) as pool:
        results = list(pool.map(lambda n: doors[n].call("crm__note", {"text": str(n)}), range(len(doors))))
    assert [each["data"]["added"] for each in results] == list("01234567")
    assert [sorted(notes) for notes in upstream.notes.values()] == [list("01234567")]
    eventually(lambda: upstream.open == upstream.notes.keys())


@pytest.mark.parametrize(("status", "trust_hints"), [(404, False), (400, False), (404, True)])
def test_a_lost_session_is_reported_to_its_whole_turn_and_only_a_later_turn_gets_a_new_one(
    ws, upstream, status, trust_hints
):
    add_provider(ws, **upstream.body, trust_hints=trust_hints)
    note(ws, "a")
    upstream.forgotten = dict.fromkeys(upstream.notes, status)
    calls = as_calls(("crm__note", {"text": "b"}), ("crm__note", {"text": "c"}))
    for _ in range(2):
        assert all("did not run" in error_message(each, LOST) for each in ws.batch(calls, turn="t"))
    error_message(ws.call("crm__note", {"text": "d"}, turn="t"), LOST)
    assert note(ws, "e") == ["e"]
    assert list(upstream.notes.values()) == [["a"], ["e"]]


@pytest.mark.parametrize("is_replaced", [False, True])
@pytest.mark.parametrize("resent_in", ["asked", "later"])
def test_a_call_that_was_held_for_a_lost_session_does_not_run_in_the_next(ws, upstream, is_replaced, resent_in):
    add_provider(ws, **upstream.body)
    note(ws, "a")
    ws.set_policy(approval=[{"tools": ["crm__note"]}])
    stale = "crm__note", {"text": "stale"}
    ws.decide(ws.call(*stale, turn="asked"))
    ws.set_policy(approval=[])
    upstream.forgotten = dict.fromkeys(upstream.notes, 404)
    ws.error(LOST, "crm__note", text="b")
    if is_replaced:
        note(ws, "c")
    ws.set_policy(approval=[{"tools": ["crm__note"]}])
    error_message(ws.call(*stale, turn=resent_in), LOST)

    ws.decide(ws.call(*stale, turn="anew"))
    assert note(ws, "stale", turn="anew") == ["c"] * is_replaced + ["stale"]


def test_calls_that_waited_behind_a_held_one_do_not_run_in_the_next_session(ws, upstream):
    add_provider(ws, **upstream.body)
    ws.set_policy(approval=[{"tools": ["write_file"]}])
    note(ws, "a")
    waiting = as_calls(("write_file", {"path": "a", "content": "a"}), ("crm__note", {"text": "stale"}))
    telling = as_calls(("crm__note", {"text": "b"}), ("write_file", {"path": "b", "content": "b"}))
    ws.decide(ws.batch(waiting, turn="asked")[0])
    ws.decide(ws.batch(waiting, session="other", turn="fresh")[0])
    upstream.forgotten = dict.fromkeys(upstream.notes, 404)
    error_message(ws.batch(telling, turn="told")[0], LOST)
    assert note(ws, "c", turn="fresh") == ["c"]
    written, noted = ws.batch(waiting, turn="asked")
    assert (written["status"], noted["error"]["code"]) == ("ok", LOST)
    error_message(ws.call("crm__note", {"text": "d"}, turn="told"), LOST)
    assert note(ws, "e") == ["c", "e"]

    upstream.forgotten = dict.fromkeys(upstream.notes, 404)
    ws.error(LOST, "crm__note", text="f")
    assert note(ws, "g") == ["g"]


def test_an_outage_is_not_a_loss(ws, upstream):
    add_provider(ws, **upstream.body)
    note(ws, "a")
    upstream.forgotten = dict.fromkeys(upstream.notes, 503)
    error_message(ws.call("crm__note", {"text": "b"}, turn="t"), "provider_unavailable")
    upstream.forgotten = {}
    assert note(ws, "b", turn="t") == ["a", "b"]


def test_an_idle_session_is_closed_with_the_present_credentials_and_the_model_is_told(upstream, hasty):
    ws = Space(hasty, call_timeout_seconds=5)
    add_provider(ws, **upstream.body)
    note(ws, "a")
    upstream.token = "Bearer second-words"
    ws.operator.ok("PATCH", f"{ws.home}/providers/crm", {"headers": {"Authorization": upstream.token}})
    assert note(ws, "b") == ["a", "b"]
    eventually(lambda: not upstream.open, 30)
    ws.error(LOST, "crm__note", text="c")
    assert note(ws, "d") == ["d"]


def test_sessions_are_closed_when_their_provider_or_tenant_goes(new_space, upstream):
    deleted, changed, moved, purged = spaces = [new_space() for _ in range(4)]
    for ws in spaces:
        add_provider(ws, **upstream.body)
        note(ws, "a")
    assert len(upstream.open) == 4
    deleted.operator.ok("DELETE", f"{deleted.home}/providers/crm")
    changed.operator.ok("PATCH", f"{changed.home}/providers/crm", {"stateful": False})
    purged.operator.ok("DELETE", purged.home)
    elsewhere = MCPServer("elsewhere")
    elsewhere.tool(name="note")(lambda text: "unreached")
    with serving(elsewhere.streamable_http_app()) as url:
        moved.operator.ok("PATCH", f"{moved.home}/providers/crm", {"url": f"{url}/mcp"})
        moved.error(LOST, "crm__note", text="b")
    eventually(lambda: not upstream.open, 30)
    add_provider(deleted, **upstream.body)
    deleted.error(LOST, "crm__note", text="b")


def test_a_server_without_sessions_cannot_be_stateful(ws):
    server = MCPServer("shared")
    server.tool(name="note")(lambda: "x")
    with serving(server.streamable_http_app(stateless_http=True)) as url:
        body, providers = {"name": "crm", "type": "mcp", "url": f"{url}/mcp"}, f"{ws.home}/providers"
        assert "session ID" in ws.operator.refused(
            502, "provider_unavailable", "POST", providers, body | {"stateful": True}
        )
        assert ws.operator.ok("POST", providers, body)["stateful"] is False
        ws.operator.refused(502, "provider_unavailable", "PATCH", f"{providers}/crm", {"stateful": True})


def test_an_mcp_client_must_name_its_session(ws, upstream):
    add_provider(ws, **upstream.body)

    def call(**params):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        message["params"] = {"name": "crm__note", "arguments": {"text": "a"}}
        headers = {"Accept": "application/json, text/event-stream"}
        return ws.agent.send("POST", f"{MAIN}/mcp", message, headers, **params).json()["result"]

    assert "Toolkeep-Session-Id" in call()["content"][0]["text"]
    assert not upstream.notes
    assert not call(session_id="s").get("isError")
    assert note(ws, "b") == ["a", "b"]
