"""Runs the calls of one model reply, in order."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from toolkeep.core.access import Grant
from toolkeep.core.calls import Batch, Call, CallResult, Observer, Progress
from toolkeep.core.errors import RequestError, ToolError, quote
from toolkeep.core.json_values import canonical_json, first_fault, parse_json, well_formed
from toolkeep.core.limits import Limits
from toolkeep.core.offload import offload
from toolkeep.core.policy import Policy
from toolkeep.execution.results import to_answer
from toolkeep.execution.retries import retry_digest
from toolkeep.execution.staging import Stager
from toolkeep.execution.storage import Storage
from toolkeep.execution.transactor import Transactor
from toolkeep.execution.work import Answer, Work, named_paths
from toolkeep.text.secrets import mask_text
from toolkeep.toolkit import Context, Invocation, Registry, Tool, Workspace
from toolkeep.toolkit.middleware import dispatch
from toolkeep.toolkit.registry import Catalog
from toolkeep.toolkit.tools import ToolDefinition
from toolkeep.toolkit.validation import ArgumentReader

_LONGEST_NAME = 200


class Executor:
    def __init__(self, storage: Storage, catalog: Catalog) -> None:
        self._storage = storage
        self._limits = storage.limits
        self._catalog = catalog

    async def tools(self, grant: Grant) -> list[ToolDefinition]:
        return (await self._catalog(grant.workspace.tenant)).offered(grant.policy)

    def check_size(self, batch: Batch) -> None:
        if len(batch.calls) > self._limits.max_batch_calls:
            message = f"calls: there are more than the limit, {self._limits.cite('max_batch_calls')}."
            raise RequestError(422, "batch_too_large", message)

    async def run(self, grant: Grant, batch: Batch, observe: Observer = lambda *_: None) -> list[CallResult]:
        """One result for each call. Neighbouring read-only calls run together, and any other runs alone.

        `observe` hears of a call's end only once its row has committed.
        """
        self.check_size(batch)
        registry = await self._catalog(grant.workspace.tenant)
        works = await offload(batch.size, lambda: list(self._works(registry, grant, batch, observe)))
        transactor = Transactor(Stager(self._storage, grant, batch.origin, lambda now: now.policy, batch.dry_run))
        results: list[CallResult] = []
        for group in _groups(works, batch.sequential):
            for work in group:
                observe("start", Progress(id=work.call_id, name=work.name))
            ended = [await transactor.run_alone(group[0])] if group[0].writes else await transactor.run_together(group)
            for result in ended:
                observe("end", result)
            results += ended
        return results

    def _works(self, registry: Registry, grant: Grant, batch: Batch, observe: Observer) -> Iterator[Work]:
        used: set[str] = set()
        for position, call in enumerate(batch.calls, 1):
            sent_id = call.id or f"#{position}"
            call_id = well_formed(sent_id[: self._limits.max_id_length]).replace("\0", "")
            refusal = call.refusal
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
            elif call_id in used:
                refusal = ToolError("duplicate_call_id", f"An earlier call in this batch has the ID {quote(call_id)}.")
            used.add(sent_id)
            yield self._work(registry, grant, batch, replace(call, refusal=refusal), call_id, observe)

    def _work(
        self, registry: Registry, grant: Grant, batch: Batch, call: Call, call_id: str, observe: Observer
    ) -> Work:
        tool, origin = registry.get(call.name), batch.origin
        arguments = _as_sent(call.arguments, self._limits)
        canonical = canonical_json([call.name, arguments])
        call_hash = hashlib.sha256(canonical).hexdigest()
        writes = call.refusal is None and tool is not None and tool.may_write(arguments)

        def update(message: str) -> None:
            observe("update", Progress(id=call_id, name=work.name, message=mask_text(message)))

        async def run(view: Workspace) -> Answer:
            if call.refusal:
                raise call.refusal
            offered = self._offered(registry, tool, call.name, view.policy)
            reader = ArgumentReader(offered, self._limits, mend=view.policy.repair_arguments)
            valid = await offload(len(canonical), reader.read, arguments)
            work.repairs, work.paths = reader.repairs, named_paths(valid, self._limits)
            context = Context(
                tenant=grant.workspace.tenant.name,
                workspace_name=grant.workspace.name,
                session_id=origin.session_id or "",
                turn_id=origin.turn_id or "",
                call_id=call_id,
                labels=origin.labels,
                dry_run=batch.dry_run,
                policy=view.policy,
                update=update,
                view=None if offered.access == "none" else view,
            )
            output = await dispatch(Invocation(offered, valid, context), registry.middleware)
            return await to_answer(output, view.policy)

        work = Work(
            type="call",
            name=well_formed(call.name[:_LONGEST_NAME]),
            arguments=arguments,
            run=run,
            writes=writes,
            call_id=call_id,
            call_hash=call_hash,
            paths=named_paths(arguments, self._limits),
            weight=len(canonical),
        )
        if writes and not batch.dry_run:
            # The hash does not show a repeated key, and the corrected call must not replay that failure.
            work.retry_digest = retry_digest(
                origin.session_id, origin.turn_id, call_id, call_hash, first_fault(arguments)
            )
        return work

    def _offered(self, registry: Registry, tool: Tool | None, name: str, policy: Policy) -> Tool:
        if tool and not (reason := tool.why_not_offered(policy)):
            return tool
        names = ", ".join(each.name for each in registry if not each.why_not_offered(policy)) or "none"
        if tool:
            raise ToolError("tool_not_allowed", f"{name} is not allowed: {reason}. The tools are: {names}.")
        raise ToolError("unknown_tool", f"There is no tool {quote(name, 80)}. The tools are: {names}.")


def _groups(works: list[Work], sequential: bool) -> Iterator[list[Work]]:
    for alone, group in groupby(works, key=lambda work: work.writes or sequential):
        neighbours = list(group)
        yield from ([work] for work in neighbours) if alone else [neighbours]


def _as_sent(arguments: Any, limits: Limits) -> Any:
    """One form for arguments that were sent as an object or as its JSON, before any repair."""
    if arguments is None or (isinstance(arguments, str) and not arguments.strip()):
        return {}
    if isinstance(arguments, str):
        with suppress(ValueError):
            value = parse_json(arguments, limits)
            if isinstance(value, dict) and not first_fault(value):
                return value
    return arguments
