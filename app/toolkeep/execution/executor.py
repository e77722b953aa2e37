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
from toolkeep.execution.budgets import refund_reads
from toolkeep.execution.calling import Calling
from toolkeep.execution.holding import wait_for_decision
from toolkeep.execution.seats import standing_aside
from toolkeep.execution.serving import Serving
from toolkeep.execution.storage import Storage
from toolkeep.execution.transactor import Transactor
from toolkeep.execution.work import Work
from toolkeep.telemetry.calls import report_call
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.registry import Catalog

Admitted = Callable[[Observer], Awaitable[list[CallResult]]]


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

    async def admit(self, grant: Grant, batch: Batch) -> Admitted:
        """Refuses the batch as a whole, or returns what runs it, which must then be called once.

        Its observer hears of a call's end only once the call's row has committed.
        """
        if len(batch.calls) > self._limits.max_batch_calls:
            message = f"calls: there are more than the limit, {self._limits.cite('max_batch_calls')}."
            raise RequestError(422, "batch_too_large", message)
        await self._admission.enter(grant.workspace.tenant, len(batch.calls))
        return partial(self._run, grant, batch)

    async def _run(self, grant: Grant, batch: Batch, observe: Observer) -> list[CallResult]:
        try:
            serving = Serving(self._storage, grant, batch.origin, dry_run=batch.dry_run)
            calling = Calling(serving, await self._catalog(grant.workspace.tenant), observe)
            works = await offload(batch.size, lambda: list(self._works(calling, batch)))
            return await _Run(calling, batch).through(works)
        finally:
            self._admission.leave(grant.workspace.tenant)

    def _works(self, calling: Calling, batch: Batch) -> Iterator[Work]:
        used: set[str] = set()
        changes: set[tuple[str, str | None]] = set()
        for position, call in enumerate(batch.calls, 1):
            sent_id = call.id or f"#{position}"
            call_id = well_formed(sent_id[: self._limits.max_id_length]).replace("\0", "")
            refusal = None
            if batch.cut_off:
                refusal = ToolError(
                    "arguments_truncated",
                    "The reply hit its length limit, so none of its calls ran. Send them again, with less in each.",
                )
            elif call_id != sent_id:
                limit = self._limits.cite("max_id_length")
                refusal = ToolError(
                    "invalid_arguments", f"A call's ID must be valid text of at most {limit} characters."
                )
            elif call_id in used and not batch.ids_may_repeat:
                refusal = ToolError("duplicate_call_id", f"An earlier call in this batch has the ID {quote(call_id)}.")
            used.add(sent_id)
            work = calling.work(replace(call, refusal=refusal) if refusal else call, call_id)
            if work.writes or work.outside_effects:
                # An exact repeat would get the first call's stored result, and so report a change that it did not make.
                if (call_id, work.call_hash) in changes:
                    message = "This reply has the very same call already. To run it again, send it in another reply."
                    work = calling.work(replace(call, refusal=ToolError("duplicate_call_id", message)), call_id)
                changes.add((call_id, work.call_hash))
            yield work


class _Run:
    def __init__(self, calling: Calling, batch: Batch) -> None:
        self._serving = calling.serving
        self._registry = calling.registry
        self._observe = calling.observe
        self._transactor = Transactor(calling.serving)
        self._sequential = batch.sequential
        self._wait_seconds = min(batch.wait_seconds, calling.serving.storage.limits.batch_timeout_seconds)

    async def through(self, works: list[Work]) -> list[CallResult]:
        results: list[CallResult] = []
        for group in self._groups(works):
            self._announce(group)
            ended = await self._run_group(group)
            results += self._report(group, ended)
            if held := next((result for result in ended if result.status == "pending"), None):
                await refund_reads(self._serving, works[: len(results)])
                if rest := works[len(results) :]:
                    self._announce(rest)
                    results += self._report(rest, await self._transactor.hold(rest, held))
                break
        return results

    def _groups(self, works: list[Work]) -> Iterator[list[Work]]:
        if len(works) == 1:
            yield works
            return
        tools = [self._registry.get(work.name) for work in works]
        sequential = self._sequential or any(tool and tool.concurrency == "sequential" for tool in tools)
        policy = self._serving.policy
        group: list[Work] = []
        for work, tool in zip(works, tools, strict=True):
            alone = (
                sequential
                or work.writes
                or (tool and work.outside_effects and (tool.concurrency != "beside" or policy.has_budgets))
                or (tool and tool.needs_approval)
                or policy.holds(work.name, outside_effects=work.outside_effects)
            )
            repeats = policy.max_repeated_failures and any(other.call_hash == work.call_hash for other in group)
            if group and (alone or repeats):
                yield group
                group = []
            if alone:
                yield [work]
            else:
                group.append(work)
        if group:
            yield group

    async def _run_group(self, group: list[Work]) -> list[CallResult]:
        if len(group) == 1:
            return [await self._run_one(group[0])]
        reads = [work for work in group if not work.outside_effects]
        if len(reads) == len(group):
            return await self._transactor.run_together(reads)
        sent = [asyncio.create_task(self._transactor.run_alone(work)) for work in group if work.outside_effects]
        try:
            read = iter(await self._transactor.run_together(reads) if reads else ())
        finally:  # What has been sent is recorded, whatever happens beside it.
            await asyncio.gather(*sent, return_exceptions=True)
        answered = (task.result() for task in sent)
        return [next(answered if work.outside_effects else read) for work in group]

    async def _run_one(self, work: Work) -> CallResult:
        while True:
            if work.writes or work.retry_digest:
                result = await self._transactor.run_alone(work)
            else:
                (result,) = await self._transactor.run_together([work])
            if result.status != "pending" or self._wait_seconds <= 0:
                return result
            assert result.approval_id
            self._observe("update", Progress(id=work.call_id, name=work.name, message="Waiting for approval."))
            began = time.monotonic()
            with standing_aside() as may_wait:
                until = began + self._wait_seconds
                decided = may_wait and await wait_for_decision(self._serving, result.approval_id, until)
            waited = time.monotonic() - began
            self._wait_seconds -= waited
            self._serving.deadline += waited
            if not decided:
                return result

    def _announce(self, works: list[Work]) -> None:
        if self._observe is not _ignore:
            for work in works:
                self._observe("start", Progress(id=work.call_id, name=work.name))

    def _report(self, works: list[Work], results: list[CallResult]) -> list[CallResult]:
        for work, result in zip(works, results, strict=True):
            for inner in work.attempt.inner:
                self._observe("end", inner.result)
            self._observe("end", result)
            made = [(inner.result, inner.work.started) for inner in work.attempt.inner]
            report_call(result, work.started, made, self._registry.get)
        return results
