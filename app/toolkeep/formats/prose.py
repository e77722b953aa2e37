"""Finds the calls in a reply's text.

Arguments are passed on as the model wrote them, so that repair and truncation are judged as for any other call.
"""

import json
import re
from contextlib import suppress

from toolkeep.core.calls import Call
from toolkeep.core.errors import ToolError
from toolkeep.core.json_values import well_formed

_OPENING = re.compile(
    r"""(?P<think><think>) | (?P<channel><\|channel>thought) | (?P<thought_ends></think>|<channel\|>)
      | (?P<tag><tool_call>) | (?P<gemma><\|tool_call>)
      | ^[ \t]*+(?P<fence>```++)[^`\n]*+\n | (?P<code>(?<!`)`[^`\n]++`(?!`))
      | ^[ \t]*+(?P<bare>)(?=(?:\[\s*+)?\{\s*+")""",
    re.MULTILINE | re.VERBOSE,
)
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{},:]|</?tool_call>|```', re.DOTALL)
_TAG = re.compile(r"</?tool_call>")
_FENCE_IN_TAG = re.compile(r"\s*+```\w*+")
_CLOSES = re.compile(r"[\s`}]*+")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*+")
_REST_OF_LINE = re.compile(r"[ \t\r,\]]*+(?:\n\s*+\][ \t\r]*+)?(?:\n|\Z)")
_GEMMA_HEAD = re.compile(r"\s*+call:([^\s{<]*+)\s*+")
_GEMMA_TOKEN = re.compile(
    r'<\|"\|>(?P<text>.*?)(?P<closed><\|"\|>|\Z)|(?P<end><tool_call\|>)|"(?:[^"\\]++|\\.)*+"|[\[\]{},:]'
    r'|\s++|(?P<word>(?:[^\[\]{},:<]|<(?!\|"\|>|tool_call\|>))++)',
    re.DOTALL,
)

Found = tuple[list[Call], int]
"""The calls, if any, and where to go on from."""


def find_calls(reply: str, most: int) -> tuple[list[Call], str]:
    """The calls, of which it stops looking for more than `most`, and the text around them."""
    calls: list[Call] = []
    prose: list[str] = []
    done = position = 0
    while len(calls) <= most and (opening := _OPENING.search(reply, position)):
        found, position = _read(reply, opening, most - len(calls))
        if opening["thought_ends"]:  # The template opened the thought, so all so far was only considered.
            calls, prose, done = [], [], 0
        elif found:
            prose.append(reply[done : opening.start()])
            calls += found
            done = position
    parts = (part.strip() for part in [*prose, reply[done:]])
    return calls, well_formed("\n".join(filter(None, parts)))


def _read(reply: str, opening: re.Match[str], most: int) -> Found:
    start = opening.end()
    match opening.lastgroup:
        case "think":  # What a model considers is not what it calls.
            return [], _past(reply, "</think>", start)
        case "channel":
            return [], _past(reply, "<channel|>", start)
        case "thought_ends" | "code":
            return [], start
        case "tag":
            return _tagged(reply, start)
        case "gemma":
            return _gemma(reply, start)
        case "fence":
            return _fenced(reply, start, opening["fence"], most)
    return _bare(reply, start)


def _past(reply: str, closing: str, start: int) -> int:
    found = reply.find(closing, start)
    return len(reply) if found == -1 else found + len(closing)


def _skip(reply: str, start: int) -> int:
    between = _BETWEEN_OBJECTS.match(reply, start)
    return between.end() if between else start


def _objects(reply: str, start: int) -> tuple[list[dict[str, str]], int]:
    objects = []
    while reply.startswith("{", start := _skip(reply, start)):
        members, start = _object(reply, start)
        objects.append(members)
    return objects, start


def _bare(reply: str, start: int) -> Found:
    """Calls count only if they have their lines to themselves."""
    calls: list[Call] = []
    end = start
    while reply.startswith("{", start := _skip(reply, end)):
        members, end = _object(reply, start)
        if not _is_call(members):
            break
        calls.append(_call(members))
        if rest := _REST_OF_LINE.match(reply, end):
            return calls, rest.end()
    return [], end


