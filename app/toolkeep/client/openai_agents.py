"""A workspace's tools for the OpenAI Agents SDK. It needs the `openai-agents` extra.

The SDK can interrupt a run only before it invokes a tool, but only the service knows whether a call is held. So a
call is sent when the SDK asks whether it needs approval, and the invocation that follows hands over the result.
"""

import asyncio
import json
import mimetypes
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NoReturn, Unpack
from weakref import WeakKeyDictionary, WeakValueDictionary

from agents import (
    Agent,
    AgentHooks,
    FunctionTool,
    FunctionToolResult,
    Model,
    ModelResponse,
    RunContextWrapper,
    Session,
    ToolApprovalItem,
    ToolInputGuardrailData,
    ToolOutputFileContent,
    ToolOutputImage,
    ToolOutputText,
    ToolsToFinalOutputResult,
    UserError,
)
from agents.tool_context import ToolContext

from toolkeep.client.bridge import STILL_HELD, Bridge, Call, Client, Options, Outcome, stable_id
from toolkeep.client.errors import ToolkeepError
from toolkeep.client.types import Json, Part

Context = RunContextWrapper[Any]


async def add_tools(
    agent: Agent[Any],
    client: Client,
    workspace: str,
    *,
    session: Session | str | Callable[[Context], str],
    **options: Unpack[Options],
) -> None:
    """Gives the agent the workspace's tools. Its own tools and hooks stay.

    The SDK does not tell a tool which conversation it is in, so `session` does: the SDK's session, an ID, or, for an
    agent that serves many conversations, a function of the run's context.
    """
    bridge = Bridge(client, workspace, **options)
    adapter = _Adapter(agent, bridge, session, await bridge.atools())
    agent.tools = [*agent.tools, *adapter.tools.values()]
    agent.hooks = _Hooks(adapter, agent.hooks or AgentHooks())
    if agent.tool_use_behavior == "run_llm_again" and agent.output_type in (None, str):
        agent.tool_use_behavior = _end_if_all_terminate


@dataclass
class _Reply:
    """The calls of one reply of the model, while they run in this process."""

    session_id: str
    turn_id: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    _started: list[tuple[bool, asyncio.Event]] = field(default_factory=list)

    def call(self, call_id: str, name: str, arguments: Json | str | None) -> Call:
        return Call(self.session_id, self.turn_id, call_id, name, arguments)

    @asynccontextmanager
    async def in_order(self, read_only: bool) -> AsyncIterator[None]:
        """The SDK starts all calls at once, in the model's order. Only neighbouring reads may overlap."""
        earlier = [ended for reads, ended in self._started if not (reads and read_only)]
        self._started.append((read_only, own := asyncio.Event()))
        try:
            for ended in earlier:
                await ended.wait()
            yield
        finally:
            own.set()


class _Adapter:
    def __init__(
        self, agent: Agent[Any], bridge: Bridge, session: Session | str | Callable[[Context], str], listed: list[Json]
    ) -> None:
        self._agent = agent
        self._bridge = bridge
        self._session = session
        self.tools = {definition["name"]: self._tool(definition) for definition in listed}
        # The SDK passes several contexts for one reply. The reply is kept for as long as one of them lives.
        self._replies: WeakValueDictionary[tuple[str, str], _Reply] = WeakValueDictionary()
        self._keepers: WeakKeyDictionary[Context, _Reply] = WeakKeyDictionary()

    def _reply(self, context: Context) -> _Reply:
        session = self._session(context) if callable(self._session) else self._session
        ids = (session if isinstance(session, str) else session.session_id, _turn_id(context))
        reply = self._keepers[context] = self._replies.setdefault(ids, _Reply(*ids))
        return reply

    def _tool(self, definition: Json) -> FunctionTool:
        name, read_only = definition["name"], definition["read_only"]

        async def is_held(context: Context, arguments: Json, call_id: str) -> bool:
            reply = self._reply(context)
            async with reply.in_order(read_only):
                if not await self._guardrails_allow(tool, context, call_id, arguments):
                    return False  # The SDK runs them again before the invocation, and acts on their verdict.
                try:
                    outcome = await self._bridge.acall(reply.call(call_id, name, arguments))
                except ToolkeepError as error:  # On a resume, the SDK takes any other exception for a yes.
                    raise UserError(f"Error running tool {name}: {error}") from error
            if not outcome.approval_id:
                reply.outcomes[call_id] = outcome
            return bool(outcome.approval_id)

        async def invoke(context: ToolContext[Any], text: str) -> Any:
            reply, arguments = self._reply(context), _parsed(text)
            if not (outcome := reply.outcomes.pop(context.tool_call_id, None)):
                call = reply.call(context.tool_call_id, name, text if arguments is None else arguments)
                async with reply.in_order(read_only):
                    # A malformed call's approval came from `let_malformed_calls_through`, not from a person.
                    if arguments is not None and context.is_tool_approved(name, context.tool_call_id):
                        await self._bridge.adecide(call, True)
                    outcome = await self._bridge.acall(call)
            return _output(outcome)

        tool = FunctionTool(
            name=name,
            description=definition["description"],
            params_json_schema=definition["parameters"],
            on_invoke_tool=invoke,
            strict_json_schema=False,
            needs_approval=is_held,
        )
        return tool

    async def _guardrails_allow(self, tool: FunctionTool, context: Context, call_id: str, arguments: Json) -> bool:
        for guardrail in tool.tool_input_guardrails or ():
            of_call = ToolContext.from_agent_context(
                context, call_id, agent=self._agent, tool_name=tool.name, tool_arguments=json.dumps(arguments)
            )
            verdict = await guardrail.run(ToolInputGuardrailData(context=of_call, agent=self._agent))
            if verdict.behavior["type"] != "allow":
                return False
        return True

    def let_malformed_calls_through(self, context: Context, agent: Agent[Any], response: ModelResponse) -> None:
        """The SDK would interrupt the run for arguments that it cannot parse. The service can mend or explain them."""
        for item in response.output:
            if item.type == "function_call" and item.name in self.tools and _parsed(item.arguments) is None:
                context.approve_tool(ToolApprovalItem(agent=agent, raw_item=item, tool_name=item.name))

    async def pass_on_rejections(self, context: Context, items: list[Any]) -> None:
        """The SDK answers a rejected call by itself, so the next request to the model is the first sign of it."""
        calls = {item["call_id"]: item for item in items if item.get("type") == "function_call"}
        newest = takewhile(lambda item: item.get("type") != "function_call", reversed(items))
        for call_id in (item["call_id"] for item in newest if item.get("type") == "function_call_output"):
            made = calls.get(call_id, {})  # It is not among the items when the provider keeps the history.
            for name in self.tools.keys() & {made["name"]} if made else self.tools:
                if context.is_tool_approved(name, call_id) is False:
                    call = self._reply(context).call(call_id, name, made.get("arguments"))
                    await self._bridge.adecide(call, False, context.get_rejection_message(name, call_id))


