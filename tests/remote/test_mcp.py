"""Upstream MCP servers: one built on the official SDK, and scripted ones for what the SDK would never send."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Annotated

import pytest
from mcp import types
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field
from starlette.responses import Response

from tests.support.pdfs import pdf
from tests.support.pictures import picture
from tests.support.spaces import MAIN, as_calls, error_message
from tests.support.upstreams import add_provider, refusing_url, serving
from toolkeep.core.limits import Limits
from toolkeep.egress.addresses import parse_networks
from toolkeep.egress.guard import Guard
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.faults import Fault
from toolkeep.remote.mcp_tools import list_tools, sort_out

TOKEN = "Bearer upstream-only-words"
PNG, PDF, WAV = (base64.b64encode(data).decode() for data in (picture(), pdf(), b"RIFF\0\0\0\0WAVE"))


def sdk_server(ran):
    server = MCPServer("upstream")

    @server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
    def add(a: int, b: int = 1) -> dict[str, int]:
        """Adds."""
        return {"sum": a + b}

    @server.tool()
    async def ship(
        region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})], context: Context
    ) -> str:
        ran.append(region)
        await context.report_progress(1, 2, "packing")
        return "shipped"

    @server.tool()
    def fail() -> str:
        raise ToolError(f"no stock for {TOKEN}")

    @server.tool(structured_output=False)
    def report() -> list:
        document = types.BlobResourceContents(uri="a:r.pdf", mime_type="application/pdf", blob=PDF)
        return [
            types.TextContent(text="see these"),
            types.ImageContent(data=PNG, mime_type="image/png"),
            types.AudioContent(data=WAV, mime_type="audio/wav"),
            types.EmbeddedResource(resource=document),
            types.ResourceLink(name="more", uri="a:more"),
        ]

    server.tool(name="dotted.name")(lambda: "x")
    return server


@pytest.fixture(scope="module", params=["current", "older"])
def upstream(request):
    """The older one turns down the current revision's handshake, so it is used through a session."""
    state = SimpleNamespace(ran=[], token=TOKEN, sessions=False, older=request.param == "older")
    state.server = sdk_server(state.ran)
    app = state.server.streamable_http_app()

    async def guarded(scope, receive, send):
        headers = dict(scope.get("headers", ()))
        state.sessions |= b"mcp-session-id" in headers
        if scope["type"] == "http" and headers.get(b"authorization") != state.token.encode():
            return await Response(status_code=401)(scope, receive, send)
        if state.older and headers.get(b"mcp-method") == b"server/discover":
            return await Response(status_code=400)(scope, receive, send)
        return await app(scope, receive, send)

    with serving(guarded) as url:
        state.body = {"type": "mcp", "url": f"{url}/mcp", "headers": {"Authorization": TOKEN}}
        yield state


def test_its_tools_are_listed_validated_called_once_and_report_progress(ws, upstream):
    provider = add_provider(ws, **upstream.body)
    assert provider["skipped"] == []
    assert ws.tool_names()[-5:] == ["crm__add", "crm__ship", "crm__fail", "crm__report", "crm__dotted_name"]
    assert ws.data("crm__dotted_name") == {"content": "x"}
    assert ws.data("crm__add", a=2, b=None) == {"sum": 3}
    assert "a is required" in ws.error("invalid_arguments", "crm__add")
    assert "no stock for [REDACTED]" in ws.error("provider_error", "crm__fail")
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(("crm__ship", {"region": "eu"}))}
    assert '"message":"packing"' in ws.agent.send("POST", f"{MAIN}/calls", body, {"Accept": "text/event-stream"}).text
    again = ws.call("crm__ship", {"region": "eu"}, turn="t")
    assert (again["data"], again["replayed"], upstream.ran) == ({"result": "shipped"}, True, ["eu"])
    assert upstream.sessions == upstream.older


def test_hints_count_only_when_trusted_and_refresh_finds_new_tools(ws, upstream):
    add_provider(ws, **upstream.body)
    ws.set_policy(read_only=True)
    ws.error("tool_not_allowed", "crm__add", a=1)
    ws.operator.ok("PATCH", f"{ws.home}/providers/crm", {"trust_hints": True})
    assert ws.tool_names()[-1] == "crm__add"
    upstream.server.tool(name="new", annotations=types.ToolAnnotations(read_only_hint=True))(lambda: "hi")
    ws.operator.ok("POST", f"{ws.home}/providers/crm/refresh")
    assert ws.data("crm__new") == {"content": "hi"}
    upstream.server.remove_tool("new")


