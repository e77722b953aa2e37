"""grep's rows, `path:line:text` for a match and `path-line-text` for its context, and search's snippets."""

from collections.abc import Iterator

import stringzilla

from toolkeep.text.excerpts import MaskedParts
from toolkeep.text.pattern import LinePattern

MAX_LINE_CHARACTERS = 500
_SNIPPET_CHARACTERS = 120
_LONGEST_CHARACTER = 4


def grep_rows(
    path: str, text: bytes, pattern: LinePattern, context: int, log_as: dict[str, str] | None = None
) -> Iterator[tuple[str, bool]]:
    """Each row of one file in order, and whether its line was cut. Overlapping context is merged.

    Each row that shows any part of a secret is added to `log_as`, with its masked form.
    """
    parts = MaskedParts(text)
    done, number = 0, 1  # The start and the number of the first line that has been neither shown nor passed.
    trailing = 0

    def row(label: str, start: int, end: int, at: int) -> tuple[str, bool]:
        line, cut = _excerpt(text, start, end, at)
        if log_as is not None and (masked := parts.masked(start, end)):
            log_as[label + line] = label + _excerpt(masked, 0, len(masked), at - start)[0]
        return label + line, cut

    def context_rows(count: int, stop: int) -> Iterator[tuple[str, bool]]:
        nonlocal done, number
        for _ in range(count):
            if done >= stop:
                return
            end = text.find(b"\n", done)
            end = len(text) if end == -1 else end
            yield row(f"{path}-{number}-", done, end, done)
            done, number = end + 1, number + 1

    for start, end, at in pattern.matching_lines(text):
        first = start
        if context:
            yield from context_rows(trailing, start)
            for _ in range(context):
                if first > done:
                    first = text.rfind(b"\n", 0, first - 1) + 1
        number += stringzilla.count(text, b"\n", done, first)
        done = first
        if context:
            yield from context_rows(context, start)
        yield row(f"{path}:{number}:", start, end, at)
        done, number, trailing = end + 1, number + 1, context
    yield from context_rows(trailing, len(text))


def snippet_at(text: bytes, at: int) -> tuple[int, str, str]:
    """The number of the line at a position, a short part of that line, and that part with its secrets masked."""
    start, end = text.rfind(b"\n", 0, at) + 1, text.find(b"\n", at)
    end = len(text) if end == -1 else end
    snippet = _excerpt(text, start, end, at, _SNIPPET_CHARACTERS)[0].strip()
    masked = MaskedParts(text).masked(start, end)
    logged = _excerpt(masked, 0, len(masked), at - start, _SNIPPET_CHARACTERS)[0].strip() if masked else snippet
    return stringzilla.count(text, b"\n", 0, start) + 1, snippet, logged


def _excerpt(text: bytes, start: int, end: int, at: int, most: int = MAX_LINE_CHARACTERS) -> tuple[str, bool]:
    if end - start <= most:
        return text[start:end].decode(), False
    while at > start and at < end and text[at] & 0xC0 == 0x80:
        at -= 1
    reach = (most + 2) * _LONGEST_CHARACTER
    before = text[max(start, at - reach) : at].decode(errors="ignore")
    after = text[at : min(end, at + reach)].decode(errors="ignore")
    if len(before) + len(after) <= most:
        return before + after, False
    lead = min(len(before), max(most * 2 // 5, most - len(after)))
    rest = most - lead
    head = before if lead == len(before) else "…" + before[len(before) - lead + 1 :]
    tail = after if len(after) <= rest else after[: rest - 1] + "…"
    return head + tail, True
