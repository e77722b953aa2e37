import asyncio
import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.support.pictures import picture
from tests.support.servers import server_thread
from tests.support.spaces import MAIN, Space
from tests.support.upstreams import Hook, Site, add_hook, hook_tool
from tests.support.waiting import eventually
from toolkeep.toolkit import Context, tool
from toolkeep.tools import builtin_registry

MCP = f"{MAIN}/mcp"
GROW = {"path": "log", "old_string": "END", "new_string": "+END"}
BAD_META = {"toolkeep/turn_id": 5}
JSON = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


@pytest.fixture(params=["legacy", "auto"])
def connect(request):
    @asynccontextmanager
    async def connected(key, query="", **headers):
        url = key.server.url + MCP + query
        async with (
            httpx2.AsyncClient(headers=key.headers | headers, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http), mode=request.param) as client,
        ):
            assert (client.protocol_version >= "2026-07-28") == (request.param == "auto")
            yield client

    return connected


async def test_two_keys_see_their_own_tools_with_hints(any_space, connect):
    ws = any_space()
    async with connect(ws.agent) as writer, connect(ws.new_key(policy={"read_only": True})) as reader:
        tools, fewer = (await writer.list_tools()).tools, (await reader.list_tools()).tools
        refused = await reader.call_tool("delete_file", {"path": "f"})
    native = ws.agent.ok("GET", f"{MAIN}/tools")["tools"]
    listed = [(tool.name, tool.input_schema, tool.annotations.read_only_hint) for tool in tools]
    assert listed == [(tool["name"], tool["parameters"], tool["read_only"]) for tool in native]
    assert [tool.name for tool in fewer] == [tool["name"] for tool in native if tool["read_only"]]
    assert (refused.is_error, refused.structured_content["error"]["code"]) == (True, "tool_not_allowed")


async def test_calls_go_through_the_executor(space, connect):
    ws = space({"p.png": picture()}, max_file_bytes=6_000_000)
    async with connect(ws.agent) as client:
        wrote = await client.call_tool("write_file", {"path": "big", "content": "x" * 5_000_000})
        image = await client.call_tool("read_file", {"path": "p.png"})
        invalid = await client.call_tool("read_file", {"offset": "x"})
        with pytest.raises(MCPError, match="The tools are: ") as unknown:
            await client.call_tool("nope", {})
    assert (wrote.structured_content, wrote.content[0].text) == (
        {"path": "big", "size": 5_000_000},
        "path: big\nsize: 5000000",
    )
    assert (image.content[1].type, image.content[1].mime_type) == ("image", "image/png")
    assert image.structured_content is None
    assert (invalid.structured_content["error"]["code"], unknown.value.code) == ("invalid_arguments", -32602)
    rows = ws.audit(type="call")
    metas = (wrote.meta, image.meta, invalid.meta, unknown.value.data)
    assert [row["id"] for row in rows] == [meta["toolkeep/audit_id"] for meta in metas]


async def test_an_older_client_gets_a_session_for_each_connection_and_a_current_one_for_each_day(any_space, connect):
    ws = any_space({"log": "END"})
    for _ in range(2):
        async with connect(ws.agent) as client:
            is_older = client.protocol_version < "2026-07-28"
            await client.call_tool("edit_file", GROW)
            await client.call_tool("edit_file", GROW)
    rows = ws.audit(type="call")
    sessions = [row["session_id"] for row in rows]
    if is_older:
        assert sessions[0] == sessions[1] != sessions[2] == sessions[3]
        ws.undo(session_id=sessions[3])
        assert ws.get("log") == b"++END"
    else:
        assert sessions == [f"mcp-{ws.agent.id}-{row['time'][:10]}" for row in rows]


async def test_reconnecting_neither_loses_an_approval_nor_starts_a_budget(any_space, connect):
    ws = any_space({"log": "END"}, approval=[{"tools": ["edit_file"]}])

    async def grow():
        async with connect(ws.agent) as client:
            return (await client.call_tool("edit_file", GROW)).structured_content

    ws.decide(await grow())
    await grow()
    assert ws.get("log") == b"+END"
    ws.set_policy(max_calls_per_session=5)
    assert (await grow())["error"]["code"] == "session_required"


