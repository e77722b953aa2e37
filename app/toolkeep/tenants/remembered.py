"""The callers of recent requests, so that a call need not ask Postgres who sent it."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

from toolkeep.core.limits import KIB, MIB

T = TypeVar("T")

_MOST_BYTES = 32 * MIB  # Of policies as JSON, which is some 25,000 callers with ordinary ones.
_LEAST_WEIGHT = KIB


class Remembered(Generic[T]):
    """Forgets the one that was asked for longest ago."""

    def __init__(self) -> None:
        self._known: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._weight = 0

    def get(self, name: Hashable) -> T | None:
        if (known := self._known.get(name)) is None:
            return None
        self._known.move_to_end(name)
        return known[0]

    def put(self, name: Hashable, value: T, policy_bytes: int) -> None:
        self.forget(name)
        self._known[name] = value, _LEAST_WEIGHT + policy_bytes
        self._weight += _LEAST_WEIGHT + policy_bytes
        while self._weight > _MOST_BYTES:
            self.forget(next(iter(self._known)))

    def forget(self, name: Hashable) -> None:
        if known := self._known.pop(name, None):
            self._weight -= known[1]
