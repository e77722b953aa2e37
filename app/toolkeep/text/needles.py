"""Looks for many strings in one pass over a text, where a search for each would take a pass apiece."""

from collections import defaultdict
from collections.abc import Iterable

from toolkeep.core.offload import checkpoint
from toolkeep.core.regex import RegexError, compile_regex, escape

_KEY_LENGTH = 64
_COMPARISONS_PER_NEEDLE = 200


class NotWorthwhile(Exception):
    """One pass would be slower than a search for each string: there are too many, or they start too many times."""


class Needles:
    """RE2 finds where any needle's start, its key, occurs. The whole needles are compared only there."""

    def __init__(self, needles: Iterable[str]) -> None:
        self._needles = set(needles)
        self._lengths_by_key: dict[str, set[int]] = defaultdict(set)
        for needle in self._needles:
            self._lengths_by_key[needle[:_KEY_LENGTH]].add(len(needle))
        self._key_lengths = {len(key) for key in self._lengths_by_key}
        self._comparisons_left = _COMPARISONS_PER_NEEDLE * len(self._needles)
        try:  # In sorted order, RE2 merges the keys' common beginnings.
            self._any_key = compile_regex("|".join(map(escape, sorted(self._lengths_by_key))))
        except RegexError:
            raise NotWorthwhile from None

    def find(self, text: str) -> dict[str, list[int]]:
        """Where each needle that occurs starts, in order and overlaps included."""
        found = defaultdict(list)
        data = text.encode(errors="replace")
        offset = position = resume = 0
        while resume < len(data) and (match := self._any_key.search(data, resume)):
            checkpoint()
            start = match.span()[0]
            position += len(data[offset:start].decode())
            offset, resume = start, start + 1
            keys = {text[position : position + length] for length in self._key_lengths}
            lengths = {length for key in keys for length in self._lengths_by_key.get(key, ())}
            for needle in {text[position : position + length] for length in lengths} & self._needles:
                found[needle].append(position)
            self._comparisons_left -= 1 + len(lengths)
            if self._comparisons_left < 0:
                raise NotWorthwhile
        return found
