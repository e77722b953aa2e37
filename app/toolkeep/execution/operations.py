"""Work that a route asks for, and not a model. It takes the same path as a call, and fails as an HTTP error."""

from dataclasses import dataclass

from toolkeep.core.calls import CallResult
from toolkeep.core.errors import ErrorInfo
from toolkeep.core.limits import MIB
from toolkeep.core.policy import Policy
from toolkeep.execution.serving import Serving
from toolkeep.execution.transactor import Transactor
from toolkeep.execution.work import Work

UNRESTRICTED = Policy(max_file_bytes=512 * MIB, max_result_bytes=16 * MIB)
"""For the operator and for reviewers, whom only quotas and limits bind."""


@dataclass
class OperationFailed(Exception):
    """The log has its row."""

    error: ErrorInfo
    conflicts: list[str] | None = None


async def operate(serving: Serving, work: Work) -> CallResult:
    result = await Transactor(serving).run_alone(work)
    if result.error:
        raise OperationFailed(result.error)
    return result