async def test_only_a_turn_and_a_call_id_make_a_retry(any_space, connect):
    ws = any_space({"log": "END"})
    identified = {"toolkeep/session_id": "meta", "toolkeep/turn_id": "t", "toolkeep/call_id": "c"}
    for _ in range(2):  # Each connection sends the same JSON-RPC IDs.
        async with connect(
            ws.agent, "?session_id=query", **{"Toolkeep-Session-Id": "header", "Toolkeep-Turn-Id": "h"}
        ) as client:
            await client.call_tool("edit_file", GROW)
            await client.call_tool("edit_file", GROW, meta=identified)
    async with connect(ws.agent, "?session_id=query") as client:
        await client.call_tool("edit_file", GROW)
    assert ws.get("log") == b"++++END"
    rows = [(row["session_id"], row["turn_id"], row["replayed"]) for row in ws.audit(type="call")]
    assert rows[:4] == [("header", "h", False), ("meta", "t", False), ("header", "h", False), ("meta", "t", True)]
    assert rows[4][0] == "query"


def call_body(arguments, meta=b"{}"):
    params = b'{"name": "write_file", "arguments": %s, "_meta": %s}' % (arguments, meta)
    return b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": %s}' % params


@pytest.mark.parametrize(
    "arguments", [b'{"path": "a", "path": "b", "content": ""}', rb'{"path": "a", "content": "\ud83d"}', b"[]"]
)
def test_arguments_that_the_sdk_would_hide_or_refuse_fail_as_audited_calls(any_space, arguments):
    ws = any_space()
    result = ws.agent.ok("POST", MCP, call_body(arguments), JSON)["result"]
    assert (
        result["structuredContent"]["error"]["code"] == ws.audit(type="call")[0]["error"]["code"] == "invalid_arguments"
    )


def test_the_origin_is_checked(any_space):
    ws = any_space()
    body = call_body(json.dumps({"path": "f", "content": ""}).encode())
    for origin in ("https://elsewhere.example", "http://localhost.elsewhere.example", "null", "http://["):
        ws.agent.refused(
            403, "origin_not_allowed", "POST", MCP, body, JSON | {"Origin": origin, "Host": "elsewhere.example"}
        )
    ws.agent.refused(422, "invalid_request", "POST", MCP, call_body(b"{}", b'{"toolkeep/turn_id": 5}'), JSON)
    assert ws.files() == {}
    for origin in ("http://localhost:6274", "https://app.example"):
        assert ws.agent.ok("POST", MCP, body, JSON | {"Origin": origin})["result"]["isError"] is False


@pytest.mark.parametrize("body", [b"", b"[]", b"{}", b"7", b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call"}'])
def test_a_message_that_is_not_a_call_gets_a_json_rpc_error(any_space, body):
    response = any_space().agent.send("POST", MCP, body, JSON)
    assert response.status_code in (200, 400)
    assert response.json()["error"]["code"] in (-32700, -32600, -32602)


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "application/x-www-form-urlencoded"}])
def test_the_body_is_json_whatever_its_type_says(any_space, headers):
    agent = any_space().agent
    assert agent.ok("POST", MCP, {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}, headers)["result"]["tools"]
    empty = agent.send("POST", MCP, headers=headers)
    assert (empty.status_code, empty.json()["jsonrpc"]) == (400, "2.0")


def rpc(id_, name, arguments, **meta):
    params = {"name": name, "arguments": arguments, "_meta": meta}
    return {"jsonrpc": "2.0", "id": id_, "method": "tools/call", "params": params}


@pytest.fixture(scope="module")
def chatty(database):
    @tool(description="Reports progress.", access="write", opt_in=False)
    async def build(context: Context):
        for step in ("one", "two", "three"):
            context.update(step)
            await asyncio.sleep(0.1)
        await context.workspace.write("built", b"1")
        return {"built": True}

    registry = builtin_registry()
    registry.register(build)
    with server_thread(database, registry) as server:
        yield server


async def test_a_client_that_asks_for_progress_gets_it(chatty, connect):
    seen = []

    async def note(progress, _total, message):
        seen.append((progress, message))

    async with connect(Space(chatty).agent) as client:
        result = await client.call_tool("build", {}, progress_callback=note)
        quiet = await client.call_tool("list_files", {}, progress_callback=note)
    assert seen == [(1, "one"), (2, "two"), (3, "three")]
    assert (result.structured_content, quiet.is_error) == ({"built": True}, False)


def test_progress_arrives_while_the_call_runs_and_hanging_up_does_not_stop_it(chatty):
    ws = Space(chatty)
    message = rpc(1, "build", {}, progressToken=0)
    with chatty.http.stream("POST", MCP, json=message, headers=ws.agent.headers | JSON) as response:
        first = json.loads(next(line for line in response.iter_lines() if line.startswith("data:"))[5:])
    assert first["params"] == {"progressToken": 0, "progress": 1, "message": "one"}
    eventually(lambda: ws.files() == {"built": b"1"})
    assert ws.agent.ok("POST", MCP, message, {"Accept": "application/json"})["result"]["isError"] is False
    ws.agent.refused(422, "invalid_request", "POST", MCP, rpc(1, "build", {}, progressToken=0, **BAD_META), JSON)


