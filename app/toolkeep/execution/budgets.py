"""The policy's limits on one session. They are counted in the commit, so they hold across replicas."""

from collections.abc import Sequence

from toolkeep.core.errors import RunAgain, ToolError
from toolkeep.execution.outcomes import Staged
from toolkeep.execution.serving import Serving
from toolkeep.execution.work import Work
from toolkeep.store.database import Transaction

_USED = """
    SELECT calls, failing_call, failures FROM session_budgets
    WHERE tenant_id = $1 AND workspace_id = $2 AND session_id = $3
"""
_SPEND = """
    INSERT INTO session_budgets AS used (tenant_id, workspace_id, session_id, calls, failing_call, failures)
    VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT (tenant_id, workspace_id, session_id) DO UPDATE SET calls = used.calls + $4, failing_call = $5,
        failures = $6 + CASE WHEN used.failing_call = $5 THEN used.failures ELSE 0 END
    RETURNING calls
"""
_REFUND = "UPDATE session_budgets SET calls = calls - $4 WHERE tenant_id = $1 AND workspace_id = $2 AND session_id = $3"


def calls_spent(most: int | None) -> ToolError:
    return ToolError(
        "budget_exhausted", f"This session has made its {most} calls (max_calls_per_session). Stop, and report back."
    )


async def refuse_overspending(serving: Serving, works: Sequence[Work]) -> None:
    """Sets a refusal on each attempt that the session cannot afford."""
    policy = serving.policy
    if not policy.has_budgets or works[0].type != "call":
        return
    if not serving.origin.has_own_session:
        for work in works:
            work.attempt.refusal = ToolError(
                "session_required",
                "The policy counts calls by session, and this request names none. Its host must send a session ID.",
            )
        return
    async with serving.db.transaction() as tx:
        calls, failing_call, failures = await tx.row(_USED, *_session(serving)) or (0, None, 0)
    most, repeats = policy.max_calls_per_session, policy.max_repeated_failures
    for work in works:
        if most is not None and calls >= most:
            work.attempt.refusal = calls_spent(most)
        elif repeats is not None and work.call_hash == failing_call and failures >= repeats:
            work.attempt.refusal = ToolError(
                "budget_exhausted",
                f"This very call has failed {failures} times in a row (max_repeated_failures). Try something else.",
            )
        else:
            calls, failing_call = calls + 1, None
            work.attempt.inner_calls_left = None if most is None else most - calls


async def spend(tx: Transaction, serving: Serving, staged: Sequence[Staged]) -> None:
    """A call with outside effects passes twice: it is counted before it is sent, and its failure after."""
    policy = serving.policy
    for each in staged if policy.has_budgets else ():
        work, attempt = each.work, each.work.attempt
        if not each.final or work.type != "call" or attempt.refusal:
            continue
        count = 0 if attempt.sent else 1 + sum(not inner.work.attempt.refusal for inner in attempt.inner)
        attempt.counted = each.record is None and count > 0
        undecided = each.result.status == "pending"
        failing_call = work.call_hash if each.result.error or undecided else None
        calls = await tx.value(_SPEND, *_session(serving), count, failing_call, int(not undecided))
        if count and policy.max_calls_per_session is not None and calls > policy.max_calls_per_session:
            raise RunAgain


async def refund_reads(serving: Serving, works: Sequence[Work]) -> None:
    """For the calls before one that is held. Those with no retry record run, and count, when the batch comes again."""
    if count := sum(work.attempt.counted for work in works):
        async with serving.db.transaction() as tx:
            await tx.execute(_REFUND, *_session(serving), count)


def _session(serving: Serving) -> tuple[object, ...]:
    return serving.grant.workspace.tenant.id, serving.grant.workspace.id, serving.origin.session_id
