"""CommitPlan to Verdict: stores what is too large to travel with the plan, sends the plan, and updates the cache."""

import asyncio
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from toolkeep.audit.log import signed
from toolkeep.core.errors import ToolError
from toolkeep.core.json_values import json_size
from toolkeep.core.limits import KIB
from toolkeep.core.offload import offload
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Outcome
from toolkeep.execution.planning import plan_commit
from toolkeep.store.database import ReferenceBroken
from toolkeep.store.plans import Busy, CommitPlan, Committed, Stale, Verdict
from toolkeep.vfs.changes import BYTES_PER_CHANGE, ChangeSet, FileEntry

_MOST_BYTES_IN_A_PLAN = 256 * KIB
_BYTES_PER_ROW = 4 * KIB  # About the text that could be handled in the time that one audit row takes.
_LONGEST_PAUSE_SECONDS = 0.03


@dataclass(frozen=True, slots=True)
class UploadFailed:
    """In place of a verdict, since the plan was never sent."""

    error: ToolError


async def commit(
    context: RequestContext, outcomes: Sequence[Outcome], turn: UUID | None = None
) -> Verdict | UploadFailed:
    """Raises `StorageUnavailable` if Postgres cannot write the plan, or if it is not known whether it did."""
    first, limits = outcomes[0], context.storage.limits
    size = sum(map(_weight, outcomes))
    plan = await offload(size, plan_commit, outcomes, context.grant, context.origin, limits, context.previewed)
    plan = plan._replace(turn=turn) if turn else plan
    blobs, upload = dict(plan.blobs), first.answer.upload if first.answer else None
    if upload or (blobs and (plan.backend != "postgres" or sum(map(len, blobs.values())) > _MOST_BYTES_IN_A_PLAN)):
        # Check first, so that what is refused stores nothing. No lock is held during the upload.
        if not isinstance(verdict := await _send(context, plan.checks_only()), Committed):
            return verdict
        put = partial(context.storage.blobs.put, context.db, context.grant.workspace.backend, blobs)
        try:
            for store in (upload, put) if upload else (put,):
                await context.guarded(first.operation.name, store, is_call=first.operation.type == "call")
        except ReferenceBroken:  # The tenant has been purged, as the next plan will find.
            return Stale()
        except ToolError as error:
            return UploadFailed(error)
        plan = plan._replace(blobs=())
    verdict = await _send(context, plan)
    if isinstance(verdict, Committed) and plan.applies_changes and first.changes:
        await _cache_changes(context, first.changes, verdict, dict(plan.blobs))
    return verdict


async def commit_sent(context: RequestContext, outcome: Outcome) -> Verdict:
    """For a call that has acted outside. Its result stays in its record's row if the blob store will not take it."""
    if isinstance(verdict := await commit(context, [outcome]), Committed):
        return verdict
    plan = plan_commit([outcome], context.grant, context.origin, context.storage.limits, context.previewed)
    if plan.retry_record and plan.blobs:
        plan = plan._replace(
            blobs=(), retry_record=plan.retry_record._replace(result=plan.blobs[0].content, sha256=None)
        )
    return await _send(context, plan)


async def _send(context: RequestContext, plan: CommitPlan) -> Verdict:
    """While another operation has the turn on the plan's files, it waits here, holding nothing."""
    storage = context.storage
    while True:
        rows = signed(plan.audit_rows, storage.db.audit_key)
        verdict = await storage.commits.commit(plan._replace(audit_rows=rows))
        if not isinstance(verdict, Busy) or time.monotonic() > context.deadline:
            return verdict
        await asyncio.sleep(random.uniform(0, _LONGEST_PAUSE_SECONDS))


async def _cache_changes(
    context: RequestContext, staged: ChangeSet, verdict: Committed, blobs: dict[bytes, bytes]
) -> None:
    entries = {path: change.after and as_stored(change.after, verdict) for path, change in staged.changes.items()}
    context.storage.blobs.cache.note_entries(context.grant.workspace, entries, context.origin.session_id)
    await context.storage.blobs.remember(context.db, blobs)


def as_stored(staged: FileEntry, verdict: Committed) -> FileEntry:
    assert verdict.at
    return staged._replace(version=verdict.versions[staged.path], updated_at=verdict.at)


def _weight(outcome: Outcome) -> int:
    """About how many bytes planning has to go through."""
    paths = len(outcome.changes.changes) + len(outcome.changes.reads) if outcome.changes else 0
    inner = sum(each.operation.weight + _BYTES_PER_ROW for each in outcome.inner)
    return outcome.operation.weight + json_size(outcome.result.data) + paths * BYTES_PER_CHANGE + inner
