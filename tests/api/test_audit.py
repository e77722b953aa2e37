import asyncio
import hashlib
import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from tests.support.postgres import sql
from tests.support.spaces import MAIN, as_calls

FEED = "/v1/audit/feed"


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


def test_a_row_holds_the_whole_call(any_space):
    ws = any_space()
    arguments = {"path": "./f", "content": "h\u00e9"}
    body = {"session_id": "s", "turn_id": "t", "labels": {"user": "u-7"}, "calls": as_calls(("write_file", arguments))}
    response = ws.agent.send("POST", f"{MAIN}/calls", body)
    [result] = response.json()["results"]
    row = ws.admin.ok("GET", f"/v1/audit/{result['audit_id']}")
    assert row["time"].endswith("Z")
    expected = {
        "type": "call",
        "tenant": ws.tenant,
        "workspace": "main",
        "key_id": ws.agent.id,
        "key_name": None,
        "session_id": "s",
        "turn_id": "t",
        "call_id": "c0",
        "parent_id": None,
        "tool": "write_file",
        "arguments": arguments,
        "result": result["data"],
        "call_hash": hashlib.sha256(canonical(["write_file", arguments])).hexdigest(),
        "status": "ok",
        "error": None,
        "effects": result["effects"],
        "committed": True,
        "dry_run": False,
        "replayed": False,
        "approval_id": None,
        "request_id": response.headers["X-Request-Id"],
        "labels": {"user": "u-7"},
        "duration_ms": result["duration_ms"],
    }
    assert {name: row[name] for name in expected} == expected


def test_large_payloads_are_excerpts_with_their_full_size_and_hash(any_space):
    ws = any_space()
    arguments = {"path": "f", "content": "line\n" * 20_000}
    ws.data("write_file", **arguments)
    page = ws.data("read_file", path="f", limit=20_000)
    for row, part, whole in zip(ws.audit(type="call"), ("arguments", "result"), (arguments, page), strict=True):
        assert 15_000 < len(json.dumps(row[part], ensure_ascii=False, separators=(",", ":")).encode()) <= 16_384
        assert row[part].keys() == whole.keys()
        assert (row[f"{part}_truncated"], row[f"{part}_bytes"]) == (True, len(canonical(whole)))
        assert row[f"{part}_sha256"] == hashlib.sha256(canonical(whole)).hexdigest()


def test_credentials_are_masked_in_the_log_and_nowhere_else(any_space, database):
    ws = any_space()
    secret = "sk-" + uuid.uuid4().hex
    ws.call("write_file", {"path": "f", "content": f"one\n{secret}"}, labels={"key": secret})
    assert secret in ws.data("read_file", path="f")["content"]
    ws.call("write_file", json.dumps({"path": "f", "content": f"one\n{secret} and"})[:-2])
    ws.call(secret, {"password": secret[3:]})
    ws.call("read_file", {"path": secret})
    assert len(ws.audit(type="call")) == 5
    assert not sql(database, "SELECT FROM audit_events e WHERE strpos(e::text, $1) > 0", secret[3:])


def test_each_filter_and_paging_in_both_orders(any_space):
    ws = any_space(hide_hidden_paths=True)
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "other"})
    second = ws.via(agent=ws.new_key())
    results = [
        ws.call(
            "write_file", {"path": "a", "content": ""}, session="s1", turn="t1", labels={"user": "x:1", "app": "y"}
        ),
        ws.call("move_file", {"source": "a", "destination": "b"}, session="s1", turn="t2", labels={"user": "x:1"}),
        second.call("read_file", {"path": "/.env"}, session="s2", turn="t1"),
        ws.call("read_file", {"path": "a"}, session="s2", turn="t3"),
    ]
    ids = [result["audit_id"] for result in results]
    third = ws.admin.ok("GET", f"/v1/audit/{ids[2]}")["time"]
    for filters, expected in (
        ({"workspace": "main"}, [0, 1, 2, 3]),
        ({"workspace": "other"}, []),
        ({"session_id": "s1"}, [0, 1]),
        ({"turn_id": "t1"}, [0, 2]),
        ({"tool": "read_file"}, [2, 3]),
        ({"status": "ok"}, [0, 1]),
        ({"status": "error"}, [2, 3]),
        ({"error_kind": "permission"}, [2]),
        ({"path": "./a"}, [0, 1, 3]),
        ({"path": ".env"}, [2]),
        ({"key_id": second.agent.id}, [2]),
        ({"label": "user:x:1"}, [0, 1]),
        ({"label": ["user:x:1", "app:y"], "path": "a"}, [0]),
        ({"since": third}, [2, 3]),
        ({"until": third, "path": "a"}, [0, 1]),
        ({"tool": "x' OR '1'='1"}, []),
    ):
        wanted = [ids[n] for n in expected]
        assert [row["id"] for row in ws.audit(type="call", limit=1, **filters)] == wanted, filters
        assert [row["id"] for row in ws.admin.items("/v1/audit", limit=2, type="call", **filters)] == wanted[::-1]
        assert [row["id"] for row in ws.admin.ok("GET", FEED, type="call", **filters)["items"]] == wanted


