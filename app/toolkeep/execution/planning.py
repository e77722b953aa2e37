"""Outcome to CommitPlan: what must still be true, and the rows to write. It needs no database."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from toolkeep.core.access import Grant, LeaseAccess, Mounts
from toolkeep.core.calls import Origin
from toolkeep.core.limits import KIB, Limits
from toolkeep.execution.audit_events import events_of
from toolkeep.execution.budgets import spending_of
from toolkeep.execution.operation import Outcome
from toolkeep.execution.retries import HEARTBEAT_TIMEOUT, recorded_result
from toolkeep.store import plans
from toolkeep.store.database import lock_number
from toolkeep.store.plans import AssumedFile, CommitPlan
from toolkeep.store.usage import stored_bytes_lock
from toolkeep.vfs.blobs import digest
from toolkeep.vfs.changes import ChangeSet, operation_of

_INLINE_BYTES = 16 * KIB


def plan_commit(
    outcomes: Sequence[Outcome], grant: Grant, origin: Origin, limits: Limits, previewed: ChangeSet | None
) -> CommitPlan:
    """For one outcome of any kind, or several that change no file. `previewed` is a dry run's earlier changes.

    Each step adds its locks after the earlier steps' locks. With one order for all plans, two cannot deadlock.
    """
    first, workspace = outcomes[0], grant.workspace
    seen: list[plans.SeenFile] = []
    assumed, events, has_approvals = {}, [], False
    for each in outcomes:
        for path, entry in each.assumed.items():
            assumed[AssumedFile(path, entry.version, entry.sha256) if entry else AssumedFile(path, None, None)] = True
        seen += each.seen
        events += events_of(each, grant, origin, limits)
        has_approvals |= each.approval is not None
    plan = CommitPlan(
        tenant_id=workspace.tenant.id,
        workspace_id=workspace.id,
        backend=workspace.backend,
        key_id=grant.principal.key_id,
        subject=origin.subject,
        session_id=origin.session_id,
        # What was given up, or has happened outside, is recorded even if the key or the policy has changed.
        grant_stamp=None if first.state in ("sent", "not_run") else grant.stamp,
        lease_access=_lease_access(outcomes),
        files=[_where_stored(file, grant.mounts) for file in assumed] if grant.mounts else list(assumed),
        seen=seen,
        audit_events=events,
    )
    if first.operation.retry_digest and first.state not in ("repeated", "not_run"):
        plan = _with_retry_record(plan, first)
    if has_approvals:
        plan = _with_approvals(plan, outcomes, origin, limits)
    if grant.policy.has_budgets:
        plan = _with_spendings(plan, outcomes, grant, origin)
    if first.changes and first.changes.changes:
        staged = previewed.followed_by(first.changes) if previewed else first.changes
        plan = _with_changes(plan, staged, first, grant, origin)
    if first.answer and first.answer.merge:
        plan = replace(plan, merge=first.answer.merge)
    return plan


def _where_stored(file: AssumedFile, mounts: Mounts) -> AssumedFile:
    mount = mounts.of(file.path)
    return AssumedFile(mount.in_source(file.path), file.version, file.sha256, mount.source.id) if mount else file


def _lease_access(outcomes: Sequence[Outcome]) -> LeaseAccess | None:
    """What a lease must allow. A script counts as a writer only if it changed something."""
    access: LeaseAccess | None = None
    for each in outcomes:
        operation = each.operation
        if operation.respects_leases and each.state in ("not_started", "ran", "sending"):
            writes = bool(each.changes and each.changes.changes) if operation.script else operation.writes
            if writes and not operation.dry_run:
                return "write"
            access = "read"
    return access


def _with_retry_record(plan: CommitPlan, outcome: Outcome) -> CommitPlan:
    """The plan assumes that there is no record yet, even if it writes none."""
    retry_digest, record, blobs = outcome.operation.retry_digest, None, plan.blobs
    assert retry_digest and plan.workspace_id
    if outcome.is_recorded:
        inline, sha256, blobs = _inline_or_blob(recorded_result(outcome), blobs)
        record = plans.RetryRecord(inline, sha256, HEARTBEAT_TIMEOUT if outcome.state == "sending" else None)
    return replace(
        plan,
        retry_digest=retry_digest,
        retry_record=record,
        settles_record=outcome.state == "sent",
        blobs=blobs,
        locks=[lock_number(plan.workspace_id.bytes + retry_digest)],
    )


def _with_approvals(plan: CommitPlan, outcomes: Sequence[Outcome], origin: Origin, limits: Limits) -> CommitPlan:
    requests, uses, locks, blobs = [], [], set(), plan.blobs
    for each in outcomes:
        if not (approval := each.approval):
            continue
        locks.add(lock_number(approval.digest))
        if approval.preview is not None:
            inline, sha256, blobs = _inline_or_blob(approval.preview, blobs)
            if kept := approval.kept:
                blobs = sorted([*blobs, *map(plans.NewBlob._make, kept.contents.items())])
            request = plans.ApprovalRequest(
                id=approval.id,
                digest=approval.digest,
                change_hash=approval.change_hash,
                turn_id=origin.turn_id,
                call_id=each.operation.call_id,
                tool=each.operation.name,
                preview=inline,
                sha256=sha256,
                valid_for=timedelta(seconds=limits.approval_seconds),
                supersedes=approval.supersedes,
                run_sha256=kept.record if kept else None,
                held_blobs=kept.needed if kept else (),
            )
            requests.append(request)
        elif each.state == "sent":
            if not each.is_final:  # Its first plan used the approval up, and then it turned out not to have acted.
                uses.append(plans.ApprovalUse(approval.id, approval.digest, "give_back"))
        elif each.is_final:
            has_expired = each.result.error is not None and each.result.error.code == "approval_expired"
            uses.append(plans.ApprovalUse(approval.id, approval.digest, "expire" if has_expired else "use"))
    return replace(
        plan, approval_requests=requests, approval_uses=uses, blobs=blobs, locks=[*plan.locks, *sorted(locks)]
    )


def _with_spendings(plan: CommitPlan, outcomes: Sequence[Outcome], grant: Grant, origin: Origin) -> CommitPlan:
    if not (spendings := [spending for each in outcomes if (spending := spending_of(each, origin))]):
        return plan
    lock = lock_number(grant.workspace.id.bytes + f"budget {origin.session_id}".encode())
    return replace(plan, spendings=spendings, max_calls=grant.policy.max_calls_per_session, locks=[*plan.locks, lock])


def _with_changes(plan: CommitPlan, staged: ChangeSet, outcome: Outcome, grant: Grant, origin: Origin) -> CommitPlan:
    """The changes of a dry run or of a held call are checked, and not written."""
    operation, tenant = outcome.operation, grant.workspace.tenant
    renames, superseded = staged.renames(), staged.superseded_bytes()
    versions, created, deleted = [], [], []
    for (path, change), superseded_bytes in zip(staged.changes.items(), superseded, strict=True):
        op = operation_of(change, renames)
        if new := change.after:
            content = new.sha256, new.size, new.content_type, new.is_binary, new.executable_bit, new.has_shebang
            versions.append(plans.NewVersion(path, op, superseded_bytes, renames.get(path), *content))
        else:
            versions.append(plans.NewVersion(path, op, superseded_bytes))
            deleted.append(path)
        if not change.before:
            created.append(path)
    deleted.sort()
    more_bytes, more_files = staged.growth()
    is_capped = tenant.settings.max_stored_bytes is not None and not operation.stores_nothing_new
    changes = plans.FileChanges(
        versions=versions,
        created=[plans.CreatedPath(path, _count_inside(path, deleted)) for path in created],
        folders=list({path.rpartition("/")[0] for path in created if "/" in path}),
        deleted=deleted,
        more_bytes=more_bytes,
        more_files=more_files,
        superseded_bytes=sum(superseded),
        more_stored_bytes=more_bytes + sum(superseded) if is_capped else 0,
        by_undo=operation.is_undo,
        dated_in_order=operation.script,
        audit_id=outcome.result.audit_id,
        turn_id=origin.turn_id,
        call_id=operation.call_id or None,
    )
    if outcome.state != "ran" or operation.dry_run:
        return replace(plan, changes=changes)
    blobs = sorted([*plan.blobs, *map(plans.NewBlob._make, staged.new_contents().items())])
    locks = [*plan.locks, lock_number(stored_bytes_lock(tenant.id))] if changes.more_stored_bytes > 0 else plan.locks
    return replace(plan, changes=changes, applies_changes=True, blobs=blobs, locks=locks)


def _count_inside(folder: str, sorted_paths: list[str]) -> int:
    return bisect_left(sorted_paths, f"{folder}0") - bisect_left(sorted_paths, f"{folder}/")  # "0" follows "/".


def _inline_or_blob(
    body: bytes, blobs: Sequence[plans.NewBlob]
) -> tuple[bytes | None, bytes | None, Sequence[plans.NewBlob]]:
    """A result or a preview may quote files, so a large one becomes one more blob, on the workspace's backend."""
    if len(body) <= _INLINE_BYTES:
        return body, None, blobs
    sha256 = digest(body)
    return None, sha256, [*blobs, plans.NewBlob(sha256, body)]
