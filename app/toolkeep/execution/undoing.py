"""Takes back a call, a turn or a session, as one new change set."""

from pydantic import ConfigDict, Field, StrictBool

from toolkeep.core.access import Grant
from toolkeep.core.calls import Origin
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Answer
from toolkeep.execution.reviews import Review, Reviewed
from toolkeep.execution.route_operations import UNRESTRICTED, OperationFailed
from toolkeep.execution.storage import Storage
from toolkeep.history.net import Span
from toolkeep.history.undo import Undo


class UndoRequest(Span):
    model_config = ConfigDict(json_schema_extra={"examples": [{"session_id": "s-1", "turn_id": "t-1"}]})

    dry_run: StrictBool = Field(False, description="Change nothing, and show each file's diff.")
    force: StrictBool = Field(False, description="Overwrite what others did to these files, and ignore leases.")


class Undone(Reviewed):
    pass


async def undo(
    storage: Storage, grant: Grant, origin: Origin, request: UndoRequest, idempotency_key: str | None = None
) -> Undone:
    """The policy is for agents, and does not bind a key's undo, except that it guards `tool_paths`.

    A token undoes only its subject's changes, within its path rules, and cannot force its way past a lease.
    """
    ignores_leases = request.dry_run or (request.force and not grant.principal.token)
    context = RequestContext(storage, grant, origin, UNRESTRICTED)
    job = Undo(context.db, request, force=request.force)

    async def run(attempt: Attempt) -> Answer:
        await job.stage(context.grant, attempt.tree)
        return review.answer(attempt, job.made)

    options = {"is_undo": True, "stores_nothing_new": True, "respects_leases": not ignores_leases}
    review: Review = Review(context, "undo", request, idempotency_key, run, **options)
    try:
        return Undone.model_validate(await review.carry_out())
    except OperationFailed as failed:
        if failed.error.code in ("undo_conflict", "already_undone"):
            if job.conflicts is None:  # A repeat was answered from the first failure's record, which has no list.
                await job.look(context.grant, Attempt.start(context, review.operation).tree)
            failed.conflicts = job.conflicts
        raise
