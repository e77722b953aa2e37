"""Runs one piece of work against a view, and prepares all that its commit will write."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import structlog

from toolkeep.audit.events import Event, to_row
from toolkeep.core.access import Grant
from toolkeep.core.calls import CallResult, Effect, Origin
from toolkeep.core.errors import AccessEnded, ErrorInfo, ToolError
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import json_size, well_formed
from toolkeep.core.offload import offload
from toolkeep.core.policy import Policy
from toolkeep.db.database import ReferenceBroken, TenantDb
from toolkeep.execution.retries import Record, prepare_record
from toolkeep.execution.storage import Storage
from toolkeep.execution.work import Answer, Work
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import shrink
from toolkeep.vfs.changes import ChangeSet, FileEntry
from toolkeep.vfs.commit import PreparedChanges, check_quota, read_usage
from toolkeep.vfs.preview import staged_diff
from toolkeep.vfs.view import Workspace

T = TypeVar("T")

_BYTES_PER_CHANGE = 256  # About the text that could be handled in the time that one change takes.
_CANNOT_BE_SHOWN = ("not_text", "invalid_image", "file_too_large")
_WORTH_A_QUOTA_CHECK = 16 * 1024  # The commit checks too, but by then the content has been stored.

log = structlog.get_logger()


@dataclass(slots=True)
class Staged:
    """A result that becomes true only once its rows have committed."""

    result: CallResult
    audit_row: dict[str, Any]
    record: Record | None = None
    changes: PreparedChanges | None = None
    reads: Sequence[FileEntry] = ()
    previewed: ChangeSet | None = None
    """In a dry run, what later calls of the batch should see."""


@dataclass(slots=True)
class Stager:
    """Serves one request. `grant` is replaced when the policy changes under it."""

    storage: Storage
    grant: Grant
    origin: Origin
    policy_of: Callable[[Grant], Policy]
    dry_run: bool = False
    earlier: ChangeSet = field(default_factory=ChangeSet)
    deadline: float = field(init=False)

    def __post_init__(self) -> None:
        self.deadline = time.monotonic() + self.storage.limits.batch_timeout_seconds

    async def prepare(self, work: Work, db: TenantDb) -> None:
        """Raises `WorkFailed`."""
        if prepare := work.prepare:
            try:
                await self._guarded(work, lambda: prepare(self._view(work, db)), None)
            except ToolError as error:
                raise WorkFailed(error.info) from None

    async def stage(self, work: Work, db: TenantDb, started: float, *, most_seconds: float | None = None) -> Staged:
        """Raises `WorkFailed`. New content is in the blob store when this returns."""
        view = self._view(work, db)

        async def run() -> tuple[Answer, str | None]:
            answer = await work.run(view)
            if self.dry_run:
                return answer, await self._preview(view, db)
            await self._store_contents(view.staged, db)
            return answer, None

        try:
            answer, diff = await self._guarded(work, run, most_seconds)
        except ToolError as error:
            # For a file that cannot be shown, the attempt is all the reading that a session can do.
            seen = list(view.staged.reads.values()) if error.info.code in _CANNOT_BE_SHOWN else []
            raise WorkFailed(error.info, self._to_remember(seen)) from None
        changes = view.staged
        size = (len(changes.changes) + len(changes.reads)) * _BYTES_PER_CHANGE
        effects = await offload(size, changes.effects)
        result = self._result(
            work, started, effects, data=answer.data, metadata=answer.metadata, parts=answer.parts, diff=diff
        )
        commits = bool(changes.changes) and not self.dry_run
        staged = await self._finish(work, db, result, [*changes.reads, *changes.changes], committed=commits)
        staged.reads = self._to_remember(list(changes.reads.values()))
        if commits:
            staged.changes = await offload(size, PreparedChanges, self.grant.workspace, changes)
        elif self.dry_run:
            staged.previewed = changes
        return staged

    async def failure(
        self, work: Work, db: TenantDb, started: float, error: ErrorInfo, *, final: bool = True
    ) -> Staged:
        """Unless it is `final` and not transient, a failure leaves no retry record."""
        policy = self.policy_of(self.grant)
        message = mask_text(error.message) if policy.redact_secrets else well_formed(error.message)
        error = error.model_copy(update={"message": shrink(message, policy.max_result_bytes)})
        result = self._result(work, started, [], error=error)
        return await self._finish(work, db, result, [], keep=final and error.kind != "transient")

    async def replay(self, work: Work, started: float, first: CallResult) -> Staged:
        result = first.model_copy(update={"replayed": True})
        paths = [effect.path for effect in first.effects if isinstance(effect, Effect)]
        event = self._event(work, result, paths, id=new_id(), replay_of=first.audit_id, duration_ms=_since(started))
        return Staged(result, await offload(work.weight, to_row, event, self.storage.limits))

    def _view(self, work: Work, db: TenantDb) -> Workspace:
        return Workspace(
            self.grant.workspace,
            self.policy_of(self.grant),
            db=db,
            blobs=self.storage.blobs,
            limits=self.storage.limits,
            session_id=self.origin.session_id,
            writable=work.writes,
            earlier=self.earlier,
        )

    async def _guarded(self, work: Work, run: Callable[[], Awaitable[T]], most_seconds: float | None) -> T:
        """Turns a timeout or a crash into a `ToolError`."""
        seconds, which = min(self._time_limits(work, most_seconds))
        timed_out = ToolError("timeout", f"{work.name} ran into {which}. Nothing was changed.")
        if seconds <= 0:
            raise timed_out
        limit = asyncio.timeout(seconds)
        try:
            async with limit:
                outcome = await run()
        except BaseException as error:
            task = asyncio.current_task()
            if task is not None and task.cancelling():
                raise
            if limit.expired():
                raise timed_out from None
            if isinstance(error, ToolError | ReferenceBroken | AccessEnded):
                raise
            log.error("tool crashed", tool=work.name, call_id=work.call_id, exc_info=error)
            raise ToolError(
                "tool_crashed",
                f"{work.name} failed unexpectedly, and nothing was changed. "
                f"The service's log has the cause, under request {self.origin.request_id}.",
            ) from None
        if limit.expired():  # The handler swallowed its cancellation.
            raise timed_out
        return outcome

    def _time_limits(self, work: Work, most_seconds: float | None) -> Iterator[tuple[float, str]]:
        """The seconds that each limit leaves, and its name."""
        batch = self.storage.limits.cite("batch_timeout_seconds")
        yield self.deadline - time.monotonic(), f"the request's limit, {batch}"
        if work.type == "call":
            allowed = self.policy_of(self.grant).call_timeout_seconds
            yield allowed, f"call_timeout_seconds, {allowed:g}"
        if most_seconds:
            yield most_seconds, f"the {most_seconds:g} seconds for which it may hold the workspace"

    async def _store_contents(self, changes: ChangeSet, db: TenantDb) -> None:
        contents, growth = changes.new_contents(), changes.growth()
        if sum(map(len, contents.values())) > _WORTH_A_QUOTA_CHECK and max(growth) > 0:
            async with db.transaction() as tx:
                check_quota(await read_usage(tx, self.grant.workspace, lock=False), growth)
        await self.storage.blobs.put(db, self.grant.workspace.backend, contents)

    async def _preview(self, view: Workspace, db: TenantDb) -> str:
        """Makes the checks that a commit would make, of this call on top of the earlier ones."""
        if view.staged.changes:
            together = PreparedChanges(self.grant.workspace, self.earlier.followed_by(view.staged))
            async with db.transaction() as tx:
                await together.verify(tx, await read_usage(tx, self.grant.workspace, lock=False))
        diff = await staged_diff(view)
        return str(await offload(len(diff), shrink, diff, view.policy.max_result_bytes))

    def _to_remember(self, reads: list[FileEntry]) -> list[FileEntry]:
        wanted = self.policy_of(self.grant).require_read_before_write and not self.dry_run
        return reads if wanted else []

    def _result(self, work: Work, started: float, effects: list[Effect], **fields: Any) -> CallResult:
        return CallResult(
            id=work.call_id,
            name=work.name,
            status="error" if "error" in fields else "ok",
            effects=[*effects[: self.storage.limits.max_listed_effects]],
            effects_total=len(effects),
            audit_id=new_id(),
            duration_ms=_since(started),
            repairs=work.repairs or None,
            **fields,
        )

    async def _finish(
        self,
        work: Work,
        db: TenantDb,
        result: CallResult,
        paths: list[str],
        *,
        committed: bool = False,
        keep: bool = True,
    ) -> Staged:
        event = self._event(
            work, result, paths, id=result.audit_id, committed=committed, duration_ms=result.duration_ms
        )
        size = work.weight + json_size(result.data) + len(paths) * _BYTES_PER_CHANGE
        staged = Staged(result, await offload(size, to_row, event, self.storage.limits))
        if keep and work.retry_digest:
            staged.record = await prepare_record(db, self.storage.blobs, self.grant, work.retry_digest, result)
        return staged

    def _event(self, work: Work, result: CallResult, paths: list[str], **fields: Any) -> Event:
        workspace = self.grant.workspace
        return Event(
            type=work.type,
            tenant=workspace.tenant,
            origin=self.origin,
            tool=work.name,
            workspace_id=workspace.id,
            workspace=workspace.name,
            key_id=self.grant.principal.key_id,
            call_id=work.call_id or None,
            call_hash=work.call_hash,
            arguments=work.arguments,
            result=result.data,
            error=result.error,
            effects=result.effects,
            effects_total=result.effects_total,
            paths=[*work.paths, *paths],
            dry_run=self.dry_run,
            **fields,
        )


class WorkFailed(Exception):
    def __init__(self, error: ErrorInfo, reads: Sequence[FileEntry] = ()) -> None:
        self.error = error
        self.reads = reads


def _since(started: float) -> float:
    return round((time.monotonic() - started) * 1000, 2)
