"""Lets requests that arrive together share one round trip to Postgres."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextvars import Context
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
R = TypeVar("R")

_MOST_AT_ONCE = 64

Answer = Callable[[Sequence[R | Exception]], None]
Serve = Callable[[K, list[T], Answer[R]], Awaitable[None]]


class Shared(Generic[K, T, R]):
    """Nothing waits for company: an item goes at once or, if its key has a round under way, with the next.

    A round starts only after its items were handed in, so each sees all that had committed by then.
    """

    def __init__(self) -> None:
        self._waiting: dict[K, list[tuple[T, asyncio.Future[R]]]] = {}
        self._rounds: set[asyncio.Task[None]] = set()

    def __call__(self, key: K, item: T, serve: Serve[K, T, R]) -> asyncio.Future[R]:
        """`serve`, the same for every item of a key, answers with an outcome for each as soon as it has them."""
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[R] = loop.create_future()
        if key not in self._waiting:
            self._waiting[key] = []
            task = loop.create_task(self._run(key, serve), context=Context())  # It belongs to no one request.
            self._rounds.add(task)
            task.add_done_callback(self._rounds.discard)
        self._waiting[key].append((item, outcome))
        return outcome

    async def _run(self, key: K, serve: Serve[K, T, R]) -> None:
        waiting = self._waiting[key]
        try:
            while waiting:
                taken = waiting[:_MOST_AT_ONCE]
                del waiting[:_MOST_AT_ONCE]
                await self._round(key, taken, serve)
        finally:
            for _, outcome in self._waiting.pop(key):
                outcome.cancel()

    async def _round(self, key: K, taken: list[tuple[T, asyncio.Future[R]]], serve: Serve[K, T, R]) -> None:
        def answer(outcomes: Sequence[R | Exception]) -> None:
            for (_, future), outcome in zip(taken, outcomes, strict=True):
                if not future.done():
                    future.set_exception(outcome) if isinstance(outcome, Exception) else future.set_result(outcome)

        try:
            await serve(key, [item for item, _ in taken], answer)
        except Exception as error:
            answer([error] * len(taken))
        finally:
            for _, future in taken:
                future.cancel()
