import itertools
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.postgres import sql, tenant_id
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, error_message

GROW = {"path": "log", "old_string": "END", "new_string": "entry END"}


def test_a_repeat_returns_the_first_result_and_changes_nothing(space, replica):
    ws = space({"log": "END"})
    first = ws.call("edit_file", GROW, turn="1")
    respelled = json.dumps(dict(reversed(GROW.items())), indent=1)
    assert ws.via(replica).call("edit_file", respelled, turn="1") == first | {"replayed": True}
    ws.set_policy(read_only=True)
    assert ws.call("edit_file", GROW, turn="1") == first | {"replayed": True}
    assert ws.get("log") == b"entry END"
    rows = [(row["committed"], row["replayed"], row["replay_of"]) for row in ws.audit(type="call")]
    assert rows == [(True, False, None), *[(False, True, first["audit_id"])] * 2]


def test_any_difference_in_identity_makes_a_new_call(any_space):
    ws = any_space({"log": "END"})
    call = {"id": "c", "name": "edit_file", "arguments": GROW}
    results = [
        *ws.batch([call], turn="1"),
        *ws.batch([call], turn="2"),
        *ws.batch([call], turn="1", session="other"),
        *ws.batch([call | {"id": "d"}], turn="1"),
        *ws.batch([call | {"arguments": GROW | {"replace_all": True}}], turn="1"),
    ]
    assert not any(result["replayed"] for result in results)
    assert ws.get("log").count(b"entry") == 5


def test_a_resent_batch_replays_its_failures_and_reads_again(space):
    ws = space()
    calls = [
        {"name": "edit_file", "arguments": GROW},
        {"name": "write_file", "arguments": {"path": "log", "content": "END"}},
        {"name": "edit_file", "arguments": GROW},
        {"name": "read_file", "arguments": {"path": "log"}},
    ]
    first = ws.batch(calls, turn="1")
    ws.put("log", "changed END")
    again = ws.batch(calls, turn="1")
    assert [result["status"] for result in first] == ["error", "ok", "ok", "ok"]
    assert again[:3] == [result | {"replayed": True} for result in first[:3]]
    assert (again[3]["replayed"], again[3]["data"]["content"]) == (False, "1\tchanged END")


def test_another_key_neither_runs_a_repeat_nor_sees_its_result(any_space):
    ws = any_space({"log": "END"})
    ws.call("edit_file", GROW, turn="1")
    for other in (ws.new_key(), ws.admin):
        error_message(ws.via(agent=other).call("edit_file", GROW, turn="1"), "duplicate_call_id")
    assert ws.call("edit_file", GROW, turn="1")["replayed"] is True
    assert ws.get("log") == b"entry END"


def test_the_same_call_sent_20_times_at_once_to_two_processes_runs_once(space, replica):
    ws = space({"log": "END"})
    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(lambda via: via.call("edit_file", GROW, turn="1"), [ws, ws.via(replica)] * 10))
    assert sorted(result["replayed"] for result in results) == [False] + [True] * 19
    assert len({json.dumps(result | {"replayed": None}) for result in results}) == 1
    assert ws.get("log") == b"entry END"
    assert sorted(row["committed"] for row in ws.audit(type="call")) == [False] * 19 + [True]


def test_200_edits_of_one_file_by_8_clients_on_two_processes_are_all_kept(space, replica, database):
    ws = space({"f": "".join(f"line {n} old\n" for n in range(200))})

    def client(number):
        via = ws.via(replica) if number % 2 else ws
        for n in range(number, 200, 8):
            via.data("edit_file", path="f", old_string=f"line {n} old", new_string=f"line {n} new")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(client, range(8)))
    assert ws.get("f").decode() == "".join(f"line {n} new\n" for n in range(200))
    history = "SELECT audit_id::text FROM file_versions WHERE tenant_id = $1 AND version > 1 ORDER BY version"
    assert [row[0] for row in sql(database, history, tenant_id(database, ws))] == [
        r["id"] for r in ws.audit(type="call")
    ]


@pytest.mark.slow
def test_a_large_import_gets_through_beside_a_writer_that_never_pauses(any_space):
    ws, names, done = any_space(), [f"d/{number}" for number in range(1500)], threading.Event()
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(dict.fromkeys(names, b"first")))

    def write():
        for name in itertools.takewhile(lambda _: not done.is_set(), itertools.cycle(names)):
            ws.put(name, "written")

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            ws.admin.ok("POST", f"{MAIN}/archive", tar_of(dict.fromkeys(names, b"second")))
        finally:
            done.set()
        writer.result()
    assert ws.get(names[-1]) == b"second"


def test_racing_writers_cannot_break_a_quota_or_make_a_name_both_file_and_folder(space, replica):
    ws = space(quota={"max_files": 5})
    writes = [(via, path) for n in range(10) for via, path in ((ws, f"n{n}"), (ws.via(replica), f"n{n}/inner"))]
    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(lambda job: job[0].call("write_file", {"path": job[1], "content": "x"}), writes))
    written = sorted(result["data"]["path"] for result in results if result["status"] == "ok")
    assert list(ws.files()) == written
    assert len({path.partition("/")[0] for path in written}) == len(written) == ws.usage()["files"] == 5


def test_a_corrected_call_does_not_replay_the_fault_of_a_repeated_key(any_space):
    ws = any_space()
    body = b'{"session_id": "s", "turn_id": "t", "calls": [{"name": "write_file", "arguments": {"path": "z", %s}}]}'
    for content, status in ((b'"content": "1", "content": "2"', "error"), (b'"content": "2"', "ok")):
        assert ws.agent.ok("POST", "/v1/workspaces/main/calls", body % content)["results"][0]["status"] == status
