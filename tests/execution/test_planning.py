"""From outcomes to a commit plan, with no database."""

import json
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from toolkeep.core.access import Grant, Principal, TenantRef, TenantSettings, WorkspaceRef
from toolkeep.core.calls import CallResult, Origin
from toolkeep.core.errors import ToolError
from toolkeep.core.ids import new_id
from toolkeep.core.limits import Limits
from toolkeep.core.policy import Policy
from toolkeep.execution.operation import Answer, Approval, Operation, Outcome
from toolkeep.execution.planning import plan_commit
from toolkeep.store.plans import ApprovalUse, AssumedFile, CreatedPath, NewBlob, SeenFile, Spending
from toolkeep.vfs.changes import Change, ChangeSet, FileEntry

WRITE = Operation("call", "write_file", {}, None, writes=True, call_id="c", call_hash="hash", retry_digest=b"digest")
READ = Operation("call", "read_file", {}, None, call_id="c", call_hash="hash")
SEND = replace(WRITE, writes=False, outside_effects=True, respects_leases=False)
APPROVAL = Approval(new_id(), b"approval")


def entry(path, content, version=0):
    return FileEntry(path, content, len(content), "text/plain", False, version, datetime.now(UTC))


def staged(*changes):
    contents = {change.after.sha256: change.after.sha256 for change in changes if change.after}
    return ChangeSet({change.path: change for change in changes}, contents | {b"draft": b"draft"})


def outcome(operation, state="ran", code=None, data=None, **fields):
    error = ToolError(code, "").info if code else None
    status = "error" if error else "pending" if state in ("held", "sending") else "ok"
    result = CallResult(id="c", name=operation.name, status=status, error=error, data=data, audit_id=new_id())
    return Outcome(operation, state, result, 0, answer=Answer({}) if status == "ok" else None, **fields)


def plan(*outcomes, most_stored=None, **policy):
    tenant = TenantRef(new_id(), "t", TenantSettings(max_stored_bytes=most_stored))
    grant = Grant(Principal(tenant, None), WorkspaceRef(tenant, new_id(), "w", "postgres"), Policy(**policy), "stamp")
    return plan_commit(outcomes, grant, Origin("r", "s", "t"), Limits(), None)


OLD = entry("a", b"old", 3)
EDIT = {"changes": staged(Change("a", OLD, entry("a", b"newer"))), "assumed": {"a": OLD}}


def test_an_edit_assumes_what_it_saw_and_writes_everything_together():
    made = plan(outcome(WRITE, **EDIT), most_stored=100)
    assert (made.grant_stamp, made.lease_access, made.retry_digest) == ("stamp", "write", b"digest")
    assert (made.files, made.blobs) == ([AssumedFile("a", 3, b"old")], [NewBlob(b"newer", b"newer")])
    assert made.applies_changes
    assert (made.changes.more_bytes, made.changes.superseded_bytes, made.changes.more_stored_bytes) == (2, 3, 5)
    assert json.loads(made.retry_record.result)["status"] == "ok"
    assert [(event.committed, event.id) for event in made.audit_events] == [(True, made.changes.audit_id)]


def test_a_plan_that_only_checks_keeps_every_assumption_and_no_row():
    made = plan(outcome(WRITE, approval=APPROVAL, seen=[SeenFile("a")], **EDIT), max_calls_per_session=5)
    checks = made.checks_only()
    assert (checks.grant_stamp, checks.files, checks.changes) == ("stamp", made.files, made.changes)
    rows = ("applies_changes", "blobs", "retry_record", "approval_uses", "spendings", "seen", "audit_events")
    assert [bool(getattr(made, name)) for name in rows] == [True] * len(rows)
    assert [bool(getattr(checks, name)) for name in rows] == [False] * len(rows)


@pytest.mark.parametrize(("operation", "state"), [(replace(WRITE, dry_run=True), "ran"), (WRITE, "held")])
def test_a_preview_is_checked_and_not_kept(operation, state):
    made = plan(outcome(operation, state, **EDIT), max_calls_per_session=5)
    assert made.changes.versions
    assert not (made.applies_changes or made.blobs or made.retry_record or made.spendings)
    assert made.lease_access != "write"
    assert [event.committed for event in made.audit_events] == [False]


@pytest.mark.parametrize(("code", "is_kept"), [("no_match", True), ("timeout", False)])
def test_only_a_failure_that_would_happen_again_is_recorded_counted_and_uses_its_approval(code, is_kept):
    made = plan(outcome(WRITE, code=code, approval=APPROVAL), max_calls_per_session=5)
    assert [bool(each) for each in (made.retry_record, made.spendings, made.approval_uses)] == [is_kept] * 3
    assert made.retry_digest == b"digest"


def test_reads_share_a_plan_that_assumes_each_version_that_they_saw():
    seen = [outcome(READ, assumed={"a": each}) for each in (OLD, OLD, OLD._replace(version=4))]
    made = plan(*seen)
    assert [assumed.version for assumed in made.files] == [3, 4]
    assert (made.lease_access, made.changes, made.locks, len(made.audit_events)) == ("read", None, (), 3)


def test_a_call_with_outside_effects_is_two_plans_and_the_second_assumes_nothing():
    before = plan(outcome(SEND, "sending", approval=APPROVAL), max_calls_per_session=5)
    assert json.loads(before.retry_record.result)["error"]["code"] == "outcome_unknown"
    assert before.retry_record.running_for
    assert (before.spendings, before.approval_uses) == (
        [Spending(1, "hash")],
        [ApprovalUse(APPROVAL.id, APPROVAL.digest, "use")],
    )
    after = plan(outcome(SEND, "sent", approval=APPROVAL), max_calls_per_session=5)
    assert (after.grant_stamp, after.settles_record, after.retry_record.running_for) == (None, True, None)
    assert (after.spendings, after.approval_uses) == ([Spending(0, "hash", False)], [])
    unsent = plan(outcome(SEND, "sent", "provider_unavailable", approval=APPROVAL))
    assert (unsent.settles_record, unsent.retry_record, unsent.approval_uses[0].action) == (True, None, "give_back")


def test_a_large_result_is_recorded_as_a_blob():
    made = plan(outcome(WRITE, data={"text": "x" * 20_000}))
    assert (made.retry_record.result, made.retry_record.sha256) == (None, made.blobs[0].sha256)


def test_a_new_file_may_take_the_name_of_a_folder_that_the_plan_empties():
    gone = [Change(path, entry(path, b"1", 1), None) for path in ("d/1", "d/e/2", "d.txt", "d0")]
    new = [Change(path, None, entry(path, b"2")) for path in ("d", "x/y/z")]
    changes = plan(outcome(WRITE, changes=staged(*gone, *new))).changes
    assert (changes.created, changes.folders) == ([CreatedPath("d", 2), CreatedPath("x/y/z", 0)], ["x/y"])
