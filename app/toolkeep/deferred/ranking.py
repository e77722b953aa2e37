"""Ranks tools for a query, with BM25 over their names, descriptions and parameters.

There is no index: each caller is offered a different set of tools, and scoring some hundreds takes a few milliseconds.
Only the words of each tool are kept, for as long as the tool itself is.
"""

import heapq
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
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


def unread(tools: Sequence[Tool]) -> int:
    """How many of the tools are new to this process."""
    return sum(tool not in _KNOWN for tool in tools)


def best(query: str, tools: Sequence[Tool], policy: Policy, most: int) -> list[Tool]:
    """A tool that the query names comes first. Tools with equal scores keep their order."""
    stemmer = Stemmer("english")
    known = [_words_of(tool, tool.described(policy), stemmer) for tool in tools]
    averages = [sum(lengths) / len(known) or 1 for lengths in zip(*(each.lengths for each in known), strict=True)]
    scores = [0.0] * len(tools)
    for word in dict.fromkeys(_split(_spelled_out(query), stemmer)):
        gains = _scores(word, known, averages)
        for other in _ALIKE.get(word, ()):
            for index, gain in _scores(other, known, averages).items():
                gains[index] = max(gains.get(index, 0), gain * _LIKENESS)
        for index, gain in gains.items():
            scores[index] += gain
    named = set(re.findall(r"[\w-]+", query))
    asked = {word.casefold() for word in named}
    for index, tool in enumerate(tools):
        if tool.name.partition("__")[0] in asked:
            scores[index] *= _NAMED_PROVIDER
    ranks = [(_is_named(tool, named, query), score) for tool, score in zip(tools, scores, strict=True)]
    return [tools[index] for index in heapq.nlargest(most, range(len(tools)), ranks.__getitem__) if any(ranks[index])]


def _scores(word: str, known: Sequence[_Words], averages: Sequence[float]) -> dict[int, float]:
    """What the word is worth to each tool that has it, by the tool's place in `known`."""
    holders = [(index, each) for index, each in enumerate(known) if word in each.counts]
    rarity = math.log(1 + (len(known) - len(holders) + 0.5) / (len(holders) + 0.5))
    scores = {}
    for index, each in holders:
        fields = zip(each.counts[word], each.lengths, averages, _FIELDS, strict=True)
        weight = sum(n * worth / (1 - b + b * length / average) for n, length, average, (worth, b) in fields if n)
        scores[index] = rarity * weight / (_SATURATION + weight)
    return scores


def _spelled_out(query: str) -> str:
    return " ".join([query, *(SHORT_FOR.get(word, "") for word in re.findall(r"\w+", query.casefold()))])


def _is_named(tool: Tool, words: set[str], query: str) -> bool:
    """A name such as `search` is also a plain word, so it counts only as the whole query."""
    return tool.name in words if "__" in tool.name else tool.name == query.strip()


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
