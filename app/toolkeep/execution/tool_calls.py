"""Makes a tool call into an operation: the policy's verdict on the tool, its arguments, middleware and handler."""

from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from msgspec import Struct

from toolkeep.core.calls import Call, Observer, ProcessEffect, Progress
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.hashing import sha256
from toolkeep.core.json_values import canonical_json, first_fault, parse_json, well_formed
from toolkeep.core.limits import Limits
from toolkeep.core.policy import Policy
from toolkeep.core.preferences import CALL_TOOL
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.inner_calls import InnerCalls
from toolkeep.execution.operation import Answer, Operation, Validated, named_paths
from toolkeep.execution.results import to_answer
from toolkeep.execution.retries import retry_digest
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import shrink
from toolkeep.toolkit import Context, Invocation, Registry, Tool
from toolkeep.toolkit.middleware import dispatch
from toolkeep.toolkit.validation import ArgumentReader

_LONGEST_NAME = 200
_COMMAND_BYTES = 2048


class ToolCalls(Struct, frozen=True):
    """The tools of one request."""

    context: RequestContext
    registry: Registry
    observe: Observer
    dry_run: bool

    def operation(self, call: Call, call_id: str, parent_id: UUID | None = None) -> Operation:
        origin, policy, limits = self.context.origin, self.context.policy, self.context.storage.limits
        tool = None if call.refusal else self.registry.get(call.name)
        arguments = _as_sent(call.arguments, limits)
        canonical = canonical_json([call.name, arguments])
        call_hash = sha256(canonical).hex()
        paths = named_paths(arguments, limits)

        def validate(policy: Policy) -> Validated:
            if call.refusal:
                raise call.refusal
            if call.is_wrapped:
                self._offered(self.registry.get(CALL_TOOL), CALL_TOOL, policy)
            offered = self._offered(tool, call.name, policy)
            reader = ArgumentReader(offered, limits, mend=policy.repair_arguments, defaults=offered.defaults(policy))
            valid = reader.read(arguments)
            needs_approval = bool(offered.needs_approval and offered.needs_approval(valid))
            named = paths if valid == arguments else named_paths(valid, limits)
            return Validated(valid, [*call.repairs, *reader.repairs] or None, named, needs_approval, reader.defaulted)

        writes, digest = tool is not None and tool.may_write(_with_defaults(tool, arguments, policy)), None
        may_be_held = tool is not None and (tool.needs_approval or policy.holds(call.name))
        # A provider's or a workspace's tool may have been removed or broken since a first call, which had effects.
        may_have_run = "__" in call.name and not call.refusal and (not tool or tool.why_not_offered(policy))
        if (writes or may_be_held or may_have_run or (tool and tool.outside_effects)) and not self.dry_run:
            # The hash does not show a repeated key, and the corrected call must not replay that failure.
            identity = origin.session_id, origin.turn_id, call_id, call_hash, first_fault(arguments)
            digest = retry_digest(*identity, origin.subject) if origin.subject else retry_digest(*identity)
        return Operation(
            type="call",
            name=well_formed(call.name[:_LONGEST_NAME]),
            arguments=arguments,
            run=partial(self._run, tool),
            validate=validate,
            writes=writes,
            is_cheap=tool is None or self.registry.is_cheap(tool.name),
            outside_effects=tool is not None and tool.outside_effects,
            script=tool is not None and tool.script,
            dry_run=self.dry_run,
            respects_leases=tool is not None and tool.access != "none",
            call_id=call_id,
            call_hash=call_hash,
            parent_id=parent_id,
            retry_digest=digest,
            paths=paths,
            weight=len(canonical),
        )

    async def _run(self, tool: Tool | None, attempt: Attempt) -> Answer:
        assert tool and attempt.validated
        inner = InnerCalls(attempt, self.registry, self.observe, self.operation) if tool.script else None
        try:
            invocation = Invocation(tool, attempt.validated.arguments, self._context(tool, attempt, inner))
            output = await dispatch(invocation, self.registry.middleware)
        finally:
            if inner:
                await inner.close()
        return await to_answer(output, attempt.tree.policy)

    def _context(self, tool: Tool, attempt: Attempt, inner: InnerCalls | None) -> Context:
        origin, workspace, operation = self.context.origin, self.context.grant.workspace, attempt.operation

        def update(message: str) -> None:
            shown = mask_text(well_formed(message))
            progress = Progress(id=operation.call_id, name=operation.name, message=shown, parent_id=operation.parent_id)
            self.observe("update", progress)

        def report(effect: ProcessEffect) -> None:
            # Masking comes first: a cut could leave part of a secret that no longer looks like one.
            command = shrink(mask_text(well_formed(effect.command)), _COMMAND_BYTES)
            attempt.processes = [*attempt.processes, effect.model_copy(update={"command": command})]

        return Context(
            tenant=workspace.tenant.name,
            workspace_name=workspace.name,
            session_id=origin.session_id or "",
            has_own_session=origin.has_own_session,
            turn_id=origin.turn_id or "",
            call_id=operation.call_id,
            subject=origin.subject,
            labels=origin.labels,
            approval_id=attempt.approval.id if attempt.approval else None,
            dry_run=self.dry_run,
            policy=attempt.tree.policy,
            update=update,
            report=report,
            sandbox=self.context.storage.sandbox,
            texts=self.context.storage.texts,
            index=self.context.storage.index,
            ref=workspace,
            deadline=self.context.deadline,
            view=None if tool.access == "none" else attempt.workspace,
            inner=inner,
        )

    def _offered(self, tool: Tool | None, name: str, policy: Policy) -> Tool:
        if tool and not (reason := tool.why_not_offered(policy)):
            return tool
        names = ", ".join(each.name for each in self.registry.offered_tools(policy, with_deferred=False)) or "none"
        if tool:
            raise ToolError("tool_not_allowed", f"{name} is not allowed: {reason}. The tools are: {names}.")
        raise ToolError("unknown_tool", f"There is no tool {quote(name, 80)}. The tools are: {names}.")


def _with_defaults(tool: Tool, arguments: Any, policy: Policy) -> Any:
    """Adds none beside an unknown argument, which may be mended into a default's place."""
    defaults = tool.defaults(policy)
    if defaults and isinstance(arguments, dict) and arguments.keys() <= tool.parameters["properties"].keys():
        return defaults | arguments
    return arguments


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