def test_who_sees_which_rows(any_space):
    ws, neighbour = any_space(), any_space()
    session = uuid.uuid4().hex
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "other"})
    auditor = ws.new_key(scopes=["audit"], workspaces=["other"])
    ours, _ = (each.call("list_files", {}, session=session) for each in (ws, neighbour))
    for route in ("/v1/audit", "/v1/sessions"):
        assert [row["tenant"] for row in ws.operator.items(route, session_id=session)] == [neighbour.tenant, ws.tenant]
        assert [row["tenant"] for row in ws.admin.items(route, session_id=session)] == [ws.tenant]
        assert auditor.items(route, session_id=session) == []
    assert [row["workspace"] for row in auditor.ok("GET", FEED)["items"]] == ["other"]
    auditor.refused(404, "audit_row_not_found", "GET", f"/v1/audit/{ours['audit_id']}")


def test_sessions_are_summed_up_most_recent_first(any_space):
    ws = any_space()
    ws.batch(as_calls(("write_file", {"path": "f", "content": ""}), ("nope", {})), session="early", turn="1")
    ws.call("list_files", {}, session="middle")
    ws.call("list_files", {}, session="early", turn="2")
    sessions = ws.admin.items("/v1/sessions", limit=1)
    totals = [[each[name] for name in ("session_id", "turns", "calls", "errors", "changes")] for each in sessions]
    assert totals == [["early", 2, 3, 1, 1], ["middle", 1, 1, 0, 0]]
    times = [row["time"] for row in ws.audit(session_id="early")]
    assert (sessions[0]["started_at"], sessions[0]["last_at"]) == (times[0], times[-1])


def test_a_sessions_sums_are_the_same_before_and_after_its_rows_are_sealed(any_space):
    ws = any_space()
    for calls, turns in enumerate([1, 1, 2, 2, 3], 1):
        ws.call("nope", {}, session="long", turn=str(turns))
        ws.call("list_files", {}, session=f"short-{calls}")
        before = ws.admin.items("/v1/sessions", limit=2)
        assert [each["session_id"] for each in before[:2]] == [f"short-{calls}", "long"]
        assert (len(before), before[1]["calls"], before[1]["errors"], before[1]["turns"]) == (
            calls + 1,
            calls,
            calls,
            turns,
        )
        if calls % 2:
            ws.admin.ok("POST", "/v1/audit/verify")
            assert ws.admin.items("/v1/sessions", limit=2) == before
    assert ws.admin.items("/v1/sessions", until=before[0]["last_at"], since=before[1]["last_at"]) == [before[1]]


def test_pages_across_tenants_and_across_a_keys_workspaces_merge_in_order(any_space):
    spaces, session = [any_space() for _ in range(3)], uuid.uuid4().hex
    cursor = spaces[0].operator.ok("GET", FEED, cursor="now")["next_cursor"]
    labels = {"run": session}
    ids = [
        spaces[n].call("list_files", {}, session=session, labels=labels)["audit_id"] for n in (0, 1, 1, 1, 2, 0, 2, 2)
    ]
    operator = spaces[0].operator
    for filters in ({"session_id": session}, {"label": f"run:{session}"}):
        assert [row["id"] for row in operator.items("/v1/audit", limit=1, order="asc", **filters)] == ids
        assert [row["id"] for row in operator.items("/v1/audit", limit=3, **filters)] == ids[::-1]
        assert [row["id"] for row in operator.ok("GET", FEED, cursor=cursor, limit=5, **filters)["items"]] == ids[:5]

    ws = spaces[0]
    for name in ("a", "b", "hidden"):
        ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": name})
    for name in ("a", "hidden", "b", "a"):
        ws.admin.ok("PUT", f"/v1/workspaces/{name}/files/f", b"")
    auditor = ws.new_key(scopes=["audit"], workspaces=["a", "b"])
    assert [row["workspace"] for row in auditor.items("/v1/audit", limit=1, type="file")] == ["a", "b", "a"]
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/b")
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "b"})
    ws.admin.ok("PUT", "/v1/workspaces/b/files/f", b"")
    assert [row["workspace"] for row in auditor.items("/v1/audit", limit=1, type="file")] == ["a", "b", "a"]


def test_a_tenant_can_keep_only_hashes(any_space, database):
    ws, word = any_space(), f"quince{uuid.uuid4().hex}"
    ws.operator.ok("PATCH", ws.home, {"audit_payloads": "hash"})
    arguments = {"path": "f", "content": f"the {word} is ripe\n"}
    ws.data("write_file", **arguments)
    page = ws.data("read_file", path="f")
    assert word in ws.error("no_match", "edit_file", path="f", old_string=f"the {word} is rife", new_string="")
    ws.call(f"say {word}", {})
    ws.agent.refused(422, "invalid_request", "POST", f"{MAIN}/calls", {word: word})
    assert not sql(database, "SELECT FROM audit_events e WHERE strpos(e::text, $1) > 0", word)
    write, read, edit, _ = ws.audit(type="call")
    assert (write["arguments"], write["arguments_truncated"], write["effects"][0]["path"]) == (None, True, "f")
    assert write["arguments_sha256"] == hashlib.sha256(canonical(arguments)).hexdigest()
    assert (read["result"], read["result_sha256"]) == (None, hashlib.sha256(canonical(page)).hexdigest())
    assert edit["error"]["code"] == "no_match"
    assert ws.admin.ok("POST", "/v1/audit/verify")["ok"]


