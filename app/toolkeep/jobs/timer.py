"""Runs a job again and again, for as long as the process lives."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from toolkeep.jobs.failures import EXPECTED
from toolkeep.telemetry.metrics import JOB_RUNS

_REPEAT_WARNING_SECONDS = 60

log = structlog.get_logger()


class Timer:
    def __init__(self, name: str, job: Callable[[], Awaitable[object]], interval_seconds: float) -> None:
        self._name = name
        self._job = job
        self._interval = interval_seconds
        self._wanted = asyncio.Event()
        self._warned_at: dict[str, float] = {}

    def wake(self) -> None:
        self._wanted.set()

    async def run_forever(self) -> None:
        done, failed = (JOB_RUNS.labels(self._name, outcome) for outcome in ("ok", "failed"))
        while True:
            self._wanted.clear()
            try:
                await self._job()
                done.inc()
            except EXPECTED as error:
                failed.inc()
                self._warn(str(error))
            except Exception:
                failed.inc()
                log.exception("job failed", job=self._name)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._interval):
                    await self._wanted.wait()

    def _warn(self, cause: str) -> None:
        now = time.monotonic()
        if cause not in self._warned_at or now - self._warned_at[cause] >= _REPEAT_WARNING_SECONDS:
            self._warned_at[cause] = now
            log.warning("job failed", job=self._name, cause=cause)
