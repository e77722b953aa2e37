"""Outcome to CommitPlan: what must still be true, and the rows to write. It needs no database."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import timedelta

from toolkeep.audit.events import to_row
from toolkeep.core.access import Grant, LeaseAccess
from toolkeep.core.calls import Origin
from toolkeep.core.limits import KIB, Limits
from toolkeep.execution.audit_events import events_of
from toolkeep.execution.budgets import spending_of
from toolkeep.execution.operation import Outcome
from toolkeep.execution.retries import HEARTBEAT_TIMEOUT, recorded_result
from toolkeep.store import plans
from toolkeep.store.database import lock_number
from toolkeep.store.files import seen_digest
from toolkeep.store.plans import CommitPlan
from toolkeep.store.usage import stored_bytes_lock
from toolkeep.vfs.blobs import digest
from toolkeep.vfs.changes import ChangeSet, operation_of

_INLINE_BYTES = 16 * KIB


def plan_commit(
    outcomes: Sequence[Outcome], grant: Grant, origin: Origin, limits: Limits, previewed: ChangeSet
) -> CommitPlan:
    """For one outcome of any kind, or several that change no file. `previewed` is a dry run's earlier changes."""
    first, workspace = outcomes[0], grant.workspace
    # What has been refused for good, or has happened outside, is recorded even if the key or the policy has changed.
    is_conditional = first.state not in ("sent", "not_run")
    retry_digest = None if first.state in ("repeated", "not_run") else first.operation.retry_digest
    blobs: dict[bytes, bytes] = {}

    changes, applies_changes = None, False
    if first.changes and first.changes.changes:
        applies_changes = first.state == "ran" and not first.operation.dry_run
        staged = previewed.followed_by(first.changes) if first.operation.dry_run else first.changes
        changes = _file_changes(staged, first, grant, origin)
        blobs = staged.new_contents() if applies_changes else {}

    record = None
    if first.is_recorded:
        running_for = HEARTBEAT_TIMEOUT if first.state == "sending" else None
        record = plans.RetryRecord(*_inline_or_blob(recorded_result(first), blobs), running_for)

    requests, uses, spendings, seen, assumed = [], [], [], set[bytes](), {}
    for each in outcomes:
        if (approval := each.approval) and approval.preview is not None:
            preview, lifetime = _inline_or_blob(approval.preview, blobs), timedelta(seconds=limits.approval_seconds)
            call = origin.turn_id, each.operation.call_id, each.operation.name
            requests.append(plans.ApprovalRequest(*approval[:3], *call, *preview, lifetime, approval.supersedes))
        elif use := _approval_use(each):
            uses.append(use)
        if grant.policy.has_budgets and (spending := spending_of(each, origin)):
            spendings.append(spending)
        seen.update([seen_digest(origin.session_id or "", path, version) for path, version in each.seen])
        for path, entry in each.assumed.items():
            assumed[plans.AssumedFile(path, entry and entry.version, entry and entry.sha256)] = True

    return CommitPlan(
        tenant_id=workspace.tenant.id,
        workspace_id=workspace.id,
        backend=workspace.backend,
        key_id=grant.principal.key_id,
        session_id=origin.session_id,
        grant_stamp=grant.stamp if is_conditional else None,
        lease_access=_lease_access(outcomes),
        files=list(assumed),
        retry_digest=retry_digest,
        max_calls=grant.policy.max_calls_per_session if spendings else None,
        locks=list(_locks(outcomes, grant, origin, bool(spendings), applies_changes and changes)),
        changes=changes,
        applies_changes=applies_changes,
        blobs=list(map(plans.NewBlob._make, sorted(blobs.items()))),
        retry_record=record,
        settles_record=first.state == "sent",
        approval_requests=requests,
        approval_uses=uses,
        spendings=spendings,
        seen=sorted(seen),  # Like the blobs, in one order for every writer, so that two of them cannot deadlock.
        audit_rows=[to_row(event, limits) for each in outcomes for event in events_of(each, grant, origin)],
    )


