"""Calls that are a header with the tool's name, and then the arguments as a JSON object."""

import re

from toolkeep.core.calls import Call
from toolkeep.formats.prose.json_calls import STRAY_QUOTE, ended_early, scan
from toolkeep.formats.prose.spans import Span, broken, unfinished, unreadable

_NAME = r"(?P<name>[\w.-]{1,200}+)"


def _deepseek(words: str) -> str:
    """Its tokens have full-width bars and low blocks, which some servers turn into their ASCII lookalikes."""
    return r"<[|\uff5c]" + words.replace(" ", "[▁_ ]") + r"[|\uff5c]>"


_BEGIN, _SEPARATOR = _deepseek("tool call begin"), _deepseek("tool sep")
_HEADERS = [
    re.compile(header)
    for header in (
        rf"{_BEGIN}\s*+function{_SEPARATOR}{_NAME}\s*+(?:```\w*+)?",  # DeepSeek V2.5, V3 and R1
        rf"{_BEGIN}\s*+{_NAME}\s*+{_SEPARATOR}",  # DeepSeek V3.1
        rf"{_BEGIN}\s*+(?:functions\.)?{_NAME}(?::\d++)?\s*+<\|tool_call_argument_begin\|>",  # Kimi K2
        rf"\[TOOL_CALLS\]\s*+{_NAME}\s*+(?:\[CALL_ID\][\w-]*+)?(?:\[ARGS\]|(?=\{{))",  # Mistral, since tokenizer 11
    )
]
CALL_END = rf"{_deepseek('tool call end')}|<\|call\|>|</function>|</[^<>]{{0,12}}invoke>|<\|close\|>json<\|sep\|>"
_TO_CALL_END = re.compile(rf"(?:[\s}}]*+```)?[\s}}]*+(?:{CALL_END})")
_PLAIN_BODY = re.compile(rf'(?P<body>[^"<\[]*+)(?:{CALL_END})')
_OBJECT = re.compile(r"\s*+(?=\{)")

OPENING = _BEGIN
SECTION = _deepseek("tool calls begin")
SECTION_END = _deepseek("tool calls end")

HARMONY_OPENING = r"<\|start\|>assistant|<\|channel\|>"
_HARMONY_HEADER = re.compile(r"(?:[^<]|<\|(?:start|channel|constrain)\|>){0,300}+<\|message\|>")
_RECIPIENT = re.compile(rf"to=(?:functions\.)?{_NAME}")
_ANALYSIS = re.compile(r"<\|channel\|>\s*+analysis")
_MESSAGE_END = re.compile(r"<\|end\|>(?=\s*+(?:<\|(?:start|channel)\|>|assistant))")


def read_headed(reply: str, start: int) -> Span | None:
    header = next(filter(None, (each.match(reply, start) for each in _HEADERS)), None)
    return read_arguments(reply, start, header.end(), header["name"]) if header else None


def read_arguments(reply: str, start: int, body: int, name: str) -> Span:
    """The call's closing token may be missing, since servers leave out the token that they stopped at."""
    if not (opening := _OBJECT.match(reply, body)):
        why = "its arguments are not a JSON object"
        if plain := _PLAIN_BODY.match(reply, body):
            return Span(plain.end(), [unreadable(plain[0], why, name) if plain["body"].strip() else Call(name)])
        return (
            unfinished(reply, start, name, "arguments") if body == len(reply) else broken(reply, start, body, why, name)
        )
    found = scan(reply, opening.end())
    call = Call(name, reply[opening.end() : found.end])
    if closing := _TO_CALL_END.match(reply, found.end):
        return Span(closing.end(), [call])
    if ended_early(reply, found.end):
        return broken(reply, start, found.end, STRAY_QUOTE, name)
    return Span(found.end, [call], is_broken=not found.is_closed)


def read_harmony(reply: str, start: int) -> Span:
    """One message of gpt-oss. It is a call if its header has a recipient, before or after the channel."""
    header = _HARMONY_HEADER.match(reply, start)
    if header is None:
        return _damaged_harmony(reply, start)
    recipient, is_thought = _RECIPIENT.search(header[0]), _ANALYSIS.search(header[0])
    if recipient is None:
        return Span(_thought_end(reply, header.end()) if is_thought else header.end())
    span = read_arguments(reply, start, header.end(), recipient["name"])
    if not is_thought:
        return span
    why = "it is in the analysis channel, and only calls in the commentary channel run"
    return Span(span.end, [unreadable(reply[start : span.end], why, recipient["name"])], span.is_broken)


def _thought_end(reply: str, start: int) -> int:
    """An `<|end|>` that no message follows is only mentioned."""
    end = _MESSAGE_END.search(reply, start)
    return end.end() if end else len(reply)


def _damaged_harmony(reply: str, start: int) -> Span:
    if _ANALYSIS.match(reply, start):
        return Span(_thought_end(reply, start))
    if recipient := _RECIPIENT.search(reply, start, start + 80):
        return broken(reply, start, recipient.end(), "its header does not end in <|message|>", recipient["name"])
    return Span(start + 1)
