"""Brings in what changed in a workspace's fork or source, as one new change set."""

from contextlib import suppress
from typing import Literal

from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from toolkeep.core.access import Grant
from toolkeep.core.calls import Origin
from toolkeep.core.errors import ToolError, quote_some
from toolkeep.core.ids import Name
from toolkeep.core.offload import offload
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Answer
from toolkeep.execution.reviews import Review, Reviewed, require_key
from toolkeep.execution.route_operations import UNRESTRICTED, OperationFailed
from toolkeep.execution.storage import Storage
from toolkeep.history.conflicts import both_sides
from toolkeep.history.merge import Merge
from toolkeep.vfs.changes import BYTES_PER_CHANGE


class MergeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"from_workspace": "run-42"}]})

    from_workspace: Name = Field(description="A fork of this workspace, or its source.")
    dry_run: StrictBool = Field(False, description="Change nothing, and show each file's diff.")
    on_conflict: Literal["fail", "ours", "theirs"] = Field(
        "fail", description="Whose change stands where the two disagree. Ours is the workspace in the path."
    )


class Merged(Reviewed):
    settled: list[str] = Field(description="The first of the paths whose conflict `on_conflict` decided.")


async def merge(
    storage: Storage, grant: Grant, origin: Origin, request: MergeRequest, idempotency_key: str | None = None
) -> Merged:
    require_key(grant, "merge")
    context = RequestContext(storage, grant, origin, UNRESTRICTED)
    job: Merge | None = None

    async def planned(attempt: Attempt) -> Merge:
        new = Merge(context.db, context.grant, attempt.tree, "theirs" if request.on_conflict == "theirs" else "ours")
        await new.plan(request.from_workspace, skips_mounts=request.on_conflict == "ours")
        return new

    async def run(attempt: Attempt) -> Answer:
        nonlocal job
        job = await planned(attempt)
        if (paths := _paths(job)) and request.on_conflict == "fail":
            message = f"Both sides have changed {quote_some(paths)}. Make them agree, or choose with on_conflict."
            raise ToolError("merge_conflict", message, kind="stale")
        made = await job.rewrite.stage(context.grant, attempt.tree)
        answer = review.answer(attempt, made, settled=paths[: storage.limits.max_listed_effects])
        if request.dry_run:
            return answer
        return replace(answer, merge=await offload(len(made) * BYTES_PER_CHANGE, job.record, attempt.audit_id))

    review: Review = Review(context, "merge", request, idempotency_key, run)
    try:
        return Merged.model_validate(await review.carry_out())
    except OperationFailed as failed:
        if failed.error.code == "merge_conflict":
            failed.conflicts = []
            with suppress(ToolError):  # The refusal is on record, and stands even if its details cannot be had.
                # A repeat was answered from the first failure's record, which has no list.
                job = job or await planned(Attempt.start(context, review.operation))
                failed.conflicts = _paths(job)
                failed.sides = await both_sides(job.conflicts, review.diffs)
        raise


def _paths(job: Merge) -> list[str]:
    return list(dict.fromkeys(conflict.path for conflict in job.conflicts))
