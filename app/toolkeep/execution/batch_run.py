"""Runs the calls of one model reply, in order."""

import asyncio
import time
from collections.abc import Iterator

from msgspec.structs import replace

from toolkeep.core.calls import Batch, CallResult, Observer, Progress
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.json_values import well_formed
from toolkeep.core.lockstep import let_others_catch_up
from toolkeep.core.offload import offload
from toolkeep.execution.approval_gate import wait_for_decision
from toolkeep.execution.budgets import refund
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Operation, Outcome
from toolkeep.execution.tool_calls import ToolCalls
from toolkeep.execution.transaction import record_skipped, transact
from toolkeep.telemetry.calls import report_call
from toolkeep.tenants.concurrency_limits import standing_aside
from toolkeep.toolkit import Registry
from toolkeep.vfs.changes import ChangeSet

_CUT_OFF = "The reply hit its length limit, so none of its calls ran. Send them again, with less in each."
_SAME_CALL = "This reply has the very same call already. To run it again, send it in another reply."


def unobserved(*_: object) -> None:
    """The observer of a batch whose host does not follow its events."""


class BatchRun:
    def __init__(self, context: RequestContext, registry: Registry, batch: Batch, observe: Observer) -> None:
        self._context = context
        self._batch = batch
        self._observe = observe
        self._calls = ToolCalls(context, registry, observe, batch.dry_run)
        self._waited = 0.0

    async def results(self) -> list[CallResult]:
        context, operations = self._context, await offload(self._batch.size, self._operations)
        await let_others_catch_up()
        results: list[CallResult] = []
        unrecorded = 0
        for group in self._groups(operations) if len(operations) != 1 else [operations]:
            began, held = self._announce(group), None
            ended = await (transact(context, group) if len(group) == 1 else self._run_together(group))
            while ended[0].state == "held" and len(group) == 1 and await self._is_decided_in_time(ended[0]):
                ended = await transact(context, group)
            for each in ended:
                results.append(self._report(each, began))
                held = held or (each if each.state == "held" else None)
                if context.policy.has_budgets and each.state == "ran" and each.is_final and not each.is_recorded:
                    unrecorded += 1
                if each.operation.dry_run and each.changes:
                    context.previewed = (context.previewed or ChangeSet()).followed_by(each.changes)
                    context.previewed.contents = context.previewed.new_contents()
            if held:  # The batch will come again, and those of its calls that left no retry record will count again.
                await refund(context, unrecorded)
                return results + await self._skip(operations[len(results) :], held)
        return results

    def _operations(self) -> list[Operation]:
        calls, batch, limits, operations = self._calls, self._batch, self._context.storage.limits, []
        used: set[str] = set()
        changes: set[tuple[str, str | None]] = set()
        for position, call in enumerate(batch.calls, 1):
            sent_id = call.id or f"#{position}"
            call_id = well_formed(sent_id[: limits.max_id_length]).replace("\0", "")
            refusal = None
            if batch.cut_off:
                refusal = ToolError("arguments_truncated", _CUT_OFF)
            elif call_id != sent_id:
                limit = limits.cite("max_id_length")
                refusal = ToolError(
                    "invalid_arguments", f"A call's ID must be valid text of at most {limit} characters."
                )
            elif call_id in used and not batch.ids_may_repeat:
                refusal = ToolError("duplicate_call_id", f"An earlier call in this batch has the ID {quote(call_id)}.")
            used.add(sent_id)
            operation = calls.operation(replace(call, refusal=refusal) if refusal else call, call_id)
            if operation.writes or operation.outside_effects:
                # An exact repeat would get the first call's stored result, and so report a change that it did not make.
                if (call_id, operation.call_hash) in changes:
                    refusal = ToolError("duplicate_call_id", _SAME_CALL)
                    operation = calls.operation(replace(call, refusal=refusal), call_id)
                changes.add((call_id, operation.call_hash))
            operations.append(operation)
        return operations

    def _groups(self, operations: list[Operation]) -> Iterator[list[Operation]]:
        """Neighbouring reads run together, and any other call alone."""
        tools = [self._calls.registry.get(operation.name) for operation in operations]
        sequential = self._batch.sequential or any(tool and tool.concurrency == "sequential" for tool in tools)
        policy = self._context.policy
        group: list[Operation] = []
        for operation, tool in zip(operations, tools, strict=True):
            if operation.outside_effects and tool:
                may_be_held = tool.needs_approval or policy.holds(operation.name, outside_effects=True)
                alone = sequential or tool.concurrency != "beside" or policy.has_budgets or bool(may_be_held)
            else:
                alone = sequential or operation.writes or operation.retry_digest is not None
            repeats = policy.max_repeated_failures and any(other.call_hash == operation.call_hash for other in group)
            if group and (alone or repeats):
                yield group
                group = []
            if alone:
                yield [operation]
            else:
                group.append(operation)
        if group:
            yield group

    async def _run_together(self, group: list[Operation]) -> list[Outcome]:
        """The reads share one commit. Each call with outside effects has commits of its own."""
        reads = [operation for operation in group if not operation.outside_effects]
        sent = [asyncio.create_task(transact(self._context, [each])) for each in group if each.outside_effects]
        try:
            read = iter(await transact(self._context, reads) if reads else ())
        finally:  # What has been sent is recorded, whatever happens beside it.
            await asyncio.gather(*sent, return_exceptions=True)
        answered = (task.result()[0] for task in sent)
        return [next(answered if operation.outside_effects else read) for operation in group]

    async def _is_decided_in_time(self, held: Outcome) -> bool:
        """Waits for the approval, for what is left of the batch's `wait_seconds`."""
        context, operation = self._context, held.operation
        left = min(self._batch.wait_seconds, context.storage.limits.batch_timeout_seconds) - self._waited
        if left <= 0 or not held.approval:
            return False
        self._observe("update", Progress(id=operation.call_id, name=operation.name, message="Waiting for approval."))
        began = time.monotonic()
        with standing_aside() as may_wait:
            is_decided = may_wait and await wait_for_decision(context, held.approval.id, began + left)
        self._waited += (waited := time.monotonic() - began)
        context.deadline += waited
        return is_decided

    async def _skip(self, rest: list[Operation], held: Outcome) -> list[CallResult]:
        began = self._announce(rest)
        return [self._report(each, began) for each in await record_skipped(self._context, rest, held)] if rest else []

    def _announce(self, operations: list[Operation]) -> float:
        if self._observe is not unobserved:
            for operation in operations:
                self._observe("start", Progress(id=operation.call_id, name=operation.name))
        return time.monotonic()

    def _report(self, outcome: Outcome, began: float) -> CallResult:
        inner = []
        for each in outcome.inner:
            self._observe("end", each.result)
            inner.append((each.result, each.started))
        self._observe("end", outcome.result)
        report_call(outcome.result, began, inner, self._calls.registry.get)
        return outcome.result