def test_parts_pass_through_every_door_that_can_hold_them(ws, upstream):
    add_provider(ws, **upstream.body)
    result = ws.call("crm__report", {})
    assert result["data"] == {"content": "see these", "links": [{"name": "more", "uri": "a:more"}]}
    assert [(part["type"], part["data"]) for part in result["parts"]] == [("image", PNG), ("audio", WAV), ("file", PDF)]
    items = {
        "anthropic": {"type": "tool_use", "id": "c", "name": "crm__report", "input": {}},
        "openai-responses": {"type": "function_call", "call_id": "c", "name": "crm__report", "arguments": "{}"},
        "gemini": {"functionCall": {"name": "crm__report"}},
    }
    for format_, item in items.items():
        body = {"session_id": "s", "turn_id": format_, "format": format_, "calls": [item]}
        text = json.dumps(ws.agent.ok("POST", f"{MAIN}/calls", body)["messages"])
        assert [data in text for data in (PNG, PDF, WAV, "The audio/wav file cannot")] == [True, True, False, True]
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "crm__report"}}
    headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    content = ws.agent.ok("POST", f"{MAIN}/mcp", message, headers)["result"]["content"]
    assert [block["type"] for block in content] == ["text", "image", "audio", "resource"]


def test_a_server_that_refuses_the_credentials_says_so(ws, upstream, monkeypatch):
    providers, once = f"{ws.home}/providers", {"Idempotency-Key": "k"}
    first = ws.operator.ok("POST", providers, upstream.body | {"name": "crm"}, once)
    ws.set_policy(extra_tools=["crm__*"])
    monkeypatch.setattr(upstream, "token", "another")
    assert "HTTP 401" in ws.error("provider_unavailable", "crm__ship", region="eu")
    assert "HTTP 401" in ws.operator.refused(502, "provider_unavailable", "POST", f"{providers}/crm/refresh")
    assert ws.operator.ok("POST", providers, upstream.body | {"name": "crm"}, once) == first
    assert ws.operator.items(providers) == [first]


def entry(name, schema=None):
    return {"name": name, "inputSchema": schema or {"type": "object"}}


class Scripted:
    """Speaks an older revision. `answers` maps a method to a function from the message to the HTTP answer."""

    def __init__(self, site):
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "s", "version": "1"}}
        self.answers = {
            "initialize": lambda message: result(message, hello, {"Mcp-Session-Id": "1"}),
            "notifications/initialized": lambda _: (202, {}, b""),
            "tools/list": lambda message: result(message, {"tools": [entry("act")]}),
            "close": site.stall,
        }
        self.methods = []
        self.body = {"type": "mcp", "url": site.page(self._receive)}

    def _receive(self, request):
        message = json.loads(request.body or '{"method": "close"}')
        self.methods.append(message["method"])
        return self.answers.get(message["method"], lambda _: (400, {}, b""))(message)


def result(message, value, headers=None):
    return 200, headers or {}, {"jsonrpc": "2.0", "id": message["id"], "result": value}


def failure(message, code):
    return 200, {}, {"jsonrpc": "2.0", "id": message["id"], "error": {"code": code, "message": "Not today"}}


def test_an_unusable_entry_is_left_out_with_its_reason_and_the_rest_are_offered(ws, site):
    server = Scripted(site)
    pages = {
        None: {"tools": [entry("one"), entry("array", {"type": "array"}), 7, entry("one")], "nextCursor": "2"},
        "2": {"tools": [entry("x" * 60), entry("typo", {"type": "object", "required": "a"}), entry("two")]},
    }
    server.answers["tools/list"] = lambda message: result(message, pages[message.get("params", {}).get("cursor")])
    provider = add_provider(ws, **server.body)
    assert ws.tool_names()[-2:] == ["crm__one", "crm__two"]
    causes = {"array": "at its root", "": "needs a name", "one": "same name", "x" * 60: "64", "typo": "at required"}
    assert [each["name"] for each in provider["skipped"]] == list(causes)
    assert all(causes[each["name"]] in each["reason"] for each in provider["skipped"])


def test_a_mapped_name_never_takes_the_place_of_another_tool():
    entries = [entry(name) for name in ("a.b", "a_b", "c.d", "c/d", "e f")]
    tools, skipped = sort_out("p", entries, Credentials(url="https://p.example"))
    assert [tool.name for tool in tools] == ["a_b", "c.d"]
    assert [(each.name, "same name" in each.reason) for each in skipped] == [
        ("a.b", True),
        ("c/d", True),
        ("e f", False),
    ]


@pytest.mark.parametrize(
    ("second_page", "names"),
    [
        ({"tools": [entry("two")]}, ["one", "two"]),
        ({"tools": [], "nextCursor": "3"}, ["one", "three"]),
        ({"tools": [entry("one")], "nextCursor": ""}, ["one"]),
        ({"tools": [], "nextCursor": ""}, ["one"]),
        (None, ["one"]),
    ],
    ids=["goes on", "goes on later", "starts again", "sends nothing", "refuses it"],
)
async def test_an_empty_cursor_is_followed_unless_the_server_meant_the_end(site, second_page, names):
    pages = {None: {"tools": [entry("one")], "nextCursor": ""}, "": second_page, "3": {"tools": [entry("three")]}}

    def answer(message):
        page = pages[message.get("params", {}).get("cursor")]
        return result(message, page) if page else failure(message, types.INVALID_PARAMS)

    server = Scripted(site)
    server.answers |= {"tools/list": answer, "close": lambda _: (200, {}, b"")}
    listed = await list_tools(Guard(parse_networks("127.0.0.1"), Limits()), Credentials(url=server.body["url"]), "t")
    assert [each["name"] for each in listed] == names


