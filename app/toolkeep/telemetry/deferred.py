"""Puts off counting and logging to the end of the event loop's turn, when many requests' can be done in one go."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from typing import Generic, TypeVar

T = TypeVar("T")


class Deferred(Generic[T]):
    def __init__(self, handle: Callable[[list[T]], None]) -> None:
        self._handle = handle
        self._waiting: dict[asyncio.AbstractEventLoop, list[T]] = {}

    def add(self, item: T) -> None:
        loop = asyncio.get_running_loop()
        if (items := self._waiting.get(loop)) is None:
            self._waiting[loop] = [item]
            loop.call_soon(self._flush, loop, context=Context())
        else:
            items.append(item)

    def _flush(self, loop: asyncio.AbstractEventLoop) -> None:
        self._handle(self._waiting.pop(loop))
