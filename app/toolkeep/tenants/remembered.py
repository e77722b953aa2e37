"""The callers of recent requests, so that a call need not ask Postgres who sent it."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

from toolkeep.core.limits import KIB, MIB

T = TypeVar("T")

_MOST_BYTES = 64 * MIB  # Some 15,000 callers with ordinary policies.
_LEAST_BYTES = 4 * KIB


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

    def put(self, name: Hashable, value: T, more_bytes: int) -> None:
        """`more_bytes` is what it takes beyond a caller with no policy."""
        self.forget(name)
        self._known[name] = value, _LEAST_BYTES + more_bytes
        self._weight += _LEAST_BYTES + more_bytes
        while self._weight > _MOST_BYTES:
            self.forget(next(iter(self._known)))

    def forget(self, name: Hashable) -> None:
        if known := self._known.pop(name, None):
            self._weight -= known[1]
