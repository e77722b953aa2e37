"""Splits a grep pattern into tokens, and reads the spellings that come from GNU grep."""

import re
from contextlib import suppress

from toolkeep.core.regex import RegexError, compile_regex, escape

WORD_START, WORD_END = r"\b{start}", r"\b{end}"
FLAGS = re.compile(r"\(\?[imsU-]*[:)]")
REPEAT = re.compile(r"[*+?]|\{(?:0|[1-9][0-9]*)(?:,(?:0|[1-9][0-9]*)?)?\}")

# Each alternative is free of backtracking.
_TOKEN = re.compile(
    rf"""
      \\Q.*?(?:\\E|\Z)
    | \\b\{{(?:start|end)(?:-half)?\}}
    | \\[pPx]\{{[^}}]*\}} | \\[pP]. | \\x.. | \\[0-7]{{1,3}} | \\.
    | \[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*+\]?
    | {FLAGS.pattern} | \(\?P?<\w+>
    | {REPEAT.pattern}
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_BASIC_GROUP = re.compile(r"\\\((?:(?!\\[()]).)*+(?:\\\)(?:\*|\\[+?{]))|\\\((?:(?!\\[()|]).)*+\\\|[^()]*\\\)")
_CALL = re.compile(r"\w\\\(")  # `render\(\)` looks for parentheses.
_BASIC_COUNT = re.compile(r"\\\{(?=,?[0-9])([0-9]*)(,[0-9]*)?\\\}|(?<!\\)\{()(,[0-9]+)\}")


def tokens_of(pattern: str) -> list[str]:
    r"""Each character, escape, class, repeat or opening of a group. Text in `\Q…\E` becomes escaped characters."""
    tokens = []
    for token in _TOKEN.findall(pattern):
        quoted = token[2:].removesuffix(r"\E") if token.startswith(r"\Q") else ""
        escaped = [char if char in "<>" else escape(char) for char in quoted]
        tokens += escaped or [r"\Q\E" if token == r"\Q" else token]
    return tokens


def literal_of(token: str) -> str | None:
    """The one character that a token stands for, if it is spelt plainly."""
    if len(token) == 1:
        return None if token in ".^$*+?()|" else token
    if len(token) == 2 and token[0] == "\\" and not token[1].isalnum():
        return token[1]
    return None


def with_word_edges(tokens: list[str]) -> list[str]:
    r"""Reads `\<` and `\>` as the start and the end of a word.

    Where one of them could then never match, as in `\</div\>` or `List\<T\>`, they are escaped angle brackets.
    """
    padded = ["(", *tokens, ")", ")"]
    for index, token in enumerate(tokens):
        if token in (r"\<", r"\>"):
            before = _is_word(padded[index])
            after = None if REPEAT.fullmatch(padded[index + 3]) else _is_word(padded[index + 2])
            outside, inside = (before, after) if token == r"\<" else (after, before)
            if outside is True or inside is False:
                return tokens
    return [{r"\<": WORD_START, r"\>": WORD_END}.get(token, token) for token in tokens]


def from_basic_syntax(pattern: str) -> str | None:
    r"""The RE2 spelling of a pattern written for plain `grep`, such as `a\|b`. None if it would be the same."""
    counted = _BASIC_COUNT.sub(lambda count: f"{{{count[1] or 0}{count[2] or count[4] or ''}}}", pattern)
    tokens = tokens_of(counted)
    changes = {r"\|": "|"}
    if _BASIC_GROUP.search(pattern) or not (r"\|" in tokens or _CALL.search(pattern)):
        changes |= {r"\(": "(", r"\)": ")"}
    # Models mix the two syntaxes, so the reading that changes least is not always the one that compiles.
    repeats, plain_parentheses = {r"\+": "+", r"\?": "?"}, {"(": r"\(", ")": r"\)"}
    if not any(token in changes or token in repeats for token in tokens) and counted == pattern:
        return None
    for more in (repeats, {}, repeats | plain_parentheses, plain_parentheses):
        spelling = "".join((changes | more).get(token, token) for token in tokens)
        with suppress(RegexError):
            compile_regex(spelling)
            return spelling if tokens_of(spelling) != tokens_of(pattern) else None
    return None


def _is_word(token: str) -> bool | None:
    """Whether a token is a word character. None unless it is one ASCII character."""
    char = literal_of(token)
    return (char.isalnum() or char == "_") if char and char.isascii() else None
