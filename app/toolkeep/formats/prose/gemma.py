"""Gemma writes `<|tool_call>call:NAME{key:value}<tool_call|>`, with bare keys and its own token in place of quotes."""

import json
import re

from toolkeep.core.calls import Call
from toolkeep.formats.prose.spans import Span

OPENING = r"<\|tool_call>"

_HEAD = re.compile(rf"{OPENING}\s*+call:(?P<name>[^\s{{<]*+)\s*+")
_TOKEN = re.compile(
    r'<\|"\|>(?P<text>.*?)(?P<closed><\|"\|>|\Z)|(?P<end><tool_call\|>)|"(?:[^"\\]++|\\.)*+"|[\[\]{},:]'
    r'|\s++|(?P<word>(?:[^\[\]{},:<]|<(?!\|"\|>|tool_call\|>))++)',
    re.DOTALL,
)
_IS_JSON = re.compile(r"true|false|null|-?\d++(\.\d++)?|\".*", re.DOTALL)


def read_gemma(reply: str, start: int) -> Span | None:
    if not (head := _HEAD.match(reply, start)):
        return None
    parts: list[str] = []
    end, is_broken = len(reply), True
    for token in _TOKEN.finditer(reply, head.end()):
        if token["end"]:
            end, is_broken = token.end(), False
            break
        parts.append(_as_json(token))
    # A quote right after the end shows that this was the end of a call quoted in a string.
    return Span(end, [Call(head["name"], "".join(parts))], is_broken or reply.startswith('<|"|>', end))


def _as_json(token: re.Match[str]) -> str:
    if token["text"] is not None:
        quoted = json.dumps(token["text"])
        return quoted if token["closed"] else quoted[:-1]
    if token["word"] is None:
        return token[0]
    word = token["word"].rstrip()
    return word if _IS_JSON.fullmatch(word) else json.dumps(word)
