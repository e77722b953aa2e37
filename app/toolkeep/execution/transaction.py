"""The call path's one loop: run the operations, commit their outcomes, and act on the verdict.

Operation --running.run--> Outcome --planning.plan_commit--> CommitPlan --store--> Verdict
    ^                                                                                 |
    +------------------------------ run again, on fresh facts ------------------------+
"""

from collections.abc import Sequence
from contextlib import AsyncExitStack, nullcontext

from toolkeep.core.errors import StorageUnavailable, ToolError
from toolkeep.core.ids import new_id
from toolkeep.execution.attempt import Attempt, refused_at_commit
from toolkeep.execution.commit import UploadFailed, commit, commit_sent
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Operation, Outcome, State
from toolkeep.execution.retries import heartbeat, replay
from toolkeep.execution.running import run, send
from toolkeep.store import plans
from toolkeep.tenants.access import current_grant, tenant_gone
from toolkeep.tenants.leases import lease_in_the_way
from toolkeep.vfs.changes import path_conflict
from toolkeep.vfs.quota import over_quota

_MOST_COMMITS = 24
_LOSSES_BEFORE_A_TURN = 2
_RUNS_OF_A_SCRIPT = 4
_BUSY = ToolError("workspace_busy", "The workspace kept changing during the call, so nothing was done. Try again.")
_OUTRUN = ToolError("file_changed", "Others kept changing its files while the script ran, so none of it was kept.")
_ACCESS_ENDED = {
    "key_lapsed": ToolError("access_revoked", "The key has been revoked or has expired."),
    "tenant_suspended": ToolError("access_revoked", "The tenant is suspended."),
    "workspace_deleted": ToolError("access_revoked", "The workspace has been deleted."),
}


class GrantOutdated(Exception):
    """A grant from memory no longer holds. Nothing has been written, so the request can start over."""


async def transact(context: RequestContext, operations: Sequence[Operation]) -> tuple[list[Outcome], plans.Committed]:
    """Sees one operation, or several reads, through to a commit.

    Raises `StorageUnavailable` if there may have been none. No result has left then, and a repeat is safe.
    """
    first = operations[0]
    # Duplicates of a costly operation queue in the process, so that all but the first are replayed without running.
    duplicates = (context.grant.workspace.id, first.retry_digest)
    async with context.storage.queues.of(duplicates) if first.retry_digest and not first.is_cheap else nullcontext():
        outcomes, verdict = await _until_committed(context, operations)
        if outcomes[0].state == "sending":  # It is on record now. From here there is no way back to its handler.
            async with heartbeat(context, first):
                outcomes = [await send(context, outcomes[0])]
                _require_committed(context, await commit_sent(context, outcomes[0]))
        return outcomes, verdict


async def _until_committed(
    context: RequestContext, operations: Sequence[Operation]
) -> tuple[list[Outcome], plans.Committed]:
    first, losses, turn = operations[0], 0, None
    outcomes = await _begin(context, operations, trusts_cache=True)
    async with AsyncExitStack() as queue:
        for _ in range(_MOST_COMMITS):
            match verdict := await commit(context, outcomes, turn):
                case plans.Committed() if outcomes[0].state != "unchecked":
                    context.is_confirmed = True
                    return outcomes, verdict
                case plans.Committed():
                    outcomes = await run(context, operations, trusts_cache=False)
                case plans.Replay():
                    outcomes = await replay(context, first) or await _begin(context, operations)
                case plans.GrantChanged() | plans.AccessEnded() if not context.is_confirmed:
                    raise GrantOutdated
                case plans.GrantChanged():
                    context.grant = await current_grant(context.storage.db, context.grant)
                    outcomes = await _begin(context, operations)
                case plans.AccessEnded("tenant_deleted"):
                    raise tenant_gone(context.grant.principal)
                case plans.AccessEnded(cause):
                    outcomes = _failed(context, operations, _ACCESS_ENDED[cause], "not_run")
                case plans.Leased(seconds):
                    outcomes = await run(context, operations, trusts_cache=False, leased=lease_in_the_way(seconds))
                case plans.OverQuota() | plans.PathClash() | UploadFailed():
                    outcomes = [refused_at_commit(each, _error(verdict).info, context.policy) for each in outcomes]
                case plans.Stale([_, *_]) if first.script:
                    losses += 1
                    is_outrun = losses == _RUNS_OF_A_SCRIPT
                    outcomes = _failed(context, operations, _OUTRUN) if is_outrun else await _begin(context, operations)
                case plans.Stale([path, *_]) if first.writes:
                    # Losers line up in this process. One that keeps losing asks other processes for a turn too.
                    if (losses := losses + 1) == 1:
                        await queue.enter_async_context(context.storage.queues.of((context.grant.workspace.id, path)))
                    elif losses == _LOSSES_BEFORE_A_TURN:
                        turn = new_id()
                    outcomes = await _begin(context, operations)
                case plans.Stale() | plans.OverBudget():
                    outcomes = await _begin(context, operations)
                case plans.Busy():
                    break
    outcomes = _failed(context, operations, _BUSY, "not_run")
    return outcomes, _require_committed(context, await commit(context, outcomes, turn))


async def _begin(context: RequestContext, operations: Sequence[Operation], trusts_cache: bool = False) -> list[Outcome]:
    """Cheap operations run at once, since their commit checks all that they relied on. Others are checked first."""
    if all(operation.is_cheap for operation in operations):
        return await run(context, operations, trusts_cache=trusts_cache)
    return [Attempt.start(context, operation).pending("unchecked") for operation in operations]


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
    if isinstance(verdict, UploadFailed):
        return verdict.error
    return (
        path_conflict(verdict.path) if isinstance(verdict, plans.PathClash) else over_quota(verdict.unit, verdict.most)
    )


def _require_committed(context: RequestContext, verdict: plans.Verdict | UploadFailed) -> plans.Committed:
    """For a plan that assumes only that its tenant exists."""
    if isinstance(verdict, plans.Committed):
        return verdict
    raise (
        tenant_gone(context.grant.principal)
        if isinstance(verdict, plans.AccessEnded)
        else StorageUnavailable("database")
    )
