"""Compiles a grep pattern so that one pass over a whole file behaves as matching line by line would."""

import re
from collections.abc import Callable, Iterator

import stringzilla

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import checkpoint
from toolkeep.core.regex import Regex, RegexError, compile_regex

MAX_PATTERN_LENGTH = 8192

Clue = tuple[Callable[[bytes, bytes, int], int], bytes]
"""A literal, after the function that finds it in a text from a position, or returns -1."""

# Splits a pattern that RE2 has already accepted. Each alternative is free of backtracking.
_TOKEN = re.compile(
    r"""
      \\Q.*?(?:\\E|\Z)
    | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\[0-7]{1,3} | \\.
    | \[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*+\]
    | \(\?[imsU-]*[:)] | \(\?P?<\w+>
    | \{\d+(?:,\d*)?\}
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_FLAGS = re.compile(r"\(\?[imsU-]*[:)]")
_LINE_ANCHORS = {"^": "(?m:^)", r"\A": "(?m:^)", "$": "(?m:$)", r"\z": "(?m:$)"}
_SHORTEST_CLUE = 3
_MOST_CLUES = 4
_RUN_BYTES = 32 * 1024


class LinePattern:
    def __init__(self, pattern: str, *, ignore_case: bool) -> None:
        _compile(pattern, ignore_case)
        tokens: list[str] = _TOKEN.findall(pattern)
        self._regex = _compile("".join(_LINE_ANCHORS.get(token, token) for token in tokens), ignore_case)
        self._clues = _clues(tokens, ignore_case)
        literals = [_literal(token) for token in tokens]
        is_text = pattern and not ignore_case and all(literals) and "\n" not in literals
        self._text = "".join(filter(None, literals)).encode() if is_text else None
        self.names_newline = r"\n" in tokens or "\n" in tokens

    def may_match(self, text: bytes) -> bool:
        """A quick way to pass over most files."""
        for find, literal in self._clues:
            if find(text, literal, 0) != -1:
                return True
        return not self._clues

    def matching_lines(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        """For each matching line: its start, its end, and where the first match in it starts."""
        position, size = 0, len(text)
        while position < size:
            checkpoint()
            at = stringzilla.find(text, self._text, position) if self._text else self._search(text, position)
            if at == -1 or (start := text.rfind(b"\n", 0, at) + 1) == size:  # A final newline starts no line.
                return
            end = text.find(b"\n", at)
            end = size if end == -1 else end
            yield start, end, at
            position = end + 1

    def _search(self, text: bytes, position: int) -> int:
        # Among several clues, one that is absent would be sought to the end again for every match of another.
        if len(self._clues) == 1 or (self._clues and position == 0):
            hits = [hit for find, literal in self._clues if (hit := find(text, literal, position)) != -1]
            if not hits:
                return -1
            position = text.rfind(b"\n", 0, min(hits)) + 1
        # A costly pattern takes seconds on one large file, so it goes through the file in runs of whole lines.
        while (end := text.find(b"\n", position + _RUN_BYTES)) != -1:
            if match := self._regex.search(text, position, end):
                return match.span()[0]
            position = end + 1
            checkpoint()
        match = self._regex.search(text, position)
        return match.span()[0] if match else -1


def _compile(pattern: str, ignore_case: bool) -> Regex:
    try:
        return compile_regex(pattern, ignore_case=ignore_case, within_lines=True)
    except RegexError as error:
        reason = str(error)
        if re.search(r": \(\?(=|!|<=|<!)", reason):
            advice = "RE2 has no lookaround: match the surrounding text instead."
        elif re.search(r"escape sequence: \\[1-9kg]|: \(\?P(=|$)", reason):
            advice = "RE2 has no backreference: repeat the group's pattern instead."
        else:
            advice = r"To match punctuation such as ( [ * + literally, put \ before it."
        raise ToolError("invalid_arguments", f"pattern is not valid RE2: {quote(reason)}. {advice}") from None


def _clues(tokens: list[str], ignore_case: bool) -> list[Clue]:
    """Literals of which every match holds at least one, or none if there is no such set worth a pass.

    Looking for a literal is ten times faster than running the pattern over text that cannot match.
    """
    branches: list[list[str]] = [[""]]
    depth = 0
    for index, token in enumerate(tokens):
        runs = branches[-1]
        sets_flags = _FLAGS.fullmatch(token) is not None
        ignore_case = ignore_case or (sets_flags and "i" in token)
        if token.startswith("\\Q") or (sets_flags and token.endswith(")")):
            if index:  # It may match nothing, and a repeat after it would then fall on what came before.
                return []
        elif token[0] in "*?" or (token[0] == "{" and len(token) > 1):
            runs[-1] = runs[-1][:-1]
        elif token[0] == "(" or token == ")":
            depth += -1 if token == ")" else 1
        if depth == 0 and token == "|":
            branches.append([""])
        elif depth == 0 and (char := _literal(token)):
            runs[-1] += char
        else:
            runs.append("")
    longest = [max(runs, key=len) for runs in branches]
    if len(longest) > _MOST_CLUES or min(map(len, longest)) < _SHORTEST_CLUE:
        return []
    if ignore_case and not all(literal.isascii() for literal in longest):
        return []  # Beyond ASCII, the two libraries may know different versions of Unicode.
    find = stringzilla.utf8_uncased_search if ignore_case else stringzilla.find
    return [(find, literal.encode()) for literal in longest]


def _literal(token: str) -> str | None:
    if len(token) == 1:
        return None if token in ".^$*+?()|" else token
    if len(token) == 2 and token[0] == "\\" and not token[1].isalnum():
        return token[1]
    return None
