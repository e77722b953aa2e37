"""Takes back a call, a turn or a session, as one new change set."""

from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from toolkeep.core.access import Grant
from toolkeep.core.calls import Origin
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Answer, Operation
from toolkeep.execution.retries import retry_digest
from toolkeep.execution.route_operations import UNRESTRICTED, OperationFailed, operate
from toolkeep.execution.storage import Storage
from toolkeep.history.diffs import Diffs, FileChange
from toolkeep.history.net import Span
from toolkeep.history.undo import Undo


class UndoRequest(Span):
    model_config = ConfigDict(json_schema_extra={"examples": [{"session_id": "s-1", "turn_id": "t-1"}]})

    dry_run: StrictBool = Field(False, description="Change nothing, and show each file's diff.")
    force: StrictBool = Field(False, description="Overwrite what others did to these files, and ignore leases.")


class Undone(BaseModel):
    audit_id: UUID = Field(description="The undo's own row. Undoing that brings the changes back.")
    dry_run: bool
    changes: list[FileChange] = Field(description="A large preview leaves out the later diffs.")
    changes_total: int = Field(description="How many there are, if `changes` lists only some.")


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
        listed = [FileChange.of(each).model_dump() for each in job.made[: storage.limits.max_listed_effects]]
        return Answer({"changes": listed, "changes_total": len(job.made)})

    asked = request.model_dump(mode="json", exclude_defaults=True)
    is_repeatable = idempotency_key is not None and not request.dry_run
    operation = Operation(
        type="review",
        name="undo",
        arguments=asked,
        run=run,
        writes=True,
        is_undo=True,
        dry_run=request.dry_run,
        respects_leases=not ignores_leases,
        retry_digest=retry_digest("undo", *grant.principal.identity, idempotency_key) if is_repeatable else None,
        metadata=asked,
    )
    try:
        result = (await operate(context, operation)).result
    except OperationFailed as failed:
        if failed.error.code in ("undo_conflict", "already_undone"):
            if job.conflicts is None:  # A repeat was answered from the first failure's record, which has no list.
                await job.look(context.grant, Attempt.start(context, operation).tree)
            failed.conflicts = job.conflicts
        raise
    undone = Undone.model_validate({**(result.data or {}), "audit_id": result.audit_id, "dry_run": request.dry_run})
    if request.dry_run:
        diffs = Diffs(storage.db, storage.blobs, storage.texts)
        shown = await diffs.first_of(grant.workspace, job.made[: len(undone.changes)])
        undone.changes[: len(shown)] = shown
    return undone
