r"""Notices a pattern in plain `grep`'s syntax, such as `json\|yaml`, which RE2 reads as other text."""

import re
from contextlib import suppress

from toolkeep.core.errors import ToolError
from toolkeep.text.literals import OneOf, Required
from toolkeep.text.pattern import LinePattern
from toolkeep.text.regex_syntax import from_basic_syntax

_CHOICE_OF_WORDS = re.compile(r"\w\\\|\w")
_LONGEST_SHOWN = 200


class Respelling:
    r"""The pattern is never replaced: `\|` and `\(` are also how one searches for those characters."""

    def __init__(self, pattern: str, *, ignore_case: bool) -> None:
        self._spelling = from_basic_syntax(pattern) or ""
        self._is_choice_of_words = bool(self._spelling and _CHOICE_OF_WORDS.search(pattern))
        self._pattern = None
        self._matches = False
        if self._spelling:
            with suppress(ToolError):
                respelt = LinePattern(self._spelling, ignore_case=ignore_case)
                # `a \|\| b` would become a choice that matches every line, which nobody means.
                self._pattern = None if any(respelt.matching_lines(b"\n")) else respelt

    def widen(self, required: Required) -> Required:
        """What a text must hold to match either the pattern, which needs `required`, or its other spelling."""
        return OneOf((required, self._pattern.required)) if self._pattern else required

    def try_on(self, text: bytes) -> None:
        if self._pattern and not self._matches:
            self._matches = self._pattern.may_match(text) and any(self._pattern.matching_lines(text))

    def notice(self, *, found_any: bool) -> str | None:
        """`found_any` says whether the pattern matched as it was written."""
        spelling = self._spelling if len(self._spelling) <= _LONGEST_SHOWN else "it without those backslashes"
        if self._matches and not found_any:
            return rf"In RE2, \| \( \+ \? and \{{ are plain characters. There are matches if you write {spelling}"
        if self._is_choice_of_words:
            return rf"In RE2, \| is a plain character. For a choice, write {spelling}"
        return None
