"""Lists and calls an upstream MCP server's tools."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from mcp import ClientSession, MCPError, types
from mcp.shared.inbound import find_invalid_x_mcp_header, mcp_param_headers, x_mcp_header_map

from toolkeep.core.errors import quote
from toolkeep.core.limits import KIB
from toolkeep.core.offload import checkpoint
from toolkeep.egress.guard import Guard
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.faults import Fault, reported
from toolkeep.remote.mcp_session import Session
from toolkeep.remote.models import MOST_TOOLS, Skipped, ToolSpec
from toolkeep.remote.names import model_name, offered_name
from toolkeep.remote.outputs import Reply
from toolkeep.remote.schemas import PatternBudget
from toolkeep.remote.tools import check_tool
from toolkeep.text.shrinking import head_and_tail
from toolkeep.toolkit import Context

_MOST_PAGES = 200
_MOST_LISTED = 4 * MOST_TOOLS
_MOST_UPDATES = 1000
_LONGEST_DESCRIPTION = 15 * KIB


async def list_tools(guard: Guard, credentials: Credentials, tenant: str) -> list[Any]:
    """The server's entries as it sent them. Raises `Fault`."""
    entries: list[Any] = []

    async def take_entries(message: Any, call_next: Any) -> Any:
        """Before the SDK reads them, since it refuses a whole list for one bad entry."""
        result = await call_next(message)
        if message.method != "tools/list" or not isinstance(result.get("tools"), list):
            return result
        entries.extend(result["tools"])
        return result | {"tools": []}

    async def work(session: ClientSession) -> list[Any]:
        cursor = None
        for _ in range(_MOST_PAGES):
            known = len(entries)
            try:
                following = (await session.list_tools(params=types.PaginatedRequestParams(cursor=cursor))).next_cursor
            except MCPError as error:
                if cursor == "" and error.code == types.INVALID_PARAMS:
                    return entries
                raise
            # An empty cursor is a cursor. But some servers end their list with one, and when it comes back they
            # refuse it, as above, or start again, or send nothing.
            page = entries[known:]
            if cursor == "" and (_names(page) <= _names(entries[:known]) if page else not following):
                return entries[:known]
            if len(entries) > _MOST_LISTED:
                break
            if (cursor := following) is None:
                return entries
        raise Fault(f"lists more than {_MOST_LISTED} tools, or more than {_MOST_PAGES} pages of them")

    return await Session(guard, credentials).run(tenant, guard.limits.provider_list_seconds, work, [take_entries])


def _names(entries: list[Any]) -> set[str]:
    return {str(entry.get("name")) for entry in entries if isinstance(entry, dict)}


def sort_out(provider: str, entries: list[Any], credentials: Credentials) -> tuple[list[ToolSpec], list[Skipped]]:
    """The tools that can be offered, and why the others cannot."""
    usable: dict[str, ToolSpec] = {}
    skipped, budget = [], PatternBudget()
    entries = credentials.hidden_in(entries)
    listed = _names(entries)
    for entry in entries:
        checkpoint()
        entry = entry if isinstance(entry, dict) else {}
        try:
            tool = _spec(entry)
            name = offered_name(provider, tool.name)
            if name in usable:
                raise ValueError(f"an earlier tool is offered under the same name, {quote(name, 80)}")
            # A policy that names `a_b` must not come to mean `a.b`, wherever the server lists that.
            if model_name(tool.name) != tool.name and model_name(tool.name) in listed:
                raise ValueError(f"another tool is offered under the same name, {quote(name, 80)}")
            if len(usable) == MOST_TOOLS:
                raise ValueError(f"a provider may have {MOST_TOOLS} tools")
            check_tool(provider, tool.model_copy(update={"name": model_name(tool.name)}), budget)
            if fault := find_invalid_x_mcp_header(tool.parameters):
                raise ValueError(f"its schema has a bad x-mcp-header: {fault[:200]}")
            usable[name] = tool
        except ValueError as error:
            skipped.append(Skipped(name=quote(str(entry.get("name", "")), 200)[1:-1], reason=str(error)))
    return list(usable.values()), skipped


