"""The grant, origin and deadline of one HTTP request, which all its operations share."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any, TypeVar

import structlog

from toolkeep.core.access import Grant
from toolkeep.core.calls import Origin
from toolkeep.core.deadlines import TimeIsUp, within
from toolkeep.core.errors import ToolError
from toolkeep.core.mounts import MountRules
from toolkeep.core.path_rules import PathRules
from toolkeep.execution.operation import Operation
from toolkeep.execution.storage import Storage
from toolkeep.store.database import ReferenceBroken
from toolkeep.vfs.changes import ChangeSet

T = TypeVar("T")

log = structlog.get_logger()


class Interrupted(ToolError):
    """A timeout or a crash. `what` says which, as the middle of a sentence."""

    def __init__(self, code: str, name: str, what: str) -> None:
        super().__init__(code, f"{name} {what}. Nothing was changed.")
        self.what = what


class RequestContext:
    previewed: ChangeSet | None = None
    """In a dry run, what the earlier calls staged."""

    def __init__(
        self,
        storage: Storage,
        grant: Grant,
        origin: Origin,
        own_rules: PathRules | None = None,
        is_remembered: bool = False,
    ) -> None:
        self.storage = storage
        self.origin = origin
        self.own_rules = own_rules
        """They take the place of the grant's policy, for the operator's transfers and for undo. Mounts still bind."""
        self.db = storage.db.of(grant.workspace.tenant.id)
        self.deadline = time.monotonic() + storage.limits.batch_timeout_seconds
        self.grant_is_checked = not is_remembered
        """A grant that was remembered from an earlier request is checked by the first commit."""
        self.use(grant)

    def use(self, grant: Grant) -> None:
        """Called again if the policy changes during the request."""
        self.grant = grant
        rules = self.own_rules or grant.path_rules
        self.rules = MountRules(rules, grant.mounts) if grant.mounts else rules
        self.policy = self.rules.policy

    async def guarded(self, operation: Operation, work: Coroutine[Any, Any, T]) -> T:
        """Raises `Interrupted` if the operation's work times out or crashes."""
        name, left, allowed = operation.name, self.deadline - time.monotonic(), self.policy.call_timeout_seconds
        seconds = allowed if operation.type == "call" and allowed < left else left
        try:
            if seconds > 0:
                return await within(seconds, work)
            work.close()
        except TimeIsUp:
            pass
        except (ToolError, ReferenceBroken):
            raise
        except BaseException as error:
            task = asyncio.current_task()
            if task is not None and task.cancelling():
                raise
            log.error("tool crashed", tool=name, exc_info=error)
            cause = f"the service's log has the cause, under request {self.origin.request_id}"
            raise Interrupted("tool_crashed", name, f"failed unexpectedly ({cause})") from None
        request_limit = f"the request's limit, {self.storage.limits.cite('batch_timeout_seconds')}"
        which = request_limit if seconds == left else f"call_timeout_seconds, {allowed:g}"
        raise Interrupted("timeout", name, f"ran into {which}")