def _tagged(reply: str, start: int) -> Found:
    fence = _FENCE_IN_TAG.match(reply, start)
    objects, end = _objects(reply, fence.end() if fence else start)
    tag = _TAG.search(reply, end)
    if tag is None or not _CLOSES.fullmatch(reply, end, tag.start()):
        # A stray quote may have run on past the tag. The call is then malformed, and its neighbours are not.
        tag = _TAG.search(reply, start)
        if tag and tag.start() < end:
            objects, length = _objects(reply[start : tag.start()], 0)
            end = start + length
    if tag is None or tag[0] != "</tool_call>":
        return [_call(members) for members in objects], end
    # Text after the object means that a quote closed it early, and that its arguments are only a part.
    if objects and _CLOSES.fullmatch(reply, end, tag.start()):
        return [_call(members) for members in objects], tag.end()
    return [_unreadable(reply[start : tag.start()])], tag.end()


def _fenced(reply: str, start: int, fence: str, most: int) -> Found:
    """A fence holds calls only if it holds nothing else, or opens with their tags."""
    objects, end = _objects(reply, start)
    if objects and all(map(_is_call, objects)) and (end == len(reply) or reply.startswith(fence, end)):
        return [_call(members) for members in objects], _past(reply, fence, end)
    calls: list[Call] = []
    while not objects and len(calls) <= most and reply.startswith("<tool_call>", end):
        tagged, end = _tagged(reply, end + len("<tool_call>"))
        calls += tagged
        end = _skip(reply, end)
    if calls:
        return calls, end + len(fence) * reply.startswith(fence, end)
    return [], _past(reply, f"\n{fence}", end - 1)


def _object(text: str, start: int) -> tuple[dict[str, str], int]:
    """The raw text of each member of the JSON object at `start`, and its end. The object may be cut short."""
    members: dict[str, str] = {}
    depth, key, value_start = 0, "", None
    end = stop = len(text)
    for token in _JSON_TOKEN.finditer(text, start):
        mark = text[token.start()]
        depth += (mark in "{[") - (mark in "}]")
        if depth == 0 or mark in "<`":
            stop, end = token.start(), token.end() if depth == 0 else token.start()
            break
        if depth == 1 and value_start is None:
            key, value_start = (token[0][1:-1], None) if mark == '"' else (key, token.end() if mark == ":" else None)
        elif depth == 1 and mark == ",":
            _keep(members, key, text[value_start : token.start()])
            value_start = None
    if value_start is not None:
        _keep(members, key, text[value_start:stop])
    return members, end


def _keep(members: dict[str, str], key: str, value: str) -> None:
    members["repeated" if key in members else key] = value.strip()


def _is_call(members: dict[str, str]) -> bool:
    return members.keys() >= {"name", "arguments"}


def _call(members: dict[str, str]) -> Call:
    name, arguments = _string(members.get("name", "")), members.get("arguments", members.get("parameters"))
    if name is None or "repeated" in members or (arguments is None and members.keys() - {"name", "id", "type"}):
        return _unreadable(json.dumps(members))
    if arguments == "":
        return Call(name, "{")  # It stops before its arguments.
    return Call(name, None if arguments in (None, "null") else _string(arguments or "") or arguments)


def _string(raw: str) -> str | None:
    if raw.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(raw))
    return None


def _unreadable(raw: str) -> Call:
    message = 'The call could not be read. Write it as {"name": "TOOL", "arguments": {...}}, with each key once.'
    return Call("", raw, refusal=ToolError("invalid_arguments", message))


def _gemma(reply: str, start: int) -> Found:
    """Gemma writes `call:NAME{key:value}`, with bare keys and with its own token in place of quotes."""
    head = _GEMMA_HEAD.match(reply, start)
    if head is None:
        end = _past(reply, "<tool_call|>", start)
        return [_unreadable(reply[start:end])], end
    parts: list[str] = []
    end = len(reply)
    for token in _GEMMA_TOKEN.finditer(reply, head.end()):
        if token["end"]:
            end = token.end()
            break
        parts.append(_as_json(token))
    return [Call(head[1], "".join(parts))], end


def _as_json(token: re.Match[str]) -> str:
    if token["text"] is not None:
        quoted = json.dumps(token["text"])
        return quoted if token["closed"] else quoted[:-1]
    if token["word"] is None:
        return token[0]
    word = token["word"].rstrip()
    return word if re.fullmatch(r"true|false|null|-?\d++(\.\d++)?|\".*", word, re.DOTALL) else json.dumps(word)
