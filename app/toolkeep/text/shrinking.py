"""Makes text and JSON fit a size, by keeping heads and tails."""

from collections import deque
from collections.abc import Callable, Iterable
from io import StringIO
from typing import Any, TypeVar

from toolkeep.core.json_values import dump_json, json_size, map_strings

T = TypeVar("T")

_SHORTEST_STRING = 80


def head_and_tail(text: str, keep: int) -> str:
    """`keep` characters from the two ends of `text`, around a marker."""
    return _around_marker(text, text, len(text), keep)


def _around_marker(head: str, tail: str, length: int, keep: int) -> str:
    """`head` and `tail` are the two ends of a text of `length` characters."""
    marker = f"\n[… {length - keep} characters left out …]\n"
    if length <= keep + len(marker):
        return head
    return head[: keep - keep // 2] + marker + tail[len(tail) - keep // 2 :]


class Ends:
    """Takes a text in pieces, and keeps only what `shrink` would leave of it."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._head = StringIO(newline="")
        self._tail: deque[str] = deque()
        self._length = self._tail_length = 0

    def write(self, piece: str) -> None:
        if self._length <= 2 * self._budget:
            self._head.write(piece)
        self._tail.append(piece)
        self._length += len(piece)
        self._tail_length += len(piece)
        while self._tail_length - len(self._tail[0]) > self._budget:
            self._tail_length -= len(self._tail.popleft())

    def text(self) -> str:
        head, tail = self._head.getvalue(), "".join(self._tail)
        if len(head) == self._length and json_size(head) <= self._budget:
            return head
        return _most_that_fits(lambda keep: _around_marker(head, tail, self._length, keep), 0, self._budget)


def shrink(value: Any, budget: int) -> Any:
    """`value` in at most `budget` bytes of JSON.

    Long strings are cut first, which keeps the shape. If that is not enough, the result is the head and
    tail of the JSON text, as a string.
    """
    if json_size(value) <= budget:
        return value

    def cut(keep: int) -> Any:
        return map_strings(value, lambda text: head_and_tail(text, keep))

    low = 0
    if not isinstance(value, str):
        if json_size(cut(_SHORTEST_STRING)) <= budget:
            low = _SHORTEST_STRING
        else:
            value = dump_json(value).decode()
    return _most_that_fits(cut, low, budget)


def _most_that_fits(cut: Callable[[int], T], low: int, budget: int) -> T:
    high = budget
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
