"""Turns how a piece of work ended into its result, and into all that its commit will write."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from toolkeep.approvals.records import NewApproval
from toolkeep.audit.events import Event, to_row
from toolkeep.core.calls import AnyEffect, CallResult, Effect
from toolkeep.core.errors import ErrorInfo
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import json_size, well_formed
from toolkeep.core.offload import offload
from toolkeep.execution.retries import Record, prepare_record
from toolkeep.execution.serving import Serving, outcome_unknown
from toolkeep.execution.work import Answer, Work
from toolkeep.store.database import TenantDb
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import shrink
from toolkeep.vfs.changes import ChangeSet, FileEntry
from toolkeep.vfs.commit import PreparedChanges

_BYTES_PER_CHANGE = 256  # About the text that could be handled in the time that one change takes.
_BYTES_PER_ROW = 4096


@dataclass(slots=True)
class Staged:
    """A result that becomes true only once its rows have committed."""

    work: Work
    result: CallResult
    audit_rows: list[dict[str, Any]]
    ran: bool = False
    """It was neither replayed nor held, so a lease can stop it."""
    final: bool = False
    """It counts against the session's budgets, and uses up its approval."""
    record: Record | None = None
    changes: PreparedChanges | None = None
    contents: Mapping[bytes, bytes] | None = None
    """New content that is small enough to be stored by the commit itself."""
    reads: Sequence[FileEntry] = ()
    previewed: ChangeSet | None = None
    """In a dry run, what later calls of the batch should see."""
    new_approval: NewApproval | None = None


def result_of(serving: Serving, work: Work, effects: Sequence[Effect] = (), **fields: Any) -> CallResult:
    attempt = work.attempt
    every: list[AnyEffect] = [*attempt.processes, *effects]
    return CallResult(
        id=work.call_id,
        name=work.name,
        effects=every[: serving.storage.limits.max_listed_effects],
        effects_total=len(every),
        audit_id=attempt.audit_id,
        duration_ms=_since(work.started),
        repairs=work.repairs or None,
        parent_id=work.parent_id,
        **{"status": "ok", "approval_id": attempt.approval_id} | fields,
    )


def error_result(serving: Serving, work: Work, error: ErrorInfo) -> CallResult:
    policy = serving.policy
    message = mask_text(error.message) if policy.redact_secrets else well_formed(error.message)
    error = error.model_copy(update={"message": shrink(message, policy.max_result_bytes)})
    return result_of(serving, work, status="error", error=error)


async def success(
    serving: Serving, work: Work, db: TenantDb, answer: Answer, changes: ChangeSet, diff: str | None
) -> Staged:
    size = (len(changes.changes) + len(changes.reads)) * _BYTES_PER_CHANGE
    beside = {"metadata": answer.metadata, "parts": answer.parts, "terminate": answer.terminate or None, "diff": diff}
    result = result_of(serving, work, await offload(size, changes.effects), data=answer.data, **beside)
    work.attempt.log_as.update(answer.log_as or {})
    commits = bool(changes.changes) and not serving.dry_run
    staged = await _staged(serving, work, result, [*changes.reads, *changes.changes], committed=commits)
    if commits:
        staged.changes = await offload(size, PreparedChanges, serving.grant.workspace, changes, restores=work.restores)
    elif serving.dry_run:
        staged.previewed = changes
    return await _made_final(serving, staged, db)


async def failure(serving: Serving, work: Work, error: ErrorInfo, *, final: bool = True) -> Staged:
    """Unless it is `final` and not transient, a failure leaves no retry record."""
    staged = await _staged(serving, work, error_result(serving, work, error))
    staged.ran = final
    return await _made_final(serving, staged, serving.db) if final and error.kind != "transient" else staged


async def pending(serving: Serving, work: Work, approval_id: UUID | None) -> Staged:
    return await _staged(serving, work, result_of(serving, work, status="pending", approval_id=approval_id))


async def sending(serving: Serving, work: Work) -> Staged:
    """What stands for a call with outside effects while it runs, and for good if its process dies."""
    staged = await pending(serving, work, work.attempt.approval_id)
    unknown = error_result(serving, work, outcome_unknown(work, "was started, but its result was lost").info)
    await _made_final(serving, staged, serving.db, unknown)
    staged.record = staged.record and replace(staged.record, running=True)
    return staged


async def replay(serving: Serving, work: Work, first: CallResult) -> Staged:
    result = first.model_copy(update={"replayed": True})
    paths = [effect.path for effect in first.effects if isinstance(effect, Effect)]
    event = replace(
        _event(serving, work, result, paths, False),
        id=new_id(),
        replay_of=first.audit_id,
        duration_ms=_since(work.started),
    )
    return Staged(work, result, [await offload(work.weight, to_row, event, serving.storage.limits)])


async def _staged(
    serving: Serving, work: Work, result: CallResult, paths: Sequence[str] = (), *, committed: bool = False
) -> Staged:
    events = [
        _event(serving, inner.work, inner.result, inner.paths, committed and inner.has_changes)
        for inner in work.attempt.inner
    ]
    size = work.weight + json_size(result.data) + len(paths) * _BYTES_PER_CHANGE + len(events) * _BYTES_PER_ROW
    size += sum(inner.work.weight for inner in work.attempt.inner)
    events.append(_event(serving, work, result, paths, committed))
    limits = serving.storage.limits
    return Staged(work, result, await offload(size, lambda: [to_row(event, limits) for event in events]))


async def _made_final(serving: Serving, staged: Staged, db: TenantDb, result: CallResult | None = None) -> Staged:
    staged.ran, staged.final = True, not serving.dry_run
    work = staged.work
    # A read that has used up a decision is recorded too, or sending its batch again would ask for another.
    if (digest := work.retry_digest) and (work.writes or work.outside_effects or work.attempt.approval_id):
        staged.record = await prepare_record(db, serving.storage.blobs, serving.grant, digest, result or staged.result)
    return staged


def _event(serving: Serving, work: Work, result: CallResult, paths: Sequence[str], committed: bool) -> Event:
    workspace = serving.grant.workspace
    return Event(
        id=result.audit_id,
        type=work.type,
        tenant=workspace.tenant,
        origin=serving.origin,
        tool=work.name,
        workspace_id=workspace.id,
        workspace=workspace.name,
        key_id=serving.grant.principal.key_id,
        call_id=work.call_id or None,
        parent_id=work.parent_id,
        approval_id=result.approval_id,
        call_hash=work.call_hash,
        arguments=work.arguments,
        result=result.data,
        log_as=work.attempt.log_as,
        error=result.error,
        effects=result.effects,
        effects_total=result.effects_total,
        paths=[*work.paths, *paths],
        pending=result.status == "pending",
        committed=committed,
        dry_run=serving.dry_run,
        duration_ms=result.duration_ms,
    )


def _since(started: float) -> float:
    return round((time.monotonic() - started) * 1000, 2)
