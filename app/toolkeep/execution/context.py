"""The grant, origin and deadline of one HTTP request, which all its operations share."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

import structlog

from toolkeep.core.access import Grant
from toolkeep.core.calls import Origin
from toolkeep.core.errors import ToolError
from toolkeep.core.policy import Policy
from toolkeep.execution.storage import Storage
from toolkeep.store.database import ReferenceBroken, TenantDb
from toolkeep.vfs.changes import ChangeSet

T = TypeVar("T")

log = structlog.get_logger()


class Interrupted(ToolError):
    """A timeout or a crash. `what` says which, as the middle of a sentence."""

    def __init__(self, code: str, name: str, what: str) -> None:
        super().__init__(code, f"{name} {what}. Nothing was changed.")
        self.what = what


@dataclass(slots=True)
class RequestContext:
    storage: Storage
    grant: Grant
    """Replaced if the policy changes during the request."""
    origin: Origin
    own_policy: Policy | None = None
    """Takes the place of the grant's policy, for the operator's transfers and for undo."""
    is_confirmed: bool = True
    """False while the grant comes from memory, and no commit has checked it yet."""
    previewed: ChangeSet = field(default_factory=ChangeSet)
    """In a dry run, what the earlier calls staged."""
    db: TenantDb = field(init=False)
    deadline: float = field(init=False)

    def __post_init__(self) -> None:
        self.db = self.storage.db.of(self.grant.workspace.tenant.id)
        self.deadline = time.monotonic() + self.storage.limits.batch_timeout_seconds

    @property
    def policy(self) -> Policy:
        return self.own_policy or self.grant.policy

    async def guarded(self, name: str, work: Callable[[], Awaitable[T]], *, is_call: bool) -> T:
        """Raises `Interrupted` for a timeout or a crash of the operation with this name."""
        left, allowed = self.deadline - time.monotonic(), self.policy.call_timeout_seconds
        seconds = min(left, allowed) if is_call else left
        limit = asyncio.timeout(seconds)
        try:
            if seconds > 0:
                async with limit:
                    result = await work()
                if not limit.expired():  # A handler may have swallowed its cancellation.
                    return result
        except BaseException as error:
            task = asyncio.current_task()
            if task is not None and task.cancelling():
                raise
            if not limit.expired():
                if isinstance(error, ToolError | ReferenceBroken):
                    raise
                log.error("tool crashed", tool=name, exc_info=error)
                cause = f"the service's log has the cause, under request {self.origin.request_id}"
                raise Interrupted("tool_crashed", name, f"failed unexpectedly ({cause})") from None
        request_limit = f"the request's limit, {self.storage.limits.cite('batch_timeout_seconds')}"
        which = request_limit if seconds == left else f"call_timeout_seconds, {allowed:g}"
        raise Interrupted("timeout", name, f"ran into {which}")
