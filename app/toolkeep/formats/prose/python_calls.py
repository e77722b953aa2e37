"""Calls in Python's syntax, `[name(key="value"), ...]`, as Llama 3.2 and 4 write them.

Python's own parser is no use here: it cannot find a call's end, and it refuses or changes line breaks in a string.
"""

import json
import re
import sys
import unicodedata
from contextlib import suppress

from toolkeep.core.calls import Call
from toolkeep.formats.prose.spans import Span, broken, unfinished

NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
WORDS = {"True": "true", "False": "false", "None": "null", "true": "true", "false": "false", "null": "null"}
HEAD = re.compile(r"(?P<list>\s*+\[)?[\s,]*+(?P<name>[A-Za-z_][\w.-]{0,200}+)\(")

_KEY = re.compile(r"\s*+(?P<key>[\w-]++)\s*+=")
_AFTER_VALUE = re.compile(r"\s*+(?:,|(?=\)))")
_CALL_END = re.compile(r"\s*+\)")
_LIST_END = re.compile(r"[\s,]*+\]")
_TOKEN = re.compile(
    r"""\s*+(?: (?P<raw>[rR])? (?P<quote>"{3}|'{3}|"|') (?P<text>(?:[^"'\\]++|\\.|(?!(?P=quote))["'])*+) (?P=quote)
              | (?P<unclosed>[rR]?["']) | (?P<mark>[\[\](){}:]|,(?!\s*+[\])}])) | (?P<word>[\w.+-]++) | , )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[\w -]{1,99}\}|[0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = dict(zip("\\'\"abfnrtv", "\\'\"\a\b\f\n\r\t\v", strict=True)) | {"\n": ""}


class _Unreadable(Exception):
    def __init__(self, position: int) -> None:
        self.position = position


def read_python(reply: str, start: int) -> Span | None:
    if not (first := HEAD.match(reply, start)):
        return None
    calls: list[Call] = []
    position, name = start, ""
    try:
        while head := HEAD.match(reply, position):
            name = head["name"].removesuffix(".call")  # As Llama 3.1 calls its built-in tools.
            arguments, position = _arguments(reply, head.end())
            calls.append(Call(name, arguments))
        if not first["list"]:
            return Span(position, calls)
        return Span(_expect(_LIST_END, reply, position).end(), calls)
    except _Unreadable as fault:
        if fault.position == len(reply):
            return unfinished(reply, start, name, "closing quote or bracket")
        return broken(reply, start, fault.position, "each argument must be a name, = and a Python literal", name)


def literal_as_json(text: str) -> str | None:
    with suppress(_Unreadable):
        value, end = _literal(text, 0)
        return value if end == len(text) else None
    return None


def _expect(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    if not (found := pattern.match(text, position)):
        raise _Unreadable(position)
    return found


def _arguments(reply: str, position: int) -> tuple[str, int]:
    members = []
    while not (end := _CALL_END.match(reply, position)):
        key = _expect(_KEY, reply, position)
        value, position = _literal(reply, key.end())
        members.append(f"{json.dumps(key['key'])}:{value}")
        position = _expect(_AFTER_VALUE, reply, position).end()
    return f"{{{','.join(members)}}}", end.end()


def _literal(text: str, position: int) -> tuple[str, int]:
    """The value at `position` as JSON, and its end."""
    parts: list[str] = []
    depth = 0
    while depth > 0 or not parts:
        token = _expect(_TOKEN, text, position)
        if token["unclosed"]:
            raise _Unreadable(len(text))
        if token["quote"]:
            parts.append(json.dumps(token["text"] if token["raw"] else _ESCAPE.sub(_unescaped, token["text"])))
        elif word := token["word"]:
            if word not in WORDS and not NUMBER.fullmatch(word):
                raise _Unreadable(position)
            parts.append(WORDS.get(word, word))
        elif mark := token["mark"]:
            depth += (mark in "[({") - (mark in "])}")
            parts.append({"(": "[", ")": "]"}.get(mark, mark))
        position = token.end()
    return " ".join(parts), position


def _unescaped(escape: re.Match[str]) -> str:
    """Python keeps the backslash of an escape that it does not know."""
    kind, rest = escape[0][1], escape[0][2:]
    if kind in "01234567":
        return chr(int(kind + rest, 8))
    if kind == "N" and rest:
        with suppress(KeyError):
            return unicodedata.lookup(rest[1:-1])
    elif rest and int(rest, 16) <= sys.maxunicode:
        return chr(int(rest, 16))
    return _ESCAPED.get(kind, escape[0])
