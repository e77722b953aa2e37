"""The audit events of an outcome, and of a request that was refused before it had any."""

import time
from typing import Any

from msgspec.structs import replace

from toolkeep.audit.events import Event
from toolkeep.core.access import Grant, TenantRef
from toolkeep.core.calls import RESULT_ERASED, Origin
from toolkeep.core.errors import ErrorInfo, RequestError
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import json_size
from toolkeep.core.limits import Limits
from toolkeep.core.offload import in_thread
from toolkeep.execution.operation import Outcome
from toolkeep.execution.storage import Storage
from toolkeep.formats.base import field
from toolkeep.formats.prose import find_calls
from toolkeep.store.plans import CommitPlan, Committed
from toolkeep.tenants.access import Caller, tenant_gone
from toolkeep.toolkit.attempted_paths import attempted_paths
from toolkeep.vfs.changes import BYTES_PER_CHANGE


def events_of(outcome: Outcome, grant: Grant, origin: Origin, limits: Limits) -> list[Event]:
    """Those of its inner calls, and then its own."""
    if outcome.state == "not_started":
        return []
    changes = outcome.changes
    commits = bool(changes and changes.changes) and outcome.state == "ran" and not outcome.operation.dry_run
    event = _event(outcome, grant, origin, limits, commits)
    if outcome.result.replayed:  # The result keeps the first row's ID and duration, and the repeat gets its own.
        paths = [*event.paths, *(effect["path"] for effect in event.effects if isinstance(effect, dict))]
        took = round((time.monotonic() - outcome.started) * 1000, 2)
        event = replace(event, id=new_id(), replay_of=event.id, duration_ms=took, paths=paths)
    if event.error and event.error.code == RESULT_ERASED.code:
        # What it was sent with would bring back what was erased.
        return [replace(event, arguments=None, call_hash=None, origin=replace(origin, labels={}))]
    events = []
    for inner in outcome.inner:
        events.append(_event(inner, grant, origin, limits, commits and bool(inner.changes and inner.changes.changes)))
    for (action, path), error in outcome.failed_reads.items():
        events.append(_failed_read(event, action, path, error, limits))
    return [*events, event]


def _failed_read(script: Event, action: str, path: str, error: ErrorInfo, limits: Limits) -> Event:
    return Event(
        type="file",
        tenant=script.tenant,
        origin=script.origin,
        tool=action,
        workspace_id=script.workspace_id,
        workspace=script.workspace,
        key_id=script.key_id,
        parent_id=script.id,
        arguments={"path": path},
        error=error,
        paths=_attempted({"path": path}, script.tenant, limits),
        dry_run=script.dry_run,
        size=len(path),
    )


def _event(outcome: Outcome, grant: Grant, origin: Origin, limits: Limits, committed: bool) -> Event:
    operation, result, changes, workspace = outcome.operation, outcome.result, outcome.changes, grant.workspace
    paths = outcome.validated.paths if outcome.validated else operation.paths
    if changes and outcome.answer:
        paths = [*paths, *changes.reads, *changes.changes]
    elif result.status != "ok" and outcome.state != "sending":
        paths = [*paths, *outcome.tried, *_attempted(operation.arguments, workspace.tenant, limits)]
    result_size = outcome.answer.size if outcome.answer else json_size(result.data)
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
        arguments=outcome.validated.shown(operation.arguments) if outcome.validated else operation.arguments,
        result=result.data,
        log_as=outcome.log_as,
        error=result.error,
        effects=result.effects,
        effects_total=result.effects_total,
        paths=paths,
        pending=result.status == "pending",
        committed=committed,
        dry_run=operation.dry_run,
        duration_ms=result.duration_ms,
        size=operation.weight + result_size + len(paths) * BYTES_PER_CHANGE,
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
        paths=await in_thread(_attempted_by_request, sent, tenant, storage.limits) if sent else (),
        error=refusal.info,
        size=storage.limits.max_body_bytes if sent else 0,
    )
    if not isinstance(await storage.commits.commit(CommitPlan(tenant.id, audit_events=[event])), Committed):
        raise tenant_gone(caller.principal)


def _attempted_by_request(sent: Any, tenant: TenantRef, limits: Limits) -> set[str]:
    reply = field(sent, "text")
    calls = find_calls(reply, limits.max_batch_calls)[0] if isinstance(reply, str) else []
    return _attempted([sent, *(call.arguments for call in calls)], tenant, limits)


def _attempted(sent: Any, tenant: TenantRef, limits: Limits) -> set[str]:
    """A script's words are content, so a log that keeps only hashes of content is not searched by them."""
    return attempted_paths(sent, limits, in_scripts=tenant.settings.audit_payloads != "hash")
