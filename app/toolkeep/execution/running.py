"""Operation to Outcome: runs operations on staged trees. Nothing here writes."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from toolkeep.core.errors import StorageUnavailable, ToolError
from toolkeep.core.offload import offload
from toolkeep.derived.preview import dry_run_diff
from toolkeep.execution.approval_gate import is_held, needs_approval, run_or_resume
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.budgets import UNLIMITED, Allowance, allowances
from toolkeep.execution.context import Interrupted, RequestContext
from toolkeep.execution.operation import Operation, Outcome
from toolkeep.execution.retries import outcome_unknown
from toolkeep.vfs.changes import BYTES_PER_CHANGE, path_conflict

_READS_AT_ONCE = 16


async def run_operations(
    context: RequestContext,
    operations: Sequence[Operation],
    trusts_cache: bool = False,
    leased: ToolError | None = None,
) -> list[Outcome]:
    """Several operations run side by side. `leased` refuses those that a lease keeps out."""
    has_budgets = context.policy.has_budgets and operations[0].type == "call"
    allowed = await allowances(context, operations) if has_budgets else [UNLIMITED] * len(operations)
    if len(operations) == 1:
        return [await _run(Attempt.start(context, operations[0], trusts_cache=trusts_cache), allowed[0], leased)]
    slots = asyncio.Semaphore(_READS_AT_ONCE)

    async def run_in_a_slot(operation: Operation, allowance: Allowance) -> Outcome:
        async with slots:
            return await _run(Attempt.start(context, operation, trusts_cache=trusts_cache), allowance, leased)

    return await asyncio.gather(*map(run_in_a_slot, operations, allowed))


async def _run(attempt: Attempt, allowance: Allowance, leased: ToolError | None) -> Outcome:
    operation = attempt.operation
    if refusal := allowance.refusal or (leased if operation.respects_leases else None):
        return attempt.failed(refusal.info, "refused")
    attempt.inner_calls_left = allowance.inner_calls
    try:
        return await attempt.context.guarded(operation, _steps(attempt))
    except ToolError as error:
        return attempt.failed(error.info)


async def _steps(attempt: Attempt) -> Outcome:
    """A writer is held for approval once it has staged its change, for the preview. Others are held before they run."""
    operation, staged = attempt.operation, attempt.tree.staged
    if operation.validate:
        attempt.validated = await offload(operation.weight, operation.validate, attempt.tree.policy)
    if operation.dry_run and operation.outside_effects:
        message = f"{operation.name} has effects outside the workspace, so it has no dry run."
        raise ToolError("dry_run_unsupported", message)
    if not operation.writes and needs_approval(attempt) and await is_held(attempt):
        return attempt.pending("held")
    if operation.outside_effects:
        return attempt.pending("sending")

    answer = await (run_or_resume if operation.script else operation.run)(attempt)

    size, diff = (len(staged.changes) + len(staged.reads)) * BYTES_PER_CHANGE, None
    if staged.changes:
        previewed = attempt.context.previewed
        if clash := await offload(size, (previewed.followed_by(staged) if previewed else staged).first_clash):
            raise path_conflict(clash)
    if operation.dry_run:  # A review shows its own diffs, file by file.
        texts, ref = attempt.context.storage.texts, attempt.context.grant.workspace
        diff = "" if operation.type == "review" else await dry_run_diff(attempt.workspace, staged, texts, ref)
    elif operation.writes and needs_approval(attempt) and await is_held(attempt, answer):
        return replace(attempt.pending("held"), changes=staged, assumed=attempt.stored.handed_out)
    return attempt.succeeded(answer, await offload(size, staged.effects), diff)


async def act_outside(context: RequestContext, intent: Outcome) -> Outcome:
    """Runs the handler of a call with outside effects, whose `sending` outcome has committed."""
    operation = intent.operation
    attempt = Attempt.start(context, operation)
    attempt.validated, attempt.approval = intent.validated, intent.approval
    try:
        answer = await context.guarded(operation, operation.run(attempt))
    except ToolError as error:
        # A transient error lets the call be sent again, so a handler raises one only if it has not acted. But one from
        # the workspace or from an inner call may come after the handler has acted.
        inner_errors = [each.result.error for each in attempt.inner]
        if isinstance(error, Interrupted):
            error = outcome_unknown(operation, error.what)
        elif error.info.kind == "transient" and (isinstance(error, StorageUnavailable) or error.info in inner_errors):
            error = outcome_unknown(operation, f"was stopped part of the way by {error.info.code}")
        return attempt.failed(error.info, "sent")
    return replace(attempt.succeeded(answer, attempt.tree.staged.effects()), state="sent")
