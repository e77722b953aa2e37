"""What the reader of each dialect returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from toolkeep.core.calls import Call
from toolkeep.core.errors import ToolError
from toolkeep.formats.base import Json

Schemas = Mapping[str, Json]
"""The parameters of each tool on offer, by its name."""

_HOW = 'Write it again, as your instructions show or as <tool_call>{"name": "TOOL", "arguments": {...}}</tool_call>.'


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of the reply that has been read. One without calls is prose."""

    end: int
    calls: Sequence[Call] = ()
    is_broken: bool = False
    """The call's real end is unknown, so what follows may be part of its arguments."""


def unreadable(raw: str, why: str, name: str = "") -> Call:
    """A call that fails with an error for the model. The audit log shows `raw` as its arguments."""
    return Call(name, raw, refusal=ToolError("invalid_arguments", f"The call could not be read: {why}. {_HOW}"))


def broken(reply: str, start: int, end: int, why: str, name: str = "") -> Span:
    return Span(end, [unreadable(reply[start:end], why, name)], is_broken=True)


def unfinished(reply: str, start: int, name: str, missing: str) -> Span:
    message = f"The reply ends before the call's {missing}, so nothing was done. Send the call again whole."
    call = Call(name, reply[start:], refusal=ToolError("arguments_truncated", message))
    return Span(len(reply), [call], is_broken=True)


def past(reply: str, closing: str, start: int) -> int:
    """The position after the next `closing`, or else the reply's end."""
    found = reply.find(closing, start)
    return len(reply) if found == -1 else found + len(closing)
