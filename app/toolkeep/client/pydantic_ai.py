"""A workspace's tools for pydantic-ai. It needs the `pydantic-ai` extra."""

import base64
import json
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack

from pydantic_ai import (
    AbstractToolset,
    ApprovalRequired,
    BinaryContent,
    ModelRequest,
    ModelResponse,
    RunContext,
    TextPart,
    ToolDefinition,
    ToolFailed,
    ToolReturn,
    ToolReturnPart,
    ToolsetTool,
)
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import SkipModelRequest
from pydantic_ai.models import ModelRequestContext

from toolkeep.client.bridge import STILL_HELD, Bridge, Call, Client, Options, Outcome, stable_id
from toolkeep.client.types import Json

_TURN = "toolkeep_turn_id"
_ASKED = "toolkeep_asked"
_TERMINATE = "toolkeep_terminate"
_UNPARSED = "INVALID_JSON"


class ToolkeepToolset(AbstractToolset[Any]):
    """The tools alone. `ToolkeepTools` adds what a toolset cannot do: pass on a denial, and end the run."""

    def __init__(self, client: Client, workspace: str, **options: Unpack[Options]) -> None:
        self.bridge = Bridge(client, workspace, **options)

    @property
    def id(self) -> str:
        return f"toolkeep-{self.bridge.workspace}"

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        return {each["name"]: self._tool(each, ctx) for each in await self.bridge.atools()}

    def _tool(self, listed: Json, ctx: RunContext[Any]) -> ToolsetTool[Any]:
        definition = ToolDefinition(
            name=listed["name"],
            description=listed["description"],
            parameters_json_schema=listed["parameters"],
            strict=False,
            sequential=not listed["read_only"],
        )
        return ToolsetTool(toolset=self, tool_def=definition, max_retries=ctx.max_retries, args_validator=_Unchecked())

    async def call_tool(self, name: str, tool_args: Json, ctx: RunContext[Any], tool: ToolsetTool[Any]) -> Any:
        call_id, arguments = ctx.tool_call_id or "", tool_args.get(_UNPARSED, tool_args)
        made = [part.args for part in _last_reply(ctx).tool_calls if part.tool_call_id == call_id]
        if tool_args not in map(_as_object, made):
            # The host has changed the arguments. That is another call, so a yes must not approve the model's own.
            call_id = stable_id(call_id, tool_args)
        outcome = await _send(self.bridge, ctx, call_in(ctx, call_id, name, arguments))
        if outcome.is_error:
            raise ToolFailed(outcome.text)
        files = [BinaryContent(base64.b64decode(part["data"]), media_type=part["media_type"]) for part in outcome.parts]
        metadata = {"audit_id": outcome.result["audit_id"], _TERMINATE: outcome.terminate}
        return ToolReturn([outcome.text, *files] if files else outcome.text, metadata=metadata)


class TurnsAndDenials(AbstractCapability[Any]):
    """What Toolkeep's capabilities share: each reply gets a turn ID, and a person's denial is passed on."""

    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge

    @classmethod
    def get_serialization_name(cls) -> None:
        """A client cannot be written in an agent's spec."""

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        # A resumed run has another ID and counts its steps anew, so the turn's ID is kept in the history.
        response.metadata = (response.metadata or {}) | {_TURN: stable_id(ctx.run_id, ctx.run_step)}
        return response

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        for result in _results(ctx) if self.bridge.reviewer else ():
            if result.outcome == "denied":
                await self.deny(ctx, result)
        return request_context

    async def deny(self, ctx: RunContext[Any], result: ToolReturnPart) -> None:
        for part in _last_reply(ctx).tool_calls:
            if part.tool_call_id == result.tool_call_id:
                call = call_in(ctx, part.tool_call_id, part.tool_name, part.args)
                await self.bridge.adecide(call, False, str(result.content))


class ToolkeepTools(TurnsAndDenials):
    """A capability that gives an agent the workspace's tools. The run's `conversation_id` is the session."""

    def __init__(self, client: Client, workspace: str, **options: Unpack[Options]) -> None:
        self.toolset = ToolkeepToolset(client, workspace, **options)
        super().__init__(self.toolset.bridge)

    def get_toolset(self) -> ToolkeepToolset:
        return self.toolset

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        await super().before_model_request(ctx, request_context)
        results = _results(ctx)
        all_terminate = results and all(isinstance(r.metadata, dict) and r.metadata.get(_TERMINATE) for r in results)
        # A run that owes a structured output, or an answer to a new prompt, still needs the model.
        if all_terminate and request_context.model_request_parameters.output_mode == "text" and not _has_prompt(ctx):
            texts = (each.content[0] if isinstance(each.content, list) else each.content for each in results)
            raise SkipModelRequest(ModelResponse(parts=[TextPart("\n".join(map(str, texts)))]))
        return request_context


