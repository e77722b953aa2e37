"""Names a call by where a LangGraph run is, so that a retry or a resume gives it the same IDs."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph._internal._constants import CONFIG_KEY_CHECKPOINTER, CONFIG_KEY_READ

from toolkeep.client.bridge import stable_id


@dataclass(frozen=True)
class Place:
    session_id: str
    turn_id: str
    call_id: str
    is_in_reply: bool = False
    """Whether the call is one that the model's latest reply asked for."""
    reply: Sequence[tuple[str, str]] = ()
    """If so, the ID and tool of each of that reply's calls which has no result yet."""


def current_config() -> RunnableConfig:
    """Empty outside a run."""
    return var_child_runnable_config.get() or {}


def messages_of(state: Any) -> Sequence[Any]:
    return (state.get("messages") if isinstance(state, Mapping) else getattr(state, "messages", None)) or ()


def locate(session_id: str | None, call_id: str | None, state: Any = None) -> Place:
    """`call_id` is the model's. `state` is what a `ToolNode` was given, and defaults to the graph's."""
    run = current_config().get("configurable", {})
    thread = run.get("thread_id")
    if not (session_id := session_id or (None if thread is None else str(thread))):
        # Not a ValueError, which deepagents would hand to the model.
        raise RuntimeError("Toolkeep needs a session. Give the run a thread_id, or pass session_id.")
    if CONFIG_KEY_READ not in run:  # Outside a graph, nothing tells a retry from a new call.
        return Place(session_id, uuid.uuid4().hex, call_id or uuid.uuid4().hex)
    task = run["checkpoint_ns"]  # Such as "tools:ID|tools:ID" in a subagent. Each ID is the same after a resume.
    graph = task.rpartition("|")[0]
    messages = messages_of(state) or messages_of(run[CONFIG_KEY_READ](["messages"], False))
    index = next((n for n in reversed(range(len(messages))) if isinstance(messages[n], AIMessage)), None)
    if index is None or not call_id or all(call["id"] != call_id for call in messages[index].tool_calls):
        return Place(session_id, stable_id(thread, task), call_id or "graph")
    # The reply's own ID is preferred, since it outlives the checkpoint's when a run is forked or its state is edited.
    # With no checkpointer, every run counts its messages afresh, and some providers repeat their replies' IDs.
    reply = (run.get(CONFIG_KEY_CHECKPOINTER) and messages[index].id) or run["checkpoint_map"][graph]
    answered = {getattr(message, "tool_call_id", None) for message in messages[index + 1 :]}
    calls = [(call["id"], call["name"]) for call in messages[index].tool_calls if call["id"] not in answered]
    return Place(session_id, stable_id(thread, graph, index, reply), call_id, is_in_reply=True, reply=calls)
