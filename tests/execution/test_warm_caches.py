"""What changes through one replica binds the very next call on another, although that one has it all cached."""

import pytest

from tests.support.spaces import MAIN, Space, as_calls, error_message, file_url

READ = ("read_file", {"path": "a"})
EDIT = ("edit_file", {"path": "a", "old_string": "one", "new_string": "one more"})
CALLS = f"{MAIN}/calls"


def body(*calls):
    return {"session_id": "s", "turn_id": "t", "calls": as_calls(*calls)}


@pytest.fixture
def here(server, backend):
    return Space(server, backend, {"a": "one"})


@pytest.fixture
def warm(here, outbound):
    """The same workspace, through a second replica that has just served its key and its file."""
    warm = here.via(outbound)
    for _ in range(2):
        assert warm.data("read_file", path="a")["content"] == "1\tone"
    return warm


@pytest.mark.parametrize("call", [READ, EDIT, ("read_file", {"path": "missing"}), ("no_such_tool", {})])
@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        (lambda ws: ("DELETE", f"{ws.home}/keys/{ws.agent.id}"), 401, "unauthenticated"),
        (lambda ws: ("PATCH", ws.home, {"suspended": True}), 403, "tenant_suspended"),
        (lambda ws: ("DELETE", f"{ws.home}/workspaces/main"), 404, "workspace_not_found"),
    ],
)
@pytest.mark.parametrize("backend", ["postgres"])
def test_access_that_has_ended_refuses_the_request(here, warm, call, change, status, code):
    here.operator.ok(*change(here))
    warm.agent.refused(status, code, "POST", CALLS, body(call))
    assert [row["error"]["code"] for row in here.audit(type="request")] == [code]
    assert len(here.audit(type="call")) == 2


@pytest.mark.parametrize("sent", [b"not JSON", {"calls": []}, body()])
@pytest.mark.parametrize("backend", ["postgres"])
def test_a_revoked_key_is_told_so_whatever_it_sends(here, warm, sent):
    here.operator.ok("DELETE", f"{here.home}/keys/{here.agent.id}")
    warm.agent.refused(401, "unauthenticated", "POST", CALLS, sent)


def test_a_deleted_tenant_is_gone(here, warm):
    here.operator.ok("DELETE", here.home)
    warm.agent.refused(401, "unauthenticated", "POST", CALLS, body(READ))


def test_a_policy_binds_the_next_call_and_so_does_lifting_it(here, warm):
    for policy, call, code in [
        ({"deny_paths": ["a"]}, READ, "path_not_allowed"),
        ({"read_only": True}, EDIT, "tool_not_allowed"),
        ({"excluded_tools": ["read_file"]}, READ, "tool_not_allowed"),
        ({"max_calls_per_session": 0}, READ, "budget_exhausted"),
    ]:
        here.set_policy(**policy)
        for _ in range(2):
            error_message(warm.call(*call), code)
        here.set_policy(**dict.fromkeys(policy))
        assert warm.call(*call)["status"] == "ok"
    here.set_policy(approval=[{"tools": ["read_file"]}])
    assert warm.call(*READ)["status"] == "pending"


def test_a_tenants_settings_bind_the_next_call(here, warm):
    here.set_tenant(audit_payloads="hash")
    assert here.admin.ok("GET", f"/v1/audit/{warm.call(*READ)['audit_id']}")["result"] is None
    here.set_tenant(limits={"max_stored_bytes": 3})
    error_message(warm.call(*EDIT), "quota_exceeded")
    here.set_tenant(limits={"calls_per_second": 0.01})
    warm.call(*READ)
    warm.agent.refused(429, "rate_limited", "POST", CALLS, body(READ))


def test_a_workspace_that_takes_a_deleted_ones_name_is_another_workspace(here, warm):
    here.operator.ok("DELETE", f"{here.home}/workspaces/main")
    here.operator.ok("POST", f"{here.home}/workspaces", {"name": "main"})
    warm.error("file_not_found", "read_file", path="a")


def test_a_file_is_read_as_it_is_now(here, warm):
    here.put("a", "two")
    assert warm.data("read_file", path="a")["content"] == "1\ttwo"
    here.put("a", "three")
    assert warm.admin.send("GET", file_url("a")).content == b"three"
    here.put("a", "four")
    together = warm.batch(as_calls(READ, ("grep", {"pattern": "."}), READ))
    assert [str(result["data"]).count("four") for result in together] == [1] * 3
    here.admin.ok("DELETE", file_url("a"))
    warm.error("file_not_found", "read_file", path="a")
    here.put("a", "five")
    assert warm.data("read_file", path="a")["content"] == "1\tfive"
    assert len(here.audit(type="call")) == 8


def test_a_refusal_is_about_the_file_as_it_is_now(here, warm):
    here.put("a", "two")
    warm.data("edit_file", path="a", old_string="two", new_string="2")
    here.put("a", b"\0")
    warm.error("not_text", "read_file", path="a")
    etag = here.put("a", "text")["etag"]
    assert warm.data("read_file", path="a")["content"] == "1\ttext"
    here.put("a", "newer")
    warm.admin.refused(412, "precondition_failed", "PUT", file_url("a"), b"x", {"If-Match": etag})
    warm.admin.ok("PUT", file_url("a"), b"x", {"If-Match": here.put("a", "newest")["etag"]})
    here.put("b", "moves")
    here.admin.ok("DELETE", file_url("a"))
    warm.data("move_file", source="b", destination="a")
    assert here.files() == {"a": b"moves"}


def test_an_edit_and_a_dry_run_start_from_the_file_as_it_is_now(here, warm):
    here.put("a", "one, two")
    assert "+one more, two" in warm.call(*EDIT, dry_run=True)["diff"]
    here.put("a", "one, three")
    warm.data(EDIT[0], **EDIT[1])
    assert here.get("a") == b"one more, three"


def test_a_lease_binds_the_next_call(here, warm):
    here.agent.ok("POST", f"{MAIN}/leases", {"session_id": "other", "access": "write"})
    error_message(warm.call(*READ), "workspace_locked")
