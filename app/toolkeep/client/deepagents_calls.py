"""Sends a deepagents backend's operations as tool calls, under the IDs of the run that asked for them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.callbacks import BaseCallbackManager

from toolkeep.client.bridge import Bridge, Call, stable_id
from toolkeep.client.langgraph_approvals import Interrupts
from toolkeep.client.langgraph_ids import Place, current_config, locate
from toolkeep.client.synchronous import Toolkeep
from toolkeep.client.types import Json, Result

_PENDING = "This has not run yet: a person must approve it first. Make the very same call later."
_IN_DEEPAGENTS_WORDS = {
    "file_not_found": "File not found. ",
    "no_match": "String not found. ",
    "ambiguous_match": "Multiple occurrences. ",
}

_may_interrupt = ContextVar("may_interrupt", default=True)
_sent: WeakKeyDictionary[Any, Counter[str]] = WeakKeyDictionary()
"""What each attempt at a tool or node has sent. LangChain gives every attempt a callback manager of its own."""


class Refused(Exception):
    """A tool's error, as the message for the model."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"Error: {_IN_DEEPAGENTS_WORDS.get(code, '')}{message}")
        self.code = code


@contextmanager
def no_interrupts() -> Iterator[None]:
    """For operations around which deepagents catches every exception, and so would swallow an interrupt."""
    token = _may_interrupt.set(False)
    try:
        yield
    finally:
        _may_interrupt.reset(token)


def current_place(session_id: str | None, turn_id: str | None) -> Place:
    place = locate(session_id, current_config().get("metadata", {}).get("lc_tool_call_id"))
    if not turn_id:
        return place
    # The host's turn spans many replies, so the call's ID has to tell those apart.
    return Place(place.session_id, turn_id, stable_id(place.turn_id, place.call_id), place.is_in_reply)


class Sender:
    def __init__(self, client: Toolkeep, workspace: str, reviewer: Toolkeep | None, wait_seconds: float | None) -> None:
        self._client = client
        self._bridge = Bridge(client, workspace, reviewer=reviewer)
        self._wait_seconds = wait_seconds

    def send(self, place: Place, operations: Sequence[tuple[str, Json]]) -> list[Result]:
        """Raises `Refused` unless all succeed."""
        calls = [_call(place, name, arguments) for name, arguments in operations]
        interrupts = Interrupts.load()
        for call in calls:
            if answer := interrupts.answer(call):
                self._bridge.decide(call, answer.approved, answer.reason, approval_id=answer.approval_id)
                if not answer.approved:
                    raise Refused("approval_denied", answer.denial)
        pauses = interrupts.can_pause and place.is_in_reply and _may_interrupt.get()
        results = self._client.run(
            self._bridge.workspace,
            [{"id": call.call_id, "name": call.name, "arguments": call.arguments} for call in calls],
            session_id=place.session_id,
            turn_id=calls[0].turn_id,
            wait_seconds=(self._wait_seconds or 0) if pauses else self._wait_seconds,
        )["results"]
        for call, result in zip(calls, results, strict=True):
            if error := result["error"]:
                raise Refused(error["code"], error["message"])
            if result["status"] == "pending":
                if pauses:
                    interrupts.ask(call, result["approval_id"])
                raise Refused("pending", _PENDING)
        return results


def _call(place: Place, name: str, arguments: Json) -> Call:
    """One call of the model may make several operations, so each adds a suffix to its ID.

    A tool that does the same thing twice means it, so the suffix counts repeats. A retry counts from 1 again.
    """
    attempt = current_config().get("callbacks")
    sent = _sent.setdefault(attempt, Counter()) if isinstance(attempt, BaseCallbackManager) else Counter()
    sent[key := stable_id(place.call_id, name, arguments)] += 1
    call_id = f"{place.call_id}:{stable_id(key, sent[key])[:12]}"
    return Call(place.session_id, place.turn_id, call_id, name, arguments)
