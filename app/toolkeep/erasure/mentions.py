"""The paths that a call's payloads mention, beyond those that its audit row is indexed by."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from toolkeep.core.limits import ANY_INSTALLATION
from toolkeep.text.script_words import script_words
from toolkeep.toolkit.attempted_paths import PATCH_NAMES, PATH_NAMES, SCRIPT_NAMES, attempted_paths

_TEXT_NAMES = SCRIPT_NAMES | PATCH_NAMES | {"arguments"}  # The last is a call's, if it is still a string.
_GREPPED = re.compile(r"^[^:\n]{1,1024}(?=:)", re.MULTILINE)
_ROOT = re.compile(r"^/+(?:workspace/)?")


def named_in(*payloads: Any) -> set[str]:
    """In arguments or effects, also those that were refused: paths, and the words of a script or a patch."""
    found: list[str] = []
    for name, text in _fields(list(payloads), "arguments"):
        found += [text] if name in PATH_NAMES else script_words(text) if name in _TEXT_NAMES else []
    return _from_root(found) | attempted_paths(list(payloads), ANY_INSTALLATION, in_scripts=False)


def shown_in(result: Any) -> set[str]:
    """The paths of a search's hits, and the starts of lines such as grep prints."""
    found: list[str] = []
    for name, text in _fields(result):
        found += _GREPPED.findall(text)  # A program may return such lines under any name.
        if name in PATH_NAMES:
            found.append(text)
    return _from_root(found)


def _from_root(paths: list[str]) -> set[str]:
    return {_ROOT.sub("", posixpath.normpath(path)) for path in set(paths)}


def _fields(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else ((name, each) for each in value):
            yield from _fields(child, key)
