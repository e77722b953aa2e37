"""Globs: `*` and `?` within a segment, `**` across segments, and `{a,b}`. All else is literal."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

from toolkeep.core.regex import compile_regex, escape

MAX_GLOB_LENGTH = 2048

PathTest = Callable[[str], bool]

_TOKEN = re.compile(r"\*\*+/?|.", re.DOTALL)
_WILDCARD = re.compile(r"\*\*+/?|[*?{}]")
_ANY_FOLDERS = "(?:.*/)?"
_GLOBS_PER_REGEX = 8  # However long they are, this many fit in the memory that RE2 allows one pattern.


def whole_path(glob: str) -> PathTest:
    """Matches from the root: `*.py` is only the top level."""
    return _with_quick_no(glob, _compile(_translate(glob)))


def any_depth(glob: str) -> PathTest:
    """A glob without a slash matches a file's name at any depth."""
    return _with_quick_no(glob, _compile(("" if "/" in glob else _ANY_FOLDERS) + _translate(glob)))


def _with_quick_no(glob: str, test: PathTest) -> PathTest:
    """Most paths lack some plain text that every match holds, and looking for that is far quicker than RE2."""
    canonical = _canonical(glob)
    if "{" in canonical:  # Only what stands outside all braces is certain.
        canonical = f"{canonical.partition('{')[0]}*{canonical.rpartition('}')[2]}"
    *rest, ending = _WILDCARD.split(canonical)
    inside = max(rest, key=len, default="")
    return lambda path: path.endswith(ending) and inside in path and test(path)


@lru_cache(maxsize=512)
def covering(globs: tuple[str, ...]) -> PathTest:
    """Like `any_depth` for several globs, where matching a folder covers all that is in it."""
    if not globs:
        return lambda _path: False
    if not all(map(_canonical, globs)):  # The root is a folder too.
        return lambda _path: True
    parts = [("" if "/" in glob.rstrip("/") else _ANY_FOLDERS) + _translate(glob) for glob in globs]
    groups = [parts[start : start + _GLOBS_PER_REGEX] for start in range(0, len(parts), _GLOBS_PER_REGEX)]
    tests = [_compile(f"(?:{'|'.join(group)})(?:/.*)?") for group in groups]
    return tests[0] if len(tests) == 1 else lambda path: any(test(path) for test in tests)


def _compile(pattern: str) -> PathTest:
    fullmatch = compile_regex(pattern).fullmatch
    return lambda path: fullmatch(path.encode()) is not None


def _canonical(glob: str) -> str:
    return "/".join(part for part in unicodedata.normalize("NFC", glob).split("/") if part not in ("", "."))


def _translate(glob: str) -> str:
    tokens: list[str] = _TOKEN.findall(_canonical(glob))
    alternation = dict(_alternation_marks(tokens))
    parts = []
    at_segment_start = True
    branch_starts: list[bool] = []
    for index, token in enumerate(tokens):
        if index in alternation:
            parts.append(alternation[index])
            if token == "{":
                branch_starts.append(at_segment_start)
            elif token == ",":
                at_segment_start = branch_starts[-1]
            else:
                branch_starts.pop()
            continue
        if token.startswith("**") and token.endswith("/"):
            parts.append(_ANY_FOLDERS if at_segment_start else ".*/")
        elif token.startswith("**"):
            parts.append(".*")
        else:
            parts.append({"*": "[^/]*", "?": "[^/]"}.get(token) or escape(token))
        at_segment_start = token.endswith("/")
    return "".join(parts)


def _alternation_marks(tokens: list[str]) -> Iterable[tuple[int, str]]:
    """The regex for each brace and comma that is syntax: a closed pair with a comma of its own."""
    open_braces: list[list[int]] = []
    for index, token in enumerate(tokens):
        if token == "{":
            open_braces.append([index])
        elif token == "," and open_braces:
            open_braces[-1].append(index)
        elif token == "}" and open_braces:
            opening, *commas = open_braces.pop()
            if commas:
                yield opening, "(?:"
                yield from ((comma, "|") for comma in commas)
                yield index, ")"
