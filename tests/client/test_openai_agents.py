"""What only OpenAI Agents has. `test_agent_frameworks.py` tests the rest."""

import pytest
from agents import (
    Agent,
    AgentHooks,
    RunConfig,
    Runner,
    RunState,
    SQLiteSession,
    ToolGuardrailFunctionOutput,
    function_tool,
    tool_input_guardrail,
)
from agents.testing import ScriptedModel, assistant_message, function_call

from toolkeep.client import Toolkeep
from toolkeep.client.openai_agents import UniqueCallIds, add_tools

QUIET = RunConfig(tracing_disabled=True)
DONE = [assistant_message("Done.")]


def append(path, call_id="call_0"):
    return function_call("append_file", {"path": path, "content": "x"}, call_id=call_id)


@pytest.fixture
def ws(any_space):
    return any_space(extra_tools=["append_file"], approval=[{"paths": ["prod/"]}])


@pytest.fixture
def keep(ws, server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Toolkeep(server.url, ws.agent.token) as client:
        yield client


async def streamed(agent, given, session):
    result = Runner.run_streamed(agent, given, session=session, run_config=QUIET)
    async for _ in result.stream_events():
        pass
    return result


async def test_a_streamed_run_in_a_session_keeps_its_turns_when_it_is_resumed_twice(ws, keep, server):
    script = [[append("log")], [append("log")], DONE, [append("log"), append("prod/log", "call_1")], DONE, DONE]
    agent, session = Agent(name="a", model=UniqueCallIds(ScriptedModel(script))), SQLiteSession("talk")
    with Toolkeep(server.url, server.admin_token, tenant=ws.tenant) as reviewer:
        await add_tools(agent, keep, "main", session=session, reviewer=reviewer)
        await streamed(agent, "Go", session)
        saved = (await streamed(agent, "Go", session)).to_state().to_string()
        for _ in range(2):
            state = await RunState.from_string(agent, saved)
            state.approve(*state.get_interruptions())
            assert (await streamed(agent, state, session)).final_output == "Done."
    session.close()
    assert ws.files() == {"log": b"xxx", "prod/log": b"x"}
    assert len({row["turn_id"] for row in ws.audit(session_id="talk", tool="append_file")}) == 3


async def test_one_agent_serves_many_conversations(ws, keep):
    agent = Agent(name="a", model=ScriptedModel([[append("log")], DONE] * 3))
    await add_tools(agent, keep, "main", session=lambda run: run.context)
    for conversation, expected in [("one", b"x"), ("two", b"xx"), ("two", b"xx")]:  # The last is a retry.
        await Runner.run(agent, "Go", context=conversation, run_config=QUIET)
        assert ws.get("log") == expected


async def test_the_agents_own_tools_hooks_and_guardrails_still_work(ws, keep):
    heard = []

    class Hooks(AgentHooks):
        async def on_tool_end(self, context, agent, tool, result):
            heard.append(tool.name)

        async def on_llm_end(self, context, agent, response):
            heard.append("reply")

    @function_tool
    def own() -> str:
        return "Mine."

    @tool_input_guardrail
    def no_secrets(data):
        if "secret" in data.context.tool_arguments:
            return ToolGuardrailFunctionOutput.reject_content("Not that one.")
        return ToolGuardrailFunctionOutput.allow()

    model = ScriptedModel([[append("secret", "a"), append("log", "b"), function_call("own", {}, call_id="c")], DONE])
    agent = Agent(name="a", model=model, tools=[own], hooks=Hooks())
    await add_tools(agent, keep, "main", session="talk")
    for tool in agent.tools:
        tool.tool_input_guardrails = [no_secrets]
    await Runner.run(agent, "Go", run_config=QUIET)
    assert (ws.files(), sorted(heard)) == ({"log": b"x"}, ["append_file", "own", "reply", "reply"])
    assert "Not that one." in str(model.last_call.input)
