"""Runs one piece of work against a view, up to the point where only its commit is left."""

from collections.abc import Sequence
from dataclasses import dataclass

from toolkeep.core.errors import ErrorInfo, ToolError
from toolkeep.execution import outcomes
from toolkeep.execution.holding import Held, seek_approval
from toolkeep.execution.outcomes import Staged
from toolkeep.execution.serving import Serving
from toolkeep.execution.work import Answer, Work
from toolkeep.store.database import TenantDb
from toolkeep.vfs.changes import ChangeSet, FileEntry
from toolkeep.vfs.commit import check_quota, check_stored, read_usage
from toolkeep.vfs.preview import checked_diff
from toolkeep.vfs.view import Workspace

_CANNOT_BE_SHOWN = ("not_text", "invalid_image", "file_too_large")
_WORTH_A_QUOTA_CHECK = 16 * 1024  # The commit checks too, but by then the content has been stored.


@dataclass
class WorkFailed(Exception):
    error: ErrorInfo
    reads: Sequence[FileEntry] = ()


async def prepare(serving: Serving, work: Work) -> None:
    """Raises `WorkFailed`."""
    if groundwork := work.prepare:
        try:
            await serving.guarded(work, lambda: groundwork(serving.view(work, serving.db)))
        except ToolError as error:
            raise WorkFailed(error.info) from None


async def stage(serving: Serving, work: Work, db: TenantDb, *, most_seconds: float | None = None) -> Staged:
    """Raises `WorkFailed`. Any content that is slow to store is in the blob store when this returns.

    Work with outside effects takes two passes: the first stops short of the handler, for the record to commit.
    """
    view = serving.view(work, db)
    unstored: dict[bytes, bytes] | None = None

    async def run() -> tuple[Answer, str | None] | Held | None:
        if not work.attempt.sent:
            if held := await _clear(serving, work, view, db):
                return held
            if work.outside_effects:
                return None
        answer = await work.run(view)
        if serving.dry_run:
            diff = await checked_diff(view, serving.grant.workspace, db, serving.earlier, restores=work.restores)
            return answer, diff
        if work.writes and (held := await seek_approval(serving, work, view, db)):
            return held
        nonlocal unstored
        unstored = await _store_contents(serving, view.staged, db)
        return answer, None

    try:
        ending = await serving.guarded(work, run, most_seconds)
    except ToolError as error:
        # For a file that cannot be shown, the attempt is all the reading that a session can do.
        seen = _to_remember(serving, view) if error.info.code in _CANNOT_BE_SHOWN else []
        raise WorkFailed(error.info, seen) from None
    if ending is None:
        return await outcomes.sending(serving, work)
    if isinstance(ending, Held):
        staged = await outcomes.pending(serving, work, ending.approval_id)
        staged.new_approval = ending.new
        return staged
    staged = await outcomes.success(serving, work, db, ending[0], view.staged, ending[1])
    staged.reads, staged.contents = _to_remember(serving, view), unstored
    return staged


async def staged_failure(serving: Serving, work: Work, failed: WorkFailed) -> Staged:
    staged = await outcomes.failure(serving, work, failed.error)
    staged.reads = failed.reads
    return staged


async def _clear(serving: Serving, work: Work, view: Workspace, db: TenantDb) -> Held | None:
    """Work that writes is held only after its handler has staged the change. Other work is held before it runs."""
    if work.attempt.refusal:
        raise work.attempt.refusal
    if work.check:
        await work.check(view.policy)
    if serving.dry_run and work.outside_effects:
        raise ToolError("dry_run_unsupported", f"{work.name} has effects outside the workspace, so it has no dry run.")
    return None if work.writes else await seek_approval(serving, work, view, db)


async def _store_contents(serving: Serving, changes: ChangeSet, db: TenantDb) -> dict[bytes, bytes] | None:
    """Returns the content instead, if the commit had better store it."""
    if not changes.contents:
        return None
    workspace, contents = serving.grant.workspace, changes.new_contents()
    if sum(map(len, contents.values())) > _WORTH_A_QUOTA_CHECK:
        growth = changes.growth()
        async with db.transaction() as tx:
            check_quota(await read_usage(tx, workspace, lock=False), growth)
            await check_stored(tx, workspace.tenant, growth[0] + sum(changes.superseded_bytes()))
    elif workspace.backend == "postgres":
        return contents
    await serving.storage.blobs.put(db, workspace.backend, contents)
    return None


def _to_remember(serving: Serving, view: Workspace) -> list[FileEntry]:
    wanted = view.policy.require_read_before_write and not serving.dry_run
    return list(view.staged.reads.values()) if wanted else []
