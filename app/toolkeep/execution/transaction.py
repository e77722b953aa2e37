"""The call path's one loop: run the operations, commit their outcomes, and act on the verdict.

Operation --running.py--> Outcome --planning.py--> CommitPlan --commit.py--> Verdict
    ^                                                                           |
    +--------------------------- run again, on fresh facts ---------------------+
"""

from collections.abc import Sequence

from msgspec.structs import replace

from toolkeep.core.errors import StorageUnavailable, ToolError
from toolkeep.execution.attempt import Attempt, refused_at_commit
from toolkeep.execution.commit import UploadFailed, commit, commit_sent
from toolkeep.execution.contention import Contention
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Operation, Outcome, State
from toolkeep.execution.retries import heartbeat, replay
from toolkeep.execution.running import act_outside, run_operations
from toolkeep.store import plans
from toolkeep.tenants.access import current_grant, tenant_gone
from toolkeep.tenants.leases import lease_in_the_way
from toolkeep.vfs.changes import path_conflict
from toolkeep.vfs.quota import over_quota

_MOST_COMMITS = 24
_RUNS_OF_A_SCRIPT = 10
_BUSY = ToolError("workspace_busy", "The workspace kept changing during the call, so nothing was done. Try again.")
_OUTRUN = ToolError("file_changed", "Others kept changing its files while the script ran, so none of it was kept.")
_ACCESS_ENDED = {
    "key_lapsed": ToolError("access_revoked", "The key has been revoked or has expired."),
    "tenant_suspended": ToolError("access_revoked", "The tenant is suspended."),
    "workspace_deleted": ToolError("access_revoked", "The workspace has been deleted."),
}


class GrantOutdated(Exception):
    """A remembered grant no longer holds. Nothing has been written, so the request can start over."""


async def transact(context: RequestContext, operations: Sequence[Operation]) -> list[Outcome]:
    """Sees one operation, or several reads, through to a commit.

    Raises `StorageUnavailable` if there may have been none. No result has left then, and a repeat is safe.
    """
    first = operations[0]
    if first.is_cheap or not first.retry_digest:
        return await _until_committed(context, operations)
    # Duplicates of a costly operation queue in the process, so that all but the first are replayed without running.
    async with context.storage.queues.of((context.grant.workspace.id, first.retry_digest)):
        (outcome,) = await _until_committed(context, operations)
        if outcome.state == "sending":  # It is on record now, and there is no way back to this point.
            async with heartbeat(context, first):
                outcome = await act_outside(context, outcome)
                _require_committed(context, await commit_sent(context, outcome))
        return [outcome]


async def _until_committed(context: RequestContext, operations: Sequence[Operation]) -> list[Outcome]:
    first, contention = operations[0], Contention()
    outcomes = await _begin(context, operations, trusts_cache=True)
    try:
        for _ in range(_MOST_COMMITS):
            match verdict := await commit(context, outcomes, contention.reservation):
                case plans.Committed() if outcomes[0].state != "not_started":
                    context.grant_is_checked = True
                    return [replace(outcomes[0], committed=verdict)] if verdict.at else outcomes
                case plans.Committed():  # That plan only checked that they may run.
                    outcomes = await run_operations(context, operations)
                case plans.Replay():
                    outcomes = await replay(context, first) or await _begin(context, operations)
                case plans.GrantChanged() | plans.AccessEnded() if not context.grant_is_checked:
                    raise GrantOutdated
                case plans.GrantChanged():
                    context.use(await current_grant(context.storage.db, context.grant))
                    outcomes = await _begin(context, operations)
                case plans.AccessEnded("tenant_deleted"):
                    raise tenant_gone(context.grant.principal)
                case plans.AccessEnded(cause):
                    outcomes = _failed(context, operations, _ACCESS_ENDED[cause], "not_run")
                case plans.Leased(seconds):
                    outcomes = await run_operations(context, operations, leased=lease_in_the_way(seconds))
                case plans.OverQuota() | plans.PathClash() | UploadFailed():
                    outcomes = [refused_at_commit(each, _error(verdict).info, context.policy) for each in outcomes]
                case plans.FileChanged() if first.script and contention.losses + 1 == _RUNS_OF_A_SCRIPT:
                    outcomes = _failed(context, operations, _OUTRUN)
                case plans.FileChanged(path) if first.writes:
                    await contention.lost(context, outcomes[0], path)
                    outcomes = await _begin(context, operations)
                case plans.FileChanged() | plans.Overtaken():
                    outcomes = await _begin(context, operations)
                case plans.Busy():
                    break
    finally:
        contention.end()
    outcomes = _failed(context, operations, _BUSY, "not_run")
    _require_committed(context, await commit(context, outcomes, contention.reservation))
    return outcomes


async def _begin(context: RequestContext, operations: Sequence[Operation], trusts_cache: bool = False) -> list[Outcome]:
    """Cheap operations run at once, since their commit checks all that they relied on. Others are checked first."""
    for operation in operations:
        if not operation.is_cheap:
            return [Attempt.start(context, each).pending("not_started") for each in operations]
    return await run_operations(context, operations, trusts_cache)


async def record_skipped(context: RequestContext, operations: Sequence[Operation], held: Outcome) -> list[Outcome]:
    """Records, without running them, the calls that follow one that waits for approval."""
    outcomes = [Attempt.start(context, operation).pending("not_run") for operation in operations]
    for each in outcomes:
        each.result.approval_id = held.result.approval_id
    _require_committed(context, await commit(context, outcomes))
    return outcomes


def _failed(
    context: RequestContext, operations: Sequence[Operation], error: ToolError, state: State = "ran"
) -> list[Outcome]:
    return [Attempt.start(context, operation).failed(error.info, state) for operation in operations]


def _error(verdict: plans.OverQuota | plans.PathClash | UploadFailed) -> ToolError:
    match verdict:
        case plans.OverQuota(unit, most):
            return over_quota(unit, most)
        case plans.PathClash(path):
            return path_conflict(path)
        case UploadFailed(error):
            return error


def _require_committed(context: RequestContext, verdict: plans.Verdict | UploadFailed) -> None:
    """For a plan that assumes only that its tenant exists."""
    if isinstance(verdict, plans.AccessEnded):
        raise tenant_gone(context.grant.principal)
    if not isinstance(verdict, plans.Committed):
        raise StorageUnavailable("database")
