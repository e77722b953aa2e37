"""The audit events of an outcome, and of a request that was refused before it had any."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from toolkeep.audit.events import Event, to_row
from toolkeep.audit.log import signed
from toolkeep.core.access import Grant
from toolkeep.core.calls import Effect, Origin
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import new_id
from toolkeep.core.offload import in_thread
from toolkeep.execution.operation import Outcome, named_paths
from toolkeep.execution.storage import Storage
from toolkeep.store.plans import CommitPlan, Committed
from toolkeep.tenants.access import Caller, tenant_gone


def events_of(outcome: Outcome, grant: Grant, origin: Origin) -> Iterator[Event]:
    """Those of its inner calls, and then its own."""
    if outcome.state == "unchecked":
        return
    commits = outcome.state == "ran" and not outcome.operation.dry_run and _has_changes(outcome)
    for inner in outcome.inner:
        yield _event(inner, grant, origin, commits and _has_changes(inner))
    event = _event(outcome, grant, origin, commits)
    if outcome.result.replayed:  # The result keeps the first row's ID and duration, and the repeat gets its own.
        paths = [*event.paths, *(effect.path for effect in event.effects if isinstance(effect, Effect))]
        took = (time.monotonic() - outcome.started) * 1000
        event = replace(event, id=new_id(), replay_of=event.id, duration_ms=round(took, 2), paths=paths)
    yield event


def _has_changes(outcome: Outcome) -> bool:
    return bool(outcome.changes and outcome.changes.changes)


def _event(outcome: Outcome, grant: Grant, origin: Origin, committed: bool) -> Event:
    operation, result, changes, workspace = outcome.operation, outcome.result, outcome.changes, grant.workspace
    named = outcome.validated.paths if outcome.validated else operation.paths
    touched = [*changes.reads, *changes.changes] if changes and outcome.answer else []
    log_as: dict[str, str] = {}
    for each in (*outcome.inner, outcome):  # A script may return what its inner calls read.
        if each.answer and each.answer.log_as:
            log_as.update(each.answer.log_as)
    return Event(
        id=result.audit_id,
        type=operation.type,
        tenant=workspace.tenant,
        origin=origin,
        tool=operation.name,
        workspace_id=workspace.id,
        workspace=workspace.name,
        key_id=grant.principal.key_id,
        call_id=operation.call_id or None,
        parent_id=operation.parent_id,
        approval_id=result.approval_id,
        call_hash=operation.call_hash,
        arguments=operation.arguments,
        result=result.data,
        log_as=log_as,
        error=result.error,
        effects=result.effects,
        effects_total=result.effects_total,
        paths=[*named, *touched],
        pending=result.status == "pending",
        committed=committed,
        dry_run=operation.dry_run,
        duration_ms=result.duration_ms,
    )


async def record_refusal(
    storage: Storage, caller: Caller, origin: Origin, route: str, sent: Any, refusal: RequestError
) -> None:
    """Records a request that was refused as a whole. `sent` is as much of it as could be read."""
    tenant, workspace = caller.principal.tenant, caller.workspace
    if tenant is None:
        return
    event = Event(
        type="request",
        tenant=tenant,
        origin=origin,
        tool=route,
        workspace_id=workspace.id if workspace else None,
        workspace=workspace.name if workspace else None,
        key_id=caller.principal.key_id,
        arguments=sent,
        paths=named_paths(sent, storage.limits),
        error=refusal.info,
    )
    rows = signed([await in_thread(to_row, event, storage.limits)], storage.db.audit_key)
    if not isinstance(await storage.commits.commit(CommitPlan(tenant.id, audit_rows=rows)), Committed):
        raise tenant_gone(caller.principal)
