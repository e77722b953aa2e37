"""The part that the frameworks' adapters share."""

from dataclasses import replace

import pytest

from tests.support.spaces import Space
from toolkeep.client import ApiError, AsyncToolkeep, Toolkeep
from toolkeep.client.bridge import Bridge, Call

WRITE = Call("s", "t1", "call_0" * 500, "write_file", '{"path": "prod/a", "content": "x"}')


@pytest.fixture
def ws(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return Space(server, approval=[{"paths": ["prod/"]}], key={"scopes": ["call", "review"]})


def test_an_answer_reaches_the_approval_that_a_repeated_call_shares(ws, server):
    with Toolkeep(server.url, ws.agent.token) as keep, Toolkeep(server.url, server.admin_token) as reviewer:
        bridge, again = Bridge(keep, "main", reviewer=reviewer), replace(WRITE, turn_id="t2")
        assert bridge.call(WRITE).approval_id == bridge.call(again).approval_id is not None
        bridge.decide(again, True)
        first, second = bridge.call(again), bridge.call(again)
    assert (first.approval_id, first.is_error, second.result["replayed"]) == (None, False, True)
    assert ws.files() == {"prod/a": b"x"}


async def test_a_decision_made_elsewhere_stands_and_no_key_decides_on_its_own_call(ws, server):
    async with AsyncToolkeep(server.url, ws.agent.token) as keep:
        bridge = Bridge(keep, "main", reviewer=keep)
        held = await bridge.acall(WRITE)
        with pytest.raises(ApiError, match="own_call"):
            await bridge.adecide(WRITE, True)
        ws.decide(held.result, "deny", reason="Not today")
        with Toolkeep(server.url, server.admin_token) as bridge.reviewer:
            await bridge.adecide(WRITE, True, approval_id=held.approval_id)
        denied = await bridge.acall(WRITE)
        with pytest.raises(TypeError, match="needs a Toolkeep client"):
            bridge.call(WRITE)
    assert denied.is_error
    assert denied.text == "error (approval_denied): A reviewer denied this call: Not today"


@pytest.mark.parametrize("approved", [True, False])
def test_an_answer_does_not_reach_another_call_that_has_the_same_ids(approved, ws, server):
    with Toolkeep(server.url, ws.agent.token) as keep, Toolkeep(server.url, server.admin_token) as reviewer:
        bridge = Bridge(keep, "main", reviewer=reviewer)
        shown = bridge.call(WRITE).approval_id
        bridge.call(replace(WRITE, arguments={"path": "prod/b", "content": "y"}))
        bridge.decide(WRITE, approved)
    assert decided(ws) == [shown]


@pytest.mark.parametrize("turn_id", ["t1", "t2"])
def test_a_yes_does_not_reach_another_persons_call_in_a_session_of_the_same_name(turn_id, ws, server):
    with (
        Toolkeep(server.url, ws.person("ada").agent.token) as ada,
        Toolkeep(server.url, ws.person("bob").agent.token) as bob,
        Toolkeep(server.url, server.admin_token) as reviewer,
    ):
        bridge = Bridge(ada, "main", reviewer=reviewer)
        shown = bridge.call(WRITE).approval_id
        Bridge(bob, "main").call(WRITE)
        bridge.decide(replace(WRITE, turn_id=turn_id), True)
    assert decided(ws) == [shown]


def decided(ws):
    return [each["id"] for each in ws.admin.items("/v1/approvals") if each["status"] != "pending"]
