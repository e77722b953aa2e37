import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.pictures import picture
from tests.support.spaces import MAIN

MCP = f"{MAIN}/mcp"
GROW = {"path": "log", "old_string": "END", "new_string": "+END"}
JSON = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


@pytest.fixture(params=["legacy", "auto"])
def connect(request, server):
    @asynccontextmanager
    async def connected(key, query="", **headers):
        async with (
            httpx2.AsyncClient(headers=key.headers | headers, trust_env=False) as http,
            Client(streamable_http_client(server.url + MCP + query, http_client=http), mode=request.param) as client,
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
        failures = [await client.call_tool(name, {"offset": "x"}) for name in ("read_file", "nope")]
    assert (wrote.structured_content, wrote.content[0].text) == (
        {"path": "big", "size": 5_000_000},
        "path: big\nsize: 5000000",
    )
    assert (image.content[1].type, image.content[1].mime_type) == ("image", "image/png")
    assert [each.structured_content["error"]["code"] for each in failures] == ["invalid_arguments", "unknown_tool"]
    rows = ws.audit(type="call")
    assert [row["id"] for row in rows] == [each.meta["toolkeep/audit_id"] for each in (wrote, image, *failures)]
    assert {row["session_id"] for row in rows} == {f"mcp-{ws.agent.id}-{row['time'][:10]}" for row in rows}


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
