"""The glob compiler: `*`, `?` and `[a-z]` within a segment, `**` across segments, `{a,b}`, and `\\` to escape.

Brackets also match as plain text, since web frameworks name folders `[id]`.
"""

import re
from collections.abc import Callable, Iterable

from toolkeep.core.paths import segments_of
from toolkeep.core.regex import compile_regex, escape

MAX_GLOB_LENGTH = 2048

PathTest = Callable[[str], bool]

_NAMED_CLASS = r"\[:(?:alnum|alpha|blank|digit|lower|space|upper|xdigit):\]"
_TOKEN_WITHOUT_CLASSES = re.compile(r"\*\*+/?|\\.|.", re.DOTALL)
_TOKEN = re.compile(
    rf"\[[!^]?+\]?+(?:{_NAMED_CLASS}|\\[^/]|[^]/\\]){{0,128}}+\]|{_TOKEN_WITHOUT_CLASSES.pattern}", re.DOTALL
)
_CLASS_MEMBER = re.compile(rf"({_NAMED_CLASS})|\\?(.)(?:-\\?(.))?", re.DOTALL)
_GROUPS = re.compile(r"[{[].*[]}]|[{[]", re.DOTALL)
_WILDCARD = re.compile(r"\*\*+/?|[*?\\]")
_NEEDS_ESCAPE = re.compile(r"^.|\W", re.DOTALL)
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_PLAIN_NAME = re.compile(r"(?:[^*?[{\\]|\\.)*+", re.DOTALL)
_ANY_FOLDERS = "(?:.*/)?"
_REGEX_LENGTH = 32 * 1024  # Patterns this long together fit in the memory that RE2 allows one, whatever they hold.


def whole_path(glob: str) -> PathTest:
    """Matches from the root: `*.py` is only the top level."""
    return _with_quick_no(glob, _compile("|".join(_patterns(glob))))


def any_depth(glob: str) -> PathTest:
    """Matches the end of a path: `*.py` is in any folder."""
    return _with_quick_no(glob, _compile(f"{_ANY_FOLDERS}(?:{'|'.join(_patterns(glob))})"))


def with_contents(globs: Iterable[str], *, ignore_case: bool = False) -> PathTest:
    """Matches what any of the globs names, and all that is in a folder that one names."""
    anchored: list[str] = []
    floating: list[str] = []
    for glob in globs:
        if not segments_of(glob):  # The root is a folder too.
            return lambda _path: True
        (anchored if is_anchored(glob) else floating).extend(_patterns(glob))
    patterns = anchored + [f"{_ANY_FOLDERS}(?:{choice})" for choice in _as_few_choices(floating)]
    tests = [_compile(f"(?:{choice})(?:/.*)?", ignore_case) for choice in _as_few_choices(patterns)]
    if not tests:
        return lambda _path: False
    return tests[0] if len(tests) == 1 else lambda path: any(test(path) for test in tests)


def inside(folder: str, test: PathTest) -> PathTest:
    """Applies a test to the part of a path that follows `folder`."""
    prefix = f"{folder}/" if folder else ""
    return lambda path: path.startswith(prefix) and test(path[len(prefix) :])


def is_anchored(glob: str) -> bool:
    """Whether the glob says where its files are. If not, a rule or a filter applies it at any depth."""
    return "/" in glob.rstrip("/")


def escaped(text: str) -> str:
    """A glob that matches only this text. Its first letter is escaped too, so that `/workspace` is not the root."""
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", text)


def as_plain_text(name: str) -> str:
    """The one name that this segment of a glob matches, or nothing if it may match others."""
    return _ESCAPED.sub(r"\1", name) if _PLAIN_NAME.fullmatch(name) else ""


def tokens_of(glob: str) -> list[tuple[str, bool]]:
    """Each character, escape, class or `**`, and whether it is inside a pair of braces that holds alternatives."""
    tokens: list[str] = _TOKEN.findall(glob)
    marks = dict(_alternation_marks(tokens))
    depth, found = 0, []
    for index, token in enumerate(tokens):
        depth += {"(?:": 1, ")": -1}.get(marks.get(index, ""), 0)
        found.append((token, depth > 0))
    return found


def _with_quick_no(glob: str, test: PathTest) -> PathTest:
    """Most paths lack some plain text that every match holds, and looking for that is far quicker than RE2."""
    # Only what stands outside all braces and brackets is certain. The `?` cannot join a `*` to make `**`.
    *rest, ending = _WILDCARD.split(_GROUPS.sub("?", "/".join(segments_of(glob))))
    middle = max(rest, key=len, default="")
    return lambda path: path.endswith(ending) and middle in path and test(path)


def _as_few_choices(patterns: list[str]) -> list[str]:
    """Joins patterns with `|`, since each call of RE2 costs more than its matching does."""
    choices: list[str] = []
    for pattern in patterns:
        if choices and len(choices[-1]) + len(pattern) < _REGEX_LENGTH:
            choices[-1] += f"|{pattern}"
        else:
            choices.append(pattern)
    return choices


def _compile(pattern: str, ignore_case: bool = False) -> PathTest:
    fullmatch = compile_regex(pattern, ignore_case=ignore_case).fullmatch
    return lambda path: fullmatch(path.encode()) is not None


def _patterns(glob: str) -> list[str]:
    """The glob as a regex. With brackets there is a second, in which they are text and `[*]` matches `[id]`."""
    canonical = "/".join(segments_of(glob))
    readings = (_TOKEN, _TOKEN_WITHOUT_CLASSES) if "[" in canonical else (_TOKEN,)
    return [_translate(token.findall(canonical)) for token in readings]


def _translate(tokens: list[str]) -> str:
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
        elif token.startswith("[") and len(token) > 1:
            parts.append(_class_or_text(token))
        else:
            parts.append({"*": "[^/]*", "?": "[^/]"}.get(token) or escape(token[-1]))
        at_segment_start = token.endswith("/")
    return "".join(parts)


def _class_or_text(token: str) -> str:
    negated = token[1] in "!^"
    members = ""
    for name, first, last in _CLASS_MEMBER.findall(token[1 + negated : -1]):
        members += name or _range_without_slash(ord(first), ord(last or first))
    if negated:  # If it ignored case, it would match less.
        return f"(?:(?-i:[^/{members}])|{escape(token)})"
    return f"(?:[{members}]|{escape(token)})" if members else escape(token)


def _range_without_slash(first: int, last: int) -> str:
    """Empty for a range that runs backwards, as in `[post-id]`."""
    halves = ((first, min(last, ord("/") - 1)), (max(first, ord("/") + 1), last))
    return "".join(rf"\x{{{low:x}}}-\x{{{high:x}}}" for low, high in halves if low <= high)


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
