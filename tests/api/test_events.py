import asyncio
import json

import pytest

from tests.support.servers import server_thread
from tests.support.spaces import MAIN, Space, as_calls
from tests.support.waiting import eventually
from toolkeep.toolkit import Context, tool
from toolkeep.tools import builtin_registry

STREAM = {"Accept": "text/event-stream"}


def request(calls, **options):
    return {"session_id": "s", "turn_id": "t", "calls": calls, **options}


def events(ws, body):
    response = ws.agent.send("POST", f"{MAIN}/calls", body, STREAM)
    assert response.headers["content-type"] == "text/event-stream"
    blocks = (block.split("\n") for block in response.text.split("\n\n") if block)
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in blocks]


def test_each_call_starts_and_ends_and_then_comes_the_usual_body(any_space):
    ws = any_space()
    calls = as_calls(
        ("write_file", {"path": "f", "content": "a\n\nb"}), ("nope\ud800", "{"), ("read_file", {"path": "f"})
    )
    *each, (last, body) = events(ws, request(calls, render="text"))
    order = [("start", "c0"), ("end", "c0"), ("start", "c1"), ("start", "c2"), ("end", "c1"), ("end", "c2")]
    assert [(name, data["id"]) for name, data in each] == order
    assert (last, body["results"]) == ("done", [data for name, data in each if name == "end"])
    anthropic = request([{"type": "tool_use", "id": "x", "name": "list_files", "input": {}}], format="anthropic")
    assert events(ws, anthropic)[-1][1]["messages"][0]["content"][0]["tool_use_id"] == "x"
    ws.agent.refused(422, "batch_too_large", "POST", f"{MAIN}/calls", request([{}] * 129), STREAM)


@pytest.fixture(scope="module")
def chatty(database):
    @tool(description="Reports progress.", access="write", opt_in=False)
    async def build(context: Context):
        context.update("half way")
        await asyncio.sleep(0.5)
        await context.workspace.write("built", b"1")
        return {}

    registry = builtin_registry()
    registry.register(build)
    with server_thread(database, registry) as server:
        yield server


def test_updates_arrive_while_a_call_runs_and_hanging_up_does_not_stop_the_batch(chatty):
    ws = Space(chatty)
    body = request(as_calls(("build", {}), ("write_file", {"path": "after", "content": "2"})))
    with chatty.http.stream("POST", f"{MAIN}/calls", json=body, headers=ws.agent.headers | STREAM) as response:
        lines = response.iter_lines()
        assert next(line for line in lines if line in ("event: update", "event: end")) == "event: update"
        assert json.loads(next(lines)[6:]) == {"id": "c0", "name": "build", "message": "half way"}
    eventually(lambda: ws.files() == {"after": b"2", "built": b"1"})
