"""Operation to Outcome: runs operations on staged trees. Nothing here writes."""

import asyncio
from collections.abc import Sequence

from toolkeep.core.errors import StorageUnavailable, ToolError
from toolkeep.core.offload import offload
from toolkeep.execution.approval_gate import is_held
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.budgets import UNLIMITED, Allowance, allowances
from toolkeep.execution.context import Interrupted, RequestContext
from toolkeep.execution.operation import Operation, Outcome
from toolkeep.execution.retries import outcome_unknown
from toolkeep.vfs.changes import BYTES_PER_CHANGE, path_conflict
from toolkeep.vfs.preview import dry_run_diff

_READS_AT_ONCE = 16


async def run(
    context: RequestContext, operations: Sequence[Operation], *, trusts_cache: bool, leased: ToolError | None = None
) -> list[Outcome]:
    """Several operations run side by side. `leased` refuses those that a lease keeps out."""
    has_budgets = context.policy.has_budgets and operations[0].type == "call"
    allowed = await allowances(context, operations) if has_budgets else [UNLIMITED] * len(operations)

    async def run_one(operation: Operation, allowance: Allowance) -> Outcome:
        attempt = Attempt.start(context, operation, trusts_cache=trusts_cache)
        if refusal := allowance.refusal or (leased if operation.respects_leases else None):
            return attempt.failed(refusal.info, "refused")
        attempt.inner_calls_left = allowance.inner_calls
        try:
            return await context.guarded(operation.name, lambda: _steps(attempt), is_call=operation.type == "call")
        except ToolError as error:
            return attempt.failed(error.info)

    if len(operations) == 1:
        return [await run_one(operations[0], allowed[0])]
    slots = asyncio.Semaphore(_READS_AT_ONCE)

    async def run_in_turn(operation: Operation, allowance: Allowance) -> Outcome:
        async with slots:
            return await run_one(operation, allowance)

    return await asyncio.gather(*map(run_in_turn, operations, allowed))


async def _steps(attempt: Attempt) -> Outcome:
    """A writer is held for approval once it has staged its change, for the preview. Others are held before they run."""
    operation, staged = attempt.operation, attempt.tree.staged
    if operation.validate:
        attempt.validated = await operation.validate(attempt.tree.policy)
    if operation.dry_run and operation.outside_effects:
        message = f"{operation.name} has effects outside the workspace, so it has no dry run."
        raise ToolError("dry_run_unsupported", message)
    if not operation.writes and await is_held(attempt):
        return attempt.pending("held")
    if operation.outside_effects:
        return attempt.pending("sending")

    answer = await operation.run(attempt)

    size = (len(staged.changes) + len(staged.reads)) * BYTES_PER_CHANGE
    if staged.changes:
        together = attempt.context.previewed.followed_by(staged) if operation.dry_run else staged
        if clash := await offload(size, together.first_clash):
            raise path_conflict(clash)
    diff = None
    if operation.dry_run:  # An undo shows its own diffs, file by file.
        diff = "" if operation.is_undo else await dry_run_diff(attempt.workspace, staged)
    elif operation.writes and await is_held(attempt):
        return attempt.pending("held")._replace(changes=staged, assumed=attempt.tree.guard.stored.handed_out)
    return attempt.succeeded(answer, await offload(size, staged.effects), diff)


async def send(context: RequestContext, intent: Outcome) -> Outcome:
    """Runs the handler of a call with outside effects, whose `sending` outcome has committed."""
    operation = intent.operation
    attempt = Attempt.start(context, operation)
    attempt.validated, attempt.approval = intent.validated, intent.approval
    try:
        answer = await context.guarded(operation.name, lambda: operation.run(attempt), is_call=True)
    except ToolError as error:
        # A handler's own transient error says that it did nothing. One that only passed through it says no such thing.
        is_passed_on = isinstance(error, StorageUnavailable) or any(
            error.info == each.result.error for each in attempt.inner
        )
        if isinstance(error, Interrupted):
            error = outcome_unknown(operation, error.what)
        elif is_passed_on and error.info.kind == "transient":
            error = outcome_unknown(operation, f"was stopped part of the way by {error.info.code}")
        return attempt.failed(error.info, "sent")
    return attempt.succeeded(answer, attempt.tree.staged.effects())._replace(state="sent")
