"""Calls that are JSON objects, such as `{"name": ..., "arguments": ...}`.

Arguments are passed on as the model wrote them, so that repair and truncation are judged as for any other call.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from toolkeep.core.calls import Call
from toolkeep.formats.prose.spans import Schemas, Span, broken, unreadable

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(?P<foreign>[<`\\]|\[TOOL_CALLS\])|[\[\]{},:]', re.DOTALL)
_BETWEEN_OBJECTS = re.compile(r"(?:[\s,;\]]|\[(?=\s*+\{))*+")
_REST_OF_LINE = re.compile(r"[ \t\r,;\]]*+(?:\n\s*+\][ \t\r]*+)?(?:\n|\Z|(?=<(?:[|\uff5c]|/s>|\Z)))")
_LIST_END = re.compile(r"[\s,]*+\]")
_QUOTE_AHEAD = re.compile(r'[^\n"<\[{]*+"')
_LABELS = {"name", "tool_name", "id", "tool_call_id", "type"}
_NAME_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = {"arguments", "parameters", "args", "params", "input", "tool_input", "action_input"}
_WRONG_KEYS = 'it needs the keys "name" and "arguments", each once'

STRAY_QUOTE = "its JSON does not end where the call does, as when a quote in a string lacks its backslash"


@dataclass(frozen=True, slots=True)
class Scanned:
    members: dict[str, str]
    """The raw text of each member's value. A key that comes twice is there as "repeated"."""
    end: int
    is_closed: bool


def scan(text: str, start: int) -> Scanned:
    """Finds the end of the object or array at `start`. It stops early at markup that is outside any string."""
    members: dict[str, str] = {}
    depth, key, value_start = 0, "", None
    end = stop = len(text)
    for token in _TOKEN.finditer(text, start):
        if token["foreign"]:
            end = stop = token.start()
            break
        mark = text[token.start()]
        depth += (mark in "{[") - (mark in "}]")
        if depth == 0:
            stop, end = token.span()
            break
        if depth == 1 and value_start is None:
            key, value_start = (token[0][1:-1], None) if mark == '"' else (key, token.end() if mark == ":" else None)
        elif depth == 1 and mark == ",":
            _keep(members, key, text[value_start : token.start()])
            value_start = None
    if value_start is not None:
        _keep(members, key, text[value_start:stop])
    return Scanned(members, end, is_closed=depth == 0)


def _keep(members: dict[str, str], key: str, value: str) -> None:
    members["repeated" if key in members else key] = value.strip()


def ended_early(reply: str, end: int) -> bool:
    """Whether a stray quote seems to have ended the JSON at `end`, in the middle of what was meant as a string."""
    return reply.startswith("\\", end) or _QUOTE_AHEAD.match(reply, end) is not None


def next_object(reply: str, start: int) -> int:
    """The position after any separators and list brackets."""
    between = _BETWEEN_OBJECTS.match(reply, start)
    return between.end() if between else start


def objects_at(reply: str, start: int) -> tuple[list[Scanned], int]:
    """The objects that follow each other from `start`, in a list or not, and their end."""
    objects = []
    while reply.startswith("{", following := next_object(reply, start)):
        objects.append(scan(reply, following))
        start = objects[-1].end
    bracket = _LIST_END.match(reply, start) if objects else None
    return objects, bracket.end() if bracket else start


def read_bare(reply: str, start: int, schemas: Schemas) -> Span:
    """Objects without markup around them are calls only if they have their lines to themselves."""
    calls: list[Call] = []
    end = start
    while reply.startswith("{", following := next_object(reply, end)):
        found = scan(reply, following)
        end = found.end
        if (call := unmarked_call(found, schemas)) is None:
            if not found.is_closed and (name := _string(found.members.get("name", ""))) in schemas:
                return broken(reply, start, end, "its JSON is not complete", name or "")
            break
        calls.append(call)
        if rest := _REST_OF_LINE.match(reply, end):
            return Span(rest.end(), calls, is_broken=not found.is_closed)
        if not found.is_closed or ended_early(reply, end):
            return broken(reply, start, end, STRAY_QUOTE, call.name)
    return Span(end)


def unmarked_call(found: Scanned, schemas: Schemas) -> Call | None:
    """None for an object that is only data, such as a tool's definition."""
    members = found.members
    if members.keys() >= {"name", "arguments"} or ("name" in members and members.keys() - _LABELS == {"parameters"}):
        return as_call(found)
    if members.get("function", "").startswith("{"):  # As in OpenAI's API.
        members = scan(members["function"], 0).members
    name = next((name for key in _NAME_KEYS if (name := _string(members.get(key, ""))) in schemas), None)
    if name and members.keys() & _ARGUMENT_KEYS and "description" not in members:
        return unreadable(json.dumps(found.members), _WRONG_KEYS, name)
    return None


def as_call(found: Scanned) -> Call:
    members = found.members
    name = _string(members.get("name", members.get("tool_name", "")))
    arguments = members.get("arguments", members.get("parameters"))
    if name is None or "repeated" in members or (arguments is None and members.keys() - _LABELS):
        return unreadable(json.dumps(members), _WRONG_KEYS)
    if arguments == "" or (arguments is None and not found.is_closed):
        return Call(name, "{")  # It stops before its arguments.
    return Call(name, None if arguments in (None, "null") else _string(arguments or "") or arguments)


def _string(raw: str) -> str | None:
    if raw.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(raw))
    return None
