"""Runs the calls of one model reply, in order."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from functools import partial

from toolkeep.core.access import Grant
from toolkeep.core.calls import Batch, CallResult, Observer, Progress
from toolkeep.core.errors import RequestError, ToolError, quote
from toolkeep.core.json_values import well_formed
from toolkeep.core.offload import offload
from toolkeep.execution.admission import Admission
from toolkeep.execution.approval_gate import wait_for_decision
from toolkeep.execution.budgets import refund_reads
from toolkeep.execution.concurrency_limits import standing_aside
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Operation, Outcome
from toolkeep.execution.storage import Storage
from toolkeep.execution.tool_calls import ToolCalls
from toolkeep.execution.transaction import GrantOutdated, record_skipped, transact
from toolkeep.telemetry.calls import report_call
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.registry import Catalog

Admitted = Callable[[Observer], Awaitable[list[CallResult]]]

_CUT_OFF = "The reply hit its length limit, so none of its calls ran. Send them again, with less in each."
_SAME_CALL = "This reply has the very same call already. To run it again, send it in another reply."


def _ignore(*_: object) -> None:
    pass


class Executor:
    def __init__(self, storage: Storage, catalog: Catalog) -> None:
        self._storage = storage
        self._limits = storage.limits
        self._catalog = catalog
        self._admission = Admission(storage.db)

    async def tools(self, grant: Grant) -> list[ToolDefinition]:
        return (await self._catalog(grant.workspace.tenant)).offered(grant.policy)

    async def run(self, grant: Grant, batch: Batch) -> list[CallResult]:
        """One result for each call. Neighbouring read-only calls run together, and any other runs alone."""
        return await (await self.admit(grant, batch))(_ignore)

    async def run_unconfirmed(self, grant: Grant, batch: Batch) -> list[CallResult] | None:
        """Like `run`, for a grant from memory, which the first commit checks.

        None means that nothing has happened, and that the batch must be run with a fresh grant.
        """
        tenant = grant.workspace.tenant
        if not 0 < len(batch.calls) <= self._limits.max_batch_calls or not self._admission.is_free(tenant):
            return None
        registry = await self._catalog(tenant)
        if not all(registry.is_cheap(call.name) for call in batch.calls):
            return None
        await self._admission.enter(tenant, len(batch.calls))
        try:
            return await self._run(
                RequestContext(self._storage, grant, batch.origin, is_confirmed=False), batch, _ignore
            )
        except GrantOutdated:
            return None

    async def admit(self, grant: Grant, batch: Batch) -> Admitted:
        """Refuses the batch as a whole, or returns what runs it, which must then be called once.

        Its observer hears of a call's end only once the call's row has committed.
        """
        if len(batch.calls) > self._limits.max_batch_calls:
            message = f"calls: there are more than the limit, {self._limits.cite('max_batch_calls')}."
            raise RequestError(422, "batch_too_large", message)
        await self._admission.enter(grant.workspace.tenant, len(batch.calls))
        return partial(self._run, RequestContext(self._storage, grant, batch.origin), batch)

    async def _run(self, context: RequestContext, batch: Batch, observe: Observer) -> list[CallResult]:
        tenant = context.grant.workspace.tenant
        try:
            calls = ToolCalls(context, await self._catalog(tenant), observe, batch.dry_run)
            operations = await offload(batch.size, list, self._operations(calls, batch))
            return [outcome.result for outcome in await _BatchRun(calls, batch).through(operations)]
        finally:
            self._admission.leave(tenant)

    def _operations(self, calls: ToolCalls, batch: Batch) -> Iterator[Operation]:
        used: set[str] = set()
        changes: set[tuple[str, str | None]] = set()
        for position, call in enumerate(batch.calls, 1):
            sent_id = call.id or f"#{position}"
            call_id = well_formed(sent_id[: self._limits.max_id_length]).replace("\0", "")
            refusal = None
            if batch.cut_off:
                refusal = ToolError("arguments_truncated", _CUT_OFF)
            elif call_id != sent_id:
                limit = self._limits.cite("max_id_length")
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
                    operation = calls.operation(
                        replace(call, refusal=ToolError("duplicate_call_id", _SAME_CALL)), call_id
                    )
                changes.add((call_id, operation.call_hash))
            yield operation


class _BatchRun:
    def __init__(self, calls: ToolCalls, batch: Batch) -> None:
        self._context = calls.context
        self._registry = calls.registry
        self._observe = calls.observe
        self._sequential = batch.sequential
        self._wait_seconds = min(batch.wait_seconds, calls.context.storage.limits.batch_timeout_seconds)

    async def through(self, operations: list[Operation]) -> list[Outcome]:
        context = self._context
        outcomes: list[Outcome] = []
        for group in self._groups(operations):
            began = self._announce(group)
            ended = await (self._run_alone(group[0]) if len(group) == 1 else self._run_together(group))
            outcomes += self._report(ended, began)
            for each in ended:
                if each.operation.dry_run and each.changes:
                    context.previewed = context.previewed.followed_by(each.changes)
            if held := next((each for each in ended if each.state == "held"), None):
                await refund_reads(context, outcomes)
                if rest := operations[len(outcomes) :]:
                    began = self._announce(rest)
                    outcomes += self._report(await record_skipped(context, rest, held), began)
                break
        return outcomes

    def _groups(self, operations: list[Operation]) -> Iterator[list[Operation]]:
        if len(operations) == 1:
            yield operations
            return
        tools = [self._registry.get(operation.name) for operation in operations]
        sequential = self._sequential or any(tool and tool.concurrency == "sequential" for tool in tools)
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
            read = iter((await transact(self._context, reads))[0] if reads else ())
        finally:  # What has been sent is recorded, whatever happens beside it.
            await asyncio.gather(*sent, return_exceptions=True)
        answered = (task.result()[0][0] for task in sent)
        return [next(answered if operation.outside_effects else read) for operation in group]

    async def _run_alone(self, operation: Operation) -> list[Outcome]:
        while True:
            (outcome,), _ = await transact(self._context, [operation])
            if outcome.state != "held" or self._wait_seconds <= 0:
                return [outcome]
            assert outcome.approval
            self._observe(
                "update", Progress(id=operation.call_id, name=operation.name, message="Waiting for approval.")
            )
            began = time.monotonic()
            with standing_aside() as may_wait:
                until = began + self._wait_seconds
                decided = may_wait and await wait_for_decision(self._context, outcome.approval.id, until)
            waited = time.monotonic() - began
            self._wait_seconds -= waited
            self._context.deadline += waited
            if not decided:
                return [outcome]

    def _announce(self, operations: list[Operation]) -> float:
        if self._observe is not _ignore:
            for operation in operations:
                self._observe("start", Progress(id=operation.call_id, name=operation.name))
        return time.monotonic()

    def _report(self, outcomes: list[Outcome], began: float) -> list[Outcome]:
        for outcome in outcomes:
            for each in (*outcome.inner, outcome):
                self._observe("end", each.result)
            report_call(
                outcome.result, began, [(each.result, each.started) for each in outcome.inner], self._registry.get
            )
        return outcomes
