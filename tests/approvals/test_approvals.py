from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.postgres import sql
from tests.support.spaces import MAIN, as_calls, error_message, file_url
from tests.support.waiting import eventually

APPEND = ("append_file", {"path": "prod/a", "content": "more\n"})
READ = ("read_file", {"path": "prod/a"})


@pytest.fixture
def ws(any_space):
    return any_space({"prod/a": "one\n"}, extra_tools=["append_file"], approval=[{"paths": ["prod/"]}])


def statuses(results):
    return [result["status"] for result in results]


def test_nothing_changes_before_approval_and_an_approved_call_runs_once(space, replica):
    ws = space({"prod/a": "one\n"}, extra_tools=["append_file"], approval=[{"paths": ["prod/"]}])
    calls = as_calls(("write_file", {"path": "free", "content": "1"}), APPEND, READ, ("delete_file", {"path": "free"}))
    first = ws.batch(calls, turn="t")
    assert statuses(first) == ["ok", "pending", "pending", "pending"]
    assert ws.batch(calls, turn="t")[1]["approval_id"] == first[1]["approval_id"]
    assert ws.files() == {"free": b"1", "prod/a": b"one\n"}
    reviewer = ws.via(replica, ws.new_key(scopes=["review"])).agent
    (asked,) = reviewer.items("/v1/approvals", status="pending")
    assert (asked["tool"], asked["arguments"], asked["key_id"]) == (*APPEND, ws.agent.id)
    assert asked["diff"].endswith(" one\n+more\n")
    decided = reviewer.ok("POST", f"/v1/approvals/{asked['id']}", {"decision": "approve"})
    assert (decided["status"], decided["decided_by"]) == ("approved", reviewer.id)
    assert ws.get("prod/a") == b"one\n"
    with ThreadPoolExecutor(4) as pool:
        rounds = list(pool.map(lambda each: each.batch(calls, turn="t"), [ws, ws.via(replica)] * 2))
    assert [statuses(results) for results in rounds] == [["ok"] * 4] * 4
    assert ws.files() == {"prod/a": b"one\nmore\n"}
    (review,) = ws.audit(type="review")
    assert (review["key_id"], review["approval_id"], review["session_id"]) == (reviewer.id, asked["id"], "s")
    assert [row["approval_id"] for row in ws.audit(tool="append_file") if row["committed"]] == [asked["id"]]
    assert len(ws.audit(status="pending")) == 6
    assert ws.call(*APPEND)["approval_id"] != asked["id"]


def test_one_approval_covers_one_of_many_identical_calls(any_space, replica):
    ws = any_space({"a": "1"}, approval=[{"tools": ["read_file"]}])
    ws.decide(ws.call("read_file", {"path": "a"}))
    assert ws.call("read_file", {"path": "a"}, session="other")["status"] == "pending"
    assert ws.via(agent=ws.new_key()).call("read_file", {"path": "a"})["status"] == "pending"
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda each: each.call("read_file", {"path": "a"}), [ws, ws.via(replica)] * 3))
    assert sorted(statuses(results)) == ["ok", *["pending"] * 5]
    assert all(result["data"] is None for result in results if result["status"] == "pending")


def test_a_denial_reaches_the_model_with_its_reason(ws):
    body = {"session_id": "s", "turn_id": "t", "format": "anthropic"}
    body["calls"] = [{"type": "tool_use", "id": "u1", "name": APPEND[0], "input": APPEND[1]}]
    held = ws.agent.ok("POST", f"{MAIN}/calls", body)
    assert held["pending"] and "messages" not in held
    ws.decide(held["results"][0], "deny", reason="Not during the freeze.")
    ws.put("prod/a", "changed meanwhile")
    for _ in range(2):
        denied = ws.agent.ok("POST", f"{MAIN}/calls", body)
        assert not denied["pending"]
        assert "Not during the freeze." in error_message(denied["results"][0] | {"data": None}, "approval_denied")
        assert "Not during the freeze." in str(denied["messages"])
    assert ws.get("prod/a") == b"changed meanwhile"


def test_an_approval_covers_only_the_previewed_change(ws):
    first = ws.call(*APPEND, turn="t")
    ws.decide(first)
    ws.put("prod/a", "other\n")
    second = ws.call(*APPEND, turn="t")
    assert second["status"] == "pending"
    listed = [(each["id"], each["status"]) for each in ws.admin.items("/v1/approvals", limit=1)]
    assert listed == [(second["approval_id"], "pending"), (first["approval_id"], "superseded")]


@pytest.mark.parametrize("approved", [False, True])
def test_an_approval_expires(ws, database, approved):
    held = ws.call(*APPEND, turn="t")
    route = f"/v1/approvals/{held['approval_id']}"
    if approved:
        ws.decide(held)
    sql(database, "UPDATE approvals SET expires_at = now() WHERE approval_id = $1", held["approval_id"])
    assert ws.admin.items("/v1/approvals", status="pending") == []
    assert "expired" in ws.admin.refused(409, "already_decided", "POST", route, {"decision": "approve"})
    error_message(ws.call(*APPEND, turn="t"), "approval_expired")
    assert ws.admin.ok("GET", route)["status"] == "expired"
    assert ws.call(*APPEND)["status"] == "pending"


