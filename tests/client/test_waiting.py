"""Waiting out an approval, and a tenant's rate."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.support.spaces import as_calls
from tests.support.waiting import eventually
from toolkeep.client import ApiError, requests

CALLS = as_calls(("append_file", {"path": "free", "content": "+"}), ("append_file", {"path": "held", "content": "+"}))
TURN = {"session_id": "s", "turn_id": "t"}


@pytest.fixture
def ws(any_space):
    return any_space({"free": "", "held": ""}, extra_tools=["append_file"], approval=[{"paths": ["held"]}])


@pytest.fixture
def short_rounds(monkeypatch):
    monkeypatch.setattr(requests, "_LONGEST_POLL_SECONDS", 0.05)
    monkeypatch.setattr(requests, "_SHORTEST_POLL_SECONDS", 0.05)


@contextmanager
def reviewer(ws, once, **decision):
    def decide():
        eventually(once)
        [approval] = eventually(lambda: ws.admin.items("/v1/approvals", status="pending"))
        ws.admin.ok("POST", f"/v1/approvals/{approval['id']}", decision)

    with ThreadPoolExecutor() as pool:
        decided = pool.submit(decide)
        yield
        decided.result()


@pytest.mark.parametrize("method", ["run", "stream"])
async def test_a_batch_is_sent_again_until_it_is_decided(connect, ws, gateway, short_rounds, method):
    gateway.faults = [None, "lost", None, "lost"]
    async with connect(gateway.url, ws.agent.token, retries=1) as keep:
        with reviewer(ws, lambda: len(gateway.seen) > 5, decision="approve"):
            ran = await getattr(keep, method)("main", iter(CALLS), **TURN)
    if method == "stream":
        [ran] = [event["data"] for event in ran if event["event"] == "done"]
    assert (ran["pending"], [result["status"] for result in ran["results"]]) == (False, ["ok", "ok"])
    assert ws.files() == {"free": b"+", "held": b"+"}
    [body] = map(json.loads, set(gateway.bodies))
    assert body["wait_seconds"] == 0.05


async def test_a_denial_ends_the_wait_and_reaches_the_model(connect, ws, server):
    blocks = [{"type": "tool_use", "id": "c", "name": "delete_file", "input": {"path": "held"}}]
    async with connect(server.url, ws.agent.token) as keep:
        with reviewer(ws, lambda: True, decision="deny", reason="Keep it."):
            ran = await keep.run("main", blocks, format="anthropic", **TURN)
    assert "Keep it." in json.dumps(ran["messages"])


async def test_the_wait_can_be_bounded_or_turned_off(connect, ws, gateway):
    delete = ("main", "delete_file", {"path": "held"})
    async with connect(gateway.url, ws.agent.token, wait_seconds=0, timeout=40) as keep:
        held = await keep.call(*delete, session_id="s")
        assert (held["status"], "wait_seconds" in json.loads(gateway.bodies[0])) == ("pending", False)
        again = await keep.call(*delete, session_id="s", wait_seconds=0.2)
        assert (again["status"], again["approval_id"], len(gateway.seen)) == ("pending", held["approval_id"], 2)
        await asyncio.to_thread(ws.admin.ok, "POST", f"/v1/approvals/{held['approval_id']}", {"decision": "approve"})
        assert (await keep.call(*delete, session_id="s", wait_seconds=3000))["status"] == "ok"
    assert json.loads(gateway.bodies[-1])["wait_seconds"] == 20


async def test_a_tenants_rate_is_waited_for_as_long_as_the_service_asks(connect, ws, server, pauses):
    ws.operator.ok("PATCH", ws.home, {"limits": {"calls_per_second": 0.01}})
    async with connect(server.url, ws.agent.token, retries=1) as keep:
        await keep.call("main", "list_files", session_id="s")
        with pytest.raises(ApiError, match="rate_limited"):
            await keep.call("main", "list_files", session_id="s")
    assert pauses == [pytest.approx(80, abs=20)]