async def _send(bridge: Bridge, ctx: RunContext[Any], call: Call) -> Outcome:
    """Passes on a person's yes and runs the call. If it is held, this raises what pydantic-ai understands."""
    if ctx.tool_call_approved:
        await bridge.adecide(call, True)
    outcome = await bridge.acall(call)
    if not outcome.approval_id:
        return outcome
    if ctx.tool_call_approved and bridge.reviewer and call.call_id == ctx.tool_call_id:
        # The preview has changed. Another yes could not be told from a repeat of this one, so it takes a new call.
        raise ToolFailed(STILL_HELD)
    raise ApprovalRequired({"approval_id": outcome.approval_id})


async def send_within(bridge: Bridge, ctx: RunContext[Any], call: Call) -> Outcome:
    """For one of the calls that a host's tool makes. Each may be held, and a yes counts only for the one that asked.

    The history keeps which one that was, unless the host passes the request's metadata back with its answer.
    """
    reply = _last_reply(ctx)
    asked = (reply.metadata or {}).get(_ASKED, {})
    given = ctx.tool_call_metadata if isinstance(ctx.tool_call_metadata, dict) else {}
    shown = given.get("approval_id") or asked.get(ctx.tool_call_id)
    if ctx.tool_call_approved and not shown:
        await bridge.adecide(call, True)
    outcome = await bridge.acall(call)
    if ctx.tool_call_approved and shown and outcome.approval_id == shown:
        await bridge.adecide(call, True, approval_id=shown)
        outcome = await bridge.acall(call)
    if not outcome.approval_id:
        return outcome
    _note_asked(ctx, outcome.approval_id)
    raise ApprovalRequired({"approval_id": outcome.approval_id})


def _note_asked(ctx: RunContext[Any], approval_id: str) -> None:
    """In a copy of the reply, since the host may resume once more from the history that it gave."""
    reply = _last_reply(ctx)
    metadata = reply.metadata or {}
    noted = replace(reply, metadata=metadata | {_ASKED: metadata.get(_ASKED, {}) | {ctx.tool_call_id: approval_id}})
    ctx.messages[:] = [noted if message is reply else message for message in ctx.messages]


def call_in(ctx: RunContext[Any], call_id: str, name: str, arguments: Json | str | None) -> Call:
    """A call that belongs to the run's conversation and to the model's last reply."""
    reply = _last_reply(ctx)
    turn_id = (reply.metadata or {}).get(_TURN) or stable_id(reply.run_id, reply.timestamp.timestamp())
    return Call(str(ctx.conversation_id), turn_id, call_id, name, arguments)


def _last_reply(ctx: RunContext[Any]) -> ModelResponse:
    replies = (message for message in reversed(ctx.messages) if isinstance(message, ModelResponse))
    return next(replies, None) or ModelResponse(parts=[])


def _since_last_reply(ctx: RunContext[Any]) -> list[Any]:
    parts: list[Any] = []
    for message in reversed(ctx.messages):
        if not isinstance(message, ModelRequest):
            break
        parts[:0] = message.parts
    return parts


def _results(ctx: RunContext[Any]) -> list[ToolReturnPart]:
    return [part for part in _since_last_reply(ctx) if isinstance(part, ToolReturnPart)]


def _has_prompt(ctx: RunContext[Any]) -> bool:
    return any(part.part_kind in ("user-prompt", "retry-prompt") for part in _since_last_reply(ctx))


def _as_object(arguments: Any) -> Json:
    if isinstance(arguments, str):
        with suppress(ValueError):
            if isinstance(parsed := json.loads(arguments or "{}"), dict):
                return parsed
        return {_UNPARSED: arguments}
    return dict(arguments or {})


class _Unchecked:
    """Lets any arguments through. The service mends them, or tells the model what is wrong without using up retries."""

    def validate_json(self, input: Any, **_options: Any) -> Json:
        return _as_object(input)

    validate_python = validate_json
