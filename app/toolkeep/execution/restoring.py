"""Makes a workspace's files as they were at a time, as one new change set."""

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from toolkeep.core.access import Grant
from toolkeep.core.calls import Origin
from toolkeep.core.ids import Storable
from toolkeep.core.paths import folder_path
from toolkeep.core.times import Moment
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Answer
from toolkeep.execution.reviews import Review, Reviewed, require_key
from toolkeep.execution.route_operations import UNRESTRICTED
from toolkeep.execution.storage import Storage
from toolkeep.history.restore import stage_restore


class RestoreRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"at": "2026-12-28T09:00:00Z"}]})

    at: Moment
    prefix: Storable = Field("", description="Only this folder or file.")
    dry_run: StrictBool = Field(False, description="Change nothing, and show each file's diff.")


class Restored(Reviewed):
    pass


async def restore(
    storage: Storage, grant: Grant, origin: Origin, request: RestoreRequest, idempotency_key: str | None = None
) -> Restored:
    require_key(grant, "restore")
    context = RequestContext(storage, grant, origin, UNRESTRICTED)

    async def run(attempt: Attempt) -> Answer:
        prefix = folder_path(request.prefix, storage.limits)
        return review.answer(attempt, await stage_restore(context.db, context.grant, attempt.tree, request.at, prefix))

    review: Review = Review(context, "restore", request, idempotency_key, run, stores_nothing_new=True)
    return Restored.model_validate(await review.carry_out())
