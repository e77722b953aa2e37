"""Reads the JSON text that a model wrote, mending only mistakes that have one reading.

General repair libraries close a string that was cut off, which would turn half a file into a valid write.
"""

import json
import re
from typing import Any

from toolkeep.core.json_values import OverLimit, parse_json
from toolkeep.core.limits import Limits

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+(?P<closed>")?|(?P<comma>,(?=\s*+(?:[\]}]|\Z)))|[\[\]{}]', re.DOTALL)
_CLOSERS = {"{": "}", "[": "]"}
_CONTROL = re.compile(r"[\x00-\x1f]")
_LAST_WORD = re.compile(r"[\w\\.+-]*")  # Part of a number, a keyword or an escape.


class CutShort(ValueError):
    """The text stops before the JSON is complete."""


def parse_model_json(text: str, limits: Limits, *, mend: bool, may_close: bool) -> tuple[Any, list[str]]:
    """Returns the value and the repairs. Raises `CutShort`, `OverLimit` or another `ValueError`."""
    try:
        return parse_json(text, limits), []
    except OverLimit:
        raise
    except ValueError as error:
        fault = error
    repairs: dict[str, None] = {}
    parts, unclosed = [], []
    done = 0
    for token in _TOKEN.finditer(text):
        first = text[token.start()]
        if first == '"':
            if not token["closed"]:
                raise _cut_or(fault, text, "inside a string")
            if _CONTROL.search(text, *token.span()):
                repairs["escaped raw newlines or tabs in a string"] = None
        elif first == ",":
            repairs["removed a trailing comma"] = None
            parts.append(text[done : token.start()])
            done = token.end()
        elif first in _CLOSERS:
            unclosed.append(_CLOSERS[first])
        elif not unclosed or unclosed.pop() != first:
            raise fault
    if unclosed:
        repairs["added missing closing brackets"] = None
        if not (mend and may_close):
            raise _cut_or(fault, text, "before their closing brackets")
    if not mend:
        raise fault
    mended = "".join([*parts, text[done:], *reversed(unclosed)])
    try:
        return parse_json(mended, limits, raw_controls=True), list(repairs)
    except ValueError:
        raise (_cut_or(fault, text, "before their closing brackets") if unclosed else fault) from None


def _cut_or(fault: ValueError, text: str, where: str) -> ValueError:
    """Unbalanced text is cut short, unless its syntax went wrong earlier, as with an unescaped quote."""
    try:
        json.loads(_TOKEN.sub(lambda token: " " if token["comma"] else token[0], text), strict=False)
    except json.JSONDecodeError as error:
        rest = text[error.pos :].rstrip()
        if not error.msg.startswith("Unterminated") and not _LAST_WORD.fullmatch(rest):
            return error
    except ValueError:
        return fault
    return CutShort(where)
