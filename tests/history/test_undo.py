import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.spaces import MAIN, as_calls, file_url

UNDO = f"{MAIN}/undo"
PATHS = ["a", "b.md", "d/e", "d/f g", "d", "ü/x", "a/inside"]


def write(ws, path, content, **where):
    result = ws.call("write_file", {"path": path, "content": content}, **where)
    assert result["status"] == "ok", result
    return result


def conflicts(ws, code="undo_conflict", headers=None, **body):
    response = ws.admin.send("POST", UNDO, body, headers)
    assert (response.status_code, response.json()["code"]) == (409, code), response.text
    return response.json()["conflicts"]


def random_turn(ws, rng, turn):
    """Some of its calls fail, as a model's do."""
    for _ in range(rng.randint(1, 5)):
        path, other, text = *rng.sample(PATHS, 2), rng.choice(["", "x\n", "one\r\ntwo", "é" * 30])
        if rng.random() < 0.2:
            headers = {"Toolkeep-Session-Id": "s", "Toolkeep-Turn-Id": turn}
            ws.admin.send("PUT", file_url(path), b"\0" + rng.randbytes(20), headers)
            continue
        name, arguments = rng.choice(
            [
                ("write_file", {"path": path, "content": text}),
                ("append_file", {"path": path, "content": text}),
                ("delete_file", {"path": path}),
                ("move_file", {"source": path, "destination": other, "overwrite": True}),
                ("move_file", {"source": path, "destination": other}),
            ]
        )
        ws.batch([{"id": str(rng.random()), "name": name, "arguments": arguments}], turn=turn)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_undoing_random_turns_in_reverse_restores_each_earlier_state(space, seed):
    ws, rng = space({"a": "first\n", "d/e": b"\xff\xfeh\0i\0"}, extra_tools=["append_file"]), random.Random(seed)
    states = [ws.files()]
    for turn in range(10):
        random_turn(ws, rng, str(turn))
        states.append(ws.files())
    assert len({repr(state) for state in states}) > 5
    undos = []
    for turn in reversed(range(10)):
        response = ws.admin.send("POST", UNDO, {"session_id": "s", "turn_id": str(turn)})
        if response.is_success:
            undos.append(response.json()["audit_id"])
        else:
            assert (response.json()["code"], states[turn]) == ("nothing_to_undo", states[turn + 1]), response.text
        assert ws.files() == states[turn]
    for audit_id in reversed(undos):
        ws.undo(audit_id=audit_id)
    assert ws.files() == states[-1]
    ws.undo(session_id="s")
    assert ws.files() == states[0]
    assert ws.check()["problems"] == []


def test_a_preview_changes_nothing_and_an_undo_is_one_audited_change(space):
    ws = space({"old": "1\n", "gone": "2\n"})
    calls = as_calls(
        ("move_file", {"source": "old", "destination": "new"}),
        ("delete_file", {"path": "gone"}),
        ("write_file", {"path": "made", "content": "3\n"}),
    )
    ws.batch(calls, turn="t")
    after = ws.files()
    preview = ws.undo(session_id="s", turn_id="t", dry_run=True)
    assert [(each["op"], each["path"], each.get("from_path")) for each in preview["changes"]] == [
        ("create", "gone", None),
        ("delete", "made", None),
        ("rename", "old", "new"),
    ]
    assert preview["changes"][1]["diff"].endswith("-3\n")
    assert ws.files() == after
    reviewer = ws.new_key(scopes=["review"])
    done = reviewer.ok("POST", UNDO, {"session_id": "s", "turn_id": "t"})
    assert ws.files() == {"old": b"1\n", "gone": b"2\n"}
    row = ws.audit(type="review")[-1]
    assert (row["id"], row["tool"], row["key_id"], row["committed"]) == (done["audit_id"], "undo", reviewer.id, True)
    assert len(row["effects"]) == done["changes_total"] == 3
    assert all(result["replayed"] for result in ws.batch(calls, turn="t"))
    assert ws.files() == {"old": b"1\n", "gone": b"2\n"}


