"""An agent that reaches its tools over MCP. Needs `anthropic`, ANTHROPIC_API_KEY and TOOLKEEP_TOKEN.

python examples/mcp_agent.py "Find the TODOs and deal with one"
"""

import asyncio
import os
import sys
import uuid

import httpx2
from anthropic import AsyncAnthropic
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client

URL = os.environ.get("TOOLKEEP_URL", "http://127.0.0.1:8080") + "/v1/workspaces/main/mcp"
HEADERS = {"Authorization": f"Bearer {os.environ['TOOLKEEP_TOKEN']}", "Toolkeep-Session-Id": uuid.uuid4().hex}


async def run_call(mcp, turn_id, call):
    # With a turn and a call ID, a call that is sent twice runs once.
    meta = {"toolkeep/turn_id": turn_id, "toolkeep/call_id": call.id}
    try:
        return await mcp.call_tool(call.name, call.input, meta=meta)
    except MCPError as error:
        if error.code != types.INVALID_PARAMS:
            raise
        # The model made up a tool's name. The message lists the real ones.
        return types.CallToolResult(content=[types.TextContent(text=error.message)], is_error=True, _meta={})


def as_block(call, result):
    return {
        "type": "tool_result",
        "tool_use_id": call.id,
        "content": result.content[0].text,
        "is_error": result.is_error,
    }


async def main():
    http = httpx2.AsyncClient(headers=HEADERS, timeout=330)
    async with AsyncAnthropic() as model, http, Client(streamable_http_client(URL, http_client=http)) as mcp:
        offered = (await mcp.list_tools()).tools
        tools = [
            {"name": each.name, "description": each.description, "input_schema": each.input_schema} for each in offered
        ]
        messages = [{"role": "user", "content": sys.argv[1]}]
        for _ in range(30):
            name = os.environ.get("MODEL", "claude-sonnet-5-6")
            reply = await model.messages.create(model=name, max_tokens=8000, messages=messages, tools=tools)
            if reply.stop_reason != "tool_use":
                break
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [await run_call(mcp, reply.id, call) for call in calls]
            blocks = list(map(as_block, calls, results))
            messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": blocks}]
            if all(result.meta.get("toolkeep/terminate") for result in results):
                break
    print("".join(block.text for block in reply.content if block.type == "text"))


asyncio.run(main())
