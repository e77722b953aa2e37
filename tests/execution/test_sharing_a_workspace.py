"""Leases, a session's budgets and a tenant's rate."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.postgres import sql
from tests.support.spaces import MAIN, as_calls, error_message, file_url
from tests.support.waiting import eventually

LEASES = f"{MAIN}/leases"
READ, WRITE = ("read_file", {"path": "a"}), ("write_file", {"path": "a", "content": "2"})
MISSING = ("read_file", {"path": "none"})


def lease(session, access, seconds=60):
    return {"session_id": session, "access": access, "ttl_seconds": seconds}


def codes(results):
    return [result["error"] and result["error"]["code"] for result in results]


def test_a_write_lease_keeps_other_sessions_out_until_it_is_released(any_space, replica):
    ws = any_space({"a": "1"}, extra_tools=["todo_write"])
    held = ws.agent.ok("POST", LEASES, lease("owner", "write"))
    calls = as_calls(READ, ("todo_write", {"todos": []}), WRITE)
    assert codes(ws.via(replica).batch(calls, turn="t")) == ["workspace_locked", None, "workspace_locked"]
    assert codes(ws.batch(calls, session="owner")) == [None] * 3
    ws.agent.refused(409, "workspace_locked", "POST", LEASES, lease("other", "read"))
    ws.new_key(scopes=["files"]).refused(409, "workspace_locked", "PUT", file_url("a"), b"x")
    ws.admin.refused(409, "workspace_locked", "POST", f"{MAIN}/undo", {"session_id": "owner"})
    assert ws.agent.ok("POST", LEASES, lease("owner", "read", 1)) == held
    assert ws.agent.ok("GET", LEASES)["items"] == [held]
    for _ in range(2):
        assert ws.agent.send("DELETE", f"{LEASES}/{held['id']}").status_code == 204
    assert codes(ws.batch(calls, turn="t")) == [None] * 3
    assert [row["session_id"] for row in ws.audit(tool="lease.release")] == ["owner", None]


def test_readers_share_and_a_lease_runs_out(any_space):
    ws = any_space({"a": "1"})
    ws.agent.ok("POST", LEASES, lease("s", "read"))
    other = ws.agent.ok("POST", LEASES, lease("other", "read"))
    ws.agent.refused(409, "workspace_locked", "POST", LEASES, lease("s", "write"))
    assert codes(ws.batch(as_calls(READ, WRITE))) == [None, "workspace_locked"]
    assert ws.call(*WRITE, dry_run=True)["status"] == "ok"
    ws.agent.ok("DELETE", f"{LEASES}/{other['id']}")
    ws.agent.ok("POST", LEASES, lease("brief", "read", 0.3))
    eventually(lambda: ws.call(*WRITE)["status"] == "ok")
    ws.new_key(policy={"read_only": True}).refused(403, "read_only", "POST", LEASES, lease("s", "write"))


def test_a_lease_belongs_to_its_key(any_space):
    ws = any_space({"a": "1"})
    held, other = ws.agent.ok("POST", LEASES, lease("s", "write")), ws.new_key()
    other.refused(403, "not_lease_holder", "DELETE", f"{LEASES}/{held['id']}")
    other.refused(409, "workspace_locked", "POST", LEASES, lease("s", "read"))
    assert codes(ws.via(agent=other).batch(as_calls(READ, WRITE), session="s")) == ["workspace_locked"] * 2
    ws.new_key(scopes=["files"]).refused(
        409, "workspace_locked", "GET", file_url("a"), None, {"Toolkeep-Session-Id": "s"}
    )
    assert ws.agent.ok("GET", LEASES)["items"] == [held]
    ws.admin.ok("DELETE", f"{LEASES}/{held['id']}")
    assert codes(ws.via(agent=other).batch(as_calls(READ, WRITE))) == [None] * 2


@pytest.mark.parametrize("ending", ["revoked", "expired"])
def test_a_lease_ends_with_its_key(any_space, database, ending):
    ws = any_space({"a": "1"})
    holder = ws.new_key()
    holder.ok("POST", LEASES, lease("s", "write"))
    assert codes([ws.call(*READ)]) == ["workspace_locked"]
    if ending == "revoked":
        ws.operator.ok("DELETE", f"{ws.home}/keys/{holder.id}")
    else:
        sql(database, "UPDATE api_keys SET expires_at = now() WHERE key_id = $1", holder.id)
    assert codes(ws.batch(as_calls(READ, WRITE))) == [None] * 2
    assert ws.agent.ok("GET", LEASES)["items"] == []
    assert ws.agent.ok("POST", LEASES, lease("s", "write"))["key_id"] == ws.agent.id


def test_one_of_many_sessions_gets_the_write_lease(any_space, replica):
    ws = any_space()
    agents = [ws.agent, ws.via(replica).agent] * 4
    with ThreadPoolExecutor(8) as pool:
        taken = pool.map(lambda n: agents[n].send("POST", LEASES, lease(str(n), "write")).status_code, range(8))
    assert sorted(taken) == [201] + [409] * 7


def test_a_session_gets_exactly_its_calls_across_replicas(any_space, replica):
    ws = any_space({"a": "1"}, max_calls_per_session=7)
    assert ws.call(*WRITE, turn="t")["status"] == "ok"
    with ThreadPoolExecutor(6) as pool:
        rounds = pool.map(lambda each: codes(each.batch(as_calls(READ, READ, WRITE))), [ws, ws.via(replica)] * 3)
    every = [code for results in rounds for code in results]
    assert (every.count(None), every.count("budget_exhausted")) == (6, 12)
    assert ws.call(*WRITE, turn="t")["replayed"]
    assert ws.call(*READ, session="another")["status"] == "ok"


def test_a_session_that_is_refused_keeps_its_spent_budget_from_expiring(any_space, database):
    ws = any_space({"a": "1"}, max_calls_per_session=1)
    ws.data("read_file", path="a")
    ours = "tenant_id = (SELECT tenant_id FROM tenants WHERE slug = $1)"
    sql(database, f"UPDATE session_budgets SET updated_at = '2000-01-01' WHERE {ours}", ws.tenant)
    ws.error("budget_exhausted", "read_file", path="a")
    query = f"SELECT calls, updated_at > now() - interval '1 hour' FROM session_budgets WHERE {ours}"
    assert [tuple(row) for row in sql(database, query, ws.tenant)] == [(1, True)]


def test_the_same_failing_call_is_stopped_until_the_session_tries_something_else(any_space):
    ws = any_space({"a": "1"}, key={"policy": {"max_repeated_failures": 2}})
    assert codes(ws.batch(as_calls(*[MISSING] * 4))) == ["file_not_found"] * 2 + ["budget_exhausted"] * 2
    assert "max_repeated_failures" in error_message(ws.call(*MISSING), "budget_exhausted")
    assert codes(ws.batch(as_calls(READ, MISSING))) == [None, "file_not_found"]


def test_a_tenants_rate_holds_across_replicas_and_says_when_to_come_back(any_space, replica):
    ws, neighbour = any_space({"a": "1"}), any_space({"a": "1"})
    ws.set_tenant(limits={"calls_per_second": 0.01})
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(READ, READ)}
    ws.agent.ok("POST", f"{MAIN}/calls", body)
    for headers in ({}, {"Accept": "text/event-stream"}):
        refused = ws.via(replica).agent.send("POST", f"{MAIN}/calls", body, headers)
        assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited")
        assert 100 < int(refused.headers["retry-after"]) <= 200
    assert [row["error"]["code"] for row in ws.audit(type="request")] == ["rate_limited"] * 2
    assert neighbour.call(*READ)["status"] == "ok"
    ws.set_tenant(limits={"calls_per_second": 100})
    assert ws.call(*READ)["status"] == "ok"


def test_a_tenant_runs_only_so_many_requests_at_once(any_space):
    ws = any_space({"a": "1"}, approval=[{}])
    ws.set_tenant(limits={"concurrent_calls": 1})
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(READ)}
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ws.call, *WRITE, wait_seconds=60)
        held = eventually(lambda: ws.audit(status="pending"))[0]
        ws.agent.refused(429, "too_many_calls", "POST", f"{MAIN}/calls", body)
        ws.decide(held)
        assert waiting.result()["status"] == "ok"
    ws.agent.ok("POST", f"{MAIN}/calls", body)
