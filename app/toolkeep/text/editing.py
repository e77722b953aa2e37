"""Finds the spans that an edit replaces, and replaces them without touching another byte."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from toolkeep.core.errors import ToolError, quote
from toolkeep.text.encoding import Encoding
from toolkeep.text.folding import fold_endings, fold_loosely, plain_characters
from toolkeep.text.near_miss import explain_miss

Span = tuple[int, int]

_ENDING = re.compile(r"\r?\n")
_LISTED_MATCHES = 10


@dataclass(frozen=True, slots=True)
class Edit:
    old: str
    new: str
    replace_all: bool | None = False
    """None for a tool that has no such argument."""
    old_name: str = "old_string"
    """What the tool calls `old`."""


@dataclass(frozen=True, slots=True)
class Located:
    """An edit with its places in the text, in order."""

    spans: list[Span]
    new: str
    loose: bool
    growth: int
    """The least that the file will grow by, in bytes."""


def locate(text: str, edit: Edit, encoding: Encoding, *, allow_loose: bool) -> Located:
    if not edit.old:
        raise ToolError("invalid_arguments", f"{edit.old_name} is empty. Give the text to replace.")
    if edit.old == edit.new:
        raise ToolError("invalid_arguments", f"The new text is the same as {edit.old_name}, so nothing would change.")
    new_size = encoded_size(edit.new, encoding)
    folded = fold_endings(text)
    old = edit.old.replace("\r\n", "\n")
    starts = _occurrences(folded.text, old, overlapping=not edit.replace_all)
    found = [(start, start + len(old)) for start in _enough(starts, bool(edit.replace_all))]
    loose = not found and allow_loose
    if loose:
        found = list(islice(_loose_spans(folded.text, old), _LISTED_MATCHES + 1))
    if not found:
        raise ToolError("no_match", explain_miss(folded.text, old, edit.old_name))
    if len(found) > 1 and (loose or not edit.replace_all):
        raise _ambiguous(folded.text, edit, found, loose)
    spans = [(folded.before(start), folded.before(end)) for start, end in found]
    removed = len(encoding.encode_part("".join(text[start:end] for start, end in spans)))
    return Located(spans, edit.new, loose, len(spans) * new_size - removed)


def replace(text: str, edits: Sequence[Located]) -> str:
    """Applies edits that were all located in `text`."""
    places = sorted((span, index) for index, edit in enumerate(edits) for span in edit.spans)
    endings = _LineEndings(text) if "\r\n" in text else None
    parts = []
    done, previous = 0, 0
    for (start, end), index in places:
        if start < done:
            first, second = sorted((previous + 1, index + 1))
            line = text.count("\n", 0, start) + 1
            raise ToolError(
                "invalid_arguments", f"Edits {first} and {second} overlap on line {line}. Merge them into one."
            )
        new = edits[index].new
        parts += [text[done:start], endings.adapt(new, start, end) if endings and "\n" in new else new]
        done, previous = end, index
    return "".join([*parts, text[done:]])


class _LineEndings:
    """Gives new lines the ending in use where they go. Spans must be asked for in order."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._next_lf = -1

    def adapt(self, new: str, start: int, end: int) -> str:
        replaced: list[str] = _ENDING.findall(self._text, start, end)
        further = replaced[-1] if replaced else self._ending_from(end)
        in_turn = iter(replaced)

        def ending(match: re.Match[str]) -> str:
            local = next(in_turn, further)
            return local if match.group() == "\n" else match.group()

        return _ENDING.sub(ending, new)

    def _ending_from(self, position: int) -> str:
        if self._next_lf < position:
            self._next_lf = self._text.find("\n", position)
            if self._next_lf == -1:
                self._next_lf = len(self._text)
        lf = self._next_lf if self._next_lf < len(self._text) else self._last_lf
        return "\r\n" if self._text[lf - 1 : lf] == "\r" else "\n"

    @cached_property
    def _last_lf(self) -> int:
        return self._text.rfind("\n")


def encoded_size(new: str, encoding: Encoding) -> int:
    try:
        return len(encoding.encode_part(new))
    except UnicodeEncodeError as error:
        raise ToolError(
            "invalid_arguments",
            f"The new text has {quote(new[error.start])}, which this file's encoding, {encoding.name}, cannot "
            "hold. Leave it out, or rewrite the whole file as UTF-8.",
        ) from None


def _occurrences(text: str, needle: str, *, overlapping: bool) -> Iterator[int]:
    start = text.find(needle)
    while start != -1:
        yield start
        start = text.find(needle, start + (1 if overlapping else len(needle)))


def _enough(starts: Iterator[int], replace_all: bool) -> Iterator[int]:
    return starts if replace_all else islice(starts, _LISTED_MATCHES + 1)


def _loose_spans(text: str, old: str) -> Iterator[Span]:
    folded = fold_loosely(text)
    needle = fold_loosely(old).text
    if not needle.strip():
        return
    plain = plain_characters(old)
    tail = plain[len(plain.rstrip(" \t")) :]
    for start in _occurrences(folded.text, needle, overlapping=True):
        end = start + len(needle)
        first, last = folded.after(start), folded.before(end)
        # Spaces that close old_string count as trailing only where the file's line ends too.
        if plain_characters(text[last : last + len(tail)]) == tail:
            yield first, last + len(tail)
        elif folded.text[end : end + 1] in ("", "\n"):
            yield first, last if needle.endswith("\n") else folded.after(end)


def _ambiguous(text: str, edit: Edit, found: list[Span], loose: bool) -> ToolError:
    lines = dict.fromkeys(text.count("\n", 0, start) + 1 for start, _ in found[:_LISTED_MATCHES])
    count = f"more than {_LISTED_MATCHES}" if len(found) > _LISTED_MATCHES else len(found)
    where = ", ".join(f"line {line}" for line in lines)
    advice = (
        "Copy the text exactly, with enough around it to be unique."
        if loose or edit.replace_all is None
        else "Add surrounding text to pick one, or set replace_all."
    )
    how = "loosely matches" if loose else "occurs"
    return ToolError("ambiguous_match", f"{edit.old_name} {how} {count} times, at {where}. {advice}")
