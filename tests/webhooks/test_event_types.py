import json

from tests.support.postgres import sql
from tests.support.receivers import Receiver
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space, as_calls, file_url
from tests.support.upstreams import Hook, add_hook
from tests.support.waiting import eventually

CONTENT = "words of the file"


def all_so_far(ws, receiver):
    """A change of `events` first queues everything that has committed, so no event can be still to come."""
    ws.operator.ok("PATCH", receiver.home, {"events": ws.operator.ok("GET", receiver.home)["events"]})
    return receiver.wait_for(len(receiver.deliveries()))


def test_each_door_announces_its_change_once_and_without_content(sender, site):
    ws = Space(sender, files={"before": CONTENT}, extra_tools=["program"])
    receiver, bystander = Receiver(ws, site), Receiver(Space(sender), site)
    write = ("write_file", {"path": "a", "content": CONTENT})
    written = ws.call(*write, turn="t1")
    assert ws.call(*write, turn="t1")["replayed"]
    assert ws.call("write_file", {"path": "dry", "content": CONTENT}, dry_run=True)["status"] == "ok"
    ws.data("read_file", path="a")
    ws.error("no_match", "edit_file", path="a", old_string="absent", new_string="")
    ws.error("program_failed", "program", code="await write_file(path='rolled-back', content='x')\n1 / 0")
    ws.data("program", code="await write_file(path='p1', content='x')\nawait write_file(path='p2', content='x')")
    ws.data("move_file", source="p1", destination="moved")
    ws.put("uploaded", CONTENT)
    ws.admin.ok("DELETE", file_url("uploaded"))
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of({"i/1": b"1", "i/2": b"2"}))
    ws.undo(audit_id=written["audit_id"], dry_run=True)
    ws.undo(audit_id=written["audit_id"])

    events = all_so_far(ws, receiver)
    assert [(each["data"]["tool"], each["data"]["paths"], each["data"]["deleted"]) for each in events] == [
        ("write_file", ["a"], []),
        ("program", ["p1", "p2"], []),
        ("move_file", ["moved", "p1"], ["p1"]),
        ("file.put", ["uploaded"], []),
        ("file.delete", ["uploaded"], ["uploaded"]),
        ("archive.import", ["i/1", "i/2"], []),
        ("undo", ["a"], ["a"]),
    ]
    row = ws.admin.ok("GET", f"/v1/audit/{written['audit_id']}")
    where = {"workspace": "main", "key_id": ws.agent.id, "subject": None, "session_id": "s", "turn_id": "t1"}
    what = {"call_id": "c0", "tool": "write_file", "paths": ["a"], "deleted": [], "paths_total": 1}
    data = {"audit_id": row["id"], **where, **what}
    assert events[0] == {
        "id": row["id"],
        "type": "files.changed",
        "time": row["time"],
        "tenant": ws.tenant,
        "data": data,
    }
    assert CONTENT not in json.dumps(events)
    assert bystander.deliveries() == []


