"""The calls that a script makes. Each passes the policy and gets a row, and commits with the script or not at all."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any
from uuid import UUID

from msgspec.structs import replace

from toolkeep.core.calls import Call, Observer, Progress
from toolkeep.core.errors import ToolError
from toolkeep.core.offload import offload
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.budgets import calls_spent
from toolkeep.execution.operation import Answer, Operation, Outcome
from toolkeep.toolkit import Registry
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.vfs.changes import ChangeSet

_READS_AT_ONCE = 8
_STOPPED = ToolError("timeout", "The script ended before this call did.")


class InnerCalls:
    """Calls start in the order in which they were made. Readers overlap, and a writer keeps later calls waiting."""

    def __init__(
        self, script: Attempt, registry: Registry, observe: Observer, operation: Callable[[Call, str, UUID], Operation]
    ) -> None:
        self._script = script
        self._policy = script.tree.policy
        self._registry = registry
        self._observe = observe
        self._operation = operation
        self._order = asyncio.Lock()
        self._slots = asyncio.Semaphore(_READS_AT_ONCE)
        self._calls: dict[asyncio.Task[Outcome], Operation] = {}
        self._closed = False

    async def close(self) -> None:
        """Stops the calls that the script did not wait for, so that nothing is staged after it has ended."""
        self._closed = True
        for task in self._calls:
            task.cancel()
        ended = await asyncio.gather(*self._calls, return_exceptions=True)
        self._script.inner = [
            each if isinstance(each, Outcome) else Attempt.start(self._script.context, operation).failed(_STOPPED.info)
            for each, operation in zip(ended, self._calls.values(), strict=True)
        ]

    def tools(self) -> list[ToolDefinition]:
        return [each for each in self._registry.offered(self._policy) if not self._refusal(each.name)]

    async def invoke(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if self._closed:
            raise _STOPPED
        number, script = len(self._calls) + 1, self._script
        call = Call(name, arguments, refusal=self._refusal(name))
        operation = self._operation(call, f"{script.operation.call_id}/{number}", script.audit_id)
        self._observe("start", Progress(id=operation.call_id, name=operation.name, parent_id=operation.parent_id))
        task = asyncio.create_task(self._run(operation, number))
        self._calls[task] = operation
        result = (await task).result
        if result.error:
            raise ToolError(result.error.code, result.error.message, kind=result.error.kind)
        return result.data or {}

    def _refusal(self, name: str) -> ToolError | None:
        tool = self._registry.get(name)
        if tool and (tool.script or tool.outside_effects):
            why = "is a script too" if tool.script else "has effects outside the workspace"
            return ToolError("tool_not_allowed", f"{name} {why}, so a script cannot call it. Call it directly.")
        return _held(name) if tool and tool.read_only and self._policy.holds(name) else None

    async def _run(self, operation: Operation, number: int) -> Outcome:
        script, context = self._script, self._script.context
        async with AsyncExitStack() as held:
            async with AsyncExitStack() as in_order:
                await (held if operation.writes else in_order).enter_async_context(self._order)
                await held.enter_async_context(self._slots)
                tree = script.tree.nested(writable=operation.writes)
            attempt = Attempt(context, operation, script.stored, tree)
            if script.inner_calls_left is not None and number > script.inner_calls_left:
                return attempt.failed(calls_spent(self._policy.max_calls_per_session).info, "refused")
            try:
                answer = await context.guarded(operation, self._answer(attempt))
            except ToolError as error:
                return attempt.failed(error.info)
            script.tree.absorb(tree)
            outcome = attempt.succeeded(replace(answer, parts=None, terminate=False), tree.staged.effects())
            # Only the paths are needed from here on, and a script may write many drafts of one file.
            return replace(outcome, changes=ChangeSet(tree.staged.changes, reads=tree.staged.reads))

    async def _answer(self, attempt: Attempt) -> Answer:
        """A held writer holds the whole script, whose preview shows its change. A held reader must not run at all."""
        operation = attempt.operation
        assert operation.validate
        attempt.validated = await offload(operation.weight, operation.validate, self._policy)
        if not operation.writes and (attempt.validated.needs_approval or self._policy.holds(operation.name)):
            raise _held(operation.name)
        answer = await operation.run(attempt)
        if attempt.validated.needs_approval or self._policy.holds(operation.name, attempt.tree.staged.changes):
            self._script.inner_call_is_held = True
        return answer


def _held(name: str) -> ToolError:
    return ToolError("approval_required", f"This call of {name} needs approval, so a script cannot make it.")