def _file_changes(staged: ChangeSet, outcome: Outcome, grant: Grant, origin: Origin) -> plans.FileChanges:
    changes, renames, superseded = staged.changes.values(), staged.renames(), staged.superseded_bytes()
    versions = []
    for change, old_bytes in zip(changes, superseded, strict=True):
        new = change.after
        content = (new.sha256, new.size, new.content_type, new.is_binary) if new else (None,) * 4
        op, source = operation_of(change, renames), renames.get(change.path)
        versions.append(plans.NewVersion._make((change.path, op, source, *content, old_bytes)))
    created = [change.path for change in changes if not change.before]
    deleted = sorted(change.path for change in changes if not change.after)
    more_bytes, more_files = staged.growth()
    # An undo stores nothing new, so a tenant's full storage does not stop it.
    is_capped = grant.workspace.tenant.settings.max_stored_bytes is not None and not outcome.operation.is_undo
    return plans.FileChanges(
        versions=versions,
        created=[
            plans.CreatedPath(path, bisect_left(deleted, f"{path}0") - bisect_left(deleted, f"{path}/"))
            for path in created
        ],
        folders=list({path.rpartition("/")[0] for path in created if "/" in path}),
        deleted=deleted,
        more_bytes=more_bytes,
        more_files=more_files,
        superseded_bytes=sum(superseded),
        more_stored_bytes=more_bytes + sum(superseded) if is_capped else 0,
        by_undo=outcome.operation.is_undo,
        audit_id=outcome.result.audit_id,
        turn_id=origin.turn_id,
        call_id=outcome.operation.call_id or None,
    )


def _inline_or_blob(body: bytes, blobs: dict[bytes, bytes]) -> tuple[bytes | None, bytes | None]:
    """A result or a preview may quote files, so a large one goes where the workspace's files are."""
    if len(body) <= _INLINE_BYTES:
        return body, None
    sha256 = digest(body)
    blobs[sha256] = body
    return None, sha256


def _approval_use(outcome: Outcome) -> plans.ApprovalUse | None:
    approval, error = outcome.approval, outcome.result.error
    if (
        approval and outcome.state == "sent"
    ):  # It was used up before it was sent, and a transient error means it wasn't.
        return None if outcome.is_final else plans.ApprovalUse(approval.id, approval.digest, "give_back")
    if approval and outcome.is_final:
        has_expired = error is not None and error.code == "approval_expired"
        return plans.ApprovalUse(approval.id, approval.digest, "expire" if has_expired else "use")
    return None


def _lease_access(outcomes: Sequence[Outcome]) -> LeaseAccess | None:
    """What a lease must allow. A script counts as a writer only if it changed something."""
    access: LeaseAccess | None = None
    for each in outcomes:
        operation = each.operation
        if operation.respects_leases and each.state in ("unchecked", "ran", "sending"):
            writes = bool(each.changes and each.changes.changes) if operation.script else operation.writes
            if writes and not operation.dry_run:
                return "write"
            access = "read"
    return access


def _locks(
    outcomes: Sequence[Outcome], grant: Grant, origin: Origin, spends: bool, applied: plans.FileChanges | bool | None
) -> Iterator[int]:
    """Always in this order, so that two plans that wait for them cannot deadlock."""
    first, workspace = outcomes[0], grant.workspace
    if first.operation.retry_digest and (first.is_recorded or first.approval):
        yield lock_number(workspace.id.bytes + first.operation.retry_digest)
    yield from sorted(lock_number(each.approval.digest) for each in outcomes if each.approval)
    if spends:
        yield lock_number(workspace.id.bytes + f"budget {origin.session_id}".encode())
    if isinstance(applied, plans.FileChanges) and applied.more_stored_bytes > 0:
        yield lock_number(stored_bytes_lock(workspace.tenant.id))