def test_a_huge_change_is_one_event_of_bounded_size(ws, site):
    receiver = Receiver(ws, site)
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of({f"n/{n:04}": b"x" for n in range(1500)}))
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of({f"{'é' * 100}/{'é' * 100}/{n:02}": b"x" for n in range(90)}))
    many, long = (event["data"] for event in receiver.wait_for(2))
    assert (many["paths"], many["paths_total"]) == ([f"n/{n:04}" for n in range(100)], 1500)
    assert (len(long["paths"]), long["paths_total"]) == (16 * 1024 // 404, 90)


def test_refusals_are_announced_without_their_arguments_or_messages(sender, site):
    ws = Space(sender, deny_paths=["private/**"], max_calls_per_session=3)
    receiver = Receiver(ws, site, ["call.refused"])
    forbidden = ("write_file", {"path": "private/plan", "content": CONTENT})
    ws.call(*forbidden, dry_run=True, session="dry")
    ws.error("file_not_found", "read_file", path="nothing")
    ws.data("write_file", path="fine", content=CONTENT)
    refused = ws.call(*forbidden, turn="t")
    assert ws.call(*forbidden, turn="t")["replayed"]
    ws.error("budget_exhausted", CONTENT)
    ws.agent.refused(403, "missing_scope", "PUT", file_url("f"), CONTENT.encode())
    ws.set_tenant(suspended=True)
    ws.agent.refused(403, "tenant_suspended", "POST", f"{MAIN}/calls", {"calls": as_calls(forbidden)})

    events = all_so_far(ws, receiver)
    assert [(each["data"]["tool"], each["data"]["code"]) for each in events] == [
        ("write_file", "path_not_allowed"),
        (None, "budget_exhausted"),
        ("PUT /v1/workspaces/{workspace}/files/{path}", "missing_scope"),
        ("POST /v1/workspaces/{workspace}/calls", "tenant_suspended"),
    ]
    assert events[0]["data"]["audit_id"] == refused["audit_id"]
    assert not any(text in json.dumps(events) for text in (CONTENT, "private"))


def test_an_approval_has_one_event_when_it_is_asked_for_and_one_however_it_ends(sender, site):
    ws = Space(sender, files={"changing": "1"}, approval=[{}])
    add_hook(ws, Hook(site))
    receiver = Receiver(ws, site, ["approval.pending", "approval.decided"])
    token = ws.agent.ok("POST", "/v1/tokens", {"subject": "ada"})["token"]
    ada = ws.via(agent=type(ws.agent)(sender, token))
    calls = {
        "approved": ("crm__act", {"text": CONTENT}),
        "denied": ("write_file", {"path": "d", "content": CONTENT}),
        "expired": ("write_file", {"path": "e", "content": CONTENT}),
        "superseded": ("delete_file", {"path": "changing"}),
    }
    held = {end: ada.batch(as_calls(call, ("read_file", {"path": "d"})))[0] for end, call in calls.items()}
    assert ada.call(*calls["approved"])["approval_id"] == held["approved"]["approval_id"]
    asked = receiver.wait_for(4)
    assert [event["data"]["approval_id"] for event in asked] == [each["approval_id"] for each in held.values()]

    ws.decide(held["approved"])
    assert ada.call(*calls["approved"])["status"] == "ok"
    ws.decide(held["denied"], "deny", reason=CONTENT)
    sql(
        sender.database,
        "UPDATE approvals SET expires_at = now() WHERE approval_id = $1",
        held["expired"]["approval_id"],
    )
    ws.put("changing", "2")
    successor = ada.call(*calls["superseded"])["approval_id"]
    receiver.wait_for(9)

    events = all_so_far(ws, receiver)
    ends = [event["data"] for event in events if event["type"] == "approval.decided"]
    assert {end["status"]: end["approval_id"] for end in ends} == {end: held[end]["approval_id"] for end in held}
    assert [event["data"]["approval_id"] for event in events if event["type"] == "approval.pending"][4:] == [successor]
    assert len(events) == 9
    assert {event["data"]["subject"] for event in events} == {"ada"}
    assert CONTENT not in json.dumps(events)


def test_approvals_are_announced_to_their_end_before_their_workspace_goes(sender, site):
    ws = Space(sender, approval=[{}])
    receiver = Receiver(ws, site, ["approval.decided"])
    denied, left = (ws.call("write_file", {"path": path, "content": ""}) for path in "ab")
    ws.decide(denied, "deny")
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")
    ends = [[event["data"][name] for name in ("approval_id", "status", "workspace")] for event in receiver.wait_for(2)]
    assert ends == [[denied["approval_id"], "denied", "main"], [left["approval_id"], "expired", "main"]]
    eventually(lambda: not sql(sender.database, "SELECT FROM approvals WHERE approval_id = $1", left["approval_id"]))


def test_a_call_that_waits_is_announced_while_it_waits(sender, site):
    ws = Space(sender, approval=[{}])

    def approve(event):
        ws.decide(event["data"])
        return 200, {}, b""

    Receiver(ws, site, ["approval.pending"], approve)
    assert ws.call("write_file", {"path": "f", "content": ""}, wait_seconds=20)["status"] == "ok"
