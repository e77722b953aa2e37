"""Masks credential-shaped strings.

One quick pass says whether a text holds any of a set of short clues, which settles the usual case. If it does, RE2
finds them. The patterns that decide are tried only at a clue, and each one either fails within a bounded distance or
consumes what it has read, so the cost is linear.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from io import BytesIO
from itertools import pairwise
from typing import Any

from toolkeep.core.json_values import is_flat, is_text
from toolkeep.core.offload import checkpoint
from toolkeep.core.regex import compile_regex
from toolkeep.text import named_secrets
from toolkeep.text.named_secrets import Span, is_placeholder, named_value
from toolkeep.text.prefilter import Prefilter

MASK = b"[REDACTED]"

_START = r"(?:\b|\\[nt])"  # In raw JSON, an escaped newline or tab starts a word too.
_BASE64 = "[A-Za-z0-9+/]"
_IN_KEY_BLOCK = r"(?:[A-Za-z0-9+/=\s:,.\\]|-[A-Za-z0-9])"
_KEY_HEADER = "-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----"
_KEY_LINE = rf"{_BASE64}{{64}}(?:{_BASE64}{{6}})?"
_LINE_START = r"(?:\A|[\r\n]|\d[\t:-])"  # Or the end of a row's number.
_PREFIX = r"(?:gh[pousr]_|github_pat_|hf_|npm_|whsec_|sk-|[sr]k_(?:live|test)_)"
_ARGUMENT = r"""["']?([^\s"']++)"""
_SQL_PASSWORD = r"(?:PASSWORD|(?<=with )password|IDENTIFIED BY|identified by(?= '[^']{1,200}' *(?:;|with)))"

# Each shape is a clue for RE2, and a pattern for `re` that starts at the same place. Its one group is the secret.
_SHAPES = {
    _KEY_HEADER: rf"{_KEY_HEADER}(?={_IN_KEY_BLOCK}*?{_BASE64}{{16}})({_IN_KEY_BLOCK}++)",
    _START + "tka?_": _START + r"(tka?_[\w-]{40,})",
    "tkl_": r"(tkl_[\w-]{100,})",  # A link's token. In a URL that is itself escaped, it does not start a word.
    _START + "A[KS]IA": _START + r"(A[KS]IA[A-Z0-9]{16})",
    # A token has a long unbroken run, which a file name of several words lacks.
    _START + _PREFIX: _START + rf"({_PREFIX}(?=[\w-]{{0,200}}?[A-Za-z0-9]{{16}})[\w-]++)",
    _START + "glpat-": _START + r"(glpat-[\w-]{20,})",
    _START + "xox[abeprs]-": _START + r"(xox[abeprs]-[A-Za-z0-9-]{10,})",
    _START + "AIza": _START + r"(AIza[\w-]{35})",
    _START + "eyJ": _START + r"(?<!-)(eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,})",
    r"://[^\s:/@]*:": r"""://[^\s:/@]*+:([^\s/@"]++(?:@[^\s/@"'<>,;]++)*)@""",
    _START + "(?i:bearer) ": _START + r"(?i:bearer) ++([\w.~+/=-]{20,})",
    "(?i:authorization)[\"']?[:=]": r"""(?i:authorization)["']?[:=] *+["']?(?i:basic|token) ++([\w+/=-]{8,})""",
    "[?&;](?:sig|key)=": r"[?&;](?:sig=|key=(?=[\w-]{0,40}?[A-Za-z0-9]{16}))([\w%+/=-]{20,})",
    "(?i:password|secret|token)%3D": r"(?i:password|secret|token)%3D((?:[\w.~!*$-]|%(?!26|3B)\w\w){8,})",
    r":[^\s:/@]+@(?:tcp|unix)\(": r":([^\s:/@]++)@(?:tcp|unix)\(",  # Go's MySQL driver
    r"oracle:\w{3,4}:": r"oracle:\w{3,4}:\w++/([^\s/@:]++)@",
    " (?:-u|--user) ": r""" (?:-u|--user) ["']?[\w.@-]++:(?!\d++\s|//)([^\s"']{4,})""",
    r"\bmysql": rf"mysql\w{{0,8}} (?:[^\r\n|;&]{{0,200}}? )?-p{_ARGUMENT}",
    r"\bsshpass -p": rf"sshpass -p ?{_ARGUMENT}",
    r"\blogin \S": r"login \S{1,100}+\s++(?:\d++\t\s*+)?password (\S++)(?=[ \t]*+(?:[\r\n]|\Z))",
    r"(?i:password|identified by) '": rf"{_SQL_PASSWORD} '([^'\r\n]{{4,}}+)'",
    # A line from the middle of a key block. A hexadecimal hash is not one.
    rf"{_LINE_START}{_KEY_LINE}(?:[\r\n]|$)": rf"{_LINE_START}(?![0-9A-Fa-f]{{8}})({_KEY_LINE})(?![^\r\n])",
}
_CLUES = [*_SHAPES, named_secrets.CLUE]
_CLUE, _ANY_CLUE = compile_regex("|".join(_CLUES)), Prefilter(_CLUES)
_SHAPE = re.compile("|".join(_SHAPES.values()).encode())
_SECRET_FIELD = re.compile(rf"(?:{named_secrets.NAME}|authorization)(?<!^pwd)\Z", re.IGNORECASE)
_CONTAINERS = (dict, list)
_MOST_KEY_CHARACTERS = 256
_LINE = re.compile(rb"[^\r\n]+")


def secret_spans(text: bytes) -> Iterator[Span]:
    """Where the secrets are, in order. One that runs over several lines has a span on each."""
    if not _ANY_CLUE.finds_any(text):
        return
    position = 0
    while clue := _CLUE.search(text, position):
        checkpoint()
        at = clue.span()[0]
        if span := _shaped_value(text, at) or named_value(text, at):
            yield from (line.span() for line in _LINE.finditer(text, *span))
        position = span[1] if span else at + 1


def _shaped_value(text: bytes, at: int) -> Span | None:
    shape = _SHAPE.match(text, at)
    return shape.span(shape.lastindex or 0) if shape and not is_placeholder(shape[shape.lastindex or 0]) else None


def cover(length: int) -> bytes:
    return MASK.ljust(length, b"*") if length >= len(MASK) else b"*" * length


def covered(text: bytes, spans: Iterable[Span], fill: Callable[[int], bytes] = cover) -> bytes:
    """The same object if there are no spans."""
    copy = BytesIO(text)  # It shares the bytes until the first write.
    for start, end in spans:
        copy.seek(start)
        copy.write(fill(end - start))
    return copy.getvalue()


def mask_bytes(text: bytes) -> bytes:
    """Keeps the length and the lines of UTF-8 `text`, so that line numbers and columns still hold."""
    return covered(text, secret_spans(text))


def mask_text(text: str) -> str:
    return mask_bytes(text.encode(errors="replace")).decode()


def mask_json(value: Any) -> Any:
    """Masks within every string, and the whole of a string under a key such as `password`."""
    return _masked(value) if may_hold_secret(value) else value


def may_hold_secret(*values: Any) -> bool:
    """One pass over everything settles the usual case. The pass is quick, but starting it is not."""
    strings: list[str] = []
    for value in values:
        if value and _collect(value, strings):
            return True
    return any(secret_spans("\n".join(strings).encode(errors="replace")))


def _collect(value: Any, strings: list[str]) -> bool:
    """Adds the strings of `value`, keys included. Stops, and returns true, at a key that names a secret."""
    if isinstance(value, str):
        strings.append(value)
    elif isinstance(value, list):
        for child in value:
            if child and (_is_secret_option(child) or _collect(child, strings)):
                return True
    elif isinstance(value, dict):
        # Most objects are flat and have ordinary keys, and then need no look at each field.
        if is_flat(value) and sum(map(len, value)) < _MOST_KEY_CHARACTERS and _are_harmless(*value):
            strings += filter(is_text, value.values())
            return False
        strings += value
        if "value" in value and _is_secret_pair(value):
            return True
        for key, child in value.items():
            if isinstance(child, str):
                if _names_secret(key[-20:]):
                    return True
                strings.append(child)
            elif isinstance(child, _CONTAINERS) and (_names_secret(key[-20:]) or _collect(child, strings)):
                return True
    return False


def _is_secret_option(item: Any) -> bool:
    """As in `["--password", "..."]`."""
    return isinstance(item, str) and item.startswith("--") and _names_secret(item[-20:])


def _is_secret_pair(fields: dict[str, Any]) -> bool:
    """As in `{"name": "DB_PASSWORD", "value": "..."}`."""
    name = fields.get("name") or fields.get("key") if "value" in fields else None
    return isinstance(name, str) and _names_secret(name[-20:])


@lru_cache(maxsize=1024)
def _are_harmless(*keys: str) -> bool:
    """Whether these keys neither hold a secret nor can mark a value as one."""
    return not any(key == "value" or _names_secret(key[-20:]) or mask_text(key) != key for key in keys)


@lru_cache(maxsize=4096)
def _names_secret(end_of_key: str) -> bool:
    return _SECRET_FIELD.search(end_of_key) is not None


def _masked(value: Any, is_secret: bool = False) -> Any:
    if isinstance(value, str):
        return cover(len(value)).decode() if is_secret else mask_text(value)
    if isinstance(value, list):
        return [_masked(item, is_secret or _is_secret_option(before)) for before, item in pairwise([None, *value])]
    if isinstance(value, dict):
        is_pair = _is_secret_pair(value)
        return {
            mask_text(key): _masked(child, _names_secret(key[-20:]) or (is_pair and key == "value"))
            for key, child in value.items()
        }
    return value