def test_a_waiting_batch_goes_on_once_another_replica_has_the_decision(ws, replica):
    assert ws.call(*APPEND, wait_seconds=0.1)["status"] == "pending"
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ws.batch, as_calls(APPEND, READ), wait_seconds=60)
        eventually(lambda: len(ws.audit(status="pending")) == 2)
        ws.via(replica).decide(ws.audit(status="pending")[0])
        assert waiting.result()[1]["data"]["content"] == "1\tone\n2\tmore"


def test_who_may_decide(ws, any_space):
    both = ws.new_key(scopes=["call", "review"])
    held = ws.via(agent=both).call(*APPEND)
    route, approve = f"/v1/approvals/{held['approval_id']}", {"decision": "approve"}
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "other"})
    both.refused(403, "own_call", "POST", route, approve)
    ws.agent.refused(403, "missing_scope", "POST", route, approve)
    for outsider in (any_space().new_key(scopes=["review"]), ws.new_key(scopes=["review"], workspaces=["other"])):
        outsider.refused(404, "approval_not_found", "POST", route, approve)
        assert outsider.items("/v1/approvals") == []
    once = {"Idempotency-Key": "k"}
    assert ws.operator.ok("POST", route, approve, once) == ws.operator.ok("POST", route, approve, once)
    ws.admin.refused(409, "already_decided", "POST", route, {"decision": "deny"})


def test_invalid_calls_and_dry_runs_neither_ask_nor_use_up(ws):
    ws.error("no_match", "edit_file", path="prod/a", old_string="none", new_string="x")
    ws.error("path_conflict", "write_file", path="prod/a/b", content="x")
    assert "+more" in ws.call(*APPEND, dry_run=True)["diff"]
    assert ws.admin.items("/v1/approvals") == []
    ws.decide(ws.call(*APPEND))
    ws.call(*APPEND, dry_run=True)
    assert ws.call(*APPEND)["status"] == "ok"
    ws.set_policy(approval=[{"tools": ["read_file"]}])
    error_message(ws.call(*READ, dry_run=True), "dry_run_unsupported")


def test_rules_match_by_tool_and_path_and_no_other_door_gets_round_them(ws):
    assert ws.call("move_file", {"source": "prod/a", "destination": "b"})["status"] == "pending"
    assert ws.call(*READ)["status"] == "ok"
    uploader = ws.new_key(scopes=["files"])
    uploader.refused(403, "approval_required", "PUT", file_url("prod/new"), b"x")
    uploader.refused(403, "approval_required", "DELETE", file_url("prod/a"))
    uploader.ok("PUT", file_url("free"), b"x")
    strict = ws.via(agent=ws.new_key(policy={"approval": [{"tools": ["delete_file"], "paths": ["free"]}]}))
    assert strict.call("write_file", {"path": "free", "content": ""})["status"] == "ok"
    assert statuses([strict.call("delete_file", {"path": "free"}), strict.call(*APPEND)]) == ["pending"] * 2
    misspelt = {"policy": {"approval": [{"tools": ["delete"]}]}}
    assert "delete" in ws.operator.refused(422, "invalid_request", "PATCH", f"{ws.home}/workspaces/main", misspelt)


def test_over_mcp_calling_again_collects_the_result(ws):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": APPEND[0], "arguments": APPEND[1]}}
    headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    held = ws.agent.ok("POST", f"{MAIN}/mcp", message, headers)["result"]
    assert held["isError"] and "same call later" in held["content"][0]["text"]
    ws.decide(held["structuredContent"])
    assert not ws.agent.ok("POST", f"{MAIN}/mcp", message, headers)["result"]["isError"]
    assert ws.get("prod/a") == b"one\nmore\n"
    ws.set_policy(max_calls_per_session=5)
    refused = ws.agent.ok("POST", f"{MAIN}/mcp", message, headers)["result"]
    assert refused["structuredContent"]["error"]["code"] == "session_required"


def test_a_batch_of_held_reads_needs_each_decision_only_once(any_space):
    ws = any_space(dict.fromkeys("abc", "1"), approval=[{"tools": ["read_file"]}])
    calls = as_calls(*(("read_file", {"path": path}) for path in "abc"))
    for position, decision in enumerate(["approve", "deny", "approve"]):
        results = ws.batch(calls, turn="t")
        assert statuses(results).index("pending") == position
        ws.decide(results[position], decision)
    results = ws.batch(calls, turn="t")
    assert statuses(results) == ["ok", "error", "ok"]
    assert [result["replayed"] for result in results] == [True, True, False]
    assert statuses(ws.batch(calls, turn="later")) == ["pending"] * 3


def test_sending_a_held_batch_again_costs_the_session_nothing(ws):
    ws.set_policy(max_calls_per_session=3)
    calls = as_calls(READ, ("write_file", {"path": "free", "content": ""}), APPEND)
    for _ in range(4):
        held = ws.batch(calls, turn="t")
        assert statuses(held) == ["ok", "ok", "pending"]
    ws.decide(held[2])
    assert statuses(ws.batch(calls, turn="t")) == ["ok"] * 3
    error_message(ws.call(*READ), "budget_exhausted")