def test_later_work_by_others_stops_an_undo_unless_it_is_forced(space):
    ws = space({"a": "0", "b": "0", "c": "0"})
    for path in "abc":
        write(ws, path, "ours")
    write(ws, "a", "theirs", session="other")
    ws.admin.ok("DELETE", file_url("b"))
    for _ in range(2):
        assert conflicts(ws, session_id="s", headers={"Idempotency-Key": "k"}) == ["a", "b"]
    assert conflicts(ws, session_id="s", dry_run=True) == ["a", "b"]
    assert ws.files() == {"a": b"theirs", "c": b"ours"}
    forced = ws.undo(session_id="s", force=True)
    assert ws.files() == dict.fromkeys("abc", b"0")
    ws.undo(audit_id=forced["audit_id"])
    assert ws.files() == {"a": b"theirs", "c": b"ours"}


def test_work_by_others_in_the_middle_of_a_session_is_a_conflict_too(any_space):
    ws = any_space({"a": "0"})
    write(ws, "a", "1")
    write(ws, "a", "1 theirs", session="other")
    ws.data("read_file", path="a")
    write(ws, "a", "2 theirs")
    assert conflicts(ws, session_id="s") == ["a"]
    assert ws.admin.items(f"{MAIN}/changes", session_id="s")[0]["interleaved"] is True


def test_a_session_can_be_undone_after_one_of_its_turns_was(any_space):
    ws = any_space({"a": "0"})
    write(ws, "a", "1", turn="1")
    write(ws, "a", "2", turn="2")
    write(ws, "b", "2", turn="2")
    ws.undo(session_id="s", turn_id="2")
    ws.undo(session_id="s")
    assert ws.files() == {"a": b"0"}


def test_what_is_unknown_or_already_undone_says_so(any_space):
    ws, other = any_space({"a": "0"}), any_space()
    call, theirs = write(ws, "a", "1"), write(other, "a", "1")
    for body in ({"session_id": "nobody"}, {"session_id": "s", "turn_id": "no"}, {"audit_id": theirs["audit_id"]}):
        ws.admin.refused(404, "nothing_to_undo", "POST", UNDO, body)
    for body in ({}, {"turn_id": "t"}, {"session_id": "s", "audit_id": call["audit_id"]}, {"audit_id": "x"}):
        ws.admin.refused(422, "invalid_request", "POST", UNDO, body)
    ws.admin.refused(422, "invalid_request", "POST", UNDO, {"session_id": "s", "dry_run": "no"})
    ws.agent.refused(403, "missing_scope", "POST", UNDO, {"session_id": "s"})
    body, once = {"audit_id": call["audit_id"]}, {"Idempotency-Key": "k"}
    assert ws.admin.ok("POST", UNDO, body, once) == ws.admin.ok("POST", UNDO, body, once)
    ws.admin.refused(422, "idempotency_key_reused", "POST", UNDO, {"session_id": "s"}, once)
    assert conflicts(ws, "already_undone", **body) == ["a"]
    assert len(ws.admin.items(f"{MAIN}/versions/a")) == 3


def test_an_idempotency_key_is_spent_by_an_undo_that_fails_too(any_space):
    ws, key = any_space(), {"Idempotency-Key": "k"}
    write(ws, "a", "1")
    for _ in range(2):
        ws.admin.refused(404, "nothing_to_undo", "POST", UNDO, {"session_id": "unknown"}, key)
    ws.admin.refused(422, "idempotency_key_reused", "POST", UNDO, {"session_id": "s"}, key)
    assert ws.files() == {"a": b"1"}


def test_the_policy_does_not_bind_an_undo_but_a_folder_in_the_way_does(any_space):
    ws = any_space({"a": "0", "b": "0"})
    first, second = ws.call("delete_file", {"path": "a"}), ws.call("delete_file", {"path": "b"})
    ws.put("b/c", "1")
    ws.set_policy(read_only=True, deny_paths=["a"], approval=[{}])
    ws.undo(audit_id=first["audit_id"])
    ws.admin.refused(409, "path_conflict", "POST", UNDO, {"audit_id": second["audit_id"], "force": True})
    assert ws.files() == {"a": b"0", "b/c": b"1"}


def test_an_undo_racing_an_edit_never_loses_the_edit(space, replica):
    ws = space()
    with ThreadPoolExecutor(2) as pool:
        for number in map(str, range(12)):
            ws.put(number, "keep\nold\n")
            call = ws.call("edit_file", {"path": number, "old_string": "old", "new_string": "new"})
            undoing = pool.submit(ws.via(replica).admin.send, "POST", UNDO, {"audit_id": call["audit_id"]})
            ws.data("edit_file", path=number, old_string="keep", new_string="kept")
            assert ws.get(number) == {200: b"kept\nold\n", 409: b"kept\nnew\n"}[undoing.result().status_code]
