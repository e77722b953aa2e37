"""Makes text and JSON fit a size, by keeping heads and tails."""

from collections.abc import Iterable
from typing import Any, TypeVar

from toolkeep.core.json_values import dump_json, json_size, map_strings

T = TypeVar("T")

_SHORTEST_STRING = 80


def head_and_tail(text: str, keep: int) -> str:
    """`keep` characters from the two ends of `text`, around a marker."""
    marker = f"\n[… {len(text) - keep} characters left out …]\n"
    if len(text) <= keep + len(marker):
        return text
    return text[: keep - keep // 2] + marker + text[len(text) - keep // 2 :]


def shrink(value: Any, budget: int) -> Any:
    """`value` in at most `budget` bytes of JSON.

    Long strings are cut first, which keeps the shape. If that is not enough, the result is the head and
    tail of the JSON text, as a string.
    """
    if json_size(value) <= budget:
        return value

    def cut(keep: int) -> Any:
        return map_strings(value, lambda text: head_and_tail(text, keep))

    low, high = 0, budget
    if not isinstance(value, str):
        if json_size(cut(_SHORTEST_STRING)) <= budget:
            low = _SHORTEST_STRING
        else:
            value = dump_json(value).decode()
    while low < high:
        middle = (low + high + 1) // 2
        if json_size(cut(middle)) <= budget:
            low = middle
        else:
            high = middle - 1
    return cut(low)


def leading(items: Iterable[T], budget: int) -> list[T]:
    """As many of the first items as fit in a JSON array of `budget` bytes."""
    items = list(items)
    if json_size(items) <= budget:
        return items
    room = budget - 1
    for count, item in enumerate(items):
        room -= json_size(item) + 1
        if room < 0:
            return items[:count]
    return items
