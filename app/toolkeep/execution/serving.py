"""What all the work of one request shares."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TypeVar

import structlog

from toolkeep.core.access import Grant
from toolkeep.core.calls import Origin
from toolkeep.core.errors import AccessEnded, ToolError
from toolkeep.core.policy import Policy
from toolkeep.execution.storage import Storage
from toolkeep.execution.work import Work
from toolkeep.store.database import ReferenceBroken, TenantDb
from toolkeep.vfs.changes import ChangeSet
from toolkeep.vfs.view import Workspace

T = TypeVar("T")

log = structlog.get_logger()


@dataclass(slots=True)
class Serving:
    """`grant` is replaced when the policy changes under the request."""

    storage: Storage
    grant: Grant
    origin: Origin
    policy_of: Callable[[Grant], Policy] = attrgetter("policy")
    dry_run: bool = False
    earlier: ChangeSet = field(default_factory=ChangeSet)
    """In a dry run, what the earlier calls staged."""
    db: TenantDb = field(init=False)
    deadline: float = field(init=False)

    def __post_init__(self) -> None:
        self.db = self.storage.db.of(self.grant.workspace.tenant.id)
        self.deadline = time.monotonic() + self.storage.limits.batch_timeout_seconds

    @property
    def policy(self) -> Policy:
        return self.policy_of(self.grant)

    def view(self, work: Work, db: TenantDb) -> Workspace:
        return Workspace(
            self.grant.workspace,
            self.policy,
            db=db,
            blobs=self.storage.blobs,
            limits=self.storage.limits,
            session_id=self.origin.session_id,
            writable=work.writes,
            earlier=self.earlier,
        )

    async def guarded(self, work: Work, run: Callable[[], Awaitable[T]], most_seconds: float | None = None) -> T:
        """Turns a timeout or a crash into a `ToolError`."""
        seconds, which = min(self._time_limits(work, most_seconds))
        if seconds <= 0:
            raise _stopped(work, "timeout", f"ran into {which}")
        limit = asyncio.timeout(seconds)
        try:
            async with limit:
                outcome = await run()
        except BaseException as error:
            task = asyncio.current_task()
            if task is not None and task.cancelling():
                raise
            if limit.expired():
                raise _stopped(work, "timeout", f"ran into {which}") from None
            if isinstance(error, ToolError | ReferenceBroken | AccessEnded):
                raise
            log.error("tool crashed", tool=work.name, call_id=work.call_id, exc_info=error)
            cause = f"failed unexpectedly (the service's log has the cause, under request {self.origin.request_id})"
            raise _stopped(work, "tool_crashed", cause) from None
        if limit.expired():  # The handler swallowed its cancellation.
            raise _stopped(work, "timeout", f"ran into {which}")
        return outcome

    def _time_limits(self, work: Work, most_seconds: float | None) -> Iterator[tuple[float, str]]:
        """The seconds that each limit leaves, and its name."""
        batch = self.storage.limits.cite("batch_timeout_seconds")
        yield self.deadline - time.monotonic(), f"the request's limit, {batch}"
        if work.type == "call":
            allowed = self.policy.call_timeout_seconds
            yield allowed, f"call_timeout_seconds, {allowed:g}"
        if most_seconds:
            yield most_seconds, f"the {most_seconds:g} seconds for which it may hold the workspace"


def outcome_unknown(work: Work, what: str) -> ToolError:
    return ToolError(
        "outcome_unknown",
        f"{work.name} {what}. It may or may not have taken effect: find out before you call it again.",
    )


def _stopped(work: Work, code: str, what: str) -> ToolError:
    if work.attempt.sent:
        return outcome_unknown(work, what)
    return ToolError(code, f"{work.name} {what}. Nothing was changed.")
