"""The policy's limits on one session. They are counted in the commit, so they hold across replicas."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from toolkeep.core.calls import Origin
from toolkeep.core.errors import ToolError
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Operation, Outcome
from toolkeep.store import counters
from toolkeep.store.plans import CommitPlan, Spending

_NO_SESSION = ToolError(
    "session_required",
    "The policy counts calls by session, and this request names none. Its host must send a session ID.",
)


class Allowance(NamedTuple):
    refusal: ToolError | None = None
    inner_calls: int | None = None
    """How many calls a script may still make."""


UNLIMITED = Allowance()


def calls_spent(most: int | None) -> ToolError:
    return ToolError(
        "budget_exhausted", f"This session has made its {most} calls (max_calls_per_session). Stop, and report back."
    )


async def allowances(context: RequestContext, operations: Sequence[Operation]) -> list[Allowance]:
    """What the session can afford of each call, if those before it run."""
    origin = context.origin
    if not (origin.has_own_session and origin.session_id):
        return [Allowance(_NO_SESSION)] * len(operations)
    calls, failing_call, failures = await counters.spent(context.storage.db, context.grant.workspace, origin)
    most, repeats = context.policy.max_calls_per_session, context.policy.max_repeated_failures
    allowed = []
    for operation in operations:
        if most is not None and calls >= most:
            allowed.append(Allowance(calls_spent(most)))
        elif repeats is not None and operation.call_hash == failing_call and failures >= repeats:
            message = (
                f"This very call has failed {failures} times in a row (max_repeated_failures). Try something else."
            )
            allowed.append(Allowance(ToolError("budget_exhausted", message)))
        else:
            calls, failing_call = calls + 1, None
            allowed.append(Allowance(None, None if most is None else most - calls))
    return allowed


def spending_of(outcome: Outcome, origin: Origin) -> Spending | None:
    """A call with outside effects passes twice: it is counted before it is sent, and its failure after."""
    if not (outcome.is_final and outcome.operation.type == "call" and origin.has_own_session):
        return None
    call_hash = outcome.operation.call_hash
    if outcome.state == "refused":  # It costs nothing, but keeps the session's row from expiring.
        return Spending(calls=0)
    if outcome.state == "sending":
        return Spending(calls=1, latest_call=call_hash)
    calls = 0 if outcome.state == "sent" else 1 + sum(inner.state == "ran" for inner in outcome.inner)
    return Spending(calls=calls, latest_call=call_hash, has_failed=outcome.result.error is not None)


async def refund(context: RequestContext, calls: int) -> None:
    if calls:
        workspace, origin = context.grant.workspace, context.origin
        plan = CommitPlan(workspace.tenant.id, workspace.id, subject=origin.subject, session_id=origin.session_id)
        await context.storage.commits.commit(replace(plan, spendings=[Spending(calls=-calls)]))
