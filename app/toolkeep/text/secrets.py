"""Masks credential-shaped strings."""

import re
from functools import lru_cache
from typing import Any

from toolkeep.core.json_values import children
from toolkeep.core.regex import compile_regex

MASK = b"[REDACTED]"

_SECRET_NAME = r"(?:password|passwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|secret[_-]?key)"

_START = r"(?:\b|\\[nt])"  # In raw JSON, an escaped newline or tab starts a word too.

_LINE_END = r"\r?(?m:$)"
_BASE64 = "[A-Za-z0-9+/]"
_IN_KEY_BLOCK = r"(?:[A-Za-z0-9+/=\s:,.\\]|-[A-Za-z0-9])*"
_WORD = "[A-Za-z0-9+/=-]"
_RANDOM = r"[\w-]*[A-Za-z0-9]{16}[\w-]*"  # A long unbroken run, which a file name of several words lacks.
# RE2 has no lookahead, so these two spell out where the telling character may stand.
_WITH_A_DIGIT = "|".join(rf"{_WORD}{{{at},}}\d{_WORD}{{{7 - at},}}" for at in range(8))
_NOT_HEXADECIMAL = "(?:" + "|".join(f"[0-9A-Fa-f]{{{at}}}[G-Zg-z+/]{_BASE64}{{{63 - at}}}" for at in range(8)) + ")"

# Each shape has exactly one capturing group: the part to mask.
_SHAPES = [
    rf"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----({_IN_KEY_BLOCK}{_BASE64}{{16}}{_IN_KEY_BLOCK})",
    _START + r"(tka?_[A-Za-z0-9_-]{40,})",
    _START + r"((?:AKIA|ASIA)[A-Z0-9]{16})",
    _START + r"((?:gh[pousr]_|github_pat_|hf_|npm_|whsec_|sk-|[sr]k_(?:live|test)_)" + _RANDOM + ")",
    _START + r"(glpat-[A-Za-z0-9_-]{20,})",
    _START + r"(xox[abeprs]-[A-Za-z0-9-]{10,})",
    _START + r"(AIza[A-Za-z0-9_-]{35})",
    _START + r"(eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,})",
    r"://[^\s:/@]*:([^\s/@]+)@",
    _START + r"(?i:bearer) +([A-Za-z0-9._~+/=-]{20,})",
    r"(?i:authorization)[\"']?[:=] *[\"']?(?i:basic) +([A-Za-z0-9+/=]{8,})",
    rf"(?i:{_SECRET_NAME})\\?[\"']?[ \t]*[:=][ \t]*\\?[\"']([^\s\"'\\]{{8,}})\\?[\"']",
    rf"{_SECRET_NAME.upper()}=([^\s\"'$(\\][^\s\"'(\\]{{7,}})",
    rf"(?i:{_SECRET_NAME})[ \t]*[:=][ \t]*({_WITH_A_DIGIT}){_LINE_END}",
    # A line from the middle of a key block, alone or after a row's number. A hexadecimal hash is not one.
    rf"(?:(?m:^)|\d[\t:-])({_NOT_HEXADECIMAL}(?:{_BASE64}{{6}})?){_LINE_END}",
]
_SECRET = compile_regex("|".join(_SHAPES), capture=True)
_SECRET_FIELD = re.compile(rf"(?:{_SECRET_NAME}|authorization)\Z", re.IGNORECASE)
_LINE = re.compile(rb"[^\r\n]+")


def mask_bytes(text: bytes) -> bytes:
    """Keeps the length and the lines of UTF-8 `text`, so that line numbers and columns still hold."""
    parts = []
    done = 0
    for match in _SECRET.finditer(text):
        start, end = match.span(match.lastindex or 0)
        parts += [text[done:start], _LINE.sub(lambda line: _cover(len(line[0])), text[start:end])]
        done = end
    return b"".join([*parts, text[done:]]) if parts else text


def mask_text(text: str) -> str:
    return mask_bytes(text.encode(errors="replace")).decode()


def mask_json(value: Any) -> Any:
    """Masks within every string, and the whole of a string under a key such as `password`."""
    # One pass over everything settles the usual case. RE2 is quick, but each call to it is not.
    keys: set[str] = set()
    strings: list[str] = []
    _collect([value], keys, strings)
    if any(map(_names_secret, keys)) or _SECRET.search("\n".join([*keys, *strings]).encode(errors="replace")):
        return _masked(value)
    return value


def _collect(value: Any, keys: set[str], strings: list[str]) -> None:
    if isinstance(value, dict):
        keys.update(value)
    for child in children(value):
        if isinstance(child, str):
            strings.append(child)
        elif isinstance(child, dict | list):
            _collect(child, keys, strings)


def _names_secret(key: str) -> bool:
    return _ends_secret(key[-20:])


@lru_cache(maxsize=4096)
def _ends_secret(end_of_key: str) -> bool:
    return _SECRET_FIELD.search(end_of_key) is not None


def _masked(value: Any) -> Any:
    if isinstance(value, str):
        return mask_text(value)
    if isinstance(value, list):
        return [_masked(child) for child in value]
    if isinstance(value, dict):
        return {
            mask_text(key): (
                _cover(len(child)).decode() if isinstance(child, str) and _names_secret(key) else _masked(child)
            )
            for key, child in value.items()
        }
    return value


def _cover(length: int) -> bytes:
    return MASK.ljust(length, b"*") if length >= len(MASK) else b"*" * length
