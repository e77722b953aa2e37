"""Work that the release left open can be finished."""

from tests.support.spaces import as_calls, error_message
from tests.upgrade.make_fixture import FILES, HELD

LEASED = "/v1/workspaces/leased"


def test_a_pending_approval_can_be_approved_and_used(released):
    held = released.saved["held"]
    [listed] = released.admin.items("/v1/approvals", status="pending")
    shown = released.admin.ok("GET", f"/v1/approvals/{listed['id']}")
    for name in ("id", "arguments", "diff"):
        assert shown[name] == released.saved["approval"][name]
    assert released.call(*HELD, turn="held")["approval_id"] == held["approval_id"]
    released.decide(held)
    assert released.call(*HELD, turn="held")["status"] == "ok"
    assert released.get("prod/app.cfg") == b"workers = 8\n"


def test_old_turns_can_be_undone(released):
    for turn in ("tidy", "edit"):
        released.undo(session_id="s", turn_id=turn)
    for path in ("notes.md", "draft.md", "old.md"):
        assert released.get(path) == FILES[path]
    assert released.check()["ok"]
    assert released.admin.ok("POST", "/v1/audit/verify", {"checkpoints": [released.saved["checkpoint"]]})["ok"]


def test_a_noted_read_still_counts(released):
    careful = released.via(agent=released.keys["careful"])
    write = "write_file", {"path": "seen.md", "content": "new\n"}
    error_message(careful.call(*write, session="has read nothing"), "file_changed")
    assert careful.call(*write, session="careful")["status"] == "ok"


def test_a_lease_holds_until_its_holder_releases_it(released):
    def write(session, turn):
        calls = as_calls(("write_file", {"path": "new.md", "content": session}))
        body = {"session_id": session, "turn_id": turn, "calls": calls}
        return released.agent.ok("POST", f"{LEASED}/calls", body)["results"][0]

    error_message(write("other", "1"), "workspace_locked")
    assert write("holder", "1")["status"] == "ok"
    released.agent.ok("DELETE", f"{LEASED}/leases/{released.saved['lease']['id']}")
    assert write("other", "2")["status"] == "ok"
