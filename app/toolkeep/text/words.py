r"""Gives `\w`, `\d`, `\s` and `\b` the Unicode meaning that they have in ripgrep. In RE2 they are ASCII.

`\d` and `\s` are replaced by classes. That cannot work for `\b`, since RE2 has no lookaround, and would make `\w{50}`
too large to compile. So a looser pattern finds the lines that may match, and `WordPattern` checks each of them.
"""

import re

from toolkeep.core.regex import compile_regex
from toolkeep.text.regex_syntax import FLAGS, REPEAT, WORD_END, WORD_START

# Unicode's definition (UTS #18). The ranges are the two joiners, and the letters in circles and squares.
_WORD_CHARACTER = compile_regex(
    r"[\pL\pM\p{Nd}\p{Nl}\p{Pc}\x{200c}\x{200d}\x{24b6}-\x{24e9}\x{1f130}-\x{1f149}\x{1f150}-\x{1f169}"
    r"\x{1f170}-\x{1f189}]"
)
_CLASS_MEMBERS = {
    r"\d": r"\p{Nd}",
    r"\D": r"\P{Nd}",
    r"\s": r"\t-\r\x{85}\pZ",
    r"\S": r"\x00-\x08\x0e-\x1f!-\x{84}\x{86}-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}"
    r"\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{10ffff}",
}
_IN_WORD = {r"\w": r"\p{Any}", r"\W": r"\P{Any}"}
_OUTSIDE_WORD = {r"\w": r"\P{Any}", r"\W": r"\p{Any}"}
_ESCAPE = re.compile(r"\\.", re.DOTALL)

EDGES = {
    WORD_START: r"(?:\b(?m:^))",
    WORD_END: r"(?:\b(?m:$))",
    r"\b{start-half}": "(?m:^)",
    r"\b{end-half}": "(?m:$)",
}
"""The assertions that RE2 lacks, as they are spelt for a marked line."""
_BOUNDARIES = {r"\b": r"\b", r"\B": r"\B", **EDGES}
_ASSERTIONS = {"^": r"\A", r"\A": r"\A", "$": r"\z", r"\z": r"\z", **_BOUNDARIES}


def is_about_words(token: str) -> bool:
    return token in _BOUNDARIES or _has_word_class(token)


def on_ascii_text(token: str) -> str:
    """The token for text that is all ASCII, where RE2 differs only in that its space lacks the vertical tab."""
    return _replaced(token, {r"\s": r"\v\s", r"\S": r"\x00-\x08\x0e-\x1f!-\x7f"})


def on_any_text(token: str) -> str:
    """The token for any text. If it is about words, it matches more than it should."""
    if token in _BOUNDARIES:
        return "(?:)"
    exact = _replaced(token, _CLASS_MEMBERS)
    return rf"(?:{exact}|(?-i:[^\x00-\x7f]))" if _has_word_class(token) else exact


class WordPattern:
    r"""Matches one line exactly, in linear time, by marking the line first.

    Each word character is put between underscores and any other between newlines: `é!` becomes `_é_\n!\n`. Where two
    characters meet, RE2's ASCII `\b` sees only their marks, and `(?m:^)` and `(?m:$)` tell which side is no word.
    """

    def __init__(self, tokens: list[str], *, ignore_case: bool) -> None:
        marked = "".join(map(_on_marked_line, tokens))
        # Skipping three characters at a time keeps a match from starting among a character's marks.
        self._regex = compile_regex(rf"\A((?s:...)*?)(?:{marked})", ignore_case=ignore_case, capture=True)
        self._marks = _Marks()

    def find(self, line: bytes) -> int:
        """The byte at which the first match starts, or -1."""
        marked = line.decode(errors="replace").translate(self._marks).encode()
        if not (match := self._regex.search(marked)):
            return -1
        skipped = marked[: match.span(1)[1]]
        return len(skipped) - len(skipped.decode()) // 3 * 2


class _Marks(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        mark = "_" if _WORD_CHARACTER.fullmatch(chr(code).encode()) else "\n"
        self[code] = marked = mark + chr(code) + mark
        return marked


def _on_marked_line(token: str) -> str:
    if token in _ASSERTIONS:
        return _ASSERTIONS[token]
    if token in ("|", ")", r"\Q\E") or FLAGS.fullmatch(token) or REPEAT.fullmatch(token):
        return token
    if token.startswith("("):
        return "(?:"
    token = _replaced(token, _CLASS_MEMBERS)
    if _has_word_class(token):
        return rf"(?:_{_replaced(token, _IN_WORD)}_|\n{_replaced(token, _OUTSIDE_WORD)}\n)"
    return rf"(?:[_\n]{token}[_\n])"


def _has_word_class(token: str) -> bool:
    return not _IN_WORD.keys().isdisjoint(_ESCAPE.findall(token))


def _replaced(token: str, members: dict[str, str]) -> str:
    """Replaces escapes by the members of a class, whether they stand alone or in a class already."""
    if token in members:
        return f"[{members[token]}]"
    return _ESCAPE.sub(lambda found: members.get(found[0], found[0]), token) if token.startswith("[") else token
