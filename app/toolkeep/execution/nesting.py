"""The calls that a script makes. Each passes the policy and gets a row, and commits with the script or not at all."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any
from uuid import UUID

from toolkeep.core.calls import Call, Observer, Progress
from toolkeep.core.errors import ToolError
from toolkeep.execution.budgets import calls_spent
from toolkeep.execution.outcomes import error_result, result_of
from toolkeep.execution.serving import Serving
from toolkeep.execution.work import Answer, InnerCall, Work
from toolkeep.toolkit import Registry, Workspace
from toolkeep.toolkit.definitions import ToolDefinition

_READS_AT_ONCE = 8
_STOPPED = ToolError("timeout", "The script ended before this call did.")


class Nest:
    """Calls start in the order in which they were made. Readers overlap, and a writer keeps later calls waiting."""

    def __init__(
        self,
        serving: Serving,
        registry: Registry,
        observe: Observer,
        make_work: Callable[[Call, str, UUID], Work],
        outer: Work,
        view: Workspace,
    ) -> None:
        self._serving = serving
        self._registry = registry
        self._observe = observe
        self._make_work = make_work
        self._outer = outer
        self._attempt = outer.attempt
        self._view = view
        self._turn = asyncio.Lock()
        self._slots = asyncio.Semaphore(_READS_AT_ONCE)
        self._running: dict[asyncio.Task[dict[str, Any]], Work] = {}
        self._count = 0
        self._closed = False

    def tools(self) -> list[ToolDefinition]:
        return [each for each in self._registry.offered(self._view.policy) if not self._refusal(each.name)]

    async def invoke(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if self._closed:
            raise _STOPPED
        self._count += 1
        call = Call(name, arguments, refusal=self._refusal(name))
        work = self._make_work(call, f"{self._outer.call_id}/{self._count}", self._attempt.audit_id)
        if (left := self._attempt.inner_calls_left) is not None and self._count > left:
            work.attempt.refusal = calls_spent(self._view.policy.max_calls_per_session)
        self._observe("start", Progress(id=work.call_id, name=work.name, parent_id=work.parent_id))
        task = asyncio.create_task(self._run(work))
        self._running[task] = work
        return await task

    async def close(self) -> None:
        """Stops the calls that the script did not wait for, so that nothing is staged after it has ended."""
        self._closed = True
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        ended = {inner.work.call_id: inner for inner in self._attempt.inner}
        self._attempt.inner[:] = [
            ended.get(work.call_id) or InnerCall(work, error_result(self._serving, work, _STOPPED.info), [], False)
            for work in self._running.values()
        ]

    def _refusal(self, name: str) -> ToolError | None:
        tool = self._registry.get(name)
        if tool and (tool.script or tool.outside_effects):
            why = "is a script too" if tool.script else "has effects outside the workspace"
            return ToolError("tool_not_allowed", f"{name} {why}, so a script cannot call it. Call it directly.")
        return _held(name) if tool and tool.read_only and self._view.policy.holds(name) else None

    async def _run(self, work: Work) -> dict[str, Any]:
        serving = self._serving
        async with AsyncExitStack() as held:
            async with AsyncExitStack() as turn:
                await (held if work.writes else turn).enter_async_context(self._turn)
                await held.enter_async_context(self._slots)
                view = self._view.nested(writable=work.writes)
            work.started = time.monotonic()
            try:
                answer = await serving.guarded(work, lambda: self._answer(work, view))
            except ToolError as error:
                result = error_result(serving, work, error.info)
                self._attempt.inner.append(InnerCall(work, result, [], False))
                assert result.error
                raise ToolError(result.error.code, result.error.message, kind=result.error.kind) from None
            staged = view.staged
            self._view.absorb(view)
            for attempt in (work.attempt, self._attempt):
                attempt.log_as.update(answer.log_as or {})
            self._attempt.needs_approval |= work.attempt.needs_approval or view.policy.holds(work.name, staged.changes)
            result = result_of(serving, work, staged.effects(), data=answer.data, metadata=answer.metadata)
            self._attempt.inner.append(InnerCall(work, result, [*staged.reads, *staged.changes], bool(staged.changes)))
            return answer.data

    async def _answer(self, work: Work, view: Workspace) -> Answer:
        """A held writer holds the whole script, whose preview shows its change. A held reader must not run at all."""
        if work.attempt.refusal:
            raise work.attempt.refusal
        assert work.check
        await work.check(view.policy)
        if not work.writes and (work.attempt.needs_approval or view.policy.holds(work.name)):
            raise _held(work.name)
        return await work.run(view)


def _held(name: str) -> ToolError:
    return ToolError("approval_required", f"This call of {name} needs approval, so a script cannot make it.")
