"""Runs a job again and again, for as long as the process lives."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from toolkeep.core.errors import StorageUnavailable
from toolkeep.telemetry.metrics import JOB_RUNS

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
        done, failed = (JOB_RUNS.labels(self._name, outcome) for outcome in ("ok", "failed"))
        while True:
            self._wanted.clear()
            try:
                await self._job()
                done.inc()
            except StorageUnavailable:
                failed.inc()  # The store has logged why.
            except Exception:
                failed.inc()
                log.exception("job failed", job=self._name)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._interval):
                    await self._wanted.wait()
