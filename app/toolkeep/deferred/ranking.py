"""Ranks tools for a query, with BM25 over their names, descriptions and parameters.

There is no inverted index, since each policy offers a different set of tools and scanning some hundreds is quick. The
words of each tool are kept for as long as the tool itself is.
"""

import heapq
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from weakref import WeakKeyDictionary

from Stemmer import Stemmer

from toolkeep.core.offload import checkpoint
from toolkeep.core.policy import Policy
from toolkeep.deferred.vocabulary import ALIKE, FILLERS, SHORT_FOR
from toolkeep.toolkit import Tool

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, Japanese, Chinese and Korean.
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W_{_UNSPACED}]+)")
_LONGEST_TEXT = 4000

# What a word counts for in each field, and how much less it counts where that field is long (BM25's `b`).
_FIELDS = ((3.0, 0.6), (1.0, 0.75), (0.25, 0.75))  # The name, the description and the parameters.
_SATURATION = 1.2  # BM25's `k1`.
_LIKENESS = 0.7  # What a word counts for in place of one that is like it.
_NAMED_PROVIDER = 1.5  # A query that names a provider means one of its tools.

_GROUPS = [Stemmer("english").stemWords(group) for group in ALIKE]
_ALIKE = {word: {*chain(*(each for each in _GROUPS if word in each))} - {word} for word in chain(*_GROUPS)}


@dataclass(frozen=True, slots=True)
class _Words:
    description: str
    counts: dict[str, tuple[int, ...]]
    """How often each word is in each field."""
    lengths: tuple[int, ...]


_KNOWN: WeakKeyDictionary[Tool, _Words] = WeakKeyDictionary()


def unread(tools: Iterable[Tool]) -> int:
    """How many of the tools are new to this process."""
    return sum(tool not in _KNOWN for tool in tools)


class Ranker:
    """Some tools, as one policy describes them."""

    def __init__(self, tools: Sequence[Tool], policy: Policy) -> None:
        stemmer = Stemmer("english")
        self._tools = tools
        self._places = {tool.name: place for place, tool in enumerate(tools)}
        self._known = [_words_of(tool, tool.described(policy), stemmer) for tool in tools]
        by_field = zip(*(each.lengths for each in self._known), strict=True)
        self._average_lengths = [sum(lengths) / len(tools) or 1 for lengths in by_field]

    def best(self, query: str, most: int) -> list[Tool]:
        """A tool that the query names comes first. Tools with equal scores keep their order."""
        scores: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(_split(_spelled_out(query), Stemmer("english"))):
            gains = self._worth(word)
            for other in _ALIKE.get(word, ()):
                for place, gain in self._worth(other).items():
                    gains[place] = max(gains.get(place, 0), gain * _LIKENESS)
            for place, gain in gains.items():
                scores[place] += gain
        words = re.findall(r"[\w-]+", query)
        providers = tuple(f"{word.casefold()}__" for word in words)
        for place in scores:
            if self._tools[place].name.startswith(providers):
                scores[place] *= _NAMED_PROVIDER
        # A name such as `search` is also a plain word, so it counts only as the whole query.
        for name in self._places.keys() & {query.strip(), *(word for word in words if "__" in word)}:
            scores[self._places[name]] = math.inf
        return [self._tools[place] for place in heapq.nlargest(most, sorted(scores), scores.__getitem__)]

    def _worth(self, word: str) -> dict[int, float]:
        """What the word is worth to each tool that has it, by the tool's place."""
        holders = [(place, each) for place, each in enumerate(self._known) if word in each.counts]
        rarity = math.log(1 + (len(self._known) - len(holders) + 0.5) / (len(holders) + 0.5))
        scores = {}
        for place, each in holders:
            fields = zip(each.counts[word], each.lengths, self._average_lengths, _FIELDS, strict=True)
            weight = sum(n * worth / (1 - b + b * length / average) for n, length, average, (worth, b) in fields if n)
            scores[place] = rarity * weight / (_SATURATION + weight)
        return scores


def _spelled_out(query: str) -> str:
    return " ".join([query, *(SHORT_FOR.get(word, "") for word in re.findall(r"\w+", query.casefold()))])


def _words_of(tool: Tool, description: str, stemmer: Stemmer) -> _Words:
    if (known := _KNOWN.get(tool)) and known.description == description:
        return known
    checkpoint()
    parameters = " ".join(
        f"{name} {schema.get('description', '') if isinstance(schema, dict) else ''}"
        for name, schema in tool.parameters.get("properties", {}).items()
    )
    fields = [Counter(_split(text[:_LONGEST_TEXT], stemmer)) for text in (tool.name, description, parameters)]
    counts = {word: tuple(field[word] for field in fields) for field in fields for word in field}
    known = _KNOWN[tool] = _Words(description, counts, tuple(field.total() for field in fields))
    return known


def _split(text: str, stemmer: Stemmer) -> list[str]:
    """`getPullRequest` gives three words and `GitHub` two, so each also counts whole. Unspaced text gives pairs."""
    text = unicodedata.normalize("NFKC", text)
    words = []
    for pair, word in _WORD.findall(text):
        parts = _WORD_START.split(word)
        words += [pair or word, *(parts if len(parts) > 1 else ())]
    stems: list[str] = stemmer.stemWords([word for word in map(str.casefold, words) if word not in FILLERS])
    return stems
