"""CommitPlan to Verdict: stores what is too large to travel with the plan, sends the plan, and updates the cache."""

import asyncio
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from toolkeep.core.errors import ToolError
from toolkeep.core.limits import KIB
from toolkeep.core.offload import offload
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Outcome
from toolkeep.execution.planning import plan_commit
from toolkeep.store.database import ReferenceBroken
from toolkeep.store.plans import Busy, CommitPlan, Committed, Overtaken, Reservation, Verdict
from toolkeep.vfs.changes import BYTES_PER_CHANGE, FileEntry

_MOST_BYTES_IN_A_PLAN = 256 * KIB
_LONGEST_PAUSE_SECONDS = 0.03


@dataclass(frozen=True, slots=True)
class UploadFailed:
    """In place of a verdict, since the plan was never sent."""

    error: ToolError


async def commit(
    context: RequestContext, outcomes: Sequence[Outcome], reservation: Reservation | None = None
) -> Verdict | UploadFailed:
    """Raises `StorageUnavailable` if Postgres cannot write the plan, or if it is not known whether it did."""
    first, storage = outcomes[0], context.storage
    size = (len(first.assumed) + len(first.seen) + len(first.tried)) * BYTES_PER_CHANGE
    for each in outcomes:
        if each.answer is None:  # Its arguments will be searched for paths.
            size += each.operation.weight
    plan = await offload(size, plan_commit, outcomes, context.grant, context.origin, storage.limits, context.previewed)
    if reservation:
        plan = replace(plan, reservation=reservation)
    upload = first.answer.upload if first.answer else None
    is_transfer = first.operation.type == "file"  # What it brings must not push out what calls rely on.
    if upload or (plan.blobs and (plan.backend != "postgres" or plan.blob_bytes > _MOST_BYTES_IN_A_PLAN)):
        # Check first, so that what is refused stores nothing. No lock is held during the upload.
        if not isinstance(verdict := await _submit(context, plan.checks_only()), Committed):
            return verdict
        try:
            if upload:
                await context.guarded(first.operation, upload())
            put = storage.blobs.put(context.db, context.grant.workspace.backend, dict(plan.blobs), if_room=is_transfer)
            await context.guarded(first.operation, put)
        except ReferenceBroken:  # The tenant has been purged, as the next plan will find.
            return Overtaken()
        except ToolError as error:
            return UploadFailed(error)
        plan = replace(plan, blobs=())
    verdict = await _submit(context, plan)
    if plan.applies_changes and isinstance(verdict, Committed) and first.changes:
        written = {path: each.after and as_stored(each.after, verdict) for path, each in first.changes.changes.items()}
        storage.blobs.cache.note_entries(context.grant.workspace, written, (plan.session_id, plan.subject))
        await storage.blobs.remember(context.db, dict(plan.blobs), if_room=is_transfer)
    return verdict


async def commit_sent(context: RequestContext, outcome: Outcome) -> Verdict:
    """For a call that has acted outside. Its result stays in its record's row if the blob store will not take it."""
    if isinstance(verdict := await commit(context, [outcome]), Committed):
        return verdict
    plan = plan_commit([outcome], context.grant, context.origin, context.storage.limits, context.previewed)
    if plan.retry_record and plan.blobs:
        plan = replace(
            plan, blobs=(), retry_record=plan.retry_record._replace(result=plan.blobs[0].content, sha256=None)
        )
    return await _submit(context, plan)


async def _submit(context: RequestContext, plan: CommitPlan) -> Verdict:
    """While another operation has reserved the plan's files, it waits here, holding nothing."""
    while isinstance(verdict := await context.storage.commits.commit(plan), Busy):
        if time.monotonic() > context.deadline:
            break
        await asyncio.sleep(random.uniform(0, _LONGEST_PAUSE_SECONDS))
    return verdict


def as_stored(staged: FileEntry, verdict: Committed) -> FileEntry:
    assert verdict.at
    return staged._replace(version=verdict.versions[staged.path], updated_at=verdict.at)