def test_a_batch_runs_in_order_and_each_message_fails_alone(any_space):
    ws = any_space({"log": "END"})
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    batch = [
        rpc(1, "edit_file", GROW),
        note,
        rpc("2", "write_file", {"path": "a", "content": "\ud83d"}),
        rpc(3, "edit_file", GROW, **BAD_META),
        {"jsonrpc": "2.0", "id": 4, "method": "initialize", "params": {}},
        7,
        rpc(5, "read_file", {"path": "log"}),
    ]
    grown, invalid, refused, initialize, junk, read = replies = ws.agent.ok("POST", MCP, batch, JSON)
    assert [reply["id"] for reply in replies] == [1, "2", 3, 4, None, 5]
    assert (grown["result"]["isError"], invalid["result"]["isError"]) == (False, True)
    assert (refused["error"]["data"]["status"], initialize["error"]["code"]) == (422, -32600)
    assert "error" in junk and "+END" in read["result"]["content"][0]["text"]
    assert ws.agent.send("POST", MCP, [note, note], JSON).status_code == 202
    ws.agent.refused(422, "batch_too_large", "POST", MCP, batch[:1] * 129, JSON)
    for revision in ("2025-06-18", "2026-07-28"):
        assert ws.agent.send("POST", MCP, batch[:1], JSON | {"MCP-Protocol-Version": revision}).status_code == 400
    assert ws.files() == {"log": b"+END"}


def test_a_page_from_an_allowed_origin_passes_cors(any_space, server):
    agent = any_space().agent
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization, mcp-param-a"}
    for origin in ("http://localhost:6274", "https://app.example"):
        preflight = server.http.options(MCP, headers=asking | {"Origin": origin})
        assert (preflight.status_code, preflight.headers["access-control-allow-origin"]) == (200, origin)
        assert "mcp-param-a" in preflight.headers["access-control-allow-headers"]
        listed = agent.send("POST", MCP, rpc(1, "list_files", {}), JSON | {"Origin": origin})
        for response in (listed, server.http.post(MCP, headers={"Origin": origin})):
            assert response.headers["access-control-allow-origin"] == origin
            assert "Mcp-Session-Id" in response.headers["access-control-expose-headers"]
    for url, origin in ((MCP, "https://elsewhere.example"), (f"{MAIN}/leases/mcp", "https://app.example")):
        refused = server.http.options(url, headers=asking | {"Origin": origin})
        assert not refused.is_success and "access-control-allow-origin" not in refused.headers


async def test_a_header_must_agree_with_the_argument_that_it_mirrors(outbound, connect):
    ws = Space(outbound)
    schema = {"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "toolkeep/turn_id": "t",
        "toolkeep/call_id": "c",
    }
    routed = JSON | {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "crm__act"}
    eu = {"region": "eu"}
    with Site() as site:
        hook = Hook(site)
        add_hook(ws, hook, hook_tool(parameters=schema))
        for arguments, header in ((eu, {"Mcp-Param-Region": "us"}), (eu, {}), (json.dumps(eu), {})):
            response = ws.agent.send("POST", MCP, rpc(1, "crm__act", arguments, **meta), routed | header)
            assert (response.status_code, response.json()["error"]["code"]) == (400, -32020)
        assert (hook.calls, len(ws.audit(type="call"))) == ([], 3)
        ws.agent.ok("POST", MCP, rpc(1, "crm__act", eu, **meta), routed | {"Mcp-Param-Region": "eu"})
        async with connect(ws.agent) as client:
            await client.list_tools()
            await client.call_tool("crm__act", eu)
        assert [call["arguments"] for call in hook.calls] == [eu, eu]


async def test_a_token_works_here_too(any_space, connect):
    ws = any_space(files={"users/ann/a": "hers", "users/bob/a": "his"}, allow_paths=["users/${subject}/"])
    async with connect(ws.person("ann").agent) as client:
        hers, his = [await client.call_tool("read_file", {"path": f"users/{name}/a"}) for name in ("ann", "bob")]
    assert "hers" in hers.content[0].text and his.is_error
    assert [row["subject"] for row in ws.audit(tool="read_file")] == ["ann", "ann"]
