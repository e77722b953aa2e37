"""Looks for many strings in one pass over a text, where a search for each would take a pass apiece."""

from collections import defaultdict
from collections.abc import Iterable

import ahocorasick

from toolkeep.core.offload import checkpoint

_KEY_LENGTH = 64  # The automaton takes dozens of bytes for each character, so it holds only the start of a needle.
_COMPARISONS_PER_NEEDLE = 200


class NotWorthwhile(Exception):
    """One pass would be slower than a search for each string, because their starts occur too many times."""


class Needles:
    """An Aho-Corasick automaton finds where any needle's start, its key, occurs. Whole needles are compared there."""

    def __init__(self, needles: Iterable[str]) -> None:
        self._needles = set(needles) - {""}
        if not self._needles:
            raise NotWorthwhile
        lengths_by_key = defaultdict(set)
        for needle in self._needles:
            lengths_by_key[needle[:_KEY_LENGTH]].add(len(needle))
        self._keys = ahocorasick.Automaton()
        for key, lengths in lengths_by_key.items():
            self._keys.add_word(key, (len(key), lengths))
        self._keys.make_automaton()
        self._comparisons_left = _COMPARISONS_PER_NEEDLE * len(self._needles)

    def find(self, text: str) -> dict[str, list[int]]:
        """Where each needle that occurs starts, in order and overlaps included."""
        found = defaultdict(list)
        for last, (key_length, lengths) in self._keys.iter(text):
            checkpoint()
            start = last + 1 - key_length
            for needle in {text[start : start + length] for length in lengths} & self._needles:
                found[needle].append(start)
            self._comparisons_left -= len(lengths)
            if self._comparisons_left < 0:
                raise NotWorthwhile
        return found
