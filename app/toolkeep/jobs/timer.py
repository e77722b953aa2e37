"""Runs a job again and again, for as long as the process lives."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from toolkeep.core.errors import StorageUnavailable

log = structlog.get_logger()


class Timer:
    def __init__(self, name: str, job: Callable[[], Awaitable[object]], interval_seconds: float) -> None:
        self._name = name
        self._job = job
        self._interval = interval_seconds
        self._wanted = asyncio.Event()

    def wake(self) -> None:
        self._wanted.set()

    async def run_forever(self) -> None:
        while True:
            self._wanted.clear()
            try:
                await self._job()
            except StorageUnavailable:
                pass  # The store has logged why.
            except Exception:
                log.exception("job failed", job=self._name)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._interval):
                    await self._wanted.wait()
