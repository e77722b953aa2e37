"""An operation that a route asks for, and not a model. It takes the same path as a call, and fails as an HTTP error."""

from dataclasses import dataclass

from toolkeep.core.errors import ErrorInfo, RequestError
from toolkeep.core.limits import MIB
from toolkeep.core.path_rules import PathRules
from toolkeep.core.policy import Policy
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Operation, Outcome
from toolkeep.execution.transaction import transact
from toolkeep.history.conflicts import ConflictSides

UNRESTRICTED = PathRules(Policy(max_result_bytes=16 * MIB))
"""For the operator and for reviewers, whom only quotas and limits bind."""


@dataclass
class OperationFailed(Exception):
    """The log has its row."""

    error: ErrorInfo
    conflicts: list[str] | None = None
    sides: list[ConflictSides] | None = None


async def operate(context: RequestContext, operation: Operation) -> Outcome:
    (outcome,) = await transact(context, [operation])
    result = outcome.result
    if result.replayed and result.metadata not in (None, operation.metadata):
        raise RequestError(422, "idempotency_key_reused", "This Idempotency-Key was used for another request.")
    if result.error:
        raise OperationFailed(result.error)
    return outcome
