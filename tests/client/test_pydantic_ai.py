"""What only pydantic-ai has. `test_agent_frameworks.py` tests the rest."""

import json

import pytest
from pydantic_ai import (
    Agent,
    DeferredToolRequests,
    ModelMessagesTypeAdapter,
    ModelResponse,
    RunContext,
    TextPart,
    ToolApproved,
    ToolCallPart,
    ToolDenied,
)
from pydantic_ai.capabilities import HandleDeferredToolCalls
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from pydantic_ai.workspaces import Workspace, WorkspaceOutputLimitError

from toolkeep.client import AsyncToolkeep
from toolkeep.client.pydantic_ai import ToolkeepTools, ToolkeepToolset
from toolkeep.client.pydantic_ai_workspace import ToolkeepBackend, ToolkeepWorkspace

APPEND = ("append_file", {"path": "log", "content": "x"})
HELD = ("append_file", {"path": "prod/log", "content": "x"})


def scripted(*calls):
    """Makes one call a reply, always as `call_0`."""

    def next_call(messages):
        return calls[sum(isinstance(message, ModelResponse) for message in messages) :][:1]

    def reply(messages, _info):
        return ModelResponse([ToolCallPart(*call, "call_0") for call in next_call(messages)] or [TextPart("Done.")])

    async def stream(messages, _info):
        made = [DeltaToolCall(name, json.dumps(args), tool_call_id="call_0") for name, args in next_call(messages)]
        yield dict(enumerate(made)) or "Done."

    return FunctionModel(reply, stream_function=stream)


@pytest.fixture
def ws(any_space):
    key = {"scopes": ["call", "files"]}
    return any_space(extra_tools=["append_file"], approval=[{"paths": ["prod/"]}], deny_paths=[".env"], key=key)


