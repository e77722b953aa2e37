"""Approvals and leases."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.waiting import eventually

NASTY = "\x1b]0;title\x07\u202e"


def test_a_held_call_is_read_decided_and_collected(run, any_space):
    ws = any_space(approval=[{}])
    t = ("-t", ws.tenant)
    write = ("call", "main", "write_file", "path=f", f"content={NASTY}", *t)
    assert "No approvals match" in run("approvals", "list", *t)
    held = run(*write, "--wait", 0, "--json", status=4)["approval_id"]
    assert f"approvals show {held}" in run(*write, "--wait", 0.1, status=4)
    assert run("approvals", "list", *t).splitlines()[1].split()[-3:] == ["pending", "write_file", "f"]
    shown = run("approvals", "show", held)
    assert r"+\x1b]0;title\x07\u202e" in shown
    assert shown.replace("\n", "").isprintable()
    assert ws.files() == {}
    assert run("approvals", "approve", held) == f"Approved in {ws.tenant}/main: write_file f\n"
    assert "already_decided" in run("approvals", "deny", held, status=1)
    run(*write)
    assert ws.files() == {"f": NASTY.encode()}

    delete = ("call", "main", "delete_file", "path=f", *t)
    held = run(*delete, "--wait", 0, "--json", status=4)["approval_id"]
    assert run("approvals", "deny", held, "--reason", "Keep it.", "--json")["status"] == "denied"
    assert "Keep it." in run(*delete, status=1)
    assert [each["status"] for each in run("approvals", "list", "--status", "any", "--json", *t)] == [
        "denied",
        "approved",
    ]


def test_call_waits_for_the_decision(run, any_space):
    ws = any_space({"f": ""}, approval=[{}])

    def approve():
        [approval] = eventually(lambda: ws.admin.items("/v1/approvals"))
        ws.admin.ok("POST", f"/v1/approvals/{approval['id']}", {"decision": "approve"})

    with ThreadPoolExecutor() as pool:
        pool.submit(approve)
        assert "Waiting for a decision" in run("call", "main", "delete_file", "path=f", "-t", ws.tenant)
    assert ws.files() == {}


def test_leases(run, any_space):
    ws = any_space()
    t = ("-t", ws.tenant)
    lease = run("leases", "take", "main", "--session", "mine", "--seconds", 600, "--json", *t)
    assert run("leases", "list", "main", *t).splitlines()[1].split()[:3] == [lease["id"], "mine", "write"]
    assert "workspace_locked" in run("leases", "take", "main", "--access", "read", *t, status=1)
    run("leases", "release", "main", lease["id"], *t)
    assert run("leases", "list", "main", "--json", *t) == []