def _spec(entry: dict[str, Any]) -> ToolSpec:
    name, schema, hints = entry.get("name"), entry.get("inputSchema"), entry.get("annotations")
    if not (isinstance(name, str) and name.strip() and isinstance(schema, dict)):
        raise ValueError("it needs a name and an inputSchema")
    texts = (text for key in ("description", "title") if isinstance(text := entry.get(key), str))
    description = next((text for text in texts if text.strip("\0 \t\r\n")), name).replace("\0", " ")
    return ToolSpec(
        name=name,
        description=head_and_tail(description, _LONGEST_DESCRIPTION),
        parameters=schema,
        read_only=isinstance(hints, dict) and hints.get("readOnlyHint") is True,
    )


async def call_mcp(
    guard: Guard, credentials: Credentials, tool: ToolSpec, arguments: dict[str, Any], context: Context
) -> Reply:
    """In a session of its own. Raises `Fault`, or `ToolError` for an error that the server reports."""
    connect = partial(Session, guard, credentials)
    return await call_through(connect, credentials, tool, arguments, context, context.policy.call_timeout_seconds)


async def call_through(
    connect: Callable[[Mapping[str, str]], Session],
    credentials: Credentials,
    tool: ToolSpec,
    arguments: dict[str, Any],
    context: Context,
    seconds: float,
) -> Reply:
    """`connect` is given the headers that the call needs."""
    updates = 0

    async def on_progress(progress: float, total: float | None, message: str | None) -> None:
        nonlocal updates
        if (updates := updates + 1) <= _MOST_UPDATES:
            text = message or f"{progress:g}" + (f" of {total:g}" if total else "")
            context.update(credentials.hidden_in(text)[:1000])

    async def work(session: ClientSession) -> Any:
        # `Client.call_tool` would send the call again after some answers.
        return await session.call_tool(tool.name, arguments, progress_callback=on_progress, allow_input_required=True)

    headers = mcp_param_headers(x_mcp_header_map(tool.parameters), arguments)
    result = await connect(headers).run(context.tenant, seconds, work)
    if not isinstance(result, types.CallToolResult):
        raise reported("fatal", "The tool asks for further input, which Toolkeep cannot give it.")
    return _reply(result)


def _reply(result: types.CallToolResult) -> Reply:
    texts, parts, links = [], [], []
    for block in result.content:
        if isinstance(block, types.TextContent):
            texts.append(block.text)
        elif isinstance(block, types.ImageContent | types.AudioContent):
            parts.append((block.mime_type, block.data))
        elif isinstance(block, types.ResourceLink):
            links.append({"name": block.name, "uri": str(block.uri)})
        elif isinstance(block.resource, types.TextResourceContents):
            texts.append(f"{block.resource.uri}:\n{block.resource.text}")
        else:
            parts.append((block.resource.mime_type or "", block.resource.blob))
    text, structured = "\n".join(texts), result.structured_content
    if result.is_error:
        raise reported("fatal", text or ("" if structured is None else json.dumps(structured, ensure_ascii=False)))
    data = {} if structured is None else dict(structured) if isinstance(structured, dict) else {"result": structured}
    if texts and not (data and _repeats(texts, data)):
        data[_free_name(data, "content")] = text
    if links:
        data[_free_name(data, "links")] = links
    return Reply(data, parts, (result.meta or {}).get("toolkeep/terminate") is True)


def _repeats(texts: list[str], data: dict[str, Any]) -> bool:
    """Servers send their structured result as text too, and the model should not pay for it twice."""
    values: list[Any] = list(texts)
    with suppress(ValueError, RecursionError):
        values = [json.loads(text) for text in texts]
    readings = [texts, values, *([texts[0], values[0]] if len(texts) == 1 else [])]
    return any(data in (reading, {"result": reading}) for reading in readings)


def _free_name(data: dict[str, Any], name: str) -> str:
    while name in data:
        name += "_"
    return name