@pytest.fixture
async def keep(ws, server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    async with AsyncToolkeep(server.url, ws.agent.token) as client:
        yield client


@pytest.fixture
async def reviewer(ws, server, keep):
    async with AsyncToolkeep(server.url, server.admin_token, tenant=ws.tenant) as client:
        yield client


def statuses(ws):
    return [each["status"] for each in ws.admin.items("/v1/approvals")]


async def test_the_toolset_alone_resumes_from_a_history_that_was_saved_before_the_call(ws, keep):
    agent = Agent(
        scripted(*[("files_append_file", APPEND[1])] * 2), toolsets=[ToolkeepToolset(keep, "main").prefixed("files")]
    )
    whole = await agent.run("Go")
    saved = ModelMessagesTypeAdapter.dump_json(whole.all_messages()[:4])
    resumed = await agent.run(message_history=ModelMessagesTypeAdapter.validate_json(saved))
    assert (resumed.output, ws.files()) == ("Done.", {"log": b"xx"})
    assert [session["session_id"] for session in ws.admin.items("/v1/sessions")] == [whole.conversation_id]


async def test_a_streamed_run_that_is_retried_under_its_ids_does_nothing_twice(ws, keep):
    agent = Agent(scripted(APPEND, APPEND), capabilities=[ToolkeepTools(keep, "main")])
    for run_id, expected in [("first", b"xx"), ("first", b"xx"), ("second", b"xxxx")]:
        async with agent.run_stream("Go", conversation_id="talk", run_id=run_id) as run:
            assert (await run.get_output(), ws.get("log")) == ("Done.", expected)


async def test_a_yes_with_other_arguments_does_not_approve_the_models_own(ws, keep, reviewer):
    def answer(_ctx, requests):
        return requests.build_results(approvals={"call_0": ToolApproved(override_args=APPEND[1])})

    tools = ToolkeepTools(keep, "main", reviewer=reviewer)
    await Agent(scripted(HELD), capabilities=[tools, HandleDeferredToolCalls(answer)]).run("Go")
    assert (ws.files(), statuses(ws)) == ({"log": b"x"}, ["pending"])


@pytest.mark.parametrize("answer", [True, ToolDenied("No")], ids=["yes", "no"])
async def test_a_hosts_own_tool_is_held_and_resumed_through_the_workspace(answer, ws, keep, reviewer, sandbox_programs):
    ws.set_policy(extra_tools=["bash"], approval=[{"paths": ["prod/"]}])
    capability = ToolkeepWorkspace(keep, "main", reviewer=reviewer)
    agent = Agent(scripted(("ship", {})), capabilities=[capability], output_type=[str, DeferredToolRequests])

    @agent.tool
    async def ship(ctx: RunContext) -> None:
        await ctx.workspace.make_dir("out")
        for _ in range(2):
            await ctx.workspace.run("printf x >> log", shell=True, cwd="out")
        await ctx.workspace.write_text("prod/a", "shipped")

    held = await agent.run("Go")
    assert (ws.files(), statuses(ws)) == ({"out/log": b"xx"}, ["pending"])
    results = held.output.build_results(approvals={"call_0": answer})
    assert (await agent.run(message_history=held.all_messages(), deferred_tool_results=results)).output == "Done."
    assert ws.files() == {"out/log": b"xx"} | ({"prod/a": b"shipped"} if answer is True else {})
    assert ("denied" in statuses(ws)) == (answer is not True)
    assert len({(row["session_id"], row["turn_id"]) for row in ws.audit(session_id=held.conversation_id)}) == 1


@pytest.mark.parametrize("kept", ["objects", "json", "new messages"])
async def test_a_yes_that_is_sent_twice_does_not_cover_a_tools_next_change(kept, ws, keep, reviewer):
    capability = ToolkeepWorkspace(keep, "main", reviewer=reviewer)
    agent = Agent(scripted(("ship", {})), capabilities=[capability], output_type=[str, DeferredToolRequests])

    @agent.tool
    async def ship(ctx: RunContext) -> None:
        for path in ("prod/a", "prod/b"):
            await ctx.workspace.write_text(path, "x")

    async def approve(held):
        history, metadata = held.all_messages(), None
        if kept == "json":
            history = ModelMessagesTypeAdapter.validate_json(held.all_messages_json())
        elif kept == "new messages":
            history, metadata = first.new_messages(), held.output.metadata
        results = held.output.build_results(approve_all=True, metadata=metadata)
        return await agent.run(message_history=history, deferred_tool_results=results)

    first = await agent.run("Go")
    for _ in range(2):
        second = await approve(first)
        assert ws.files() == {"prod/a": b"x"}
    assert ((await approve(second)).output, ws.files()) == ("Done.", {"prod/a": b"x", "prod/b": b"x"})


async def test_the_workspace_keeps_to_the_policy_and_to_its_root(ws, keep):
    workspace = Workspace(ToolkeepBackend(keep, "main", session_id="s"))
    for path in (".env", "prod/a", "/etc/hosts", "../a"):
        for content in (b"text", b"\xff"):
            with pytest.raises(PermissionError):
                await workspace.write_bytes(path, content)
    for path in ("workspace/a", "~/a"):
        await workspace.write_bytes(path, b"text")
        assert await workspace.read_bytes(path) == b"text"
    assert [entry.name for entry in await workspace.list_dir("workspace")] == ["a"]
    assert sorted(ws.files()) == ["workspace/a", "~/a"]


async def test_a_commands_output_is_whole_or_an_error_and_a_folder_that_it_removes_is_gone(ws, keep, sandbox_programs):
    ws.set_policy(extra_tools=["bash"])
    workspace = Workspace(ToolkeepBackend(keep, "main", session_id="s"))
    with pytest.raises(WorkspaceOutputLimitError):
        await workspace.run(["seq", "100000"])
    await workspace.make_dir("it's empty")
    assert (await workspace.run(["rmdir", "it's empty"])).exit_code == 0
    assert not await workspace.exists("it's empty")
