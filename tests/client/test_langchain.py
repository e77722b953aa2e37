"""`create_agent`, a graph built by hand and deepagents, each with a scripted model and a real server."""

import asyncio
import base64
import json
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from deepagents import create_deep_agent
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_tool_call
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, RetryPolicy

from tests.support.graphs import Model, append, build, by_hand, script, subagent, with_tools
from tests.support.pictures import picture
from tests.support.postgres import new_database
from tests.support.servers import clean_environment
from tests.support.spaces import Space
from tests.support.upstreams import Hook, Site, add_hook, hook_tool, refusing_url
from toolkeep.client import AsyncToolkeep, Toolkeep, Unreachable
from toolkeep.client.deepagents import ToolkeepSandbox
from toolkeep.client.langchain import aload_tools, load_tools

KINDS = ["agent", "graph", "deep"]
TOOLS = ["append_file", "bash"]
THREAD = {"configurable": {"thread_id": "t"}}


@pytest.fixture
def connect(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    with ExitStack() as stack:
        yield lambda key: stack.enter_context(Toolkeep(key.server.url, key.token))


@pytest.fixture
def ws(any_space, connect, sandbox_programs):
    ws = any_space(extra_tools=TOOLS, approval=[{"paths": ["held*"]}])
    ws.client, ws.reviewer = connect(ws.agent), connect(ws.new_key(scopes=["review"]))
    return ws


@pytest.fixture(params=[f"{kind}-{mode}" for kind in KINDS for mode in ("sync", "async")])
def host(request, ws):
    return Host(ws, *request.param.split("-"))


class Host:
    """Builds its agent anew for each run, so that only the checkpoint carries over."""

    def __init__(self, ws, kind, mode="sync"):
        self.ws, self.kind, self.mode = ws, kind, mode
        self.saver, self.options = InMemorySaver(), {"reviewer": ws.reviewer}

    def append(self, *args):
        return append(self.kind, *args)

    def run(self, given, thread="t"):
        config = {"configurable": {"thread_id": thread}}
        if self.mode == "sync":
            return build(self.kind, self.ws.client, self.saver, **self.options).invoke(given, config)
        return asyncio.run(self._run(given, config))

    async def _run(self, given, config):
        if self.kind == "deep":
            return await build("deep", self.ws.client, self.saver, **self.options).ainvoke(given, config)
        async with AsyncToolkeep(self.ws.agent.server.url, self.ws.agent.token) as client:
            tools = await aload_tools(client, "main", **self.options)
            return await with_tools(self.kind, tools, self.saver).ainvoke(given, config)

    def answer(self, kind, **fields):
        return self.run(Command(resume=decision(kind, **fields)))


def decision(kind, **fields):
    return {"decisions": [{"type": kind, **fields}]}


def results(state):
    return [message for message in state["messages"] if message.type == "tool"]


def held(state):
    [pause] = state["__interrupt__"]
    [action] = pause.value["action_requests"]
    assert pause.value["review_configs"] == [
        {"action_name": action["name"], "allowed_decisions": ["approve", "reject"]}
    ]
    return action


def statuses(ws):
    return [approval["status"] for approval in ws.admin.items("/v1/approvals")]


def test_the_same_call_runs_again_in_another_reply_run_or_thread(host, ws):
    call = host.append("log")
    host.run(script([call, host.append("other")], [call]))
    host.run(script([call]))
    host.run(script([call]), thread="u")
    assert ws.files() == {"log": b"xxxx", "other": b"x"}
    rows = ws.audit(key_id=ws.agent.id)
    assert [row["session_id"] for row in rows] == ["t", "t", "t", "t", "u"]
    assert rows[0]["turn_id"] == rows[1]["turn_id"] and len({row["turn_id"] for row in rows}) == 4
    assert {row["call_id"].partition(":")[0] for row in rows} == {"call_0", "call_1"}


@pytest.mark.parametrize("mode", ["sync", "async"])
@pytest.mark.parametrize("kind", ["agent", "graph"])
def test_the_calls_of_one_reply_keep_their_order(ws, kind, mode):
    host = Host(ws, kind, mode)
    appends = [host.append("log", str(n)) for n in range(10)]
    state = host.run(script([*appends[:5], ("unknown", {}), ("read_file", {"path": "log"}), *appends[5:]]))
    assert ws.files() == {"log": b"0123456789"}
    assert results(state)[6].text.endswith("01234")


def test_a_call_goes_on_when_an_earlier_one_never_comes(ws):
    @wrap_tool_call
    def skip_the_first(request, handler):
        return (
            ToolMessage("Skipped.", tool_call_id="call_0") if request.tool_call["id"] == "call_0" else handler(request)
        )

    agent = create_agent(Model(), load_tools(ws.client, "main"), middleware=[skip_the_first])
    agent.invoke(script([append("agent", "log", text) for text in "abc"]), THREAD)
    assert ws.files() == {"log": b"bc"}


def test_runs_without_a_checkpointer_differ_though_their_replies_have_one_id(ws):
    name, args = append("graph", "log")
    reply = AIMessage("", id="chatcmpl-1", tool_calls=[{"id": "call_0", "name": name, "args": args}])
    graph = StateGraph(MessagesState).add_node(ToolNode(load_tools(ws.client, "main"))).add_edge(START, "tools")
    for _ in range(2):
        graph.compile().invoke({"messages": [reply]}, THREAD)
    assert ws.get("log") == b"xx"


def test_pictures_are_pictures_and_errors_are_results(host, ws):
    ws.put("a.png", picture())
    path = "file_path" if host.kind == "deep" else "path"
    shown, missing = results(host.run(script([("read_file", {path: "/a.png"}), ("read_file", {path: "/no"})])))
    block = shown.content_blocks[-1]
    assert (block["type"], block["mime_type"], base64.b64decode(block["base64"])) == ("image", "image/png", picture())
    assert missing.status == "error" and "There is no file" in missing.text


def test_a_reviewer_passes_on_the_decision(host, ws):
    action = held(host.run(script([host.append("held1")], [host.append("held2")])))
    assert (ws.reviewer.get_approval(action["approval_id"])["status"], ws.files()) == ("pending", {})
    assert "held2" in str(held(host.answer("approve"))["args"])
    state = host.answer("reject", message="Not on a Friday")
    assert "Not on a Friday" in results(state)[1].text and state["messages"][-1].text == "Done."
    assert (ws.files(), statuses(ws)) == ({"held1": b"x"}, ["denied", "approved"])


def test_without_a_reviewer_the_decision_is_made_elsewhere(host, ws):
    host.options = {}
    action = held(host.run(script([host.append("held1")], [host.append("held2")])))
    assert (held(host.answer("approve")), ws.files()) == (action, {})
    ws.decide(action)
    ws.decide(held(host.answer("approve")), "deny", reason="Too risky")
    assert "Too risky" in results(host.answer("approve"))[1].text
    assert ws.files() == {"held1": b"x"}


@pytest.mark.parametrize("has_reviewer", [True, False])
def test_each_answer_goes_to_the_call_that_was_shown(host, ws, has_reviewer):
    host.options = host.options if has_reviewer else {}
    state = host.run(script([host.append(path) for path in ("held1", "free", "held2", "held3")]))
    for _ in range(3):
        pause = state["__interrupt__"][-1]
        [action] = pause.value["action_requests"]
        is_wanted = "held2" in str(action["args"])
        if is_wanted and not has_reviewer:
            ws.decide(action)
        state = host.run(Command(resume={pause.id: decision("approve" if is_wanted else "reject")}))
    assert (state["messages"][-1].text, ws.files()) == ("Done.", {"free": b"x", "held2": b"x"})


def test_an_answer_does_not_cover_a_change_that_was_never_shown(host, ws):
    first = held(host.run(script([host.append("held")])))
    ws.put("held", "theirs ")
    second = held(host.answer("approve"))
    assert second["approval_id"] != first["approval_id"]
    assert held(host.run(None)) == second
    assert held(host.answer("edit")) == held(host.run(Command(resume="yes"))) == second
    assert ws.get("held") == b"theirs "
    host.answer("approve")
    assert ws.get("held") == b"theirs x"


@pytest.mark.parametrize("kind", KINDS)
def test_a_rejected_call_does_not_run_though_it_was_approved_elsewhere(ws, kind):
    host = Host(ws, kind)
    ws.decide(held(host.run(script([host.append("held")]))))
    assert "denied" in results(host.answer("reject"))[0].text
    assert ws.files() == {}


def test_the_frameworks_own_approval_is_not_the_services(ws):
    gate = HumanInTheLoopMiddleware({"append_file": True}, interrupt_mode="per_call")
    tools = load_tools(ws.client, "main", reviewer=ws.reviewer)
    agent = create_agent(Model(), tools, middleware=[gate], checkpointer=InMemorySaver())
    agent.invoke(script([append("agent", "held")]), THREAD)
    held(agent.invoke(Command(resume={"type": "approve"}), THREAD))
    assert (ws.files(), statuses(ws)) == ({}, ["pending"])
    agent.invoke(Command(resume=decision("approve")), THREAD)
    assert ws.files() == {"held": b"x"}


@pytest.mark.parametrize("kind", KINDS)
def test_without_a_checkpointer_the_model_hears_that_the_call_is_held(ws, kind):
    state = build(kind, ws.client, None, session_id="s", wait_seconds=0).invoke(script([append(kind, "held")]))
    assert "approve" in results(state)[0].text and ws.files() == {}


def test_subagents_have_turns_of_their_own_and_can_be_interrupted(ws):
    host = Host(ws, "deep")
    task = subagent([host.append("log")], [host.append("log")])
    host.run(script([task, task]))
    assert ws.get("log") == b"xxxx"
    assert len({row["turn_id"] for row in ws.audit(session_id="t")}) == 4
    held(
        host.run(script([subagent([host.append("held1")], [("write_file", {"file_path": "/held2", "content": "x"})])]))
    )
    assert held(host.answer("approve"))["name"] == held(host.run(None))["name"] == "write_file"
    assert host.answer("reject")["messages"][-1].text == "Done."
    assert ws.files() == {"log": b"xxxx", "held1": b"x"}


@pytest.fixture(scope="module")
def checkpoints(cluster):
    with PostgresSaver.from_conn_string(url := new_database(cluster)) as saver:
        saver.setup()
        yield url, saver


@pytest.mark.parametrize("where", [*KINDS, "subagent"])
def test_a_run_that_is_killed_and_resumed_does_nothing_twice(ws, where, checkpoints):
    (url, saver), kind = checkpoints, where.replace("subagent", "deep")
    replies = [[append(kind, "log", text)] for text in "aab"]
    start = script([subagent(*replies)]) if where == "subagent" else script(*replies)
    killed = subprocess.run(
        [sys.executable, "-m", "tests.support.graphs", kind, url, where, json.dumps(start)],
        env=clean_environment() | {"TOOLKEEP_URL": ws.agent.server.url, "TOOLKEEP_TOKEN": ws.agent.token},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        timeout=120,
    )
    assert (killed.returncode, ws.files()) == (-signal.SIGKILL, {"log": b"aa"}), killed.stderr
    build(kind, ws.client, saver).invoke(None, {"configurable": {"thread_id": where}})
    assert ws.get("log") == b"aab"
    first, second, again, last = [row["turn_id"] for row in ws.audit(session_id=where)]
    assert second == again and len({first, second, last}) == 3
    for turn, left in [(last, b"aa"), (second, b"a")]:
        ws.undo(session_id=where, turn_id=turn)
        assert ws.get("log") == left


@pytest.mark.parametrize("kind", KINDS)
async def test_an_awaited_run_is_interrupted_and_resumed_on_postgres(ws, kind, checkpoints):
    config = {"configurable": {"thread_id": f"awaited-{kind}"}}
    async with AsyncPostgresSaver.from_conn_string(checkpoints[0]) as saver:
        agent = build(kind, ws.client, saver, reviewer=ws.reviewer)
        await agent.ainvoke(script([append(kind, "held")]), config)
        ws.put("held", "theirs ")
        second = held(await agent.ainvoke(Command(resume=decision("approve")), config))
        assert held(await agent.ainvoke(None, config)) == second
        await agent.ainvoke(Command(resume=decision("approve")), config)
    assert ws.get("held") == b"theirs x"


def test_a_retried_node_and_a_replay_from_a_checkpoint_do_nothing_twice(ws):
    failures = [ConnectionError()]

    @tool
    def flaky() -> str:
        """Fails once."""
        if failures:
            raise failures.pop()
        return "ok"

    retry = RetryPolicy(initial_interval=0, jitter=False)
    graph = by_hand([*load_tools(ws.client, "main"), flaky], InMemorySaver(), retry_policy=retry)
    graph.invoke(script([append("graph", "log"), ("flaky", {})]), THREAD)
    graph.invoke(None, next(each for each in graph.get_state_history(THREAD) if each.next == ("tools",)).config)
    assert (ws.get("log"), len(ws.audit(tool="append_file"))) == (b"x", 3)


def test_a_node_may_invoke_the_tools_itself(ws):
    tools = {each.name: each for each in load_tools(ws.client, "main")}

    def node(state):
        reply = Model().invoke(state["messages"])
        for _ in range(2):
            tools["append_file"].invoke({"path": "plain", "content": "x"})
        return {"messages": [reply, *(tools[call["name"]].invoke(call) for call in reply.tool_calls)]}

    graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile(InMemorySaver())
    for _ in range(2):
        [*_, result] = results(graph.invoke(script([append("graph", "log")]), THREAD))
    assert ws.files() == {"plain": b"xxxx", "log": b"xx"}
    assert result.artifact["turn_id"] == ws.audit(tool="append_file")[-1]["turn_id"]


def test_a_hosts_tool_may_repeat_an_operation_within_a_turn_that_the_host_named(ws):
    sandbox = ToolkeepSandbox(ws.client, "main", turn_id="mine")

    @tool
    def twice() -> str:
        """Appends twice."""
        return str([sandbox.execute("printf x >> log") for _ in range(2)])

    create_deep_agent(Model(), [twice], backend=sandbox).invoke(script([("twice", {})], [("twice", {})]), THREAD)
    assert (ws.get("log"), {row["turn_id"] for row in ws.audit(tool="bash")}) == (b"xxxx", {"mine"})


def test_execute_reports_failures_and_shares_its_paths_with_the_file_tools(ws):
    sandbox = ToolkeepSandbox(ws.client, "main", session_id="s")
    assert sandbox.write("/a", "one\n\n").path == sandbox.ls("/").entries[0]["path"] == "/workspace/a"
    ran = sandbox.execute("cat /workspace/a; seq 3000 > /tmp/n; exit 3")
    assert (ran.exit_code, ran.output) == (3, 'one\n\n\n[Not kept, being outside /workspace: "/tmp/n".]')
    assert sandbox.execute("seq 3000").truncated
    assert sandbox.execute("sleep 30", timeout=1).exit_code == 124
    ws.set_policy(extra_tools=[])
    assert sandbox.execute("true").exit_code == 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_without_a_session_or_a_service_raises(ws, kind):
    with Toolkeep(ws.agent.server.url, ws.agent.token, retries=0) as client, refusing_url() as nowhere:
        agent = build(kind, client, None)
        with pytest.raises(RuntimeError, match="thread_id"):
            agent.invoke(script([append(kind, "log")]))
        client._http.base_url = nowhere
        with pytest.raises(Unreachable):
            agent.invoke(script([append(kind, "log")]), THREAD)


@pytest.mark.parametrize("kind", ["agent", "graph"])
async def test_terminate_ends_the_run_and_no_argument_is_taken_for_the_frameworks(outbound, connect, kind):
    ws, arguments = Space(outbound), dict.fromkeys(["config", "runtime", "self", "run_manager", "call"], "mine")
    with Site() as site:
        hook = Hook(site, (200, {}, {"data": {}, "terminate": True}))
        add_hook(ws, hook, hook_tool(parameters={"type": "object"}))
        start = script([("crm__act", {}), ("list_files", {})], [("crm__act", arguments)], [("list_files", {})])
        state = await build(kind, connect(ws.agent), None).ainvoke(start, THREAD)
    assert [each.type for each in state["messages"]] == ["human", "ai", "tool", "tool", "ai", "tool"]
    assert hook.calls[1]["arguments"] == arguments
