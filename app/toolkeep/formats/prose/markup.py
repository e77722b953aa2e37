"""Reads from a tag or token that announces calls, by handing over to the dialect that follows it."""

import re
from dataclasses import replace

from toolkeep.formats.prose import elements, gemma, headed
from toolkeep.formats.prose.json_calls import STRAY_QUOTE, as_call, ended_early, objects_at
from toolkeep.formats.prose.python_calls import read_python
from toolkeep.formats.prose.spans import Schemas, Span, broken, unreadable

_TAG_NAME = r"(?:\w{1,20}:)?(?i:(?:tool|function)_?(?:call|use)s?)"
_DSML_CALLS = rf"{elements.DSML}\w{{0,9}}calls"
_WRAPPER = re.compile(
    rf"<(?:{_TAG_NAME}|{_DSML_CALLS}|start_function_call)>|\[TOOL_CALLS\]|{headed.SECTION}|<\|open\|>tools<\|sep\|>"
    r"|<\|(?:python_tag|python_start|tool_call|tool_call_start|tool_calls_section_begin|START_ACTION|tools_prefix)\|>"
)
_WRAPPER_END = (
    rf"</(?:{_TAG_NAME}|{_DSML_CALLS})>|{headed.SECTION_END}|<\|close\|>(?:call|tools|message)<\|sep\|>"
    r"|<\|(?:python_end|/tool_call|tool_call_end|tool_calls_section_end|END_ACTION)\|>"
)
_TURN_END = r"</s>|<seed:eos>|<\|(?:eom_id|eot_id|eom|eot|im_end)\|>|<\uff5cend▁of▁sentence\uff5c>"
_TRAILER = re.compile(rf"(?:\s*+(?:{_WRAPPER_END}|{_TURN_END}))*+")
_CLOSES = re.compile(rf"[\s`}}]*+(?:{_WRAPPER_END})")
_NEXT_TAG = re.compile(rf"(?P<end>{_WRAPPER_END})|{_WRAPPER.pattern}")
_ANOTHER_OBJECT = re.compile(r'\s*+<tool_call>\s*+\{\s*+"')
_LEAD = re.compile(r"\s*+(?:```\w*+\s*+)?")
_IN_A_SENTENCE = re.compile(r"""(?<=[ ("'])[^>\]]*+[>\]](?:[.,;:)"']| \w)""")
_UNKNOWN = "what follows its opening tag is in no known form"

OPENING = "|".join([_WRAPPER.pattern, headed.OPENING, elements.OPENING, gemma.OPENING, f"<{elements.DSML}"])


def read_markup(reply: str, start: int, opening_end: int, schemas: Schemas) -> Span:
    span = _named_call(reply, start, schemas)
    if span is None and _WRAPPER.match(reply, start):
        span = _wrapped(reply, start, opening_end, schemas)
    if span is None:
        is_mention = _IN_A_SENTENCE.match(reply, start, opening_end + 40)
        span = Span(opening_end) if is_mention else broken(reply, start, opening_end, _UNKNOWN)
    return with_trailer(reply, span)


def with_trailer(reply: str, span: Span) -> Span:
    """Takes in the closing tags and end-of-turn tokens that follow a call."""
    trailer = _TRAILER.match(reply, span.end) if span.calls else None
    return replace(span, end=trailer.end()) if trailer else span


def _named_call(reply: str, start: int, schemas: Schemas) -> Span | None:
    return (
        elements.read_elements(reply, start, schemas)
        or headed.read_headed(reply, start)
        or gemma.read_gemma(reply, start)
    )


def _wrapped(reply: str, start: int, inside: int, schemas: Schemas) -> Span | None:
    lead = _LEAD.match(reply, inside)
    body = lead.end() if lead else inside
    if span := _named_call(reply, body, schemas) or read_python(reply, body):
        return span
    if reply.startswith("<tool_call>", body):  # In a list of them, such as <tool_calls>.
        return Span(body)
    objects, end = objects_at(reply, body)
    calls = [as_call(found) for found in objects]
    if objects and (closing := _CLOSES.match(reply, end)):
        return Span(closing.end(), calls)
    why = STRAY_QUOTE if objects else _UNKNOWN
    tag = _NEXT_TAG.search(reply, inside)
    if tag and tag["end"] and _is_real_end(reply, inside, tag):
        return Span(tag.end(), [unreadable(reply[inside : tag.start()], why)])
    if not objects:
        return None
    if end == len(reply):
        return Span(end, calls, is_broken=not objects[-1].is_closed)
    # Text between the object and its closing tag means that its arguments are only a part.
    following = _NEXT_TAG.search(reply, end)
    if not objects[-1].is_closed or ended_early(reply, end) or (following and following["end"]):
        return broken(reply, start, end, why)
    return Span(end, calls)


def _is_real_end(reply: str, inside: int, tag: re.Match[str]) -> bool:
    """Whether the closing tag of a malformed call is surely outside its strings."""
    body = reply[inside : tag.start()]
    return not any(mark in body for mark in "\"'<") or _ANOTHER_OBJECT.match(reply, tag.end()) is not None
