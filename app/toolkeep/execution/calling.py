"""Makes a tool call into a piece of work: the policy, the arguments, the middleware and the handler."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from toolkeep.core.calls import Call, Observer, ProcessEffect, Progress
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.json_values import canonical_json, first_fault, parse_json, well_formed
from toolkeep.core.limits import Limits
from toolkeep.core.offload import offload
from toolkeep.core.policy import Policy
from toolkeep.execution.nesting import Nest
from toolkeep.execution.results import to_answer
from toolkeep.execution.retries import retry_digest
from toolkeep.execution.serving import Serving
from toolkeep.execution.work import Answer, Work, named_paths
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import shrink
from toolkeep.toolkit import Context, Invocation, Registry, Tool, Workspace
from toolkeep.toolkit.middleware import dispatch
from toolkeep.toolkit.validation import ArgumentReader

_LONGEST_NAME = 200
_COMMAND_BYTES = 2048


@dataclass(frozen=True, slots=True)
class Calling:
    serving: Serving
    registry: Registry
    observe: Observer

    def work(self, call: Call, call_id: str, parent_id: UUID | None = None) -> Work:
        serving, origin, limits = self.serving, self.serving.origin, self.serving.storage.limits
        tool = None if call.refusal else self.registry.get(call.name)
        arguments = _as_sent(call.arguments, limits)
        canonical = canonical_json([call.name, arguments])
        call_hash = hashlib.sha256(canonical).hexdigest()
        valid: dict[str, Any] = {}

        async def check(policy: Policy) -> None:
            nonlocal valid
            if call.refusal:
                raise call.refusal
            offered = self._offered(tool, call.name, policy)
            reader = ArgumentReader(offered, limits, mend=policy.repair_arguments)
            valid = await offload(len(canonical), reader.read, arguments)
            work.repairs, work.paths = reader.repairs, named_paths(valid, limits)
            work.attempt.needs_approval = bool(offered.needs_approval and offered.needs_approval(valid))

        async def run(view: Workspace) -> Answer:
            assert tool
            nest = Nest(serving, self.registry, self.observe, self.work, work, view) if tool.script else None
            try:
                output = await dispatch(
                    Invocation(tool, valid, self._context(tool, work, view, nest)), self.registry.middleware
                )
            finally:
                if nest:
                    await nest.close()
            return await to_answer(output, view.policy)

        acts = tool is not None and tool.may_write(arguments)
        outside = acts and tool is not None and tool.outside_effects
        work = Work(
            type="call",
            name=well_formed(call.name[:_LONGEST_NAME]),
            arguments=arguments,
            check=check,
            run=run,
            writes=acts and not outside,
            outside_effects=outside,
            script=tool is not None and tool.script,
            respects_leases=tool is not None and tool.access != "none",
            call_id=call_id,
            call_hash=call_hash,
            parent_id=parent_id,
            paths=named_paths(arguments, limits),
            weight=len(canonical),
        )
        may_be_held = tool is not None and (tool.needs_approval or serving.policy.holds(call.name))
        if (acts or may_be_held) and not serving.dry_run:
            # The hash does not show a repeated key, and the corrected call must not replay that failure.
            work.retry_digest = retry_digest(
                origin.session_id, origin.turn_id, call_id, call_hash, first_fault(arguments)
            )
        return work

    def _context(self, tool: Tool, work: Work, view: Workspace, nest: Nest | None) -> Context:
        origin, workspace = self.serving.origin, self.serving.grant.workspace

        def update(message: str) -> None:
            shown = mask_text(well_formed(message))
            self.observe("update", Progress(id=work.call_id, name=work.name, message=shown, parent_id=work.parent_id))

        return Context(
            tenant=workspace.tenant.name,
            workspace_name=workspace.name,
            session_id=origin.session_id or "",
            turn_id=origin.turn_id or "",
            call_id=work.call_id,
            labels=origin.labels,
            dry_run=self.serving.dry_run,
            policy=view.policy,
            update=update,
            report=_reporter(work.attempt.processes),
            view=None if tool.access == "none" else view,
            inner=nest,
        )

    def _offered(self, tool: Tool | None, name: str, policy: Policy) -> Tool:
        if tool and not (reason := tool.why_not_offered(policy)):
            return tool
        names = ", ".join(each.name for each in self.registry if not each.why_not_offered(policy)) or "none"
        if tool:
            raise ToolError("tool_not_allowed", f"{name} is not allowed: {reason}. The tools are: {names}.")
        raise ToolError("unknown_tool", f"There is no tool {quote(name, 80)}. The tools are: {names}.")


def _reporter(processes: list[ProcessEffect]) -> Callable[[ProcessEffect], None]:
    def report(effect: ProcessEffect) -> None:
        # Masking comes first: a cut could leave part of a secret that no longer looks like one.
        command = shrink(mask_text(well_formed(effect.command)), _COMMAND_BYTES)
        processes.append(effect.model_copy(update={"command": command}))

    return report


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
