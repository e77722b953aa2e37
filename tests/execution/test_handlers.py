"""Tools and middleware of one's own, through a running server."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import httpx
import pytest
from pydantic import BaseModel

from tests.support.postgres import sql, tenant_id
from tests.support.servers import server_thread
from tests.support.spaces import MAIN, Space, as_calls, error_message, file_url
from tests.support.waiting import eventually
from toolkeep.toolkit import Context, Output, Tool, ToolError, Workspace, tool
from toolkeep.tools import builtin_registry


class Gate:
    """Holds a call in the middle of its handler until the test lets it go."""

    entered = threading.Event()
    opened = threading.Event()
    runs = 0

    @classmethod
    async def wait(cls):
        cls.runs += 1
        cls.entered.set()
        await asyncio.to_thread(cls.opened.wait, 30)


class Total(BaseModel):
    total: int


@tool(description="Adds.")
async def add(a: int, b: int = 1) -> Total:
    return Total(total=a + b) if a else {"total": b}


@tool(description="Says who is calling.")
async def whoami(context: Context):
    names = ("tenant", "workspace_name", "session_id", "turn_id", "call_id", "labels", "dry_run")
    return Output({name: getattr(context, name) for name in names}, metadata={"cost": 3})


@tool(description="Writes a file, then goes wrong.", access="write")
async def misbehave(how: str, context: Context):
    await context.workspace.write("half-done", b"x")
    if how == "sleeps":
        await asyncio.sleep(30)
    if how == "ignores cancelling":
        await asyncio.gather(asyncio.sleep(30), return_exceptions=True)
    errors = {
        "raises": KeyError("internal detail"),
        "exits": SystemExit(1),
        "cancels": asyncio.CancelledError(),
        "times out inside": TimeoutError(),
        "refuses": ToolError("sold_out", "None left.", kind="not_found"),
    }
    if how in errors:
        raise errors[how]
    return {"None": None, "text": "ok", "set": {"a": {1}}, "NaN": {"a": float("nan")}, "surrogate": {"a": "\ud800"}}[
        how
    ]


@tool(description="Writes without leave.", access="read")
async def overreach(context: Context):
    await context.workspace.write("f", b"x")


@tool(description="Returns too much.", access="write")
async def flood(as_list: bool = False):
    return {"rows": list(range(50_000))} if as_list else {"kept": 1, "text": "HEAD" + "\u00e9" * 90_000 + "TAIL"}


@tool(description="Copies a file, slowly.", access="write")
async def slow_copy(context: Context):
    file = await context.workspace.read("source")
    await Gate.wait()
    await context.workspace.write("copy", file.data)
    return {}


@tool(description="Reads a file, slowly.", access="read")
async def slow_read(context: Context):
    file = await context.workspace.read("source")
    await Gate.wait()
    return {"text": file.data.decode()}


TURNS = threading.Semaphore(0)


@tool(description="Appends to a file, when the test lets it.", access="write")
async def slow_append(context: Context):
    file = await context.workspace.read("source")
    Gate.runs += 1
    await asyncio.to_thread(TURNS.acquire, timeout=30)
    await context.workspace.write("source", file.data + b"+")
    return {}


CHANGING_METHODS = {
    "write": lambda file: ("protected", b""),
    "write_appended": lambda file: (file, b""),
    "copy": lambda file: (file.entry, "protected"),
    "move": lambda file: ("source", "elsewhere"),
    "delete": lambda file: ("source",),
    "set_executable": lambda file: ("source", True),
}
OTHER_METHODS = [
    *("stat", "read", "read_entry", "read_to_change", "open", "blobs", "entries", "entries_at", "contents"),
    *("look_up", "rely_on", "snapshot", "view", "mounts", "masks", "resolve"),
    *("hides_some", "note_attempts", "note_failed_read"),
    *("changes", "staged_contents", "redacted", "shows", "visible", "changeable", "check_size", "check_new_text"),
]


@tool(description="Tries each way to change a file.", access="write")
async def try_every_method(context: Context):
    file, codes = await context.workspace.read("source"), {}
    for name, arguments in CHANGING_METHODS.items():
        try:
            await getattr(context.workspace, name)(*arguments(file))
        except ToolError as error:
            codes[name] = error.info.code
    return codes


async def echo(arguments, context):
    return arguments


async def outer(invocation, proceed):
    if invocation.tool.name != "echo":
        return await proceed(invocation)
    if invocation.arguments["word"] == "veto":
        raise ToolError("vetoed", "Not that word.", kind="permission")
    output = await proceed(replace(invocation, arguments={"word": invocation.arguments["word"] + " outer"}))
    return replace(output, metadata={"seen_by": "outer"})


async def inner(invocation, proceed):
    if invocation.tool.name == "echo":
        invocation = replace(invocation, arguments={"word": invocation.arguments["word"] + " inner"})
    return await proceed(invocation)


SCHEMA = {"type": "object", "properties": {"word": {"type": "string", "maxLength": 5}}, "required": ["word"]}
TOOLS = [add, whoami, misbehave, overreach, flood, slow_copy, slow_read, slow_append, try_every_method]
TOOLS.append(Tool("echo", "Echoes.", SCHEMA, echo))


@pytest.fixture(scope="module")
def custom_server(database, s3):
    registry = builtin_registry()
    registry.register(*TOOLS)
    registry.use(outer)
    registry.use(inner)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in s3.environment().items():
            patch.setenv(name, value)
        with server_thread(database, registry, batch_timeout_seconds=3) as server:
            yield server


def custom_space(server, backend="postgres"):
    return Space(server, backend, {"source": "first"}, extra_tools=[each.name for each in TOOLS])


@pytest.fixture
def ws(custom_server):
    Gate.entered.clear()
    Gate.opened.clear()
    Gate.runs = 0
    yield custom_space(custom_server)
    Gate.opened.set()


def meanwhile(calls, change):
    """Runs `change` while the first of `calls` is inside its handler."""
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(calls)
        assert Gate.entered.wait(30)
        change()
        Gate.opened.set()
        return outcome.result()


def test_typed_and_schema_tools_are_validated_and_pass_through_middleware(ws):
    assert ws.data("add", a="2") == {"total": 3}
    result = ws.call("echo", {"word": "hi"})
    assert (result["data"], result["metadata"]) == ({"word": "hi outer inner"}, {"seen_by": "outer"})
    assert "word" in ws.error("invalid_arguments", "echo", word="too long")
    assert ws.call("echo", {"word": "veto"})["error"] == {
        "kind": "permission",
        "code": "vetoed",
        "message": "Not that word.",
    }


def test_a_handler_learns_its_session_and_turn(ws):
    result = ws.call("whoami", {}, session="s-9", turn="t-4", labels={"user": "u1"})
    assert result["metadata"] == {"cost": 3}
    assert list(result["data"].values()) == [ws.tenant, "main", "s-9", "t-4", "c0", {"user": "u1"}, False]


@pytest.mark.parametrize(
    ("how", "code"),
    [
        *((how, "tool_crashed") for how in ("raises", "exits", "cancels", "times out inside")),
        *((how, "tool_crashed") for how in ("None", "text", "set", "NaN", "surrogate")),
        ("refuses", "sold_out"),
        ("sleeps", "timeout"),
        ("ignores cancelling", "timeout"),
    ],
)
def test_a_handler_that_goes_wrong_gives_an_audited_error_and_changes_nothing(ws, how, code):
    ws.set_policy(call_timeout_seconds=0.3 if code == "timeout" else 60)
    first, again = (ws.call("misbehave", {"how": how}, turn="t") for _ in range(2))
    assert "internal detail" not in error_message(first, code)
    assert again["replayed"] == (code != "timeout")
    assert [row["error"]["code"] for row in ws.audit(type="call")] == [code, code]
    assert list(ws.files()) == ["source"]


def test_every_public_way_to_stage_a_change_asks_the_policy(ws):
    ws.set_policy(read_only_paths=["source", "protected"])
    assert ws.data("try_every_method") == dict.fromkeys(CHANGING_METHODS, "path_not_allowed")
    assert {name for name in dir(Workspace) if not name.startswith("_")} == {*CHANGING_METHODS, *OTHER_METHODS}
    assert ws.files() == {"source": b"first"}


def test_a_plug_in_does_not_run_for_a_key_that_has_just_been_revoked(ws):
    Gate.opened.set()
    ws.data("slow_read")
    ws.operator.ok("DELETE", f"{ws.home}/keys/{ws.agent.id}")
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(("slow_read", {}))}
    ws.agent.refused(401, "unauthenticated", "POST", f"{MAIN}/calls", body)
    assert Gate.runs == 1


def test_a_call_that_keeps_losing_reserves_its_file(ws):
    """The rival starts a change during every run of the call, and so would win every time."""
    rivals = []
    with ThreadPoolExecutor(8) as pool:
        call = pool.submit(ws.data, "slow_append")
        while not wait([call], 0.01).done:
            if Gate.runs > len(rivals):
                rivals.append(pool.submit(ws.put, "source", f"rival {len(rivals)}"))
                wait(rivals, 1)
                TURNS.release()
    assert (call.result(), Gate.runs) == ({}, 4)
    assert ws.get("source") == b"rival 3"
    assert ws.admin.send("GET", file_url("source"), version=5).content == b"rival 2+"


def test_a_tool_is_held_to_its_declared_access_and_result_type(ws):
    ws.error("path_not_allowed", "overreach")
    ws.error("tool_crashed", "add", a=0)


@pytest.mark.parametrize("as_list", [False, True])
def test_a_large_result_keeps_its_head_and_tail_within_the_cap(ws, as_list):
    ws.set_policy(max_result_bytes=2000)
    data = ws.data("flood", as_list=as_list)
    assert 1800 < len(json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()) <= 2000
    assert data["truncated"] is True
    assert "max_result_bytes" in data["notice"]
    head, tail = ('{"rows":[0,1,', "49999]}") if as_list else ("HEAD", "TAIL")
    text = data["output" if as_list else "text"]
    assert (text[: len(head)], text[-len(tail) :], "left out" in text) == (head, tail, True)


def test_a_large_result_is_replayed_from_the_workspaces_own_store(custom_server, backend, database):
    ws = custom_space(custom_server, backend)
    first = ws.call("flood", {}, turn="t")
    assert ws.call("flood", {}, turn="t") == first | {"replayed": True}
    where = """SELECT r.result IS NULL, b.content IS NULL FROM call_records r JOIN blobs b USING (tenant_id, sha256)
               WHERE tenant_id = $1"""
    assert [tuple(row) for row in sql(database, where, tenant_id(database, ws))] == [(True, backend == "s3")]


def test_calls_after_the_batchs_time_limit_get_timeout(ws):
    results = ws.batch(as_calls(("add", {"a": 1}), ("misbehave", {"how": "sleeps"}), ("add", {"a": 1})))
    assert results[0]["status"] == "ok"
    for result in results[1:]:
        assert "TOOLKEEP_BATCH_TIMEOUT_SECONDS" in error_message(result, "timeout")


@pytest.mark.parametrize(("sequential", "at_once"), [(False, 3), (True, 1)])
def test_neighbouring_reads_run_together_unless_sequential(ws, sequential, at_once):
    def observe():
        eventually(lambda: Gate.runs >= at_once, 2)
        ws.data("add", a=1)
        assert Gate.runs == at_once

    calls = as_calls(*[("slow_read", {})] * 3, ("slow_copy", {}), ("slow_read", {}))
    assert [r["status"] for r in meanwhile(lambda: ws.batch(calls, sequential=sequential), observe)] == ["ok"] * 5


def test_a_call_runs_again_if_a_file_that_it_read_has_changed(ws):
    meanwhile(lambda: ws.data("slow_copy"), lambda: ws.put("source", "second"))
    assert (ws.get("copy"), Gate.runs) == (b"second", 2)
    assert len(ws.audit(tool="slow_copy")) == 1


@pytest.mark.parametrize("name", ["slow_copy", "slow_read"])
def test_a_policy_that_changes_mid_call_binds_that_call(ws, name):
    result = meanwhile(lambda: ws.call(name, {}), lambda: ws.set_policy(deny_paths=["source"]))
    error_message(result, "path_not_allowed")
    assert list(ws.files()) == ["source"]


@pytest.mark.parametrize("name", ["slow_copy", "slow_read"])
@pytest.mark.parametrize("ending", ["revoked", "suspended", "deleted"])
def test_access_that_ends_mid_batch_refuses_the_rest_and_records_it(ws, name, ending):
    request = {
        "revoked": ("DELETE", f"{ws.home}/keys/{ws.agent.id}"),
        "suspended": ("PATCH", ws.home, {"suspended": True}),
        "deleted": ("DELETE", f"{ws.home}/workspaces/main"),
    }[ending]
    calls = as_calls((name, {}), ("write_file", {"path": "later", "content": ""}))
    for result in meanwhile(lambda: ws.batch(calls), lambda: ws.operator.ok(*request)):
        assert ending in error_message(result, "access_revoked")
    assert [(row["status"], row["committed"]) for row in ws.audit(type="call")] == [("error", False)] * 2


@pytest.mark.parametrize("name", ["slow_copy", "slow_read"])
def test_a_call_that_outlives_its_tenant_gets_nothing_and_leaves_nothing(ws, database, name):
    internal = tenant_id(database, ws)

    def purge():
        ws.operator.ok("DELETE", ws.home)
        eventually(lambda: not sql(database, "SELECT FROM tenants WHERE tenant_id = $1", internal))

    body = {"session_id": "s", "turn_id": "t", "calls": [{"name": name}]}
    meanwhile(lambda: ws.agent.refused(401, "unauthenticated", "POST", f"{MAIN}/calls", body), purge)
    assert [row[0] for row in sql(database, "SELECT tool FROM audit_events WHERE tenant_id = $1", internal)] == [
        "tenant.purge"
    ]


def test_a_client_that_hangs_up_does_not_interrupt_the_commit(ws):
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(("slow_copy", {}))}
    with pytest.raises(httpx.ReadTimeout):
        ws.agent.server.http.post(f"{MAIN}/calls", json=body, headers=ws.agent.headers, timeout=0.3)
    assert Gate.entered.wait(30)
    Gate.opened.set()
    assert ws.call("slow_copy", {}, turn="t")["replayed"] is True
    assert (ws.get("copy"), Gate.runs) == (b"first", 1)
