"""The paths in a call or a request that was refused, by which the audit log finds its row.

What was refused may never have been validated, or even read, so this makes what it can of any shape, name and spelling.
"""

import json
import posixpath
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from toolkeep.core.errors import ToolError
from toolkeep.core.limits import KIB, Limits
from toolkeep.core.paths import folder_path
from toolkeep.text.script_words import script_words
from toolkeep.text.secrets import mask_text
from toolkeep.toolkit.argument_names import snake_case, spellings_of

PATH_NAMES = spellings_of("path", "prefix", "source", "destination") | {"paths"}
PATCH_NAMES = spellings_of("input")
SCRIPT_NAMES = spellings_of("command") | {"code"}
_ARGUMENTS = ("arguments", "args", "input")

_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Delete|Update) File|Move to):(.*)", re.MULTILINE)
# A name and its string, in JSON that may be malformed or cut off.
_PAIR = re.compile(r"""\b(\w{1,40})["']?\s*+:\s*+(?:"((?:[^"\\]++|\\.)*+)|'([^']*+))""", re.DOTALL)
_HOME = re.compile(r"\A(?:~|\$HOME|\$PWD)/")

# Even a revoked key gets this far, so its request may cost only so much.
_MOST_PATHS = 1000
_MOST_VALUES = 20_000
_SCRIPT_CHARACTERS = 64 * KIB


def attempted_paths(sent: Any, limits: Limits, *, in_scripts: bool) -> set[str]:
    """`sent` is a call's arguments or a request's body. `in_scripts` adds a script's words that look like paths."""
    paths: set[str] = set()
    for raw in islice(_spelt_paths(sent, in_scripts), _MOST_VALUES):
        if path := meant_path(raw, limits):
            paths.add(path)
            if len(paths) == _MOST_PATHS:
                break
    return paths


def meant_path(raw: str, limits: Limits) -> str | None:
    """The canonical path, also for spellings that tools refuse, such as `a/../b`, `~/b` and `a\\b`."""
    with suppress(ToolError):
        return folder_path(raw, limits)
    if len(raw) <= limits.max_path_bytes:
        with suppress(ToolError):
            return folder_path(posixpath.normpath(raw.replace("\\", "/")).replace("../", ""), limits)
    return None


def words_in_script(script: str) -> Iterator[str]:
    return islice(script_words(mask_text(script[:_SCRIPT_CHARACTERS])), _MOST_VALUES)


def _spelt_paths(sent: Any, in_scripts: bool) -> Iterator[str]:
    scripts = []
    for name, text in _strings(sent):
        if name in PATH_NAMES:
            yield from {text, _HOME.sub("", text)}
        elif name in PATCH_NAMES:
            yield from (header[1].strip() for header in _PATCHED.finditer(text))
        elif name in SCRIPT_NAMES and in_scripts:
            scripts.append(text)
    for script in scripts:  # Last, so that their guesses crowd out no path that is certain.
        yield from (word for word in words_in_script(script) if "." in word or "/" in word)


def _strings(sent: Any) -> Iterator[tuple[str, str]]:
    """Each string with the name that it stands under, the outer ones first."""
    waiting: deque[tuple[str, Any]] = deque([("arguments", sent)])
    room = _MOST_VALUES
    while waiting:
        name, value = waiting.popleft()
        inside: Iterator[tuple[str, Any]] = iter(())
        if isinstance(value, dict):
            inside = ((snake_case(key[:40]), child) for key, child in value.items())
        elif isinstance(value, list):
            inside = ((name, child) for child in value)
        elif isinstance(value, str) and name in _ARGUMENTS and value.lstrip().startswith(("{", '"', "```")):
            inside = _pairs(value)
        elif isinstance(value, str):
            yield "input" if name == "arguments" else name, value
        children = list(islice(inside, room))
        room -= len(children)
        waiting += children


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    if text.lstrip().startswith('"'):  # JSON that was encoded twice.
        yield "arguments", _unescaped(text.strip()[1:].removesuffix('"')).lstrip('" \t\r\n')
        return
    yield "patch", text
    for pair in _PAIR.finditer(text):
        yield snake_case(pair[1]), pair[3] or _unescaped(pair[2] or "")


def _unescaped(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"', strict=False))
    except ValueError:
        return text
