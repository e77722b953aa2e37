"""RE2 over bytes, with types. Every pattern that comes from a caller runs here, in linear time."""

from collections.abc import Iterator
from typing import Protocol, cast

import re2


class Match(Protocol):
    @property
    def lastindex(self) -> int | None: ...
    def span(self, group: int = 0) -> tuple[int, int]: ...


class Regex(Protocol):
    def search(self, text: bytes, pos: int = 0, endpos: int | None = None) -> Match | None: ...
    def fullmatch(self, text: bytes) -> Match | None: ...
    def finditer(self, text: bytes) -> Iterator[Match]: ...


class RegexError(ValueError):
    """RE2 refused the pattern. The message is its reason."""


def compile_regex(
    pattern: str, *, ignore_case: bool = False, within_lines: bool = False, capture: bool = False
) -> Regex:
    options = re2.Options()
    options.log_errors = False
    options.case_sensitive = not ignore_case
    options.never_nl = within_lines
    options.never_capture = not capture
    try:
        return cast(Regex, re2.compile(pattern.encode(), options))
    except re2.error as error:
        reason = error.args[0]
        raise RegexError(reason.decode(errors="replace") if isinstance(reason, bytes) else reason) from None


def escape(text: str) -> str:
    return cast(str, re2.escape(text))