async def test_the_feed_waits_for_a_row_that_commits_late(any_space, database):
    ws = any_space()
    start = ws.admin.ok("GET", FEED)
    assert ws.admin.ok("GET", FEED, cursor=start["next_cursor"]) == {"items": [], "next_cursor": start["next_cursor"]}

    connection = await asyncpg.connect(database)
    columns = await connection.fetchval(
        """SELECT string_agg(column_name, ',') FROM information_schema.columns
           WHERE table_name = 'audit_events' AND column_name NOT IN ('seq', 'id', 'time')"""
    )
    late = str(uuid.uuid4())
    async with connection.transaction():
        copy = f"INSERT INTO audit_events (id, {columns}) SELECT $1, {columns} FROM audit_events WHERE id = $2"
        await connection.execute(copy, late, start["items"][0]["id"])
        prompt = ws.call("list_files", {})["audit_id"]
        during = await asyncio.to_thread(ws.admin.ok, "GET", FEED, cursor=start["next_cursor"])
    await connection.close()
    after = ws.admin.ok("GET", FEED, cursor=during["next_cursor"])
    assert [row["id"] for row in during["items"] + after["items"]] == [late, prompt]


def test_a_follower_sees_each_row_once_while_two_processes_write(any_space, replica):
    ws = any_space()
    with ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(via.call, "list_files", {}) for via in [ws, ws.via(replica)] * 100]
        seen, cursor, finished, page = [], None, False, {"items": []}
        while page["items"] or not finished:
            finished = all(call.done() for call in calls)
            page = ws.admin.ok("GET", FEED, type="call", **{"cursor": cursor} if cursor else {})
            seen += [row["id"] for row in page["items"]]
            cursor = page["next_cursor"]
    assert sorted(seen) == sorted(call.result()["audit_id"] for call in calls)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE audit_events SET tool = 'x'",
        "DELETE FROM audit_events",
        "TRUNCATE audit_events",
        "DELETE FROM audit_checkpoints",
    ],
)
def test_rows_are_append_only_even_for_the_owner(server, database, change):
    with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
        sql(database, change)


def test_a_request_that_is_refused_whole_is_found_by_its_session(any_space, database):
    ws = any_space()
    body = {"session_id": "s9", "turn_id": "t", "calls": as_calls(("delete_file", {"path": "f"}))}
    ws.new_key(scopes=["audit"]).refused(403, "missing_scope", "POST", f"{MAIN}/calls", body)
    ws.agent.refused(403, "missing_scope", "GET", f"{MAIN}/files/f", None, {"Toolkeep-Session-Id": "s9"})
    ws.operator.ok("DELETE", f"{ws.home}/keys/{ws.agent.id}")
    ws.agent.refused(401, "unauthenticated", "POST", f"{MAIN}/calls", body)
    sql(database, "UPDATE api_keys SET revoked_at = now() - interval '25 hours' WHERE key_id = $1", ws.agent.id)
    ws.agent.refused(401, "unauthenticated", "POST", f"{MAIN}/calls", body)
    rows = [(row["error"]["code"], row["arguments"]) for row in ws.audit(session_id="s9", error_kind="permission")]
    assert rows == [("missing_scope", body), ("missing_scope", {"path": "f"}), ("unauthenticated", body)]
    assert len(ws.audit(path="f")) == 3


def test_the_operators_slips_do_not_name_one_tenant_in_anothers_log(any_space):
    ws, other = any_space(), any_space()
    ws.admin.refused(409, "tenant_exists", "POST", "/v1/admin/tenants", {"id": other.tenant})
    assert other.tenant not in str(ws.audit())


def test_a_secret_is_masked_in_rows_that_show_only_its_line(any_space):
    key_line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
    ws = any_space({"c.yml": f"password: correcthorse42\n-----BEGIN PRIVATE KEY-----\n{key_line}\n"})
    for name, arguments in (("read_file", {}), ("read_file", {"offset": 3}), ("grep", {"pattern": "horse|MII"})):
        ws.data(name, path="c.yml", **arguments)
    assert not any(secret in str(ws.audit()) for secret in ("correcthorse", key_line[:20]))


def test_a_follower_can_start_from_now(any_space):
    ws = any_space()
    cursor = ws.admin.ok("GET", FEED, cursor="now")["next_cursor"]
    audit_id = ws.call("list_files", {})["audit_id"]
    assert [row["id"] for row in ws.admin.ok("GET", FEED, cursor=cursor)["items"]] == [audit_id]
