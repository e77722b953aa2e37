"""Compiles a grep pattern so that one pass over a whole file behaves as matching line by line would."""

import re
from collections.abc import Callable, Iterable, Iterator

import stringzilla

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import checkpoint
from toolkeep.core.regex import Regex, RegexError, compile_regex
from toolkeep.text import words
from toolkeep.text.literals import Required, required_by, telltales
from toolkeep.text.regex_syntax import FLAGS, from_basic_syntax, literal_of, tokens_of, with_word_edges

MAX_PATTERN_LENGTH = 8192

Clue = tuple[Callable[[bytes, bytes, int], int], bytes]
"""A literal, after the function that finds it in a text from a position, or returns -1."""

_LINE_ANCHORS = {"^": "(?m:^)", r"\A": "(?m:^)", "$": "(?m:$)", r"\z": "(?m:$)"}
_SHORTEST_CLUE = 3
_MOST_CLUES = 4
_RUN_BYTES = 32 * 1024
_LARGE_BYTES = 1024 * 1024


class LinePattern:
    def __init__(self, pattern: str, *, ignore_case: bool) -> None:
        pattern = pattern.replace("[[:<:]]", r"\<").replace("[[:>:]]", r"\>")  # BSD's spelling, which RE2 refuses.
        _check(pattern, ignore_case)
        tokens = with_word_edges(tokens_of(pattern))
        try:
            self._regex = _compile(map(words.on_any_text, tokens), ignore_case)
            self._words = None
            if any(map(words.is_about_words, tokens)):
                self._words = words.WordPattern(tokens, ignore_case=ignore_case)
            has_ascii_form = self._words and not words.EDGES.keys() & tokens
            self._ascii_regex = _compile(map(words.on_ascii_text, tokens), ignore_case) if has_ascii_form else None
        except RegexError as error:
            raise ToolError("invalid_arguments", f"pattern is too large: {quote(str(error))}.") from None
        self.required = required_by(tokens)
        sets_case = any(FLAGS.fullmatch(token) and "i" in token for token in tokens)
        self._clues = _clues(self.required, ignore_case or sets_case)
        literals = [literal_of(token) for token in tokens]
        is_text = pattern and not ignore_case and all(literals) and "\n" not in literals
        self._text = "".join(filter(None, literals)).encode() if is_text else None
        self.names_newline = r"\n" in tokens or "\n" in tokens

    def may_match(self, text: bytes) -> bool:
        """A quick way to pass over most files. A large one would only be gone through twice."""
        if len(text) > _LARGE_BYTES:
            return True
        for find, literal in self._clues:
            if find(text, literal, 0) != -1:
                return True
        return not self._clues

    def matching_lines(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        """For each matching line: its start, its end, and where the first match in it starts."""
        position, size = 0, len(text)
        regex, word_pattern = self._regex, self._words
        if self._ascii_regex and text.isascii():
            regex, word_pattern = self._ascii_regex, None
        while position < size:
            checkpoint()
            at = stringzilla.find(text, self._text, position) if self._text else self._search(regex, text, position)
            if at == -1 or (start := text.rfind(b"\n", 0, at) + 1) == size:  # A final newline starts no line.
                return
            end = text.find(b"\n", at)
            end = size if end == -1 else end
            if word_pattern:
                at = self._confirm(word_pattern, text[start:end]) + start
            if at >= start:
                yield start, end, at
            position = end + 1

    def _confirm(self, word_pattern: words.WordPattern, line: bytes) -> int:
        """Where the first match starts in a line that `words.on_any_text` has let through, or -1."""
        if self._ascii_regex and line.isascii():
            match = self._ascii_regex.search(line)
            return match.span()[0] if match else -1
        return word_pattern.find(line)

    def _search(self, regex: Regex, text: bytes, position: int) -> int:
        # Among several clues, one that is absent would be sought to the end again for every match of another.
        if len(self._clues) == 1 or (self._clues and position == 0):
            hits = [hit for find, literal in self._clues if (hit := find(text, literal, position)) != -1]
            if not hits:
                return -1
            position = text.rfind(b"\n", 0, min(hits)) + 1
        # A costly pattern takes seconds on one large file, so it goes through the file in runs of whole lines.
        while (end := text.find(b"\n", position + _RUN_BYTES)) != -1:
            if match := regex.search(text, position, end):
                return match.span()[0]
            position = end + 1
            checkpoint()
        match = regex.search(text, position)
        return match.span()[0] if match else -1


def _compile(tokens: Iterable[str], ignore_case: bool) -> Regex:
    pattern = "".join(_LINE_ANCHORS.get(token, token) for token in tokens)
    return compile_regex(pattern, ignore_case=ignore_case, within_lines=True)


def _check(pattern: str, ignore_case: bool) -> None:
    try:
        compile_regex(pattern, ignore_case=ignore_case)
    except RegexError as error:
        reason = str(error)
        if re.search(r": \(\?(=|!|<=|<!)", reason):
            advice = "RE2 has no lookaround: match the surrounding text instead."
        elif re.search(r"escape sequence: \\[1-9kg]|: \(\?P(=|$)", reason):
            advice = "RE2 has no backreference: repeat the group's pattern instead."
        elif spelling := from_basic_syntax(pattern):
            advice = f"If it is in grep's basic syntax, write it as {spelling[:200]}"
        else:
            advice = r"To match punctuation such as ( [ * + literally, put \ before it."
        raise ToolError("invalid_arguments", f"pattern is not valid RE2: {quote(reason)}. {advice}") from None


def _clues(required: Required, ignore_case: bool) -> list[Clue]:
    """Literals of which every match holds at least one, or none if there is no such set worth a pass.

    Looking for a literal is ten times faster than running the pattern over text that cannot match.
    """
    literals = telltales(required, _SHORTEST_CLUE, _MOST_CLUES)
    if ignore_case and not all(literal.isascii() for literal in literals):
        return []  # Beyond ASCII, the two libraries may know different versions of Unicode.
    find = stringzilla.utf8_uncased_search if ignore_case else stringzilla.find
    return [(find, literal) for literal in literals]
