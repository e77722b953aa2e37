"""Queues inside one process. They only save effort: correctness rests on the locks in Postgres."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class Queues:
    """A queue for each key, which lets `at_once` through and lasts while anyone uses it."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._queues: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, key: Hashable) -> asyncio.Semaphore:
        if (queue := self._queues.get(key)) is None:
            queue = self._queues[key] = asyncio.Semaphore(self._at_once)
        return queue
