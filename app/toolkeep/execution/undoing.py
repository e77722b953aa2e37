"""Takes back a call, a turn or a session, as one new change set."""

import asyncio
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from toolkeep.core.access import Grant
from toolkeep.core.calls import Origin
from toolkeep.core.errors import RequestError, ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.execution.operations import UNRESTRICTED, OperationFailed, operate
from toolkeep.execution.retries import retry_digest
from toolkeep.execution.serving import Serving
from toolkeep.execution.storage import Storage
from toolkeep.execution.work import Answer, Work
from toolkeep.history.diffs import Diffs, FileChange
from toolkeep.history.net import BYTES_PER_PATH, NetChange, Span, content_of, net_change, require_kept
from toolkeep.vfs.changes import Change, FileEntry
from toolkeep.vfs.preview import Difference, differences
from toolkeep.vfs.view import Workspace

_NAMED_IN_A_MESSAGE = 5
_FILES_PER_PAUSE = 1000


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
    """The policy is for agents, and does not bind an undo. The workspace's quota does."""
    serving = Serving(storage, grant, origin, lambda _: UNRESTRICTED, request.dry_run)
    job = _Undo(serving, request)
    work = Work(
        type="review",
        name="undo",
        arguments=job.asked,
        prepare=job.plan,
        run=job.stage,
        writes=True,
        restores=True,
        respects_leases=not (request.force or request.dry_run),
    )
    if idempotency_key is not None and not request.dry_run:
        work.retry_digest = retry_digest("undo", str(grant.principal.key_id), idempotency_key)
    try:
        result = await operate(serving, work)
    except OperationFailed as failed:
        if failed.error.code in ("undo_conflict", "already_undone"):
            failed.conflicts = job.conflicts if job.conflicts is not None else await job.conflicts_now(work)
        raise
    if result.metadata != job.asked:
        raise RequestError(422, "idempotency_key_reused", "This Idempotency-Key was used for another undo.")
    undone = Undone.model_validate({**(result.data or {}), "audit_id": result.audit_id, "dry_run": request.dry_run})
    if request.dry_run:
        shown = await Diffs(storage.db, storage.blobs).first_of(grant.workspace, job.made[: len(undone.changes)])
        undone.changes[: len(shown)] = shown
    return undone


class _Undo:
    def __init__(self, serving: Serving, request: UndoRequest) -> None:
        self._serving = serving
        self._request = request
        self._net = NetChange()
        self.asked = request.model_dump(mode="json", exclude_defaults=True)
        self.conflicts: list[str] | None = None
        self.made: list[Difference] = []

    async def plan(self, _view: Workspace) -> None:
        self._net = await net_change(self._serving.db, self._serving.grant.workspace, self._request)

    async def conflicts_now(self, work: Work) -> list[str]:
        """For a repeat that was answered from the first failure's record, which does not hold the list."""
        view = self._serving.view(work, self._serving.db)
        await self.plan(view)
        return await offload(self._size, self._conflicts, await self._present(view))

    async def stage(self, view: Workspace) -> Answer:
        steps = await offload(self._size, self._steps, await self._present(view))
        for count, (change, came_from) in enumerate(steps, 1):
            await view.restore(change.path, change.before, came_from)
            if count % _FILES_PER_PAUSE == 0:
                await asyncio.sleep(0)
        self.made = await offload(self._size, differences, view.staged)
        listed = [FileChange.of(each).model_dump() for each in self.made[: view.limits.max_listed_effects]]
        return Answer({"changes": listed, "changes_total": len(self.made)}, self.asked)

    @property
    def _size(self) -> int:
        return len(self._net.states) * BYTES_PER_PATH

    def _steps(self, now: dict[str, FileEntry | None]) -> list[tuple[Change, str | None]]:
        """The changes to take back, in order, each with the path that its file comes back from."""
        changes = self._net.changes
        if not now:
            raise ToolError(
                "nothing_to_undo",
                "No file of this workspace was left changed under that ID. A script's inner calls are undone with it.",
                kind="not_found",
            )
        self.conflicts = self._conflicts(now)
        to_restore = [change for change in changes.changes.values() if change.path in now]
        to_restore = [change for change in to_restore if not _same(now[change.path], change.before)]
        if not to_restore:
            raise ToolError("already_undone", "Its files are already as they were before it.", kind="stale")
        for change in to_restore:
            require_kept(change.before)
        if self.conflicts and not self._request.force:
            names = ", ".join(map(quote, self.conflicts[:_NAMED_IN_A_MESSAGE]))
            more = f" and {extra} more" if (extra := len(self.conflicts) - _NAMED_IN_A_MESSAGE) > 0 else ""
            message = f"Something else has changed {names}{more}. Undo that first, or overwrite it with force."
            raise ToolError("undo_conflict", message, kind="stale")
        moved_to = {source: path for path, source in changes.renames().items()}
        to_restore.sort(key=lambda change: change.path not in moved_to)
        return [(change, moved_to.get(change.path) if change.before else None) for change in to_restore]

    async def _present(self, view: Workspace) -> dict[str, FileEntry | None]:
        """What is now at each path that was left changed."""
        changes = list(self._net.changes.changes.values())
        now: dict[str, FileEntry | None] = {}
        for start in range(0, len(changes), _FILES_PER_PAUSE):
            some = changes[start : start + _FILES_PER_PAUSE]
            paths = [change.path for change in some if not _same(change.before, change.after)]
            await view.look_up(paths)
            now |= {path: view.staged.observed[path] for path in paths}
        return now

    def _conflicts(self, now: dict[str, FileEntry | None]) -> list[str]:
        if all(_same(entry, self._net.changes.changes[path].before) for path, entry in now.items()):
            return sorted(now)
        return sorted(path for path, entry in now.items() if not self._is_ours(path, entry))

    def _is_ours(self, path: str, entry: FileEntry | None) -> bool:
        """Whether the file is as the span left it, or as an undo of a part of the span did."""
        net = self._net
        if path in net.interleaved:
            return False
        if content_of(entry) == content_of(net.changes.changes[path].after):
            return True
        by_undo = path in net.undone_to and (entry is None or entry.version == net.undone_to[path])
        return by_undo and content_of(entry) in net.states[path]


def _same(one: FileEntry | None, other: FileEntry | None) -> bool:
    if one and other:
        return (one.sha256, one.content_type) == (other.sha256, other.content_type)
    return one is other
