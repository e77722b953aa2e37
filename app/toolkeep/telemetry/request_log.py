"""The one log line that every request writes."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache

import structlog

log = structlog.get_logger()

_write: Callable[[str], object] | None = None


def write_json_to(write: Callable[[str], object] | None) -> None:
    """Spells the line as structlog's JSON renderer would, at a fraction of the cost. None leaves it to structlog."""
    global _write
    _write = write


def log_request(
    method: str, route: str | None, status: int, seconds: float, request_id: str, trace_id: str | None
) -> None:
    if _write is None:
        traced = {"trace_id": trace_id} if trace_id else {}
        log.info("request", method=method, route=route, status=status, duration_ms=round(seconds * 1000, 2), **traced)
        return
    second, microsecond = divmod(time.time_ns() // 1000, 1_000_000)
    trace = f'"trace_id": "{trace_id}", ' if trace_id else ""
    with suppress(OSError):  # A full disk or a closed pipe under the log is no reason to drop the connection.
        _write(
            f'{_opening(method, route, status)}, "duration_ms": {seconds * 1000:.2f}, {trace}"event": "request", '
            f'"request_id": "{request_id}", "level": "info", "timestamp": "{_clock(second)}.{microsecond:06}Z"}}\n'
        )


@cache
def _opening(method: str, route: str | None, status: int) -> str:
    return json.dumps({"method": method, "route": route, "status": status}).removesuffix("}")


@lru_cache(maxsize=1)
def _clock(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))
