"""Compiles a grep pattern so that one pass over a whole file behaves as matching line by line would."""

import re
from collections.abc import Iterator

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.regex import Regex, RegexError, compile_regex, escape

MAX_PATTERN_LENGTH = 8192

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


class LinePattern:
    def __init__(self, pattern: str, *, ignore_case: bool) -> None:
        _compile(pattern, ignore_case)
        tokens: list[str] = _TOKEN.findall(pattern)
        self._regex = _compile("".join(_LINE_ANCHORS.get(token, token) for token in tokens), ignore_case)
        self._clues = _clues(tokens, ignore_case)
        self.names_newline = r"\n" in tokens or "\n" in tokens

    def matching_lines(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        """For each matching line: its start, its end, and where the first match in it starts."""
        position = 0
        if self._clues:
            hits = [hit.span()[0] for clue in self._clues if (hit := clue.search(text))]
            if not hits:
                return
            position = text.rfind(b"\n", 0, min(hits)) + 1
        search, size = self._regex.search, len(text)
        while position < size and (match := search(text, position)):
            at = match.span()[0]
            start = text.rfind(b"\n", 0, at) + 1
            if start == size:  # A final newline starts no further line.
                return
            end = text.find(b"\n", at)
            end = size if end == -1 else end
            yield start, end, at
            position = end + 1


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


def _clues(tokens: list[str], ignore_case: bool) -> list[Regex]:
    """Literals of which every match holds at least one, or none if there is no such set worth a pass.

    RE2 skips ahead quickly only to a literal at the very start of a pattern. Looking for a literal from
    further in is several times faster than running the whole pattern over a file that cannot match.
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
    leads = len(branches) == 1 and len(branches[0][0]) >= _SHORTEST_CLUE
    if leads or len(longest) > _MOST_CLUES or min(map(len, longest)) < _SHORTEST_CLUE:
        return []
    return [compile_regex(escape(literal), ignore_case=ignore_case) for literal in longest]


def _literal(token: str) -> str | None:
    if len(token) == 1:
        return None if token in ".^$*+?()|" else token
    if len(token) == 2 and token[0] == "\\" and not token[1].isalnum():
        return token[1]
    return None
