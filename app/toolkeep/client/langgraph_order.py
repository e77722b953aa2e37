"""Keeps the calls of one reply in the model's order. LangGraph starts them all at once, on threads or as tasks.

A call cannot know whether an earlier one will come: a middleware may have answered it, or it may have ended before
the run was resumed. So it waits for every earlier call that has started, and only briefly for one that has not.
"""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from toolkeep.client.langgraph_ids import Place

_START_SECONDS = 1
_POLL_SECONDS = 0.005
_MOST_REPLIES = 1024


class Order:
    """For the tools of one workspace. `read_only` has each by its name."""

    def __init__(self, read_only: Mapping[str, bool]) -> None:
        self._read_only = read_only
        self._lock = threading.Lock()
        self._replies: dict[tuple[str, str], dict[str, bool]] = {}
        """By session and turn, the calls that have started, and whether each has ended."""

    @contextmanager
    def running(self, place: Place, name: str) -> Iterator[Iterator[float]]:
        """Gives the pauses, in seconds, to make before the call is sent. Only reads may overlap."""
        ours = {call_id: self._read_only[tool] for call_id, tool in place.reply if tool in self._read_only}
        if place.call_id not in ours:
            yield iter(())
            return
        before = list(ours)[: list(ours).index(place.call_id)]
        key = place.session_id, place.turn_id
        with self._lock:
            ended = self._replies.setdefault(key, {})
            ended[place.call_id] = False
            if len(self._replies) > _MOST_REPLIES:
                del self._replies[next(iter(self._replies))]
        try:
            yield _pauses([each for each in before if not (ours[each] and self._read_only[name])], ended)
        finally:
            with self._lock:
                ended[place.call_id] = True
                if all(map(ended.get, ours)):
                    self._replies.pop(key, None)


def _pauses(earlier: Sequence[str], ended: Mapping[str, bool]) -> Iterator[float]:
    until = time.monotonic() + _START_SECONDS
    while not all(ended.get(each, time.monotonic() > until) for each in earlier):
        yield _POLL_SECONDS
