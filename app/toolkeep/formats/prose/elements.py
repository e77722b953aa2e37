"""Calls that have an XML-like element for each argument.

They are not XML: a value is written as it is, with nothing escaped, and so it may hold the dialect's own tags.
"""

import json
import re
from dataclasses import dataclass

from toolkeep.core.calls import Call
from toolkeep.formats.prose.headed import read_arguments
from toolkeep.formats.prose.spans import Schemas, Span, broken, unfinished
from toolkeep.formats.prose.values import as_json, declared_types

_NAME, _KEY = r"(?P<name>[^\s<>\"']{1,200}+)", r"(?P<key>[^\n<>\"]{1,200}+)"
_ANY_TYPE = frozenset({"array", "object", "number", "boolean", "null"})
_JSON_BODY = re.compile(r'\s*+(?:<\|open\|>json type="object"<\|sep\|>\s*+)?(?=\{)')

DSML = r"[|\uff5c]{1,2}DSML[|\uff5c]{1,2} ?"
OPENING = rf"<function=|<(?:{DSML})?invoke name=|<\|open\|>call "


@dataclass(frozen=True, slots=True)
class _Dialect:
    head: re.Pattern[str]
    value_start: re.Pattern[str]
    value_tags: re.Pattern[str]
    """Within a value: a nested value's start, or any value's end. `last` is set if the call goes on properly."""
    end: re.Pattern[str]
    own_lines: bool
    """The template puts a line break on each side of a value."""


def _dialect(head: str, value_start: str, value_end: str, end: str, *, own_lines: bool = False) -> _Dialect:
    start = re.sub(r"\?P<\w+>", "?:", value_start)
    # A lone tag in the middle of a sentence is only mentioned, and will have no end. GLM's comes with its key's tags.
    nested = start if "</" in start else rf"(?<=[\n>])[ \t]*+{start}"
    tags = rf"(?P<nested>{nested})|{value_end}(?P<last>(?=\s*+(?:{start}|{end})))?"
    return _Dialect(
        re.compile(head), re.compile(rf"\s*+{value_start}"), re.compile(tags), re.compile(rf"\s*+{end}"), own_lines
    )


_DIALECTS = (
    # Seed has Qwen's tags without the line breaks around a value. Only its wrapper tells the two apart.
    _dialect(rf"<seed:tool_call>\s*+<function={_NAME}>", f"<parameter={_KEY}>", "</parameter>", "</function>"),
    # Qwen3-Coder and later. With JSON inside, it is Llama 3.1's form.
    _dialect(f"<function={_NAME}>", f"<parameter={_KEY}>", "</parameter>", "</function>", own_lines=True),
    # DeepSeek V3.2 and later
    _dialect(
        f'<{DSML}invoke name="{_NAME}" ?>',
        f'<{DSML}parameter name="{_KEY}"(?: string="(?P<type>true|false)")? ?>',
        f"</{DSML}parameter>",
        f"</{DSML}invoke>",
    ),
    # MiniMax M2
    _dialect(f'<invoke name="{_NAME}">', f'<parameter name="{_KEY}">', "</parameter>", "</invoke>"),
    # GLM 4.5 and later
    _dialect(
        r"<tool_call>\s*+(?P<name>[\w.-]{1,200}+)(?=\s*+(?:<arg_key>|</tool_call>))",
        rf"<arg_key>{_KEY}</arg_key>\s*+<arg_value>",
        "</arg_value>",
        "</tool_call>",
    ),
    # Kimi K3
    _dialect(
        rf'<\|open\|>call tool="{_NAME}"(?: index="\d++")?<\|sep\|>',
        rf'<\|open\|>argument key="{_KEY}" type="(?P<type>\w++)"<\|sep\|>',
        r"<\|close\|>argument<\|sep\|>",
        r"<\|close\|>call<\|sep\|>",
    ),
)


def read_elements(reply: str, start: int, schemas: Schemas) -> Span | None:
    for dialect in _DIALECTS:
        if head := dialect.head.match(reply, start):
            if body := _JSON_BODY.match(reply, head.end()):
                return read_arguments(reply, start, body.end(), head["name"])
            return _read(reply, head, dialect, schemas)
    return None


def _read(reply: str, head: re.Match[str], dialect: _Dialect, schemas: Schemas) -> Span:
    name, position = head["name"], head.end()
    members = []
    while opening := dialect.value_start.match(reply, position):
        closing = _value_end(reply, opening.end(), dialect)
        if closing is None:
            return unfinished(reply, head.start(), name, "closing tags")
        key, value = opening["key"].strip(), reply[opening.end() : closing.start()]
        if dialect.own_lines:
            value = _without_layout(value)
        match opening.groupdict().get("type"):
            case "true" | "string":
                types: frozenset[str] = frozenset()
            case None:
                types = declared_types(schemas.get(name, {}), key)
            case _:
                types = _ANY_TYPE
        members.append(f"{json.dumps(key)}:{as_json(value, types)}")
        position = closing.end()
    if end := dialect.end.match(reply, position):
        return Span(end.end(), [Call(name, f"{{{','.join(members)}}}")])
    return broken(reply, head.start(), position, "neither a parameter nor the closing tag follows its name", name)


def _value_end(reply: str, start: int, dialect: _Dialect) -> re.Match[str] | None:
    depth = 0
    for tag in dialect.value_tags.finditer(reply, start):
        if tag["nested"]:
            depth += 1
        elif depth:
            depth -= 1
        elif tag["last"] is not None:
            return tag
    return None


def _without_layout(value: str) -> str:
    """Only the template's own two line breaks go. Indentation and a final newline belong to the value."""
    line_break = next((each for each in ("\n", "\r\n") if value.startswith(each)), "")
    return value.removeprefix(line_break).removesuffix(line_break)


def ends_a_value(prose: str) -> bool:
    """Whether the text ends a value that it did not start, which shows that it was part of a call's argument."""
    for dialect in _DIALECTS:
        tags = (tag for tag in dialect.value_tags.finditer(prose) if tag["nested"] or tag["last"] is not None)
        if (first := next(tags, None)) and not first["nested"]:
            return True
    return False
