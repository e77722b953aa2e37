"""Tools that act outside, run beside others, ask for approval, end the loop or call other tools."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.support.postgres import sql, tenant_id
from tests.support.servers import server_thread
from tests.support.spaces import MAIN, Space, as_calls, error_message
from tests.support.waiting import eventually
from toolkeep.core.errors import StorageUnavailable
from toolkeep.toolkit import Context, Output, Tool, ToolError, tool
from toolkeep.tools import builtin_registry

SENT = []
RELEASED = threading.Event()


@tool(description="Sends.", outside_effects=True, concurrency="beside")
async def send(how: str):
    SENT.append(how)
    while (how == "waits" and not RELEASED.is_set()) or (how == "meets" and SENT.count(how) < 2):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    if how == "crashes":
        raise KeyError
    if how == "refused":
        raise ToolError("no_stock", "None left.", kind="not_found")
    if how in ("down", "risky") and SENT.count(how) == 1:
        raise ToolError("provider_unavailable", "Not reached.")
    return Output({"sent": len(SENT)}, terminate=how == "ends")


careful = replace(send, name="careful", needs_approval=lambda arguments: arguments["how"] == "risky")


@tool(description="Sends, then reads.", outside_effects=True, access="read", only_reads=lambda _: True, script=True)
async def notify(then: str, context: Context):
    SENT.append(then)
    if then == "loses its store":
        raise StorageUnavailable("object store")  # As any method of the workspace may.
    if then == "calls a tool that times out":
        await context.invoke("stalls", {})
    return {"size": (await context.workspace.read("a")).entry.size}


@tool(description="Is too slow.")
async def stalls():
    raise ToolError("timeout", "Too slow.")


@tool(description="Is alone.", concurrency="sequential")
async def alone():
    return {}


async def run_steps(arguments, context: Context):
    steps = [context.invoke(name, given) for name, given in arguments["steps"]]
    outcomes = await asyncio.gather(*steps, return_exceptions=True)
    if arguments.get("fail"):
        raise ToolError("program_failed", "As asked.")
    return {"outcomes": [each.info.code if isinstance(each, ToolError) else each for each in outcomes]}


steps = Tool("steps", "Calls tools.", {"type": "object"}, run_steps, access="write", script=True)


@pytest.fixture(scope="module")
def servers(database):
    registry = builtin_registry()
    registry.register(send, careful, notify, stalls, alone, steps)
    with server_thread(database, registry, database_pool_size=2) as one, server_thread(database, registry) as other:
        yield one, other


@pytest.fixture
def ws(servers):
    SENT.clear()
    RELEASED.clear()
    tools = ["send", "careful", "notify", "stalls", "alone", "steps", "append_file"]
    yield Space(servers[0], files={"a": "1"}, extra_tools=tools)
    RELEASED.set()


def test_a_call_is_on_record_before_it_is_sent_and_a_twin_waits_for_its_result(ws, servers):
    with ThreadPoolExecutor(5) as pool:
        first = pool.submit(ws.call, "send", {"how": "waits"}, turn="t")
        eventually(lambda: SENT)
        assert [row["status"] for row in ws.audit(tool="send")] == ["pending"]
        twin = pool.submit(ws.via(servers[1]).call, "send", {"how": "waits"}, turn="t")
        others = [pool.submit(ws.call, "send", {"how": "waits"}) for _ in range(3)]
        eventually(lambda: len(SENT) == 4)  # More than the pool has connections.
        ws.set_policy(read_only=True)
        RELEASED.set()
        assert {each.result()["status"] for each in (first, *others)} == {"ok"}
        assert twin.result() == first.result() | {"replayed": True}
    assert len(SENT) == 4
    assert [row["status"] for row in ws.audit(turn_id="t")] == ["pending", "ok", "ok"]


@pytest.mark.parametrize(
    ("how", "code"), [("waits", "outcome_unknown"), ("crashes", "outcome_unknown"), ("refused", "no_stock")]
)
def test_a_call_that_may_have_acted_is_never_sent_again(ws, how, code):
    ws.set_policy(call_timeout_seconds=1)
    for _ in range(2):
        error_message(ws.call("send", {"how": how}, turn="t"), code)
    assert [how] == SENT


@pytest.mark.parametrize(
    ("then", "code"),
    [("reads", None), ("loses its store", "outcome_unknown"), ("calls a tool that times out", "outcome_unknown")],
)
def test_a_tool_that_acts_outside_and_reads_the_workspace_runs_at_most_once(ws, then, code):
    first, again = (ws.call("notify", {"then": then}, turn="t") for _ in range(2))
    assert (first["error"] and first["error"]["code"]) == code
    assert again == first | {"replayed": True}
    assert [then] == SENT


def test_a_call_that_certainly_did_not_act_may_be_retried_under_the_same_approval(ws):
    held = ws.call("careful", {"how": "risky"}, turn="t")
    assert (held["status"], SENT) == ("pending", [])
    ws.decide(held)
    error_message(ws.call("careful", {"how": "risky"}, turn="t"), "provider_unavailable")
    assert ws.call("careful", {"how": "risky"}, turn="t")["approval_id"] == held["approval_id"]
    assert SENT == ["risky"] * 2
    assert ws.call("careful", {"how": "harmless"})["status"] == "ok"
    assert ws.call("careful", {"how": "risky"})["status"] == "pending"


def test_what_is_refused_is_not_sent(ws):
    error_message(ws.call("send", {"how": "x"}, dry_run=True), "dry_run_unsupported")
    ws.error("invalid_arguments", "send")
    ws.set_policy(max_repeated_failures=2)
    for code in ("no_stock", "no_stock", "budget_exhausted"):
        ws.error(code, "send", how="refused")
    ws.set_policy(read_only=True)
    ws.error("tool_not_allowed", "send", how="x")
    assert SENT == ["refused"] * 2


def test_tools_run_beside_each_other_unless_one_makes_the_batch_sequential(ws):
    calls = [("send", {"how": "meets"}), ("read_file", {"path": "a"}), ("send", {"how": "meets"})]
    assert [result["status"] for result in ws.batch(as_calls(*calls))] == ["ok"] * 3
    SENT.clear()
    ws.set_policy(call_timeout_seconds=1)
    error_message(ws.batch(as_calls(*calls, ("alone", {})))[0], "outcome_unknown")


@pytest.mark.parametrize(("hows", "ends"), [(["ends", "ends"], True), (["ends", "x"], False), ([], False)])
def test_the_loop_ends_only_if_every_call_asks_for_it(ws, hows, ends):
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(*(("send", {"how": how}) for how in hows))}
    assert [ws.agent.ok("POST", f"{MAIN}/calls", body)["terminate"] for _ in range(2)] == [ends] * 2


APPEND = ["append_file", {"path": "a", "content": "+"}]


@pytest.mark.parametrize("fail", [False, True])
def test_inner_calls_keep_their_order_and_commit_with_the_script_or_not_at_all(ws, fail):
    inner = [APPEND, ["read_file", {"path": "a"}], APPEND, ["send", {"how": "x"}], ["steps", {}], ["glob", {}]]
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(("steps", {"steps": inner, "fail": fail}))}
    stream = ws.agent.send("POST", f"{MAIN}/calls", body, {"Accept": "text/event-stream"}).text
    result = json.loads(stream.rpartition("data: ")[2])["results"][0]
    assert stream.count("event: start") == stream.count("event: end") == 7
    assert ws.get("a") == (b"1" if fail else b"1++")
    *rows, outer = ws.audit(type="call")
    assert {row["parent_id"] for row in rows} == {outer["id"]} == {result["audit_id"]}
    assert [row["committed"] for row in rows] == [not fail, False, not fail, False, False, False]
    assert rows[1]["result"]["content"] == "1\t1+"
    assert [row["error"]["code"] for row in rows[3:]] == ["tool_not_allowed"] * 2 + ["invalid_arguments"]
    assert SENT == []


def test_a_script_gets_round_neither_an_approval_rule_nor_a_budget(ws):
    ws.set_policy(approval=[{"tools": ["append_file", "read_file"]}], max_calls_per_session=5)
    inner = [APPEND, ["read_file", {"path": "a"}]]
    held = ws.call("steps", {"steps": inner})
    assert (held["status"], ws.get("a")) == ("pending", b"1")
    assert "+1+" in ws.decide(held)["diff"]
    assert ws.data("steps", steps=inner)["outcomes"][1] == "approval_required"
    outcomes = ws.data("steps", steps=[["list_files", {}]] * 3)["outcomes"]
    assert outcomes[1:] == ["budget_exhausted"] * 2
    ws.error("budget_exhausted", "list_files")


def test_a_call_that_ends_after_its_workspaces_purge_leaves_only_its_row(ws, database):
    ws.set_policy(max_calls_per_session=5)
    owner = tenant_id(database, ws)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(ws.call, "send", {"how": "waits"})
        eventually(lambda: SENT)
        ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")
        eventually(lambda: not sql(database, "SELECT FROM workspaces WHERE tenant_id = $1", owner))
        RELEASED.set()
        assert call.result()["status"] == "ok"
    assert [row["status"] for row in ws.audit(tool="send")] == ["pending", "ok"]
    for table in ("call_records", "session_budgets"):
        assert not sql(database, f"SELECT FROM {table} WHERE tenant_id = $1", owner)


def test_a_record_whose_process_died_becomes_outcome_unknown(ws, servers, database):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(ws.call, "send", {"how": "waits"}, turn="t")
        eventually(lambda: SENT)
        sql(database, "UPDATE call_records SET running_until = NULL WHERE key_id = $1", ws.agent.id)
        retried = ws.via(servers[1]).call("send", {"how": "waits"}, turn="t")
        RELEASED.set()
    assert retried["audit_id"] == ws.audit(tool="send")[0]["id"]
    error_message(retried, "outcome_unknown")
    assert SENT == ["waits"]