def test_a_part_that_a_model_would_refuse_stays_out_of_its_messages(ws, site):
    server = Scripted(site)
    add_provider(ws, **server.body)
    bad = base64.b64encode(pdf()[:200]).decode()
    content = [
        {"type": "resource", "resource": {"uri": "a:r.pdf", "mimeType": "application/pdf", "blob": bad}},
        {"type": "image", "mimeType": "image/png", "data": base64.b64encode(b"Bad gateway").decode()},
    ]
    server.answers["tools/call"] = lambda message: result(message, {"content": content})
    call = {"type": "tool_use", "id": "c", "name": "crm__act", "input": {}}
    body = {"session_id": "s", "turn_id": "t", "format": "anthropic", "calls": [call]}
    text = json.dumps(ws.agent.ok("POST", f"{MAIN}/calls", body)["messages"])
    assert "base64" not in text
    assert "Part 1: The PDF is damaged." in text
    assert "Part 2: The file is said to be image/png" in text


def test_a_server_that_cannot_be_listed_is_not_registered(ws, site):
    endless = Scripted(site)
    endless.answers["tools/list"] = lambda message: result(message, {"tools": [entry("a")] * 500, "nextCursor": "1"})
    with refusing_url() as down:
        causes = {
            down: "could not be reached",
            site.url: "HTTP 404",
            site.page((200, {"Content-Type": "text/html"}, b"<html>")): "text/html",
            site.page((307, {"Location": "/mcp/"}, b"")): f"register {site.url}/mcp/",
            endless.body["url"]: "lists more than",
        }
        for url, cause in causes.items():
            body = {"name": "crm", "type": "mcp", "url": url}
            assert cause in ws.operator.refused(502, "provider_unavailable", "POST", f"{ws.home}/providers", body)
    assert ws.operator.items(f"{ws.home}/providers") == []


EVENTS = {"Content-Type": "text/event-stream"}
BAD_ANSWERS = {
    "garbage": (lambda site, m: (200, {"Content-Type": "application/json"}, b"{"), "outcome_unknown", "not valid MCP"),
    "misshapen": (lambda site, m: result(m, {"content": 5}), "outcome_unknown", "not valid MCP"),
    "hang-up": (lambda site, m: None, "outcome_unknown", "closed the connection"),
    "cut stream": (lambda site, m: (200, EVENTS, b": hi\n\n"), "outcome_unknown", "no usable answer"),
    "endless": (lambda site, m: (200, EVENTS, site.endless()), "outcome_unknown", "TOOLKEEP_MAX_OUTBOUND_BYTES"),
    "500": (lambda site, m: (500, {}, b""), "outcome_unknown", "HTTP 500"),
    "bad params": (lambda site, m: failure(m, -32602), "provider_error", "Not today"),
    "internal": (lambda site, m: failure(m, -32603), "provider_error", "Not today"),
    "401": (lambda site, m: (401, {}, b""), "provider_unavailable", "HTTP 401"),
    "429": (lambda site, m: (429, {}, b""), "provider_unavailable", "HTTP 429"),
}


@pytest.mark.parametrize("case", BAD_ANSWERS)
def test_a_call_is_sent_again_only_if_it_certainly_did_nothing(ws, site, case):
    server, (answer, code, cause) = Scripted(site), BAD_ANSWERS[case]
    add_provider(ws, **server.body)
    server.answers["tools/call"] = lambda message: answer(site, message)
    for _ in range(2):
        assert cause in error_message(ws.call("crm__act", {}, turn="t"), code)
    assert server.methods.count("tools/call") == (2 if code == "provider_unavailable" else 1)


def test_a_stall_before_the_call_is_transient_and_one_during_it_is_not(ws, site):
    early, late = Scripted(site), Scripted(site)
    add_provider(ws, "early", **early.body)
    add_provider(ws, "late", **late.body)
    ws.set_policy(extra_tools=["early__*", "late__*"], call_timeout_seconds=3)
    early.answers["initialize"] = late.answers["tools/call"] = site.stall
    with ThreadPoolExecutor() as pool:
        before = pool.submit(ws.error, "provider_unavailable", "early__act")
        ws.error("outcome_unknown", "late__act")
    assert "did not answer" in before.result()
    assert [server.methods.count("tools/call") for server in (early, late)] == [0, 1]


async def test_a_server_that_stalls_at_every_step_does_not_keep_the_tenants_place(site, monkeypatch):
    monkeypatch.setattr("toolkeep.remote.mcp_session._GOODBYE_SECONDS", 0.1)
    server = Scripted(site)
    server.answers["notifications/initialized"] = site.stall
    guard = Guard(parse_networks("127.0.0.1"), Limits(max_outbound_calls=1, provider_list_seconds=1))
    with pytest.raises(Fault):
        await list_tools(guard, Credentials(url=server.body["url"]), "t")
    async with guard.transport("t", 60):
        assert "tools/list" not in server.methods
