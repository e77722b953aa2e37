"""A stateless MCP server over the executor. The SDK speaks the protocol, in its current and older revisions."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.inbound import validate_mcp_param_headers, x_mcp_header_map
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS
from msgspec.structs import replace
from starlette.responses import Response
from starlette.types import Message, Scope

from toolkeep import __version__
from toolkeep.core.calls import Call, CallResult, Part
from toolkeep.core.errors import ToolError
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import dump_json
from toolkeep.core.preferences import CALL_TOOL
from toolkeep.formats.rendering import render, structured
from toolkeep.toolkit.definitions import ToolDefinition

ListTools = Callable[[], Awaitable[list[ToolDefinition]]]
RunCall = Callable[[Call], Awaitable[CallResult]]

_IS_JSON = (b"content-type", b"application/json")
_EXCHANGE = "toolkeep.mcp"


@dataclass(slots=True)
class _Exchange:
    tools: ListTools
    run: RunCall
    call: Call | None = None
    failure: Exception | None = None


class McpEndpoint:
    def __init__(self, most_bytes: int) -> None:
        server: Server[Any] = Server(
            "toolkeep",
            version=__version__,
            on_list_tools=_list_tools,
            on_call_tool=_call_tool,
            get_tool_input_schema=lambda _name: None,  # The executor validates, and audits what it refuses.
        )
        self._manager = StreamableHTTPSessionManager(
            server, stateless=True, json_response=True, max_request_body_size=most_bytes
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator["McpEndpoint"]:
        async with self._manager.run():
            yield self

    async def __call__(self, scope: Scope, message: Any, tools: ListTools, run: RunCall) -> Response:
        """Answers one parsed JSON-RPC message. What `run` raises is raised here, to become an HTTP error."""
        exchange = _Exchange(tools, run)
        params = message.get("params") if isinstance(message, dict) else None
        if isinstance(params, dict) and message.get("method") == "tools/call":
            # The SDK's parser would hide a repeated key, and refuse bad arguments before they were audited.
            name = params.get("name")
            exchange.call = Call(name if isinstance(name, str) else "", params.get("arguments"))
            message = message | {"params": params | {"name": exchange.call.name, "arguments": {}}}
        # The body has been read as JSON whatever its type. The SDK would refuse another type in plain text.
        headers = [*(each for each in scope["headers"] if each[0] != b"content-type"), _IS_JSON]
        sent = await self._through_sdk({**scope, "headers": headers, _EXCHANGE: exchange}, dump_json(message))
        if exchange.failure:
            raise exchange.failure
        response = Response(b"".join(part.get("body", b"") for part in sent[1:]), sent[0]["status"])
        response.raw_headers = list(sent[0]["headers"])
        if isinstance(params, dict) and message.get("method") == "initialize" and response.status_code == 200:
            # Nothing is stored: the ID only groups this client's calls in the log, so any replica can take it.
            response.headers["Mcp-Session-Id"] = f"mcp-{new_id().hex}"
        return response

    async def _through_sdk(self, scope: Scope, body: bytes) -> list[Message]:
        """The SDK never learns that a client has hung up, so it never cancels a call in mid-commit."""
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": body})
        sent: list[Message] = []

        async def send(part: Message) -> None:
            sent.append(part)

        await self._manager.handle_request(scope, unread.get, send)
        return sent


def _exchange(context: ServerRequestContext[Any]) -> _Exchange:
    assert context.request is not None
    exchange: _Exchange = context.request.scope[_EXCHANGE]
    return exchange


async def _list_tools(context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[_tool(tool) for tool in await _exchange(context).tools()])


def _tool(tool: ToolDefinition) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.read_only, destructive_hint=not tool.read_only, open_world_hint=tool.outside_effects
    )
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.parameters, annotations=hints)


def _block(part: Part, uri: str) -> types.ContentBlock:
    if part.type == "image":
        return types.ImageContent(data=part.data, mime_type=part.media_type)
    if part.type == "audio":
        return types.AudioContent(data=part.data, mime_type=part.media_type)
    return types.EmbeddedResource(
        resource=types.BlobResourceContents(uri=uri, mime_type=part.media_type, blob=part.data)
    )


async def _header_mismatch(context: ServerRequestContext[Any], call: Call) -> str | None:
    """A gateway may route on an `Mcp-Param-*` header, so the header must agree with the argument that it mirrors."""
    if context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS:  # These revisions have no such headers.
        return None
    schema = next((tool.parameters for tool in await _exchange(context).tools() if tool.name == call.name), {})
    if not x_mcp_header_map(schema):
        return None
    if not isinstance(call.arguments, dict | None):
        return "arguments must be an object, to be compared with the Mcp-Param headers"
    assert context.request is not None
    rejection = validate_mcp_param_headers(schema, call.arguments or {}, context.request.headers)
    return rejection.message if rejection else None


async def _call_tool(context: ServerRequestContext[Any], _params: object) -> types.CallToolResult:
    exchange = _exchange(context)
    call = exchange.call
    assert call is not None
    try:
        if mismatch := await _header_mismatch(context, call):
            call = replace(call, refusal=ToolError("invalid_arguments", f"{mismatch}."))
        result = await exchange.run(call)
    except Exception as error:
        exchange.failure = error
        raise MCPError(types.INTERNAL_ERROR, "The call has no result.") from None
    audited = {"toolkeep/audit_id": str(result.audit_id)}
    if mismatch:
        raise MCPError(types.HEADER_MISMATCH, mismatch, audited)
    # A wrong name inside `call_tool` is the model's slip, so the model must get to read the error.
    is_inner = call.name == CALL_TOOL and result.name != CALL_TOOL
    if result.error and result.error.code == "unknown_tool" and not is_inner:
        raise MCPError(types.INVALID_PARAMS, result.error.message, audited)
    return _tool_result(result)


def _tool_result(result: CallResult) -> types.CallToolResult:
    parts = [_block(part, f"toolkeep:{result.audit_id}/{n}") for n, part in enumerate(result.parts or (), 1)]
    meta: dict[str, Any] = {"audit_id": str(result.audit_id), "replayed": result.replayed, "metadata": result.metadata}
    meta |= {"approval_id": result.approval_id and str(result.approval_id), "terminate": result.terminate}
    return types.CallToolResult(
        content=[types.TextContent(text=render(result, "text")), *parts],
        # Given structured content, some clients show the model nothing else, and so would drop a picture.
        structured_content=None if parts else structured(result),
        is_error=result.status != "ok",
        _meta={f"toolkeep/{name}": value for name, value in meta.items() if value is not None},
    )