class _Hooks(AgentHooks[Any]):
    def __init__(self, adapter: _Adapter, own: AgentHooks[Any]) -> None:
        self._adapter = adapter
        self._own = own
        for name in dir(AgentHooks):
            if name.startswith("on_") and name not in vars(_Hooks):
                setattr(self, name, getattr(own, name))

    async def on_llm_start(
        self, context: Context, agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        await self._adapter.pass_on_rejections(context, input_items)
        await self._own.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(self, context: Context, agent: Agent[Any], response: ModelResponse) -> None:
        self._adapter.let_malformed_calls_through(context, agent, response)
        await self._own.on_llm_end(context, agent, response)


def _turn_id(context: Context) -> str:
    """Made of the run's input and the IDs of all its calls so far, which a `RunState` both keeps.

    The IDs are private to the SDK. Its public count of requests would not do: nested agents add to it meanwhile.
    """
    items: list[Any] = context.turn_input
    said = [item.get("content") if item.get("role") == "user" else item.get("call_id") for item in items]
    return stable_id(list(filter(None, said)), sorted(context._tool_invocations))


def _parsed(text: str) -> Json | None:
    """The arguments, if the SDK can read them too."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(constant)

    try:
        arguments = json.loads(text, parse_constant=refuse)
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None


class _TerminatingText(ToolOutputText):
    """The text of a result that asks for the run to end."""


def _output(outcome: Outcome) -> Any:
    if outcome.approval_id:
        return STILL_HELD
    if not (outcome.parts or outcome.terminate):
        return outcome.text
    text = (_TerminatingText if outcome.terminate else ToolOutputText)(text=outcome.text)
    return [text, *map(_attachment, outcome.parts)]


def _attachment(part: Part) -> ToolOutputImage | ToolOutputFileContent:
    url = f"data:{part['media_type']};base64,{part['data']}"
    if part["type"] == "image":
        return ToolOutputImage(image_url=url)
    return ToolOutputFileContent(file_data=url, filename=f"result{mimetypes.guess_extension(part['media_type'])}")


def _end_if_all_terminate(_context: Context, results: list[FunctionToolResult]) -> ToolsToFinalOutputResult:
    texts = [each.output[0] if isinstance(each.output, list) and each.output else None for each in results]
    final = [text.text for text in texts if isinstance(text, _TerminatingText)]
    return ToolsToFinalOutputResult(is_final_output=len(final) == len(results), final_output="\n".join(final))


class UniqueCallIds(Model):
    """Wraps a model that names its calls alike in every reply, such as `call_0`. The SDK drops or refuses those."""

    def __init__(self, model: Model) -> None:
        self._model = model

    async def get_response(self, *args: Any, **kwargs: Any) -> ModelResponse:
        response = await self._model.get_response(*args, **kwargs)
        response.output = _renamed(response.output, defaultdict(_new_call_id))
        return response

    async def stream_response(self, *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        names: dict[str, str] = defaultdict(_new_call_id)
        event: Any
        async for event in self._model.stream_response(*args, **kwargs):
            if hasattr(event, "item"):
                [event.item] = _renamed([event.item], names)
            elif hasattr(event, "response"):
                event.response = event.response.model_copy(update={"output": _renamed(event.response.output, names)})
            yield event

    def get_retry_advice(self, request: Any) -> Any:
        return self._model.get_retry_advice(request)

    async def close(self) -> None:
        await self._model.close()


def _new_call_id() -> str:
    return f"call_{uuid.uuid4().hex}"


def _renamed(items: Iterable[Any], names: dict[str, str]) -> list[Any]:
    return [
        item.model_copy(update={"call_id": names[item.call_id]}) if item.type == "function_call" else item
        for item in items
    ]
