"""A process serves a bounded number of requests at once, and no tenant can take all of the seats."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from msgspec import Struct
from prometheus_client import Gauge

from toolkeep.telemetry.deferred import Deferred

_HELD_TO_FREE = 3


class Room:
    """A holder gets another seat while it has fewer than three times as many as are free.

    So one alone can fill three quarters, several busy ones tend to equal shares, and a quiet one finds a seat.
    """

    def __init__(self, seats: int, occupancy: Gauge) -> None:
        self._seats = seats
        self._occupancy = Deferred[int](lambda counts: occupancy.set(counts[-1]))
        self._held: dict[Hashable, int] = {}
        self.free = seats

    def has_room_for(self, holder: Hashable) -> bool:
        return self._held.get(holder, 0) < _HELD_TO_FREE * self.free

    def enter(self, holder: Hashable) -> None:
        self._held[holder] = self._held.get(holder, 0) + 1
        self.free -= 1
        self._occupancy.add(self._seats - self.free)

    def leave(self, holder: Hashable) -> None:
        if held := self._held.pop(holder) - 1:
            self._held[holder] = held
        self.free += 1
        self._occupancy.add(self._seats - self.free)


class Seat(Struct):
    holder: Hashable
    working: Room
    waiting: Room


SEAT: ContextVar[Seat] = ContextVar("seat")
"""That of the request that is being served."""


@contextmanager
def standing_aside(waiter: Hashable | None = None) -> Iterator[bool]:
    """Frees the seat of a request that only waits, or the reviewer whom it waits for might find none.

    False means that too many are waiting already. `waiter` is whose share it waits in, if not that of its holder.
    """
    seat = SEAT.get()
    waiter = waiter or seat.holder
    if not seat.waiting.has_room_for(waiter):
        yield False
        return
    seat.working.leave(seat.holder)
    seat.waiting.enter(waiter)
    try:
        yield True
    finally:  # Even into a full room: part of its batch may have run.
        seat.waiting.leave(waiter)
        seat.working.enter(seat.holder)
