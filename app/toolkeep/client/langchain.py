"""A workspace's tools for LangChain and LangGraph. It needs the `langchain` extra."""

import asyncio
import time
import uuid
from itertools import takewhile
from typing import Annotated, Any, Unpack

from langchain.agents.middleware import AgentMiddleware, hook_config
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, ToolException
from langgraph.prebuilt import InjectedState
from pydantic import BaseModel, Field

from toolkeep.client.bridge import Bridge, Call, Client, Options, Outcome
from toolkeep.client.langgraph_approvals import Interrupts
from toolkeep.client.langgraph_ids import Place, locate, messages_of
from toolkeep.client.langgraph_order import Order
from toolkeep.client.types import Json, Part

_STATE = "toolkeep_state"


def load_tools(
    client: Client, workspace: str, *, session_id: str | None = None, **options: Unpack[Options]
) -> list[BaseTool]:
    """The session is the run's `thread_id`, unless one is given."""
    bridge = Bridge(client, workspace, **options)
    return _tools(bridge, session_id, bridge.tools())


async def aload_tools(
    client: Client, workspace: str, *, session_id: str | None = None, **options: Unpack[Options]
) -> list[BaseTool]:
    bridge = Bridge(client, workspace, **options)
    return _tools(bridge, session_id, await bridge.atools())


def is_terminated(state: Any) -> bool:
    """Whether every call of the model's last reply has asked for the run to end."""
    results = list(takewhile(lambda message: isinstance(message, ToolMessage), reversed(messages_of(state))))
    return bool(results) and all(isinstance(each.artifact, dict) and each.artifact.get("terminate") for each in results)


class EndOnTerminate(AgentMiddleware[Any, Any]):
    """Ends the run of `create_agent` or `create_deep_agent` once `is_terminated`."""

    @hook_config(can_jump_to=["end"])
    def before_model(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        return {"jump_to": "end"} if is_terminated(state) else None


class _Input(BaseModel, extra="allow"):
    """Makes a `ToolNode` pass its state. The model's arguments are left for the service to check and mend."""

    toolkeep_state: Annotated[Any, InjectedState] = None


class _Tool(BaseTool):
    bridge: Bridge = Field(exclude=True, repr=False)
    order: Order = Field(exclude=True, repr=False)
    session_id: str | None

    def get_input_schema(self, config: Any = None) -> type[BaseModel]:
        return _Input

    def _filter_injected_args(self, tool_input: Json) -> Json:
        return {name: value for name, value in tool_input.items() if name != _STATE}

    def _to_args_and_kwargs(self, tool_input: str | Json, tool_call_id: str | None) -> tuple[tuple[()], Json]:
        """The arguments stay in one object, since LangChain would replace one that is named `config`."""
        state = tool_input.get(_STATE) if isinstance(tool_input, dict) else None
        arguments = self._filter_injected_args(tool_input) if isinstance(tool_input, dict) else tool_input
        place = locate(self.session_id, tool_call_id or uuid.uuid4().hex, state)
        return (), {"call": Call(place.session_id, place.turn_id, place.call_id, self.name, arguments), "place": place}

    def _run(self, call: Call, place: Place) -> tuple[str | list[Json], Json]:
        with self.order.running(place, self.name) as pauses:
            for seconds in pauses:
                time.sleep(seconds)
            return self._send(call)

    async def _arun(self, call: Call, place: Place) -> tuple[str | list[Json], Json]:
        with self.order.running(place, self.name) as pauses:
            for seconds in pauses:
                await asyncio.sleep(seconds)
            return await self._asend(call)

    def _send(self, call: Call) -> tuple[str | list[Json], Json]:
        interrupts = Interrupts.load()
        if answer := interrupts.answer(call):
            self.bridge.decide(call, answer.approved, answer.reason, approval_id=answer.approval_id)
            if not answer.approved:
                raise ToolException(f"error (approval_denied): {answer.denial}")
        outcome = self.bridge.call(call)
        if outcome.approval_id and interrupts.can_pause:
            interrupts.ask(call, outcome.approval_id)
        return _content_and_artifact(call, outcome)

    async def _asend(self, call: Call) -> tuple[str | list[Json], Json]:
        interrupts = await Interrupts.aload()
        if answer := interrupts.answer(call):
            await self.bridge.adecide(call, answer.approved, answer.reason, approval_id=answer.approval_id)
            if not answer.approved:
                raise ToolException(f"error (approval_denied): {answer.denial}")
        outcome = await self.bridge.acall(call)
        if outcome.approval_id and interrupts.can_pause:
            await interrupts.aask(call, outcome.approval_id)
        return _content_and_artifact(call, outcome)


def _tools(bridge: Bridge, session_id: str | None, definitions: list[Json]) -> list[BaseTool]:
    order = Order({definition["name"]: definition["read_only"] for definition in definitions})
    return [_tool(bridge, order, session_id, definition) for definition in definitions]


def _tool(bridge: Bridge, order: Order, session_id: str | None, definition: Json) -> BaseTool:
    return _Tool(
        bridge=bridge,
        order=order,
        session_id=session_id,
        name=definition["name"],
        description=definition["description"],
        args_schema={"properties": {}, **definition["parameters"]},
        metadata={"read_only": definition["read_only"]},
        response_format="content_and_artifact",
        handle_tool_error=True,
    )


def _content_and_artifact(call: Call, outcome: Outcome) -> tuple[str | list[Json], Json]:
    if outcome.approval_id or outcome.is_error:
        raise ToolException(outcome.text)
    artifact = {
        "session_id": call.session_id,
        "turn_id": call.turn_id,
        "audit_id": outcome.result["audit_id"],
        "terminate": outcome.terminate,
    }
    blocks = [{"type": "text", "text": outcome.text}, *map(_block, outcome.parts)]
    return blocks if outcome.parts else outcome.text, artifact


def _block(part: Part) -> Json:
    block = {"type": "image", "base64": part["data"], "mime_type": part["media_type"]}
    return block if part["type"] == "image" else block | {"type": "file", "extras": {"filename": "result.pdf"}}
