"""Prometheus metrics. Each label takes its values from a set that the code fixes, never from a request."""

import collections
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

from toolkeep.core.calls import CallResult
from toolkeep.core.errors import KIND_OF_CODE
from toolkeep.core.policy import LOAD_SKILL, WORKSPACE_PROVIDER
from toolkeep.telemetry.deferred import Deferred

_SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120)

_REQUESTS = Counter("toolkeep_requests", "HTTP requests that have ended.", ["method", "route", "status"])
_REQUEST_SECONDS = Histogram(
    "toolkeep_request_duration_seconds", "How long requests took.", ["method", "route"], buckets=_SECONDS
)
_CALLS = Counter("toolkeep_calls", "Tool calls that have a result.", ["tool", "status", "code"])
_CALL_SECONDS = Histogram("toolkeep_call_duration_seconds", "How long tool calls took.", ["tool"], buckets=_SECONDS)
SHED = Counter("toolkeep_requests_shed", "Requests refused for want of a seat.", ["code"])
STORAGE_FAILURES = Counter("toolkeep_storage_failures", "Times that a store failed or did not answer.", ["store"])
JOB_RUNS = Counter("toolkeep_job_runs", "Runs of background jobs.", ["name", "outcome"])
DELIVERY_ATTEMPTS = Counter("toolkeep_delivery_attempts", "Attempts to send an event to a webhook.", ["outcome"])
IN_FLIGHT = Gauge("toolkeep_requests_in_flight", "Requests that hold a seat.", multiprocess_mode="livesum")
WAITING = Gauge("toolkeep_requests_waiting", "Requests that wait for an approval.", multiprocess_mode="livesum")
_SEATS = Gauge("toolkeep_seats", "The most requests that the workers take at once.", multiprocess_mode="livesum")

RequestKind = tuple[str, str | None, int]
"""A request's method, route and status."""

_installed: set[str] = set()


def start(installed_tools: Iterable[str], seats: int) -> None:
    """Only installed tools are named: tenants choose the names of remote ones, and models make names up."""
    _installed.update(installed_tools)
    _SEATS.set(seats)
    disable_created_metrics()  # type: ignore[no-untyped-call]  # Several workers could not report those series.
    # A series that begins at 1 shows no increase, so an alert would miss the first event.
    for code in ("overloaded", "too_many_requests"):
        SHED.labels(code)
    for store in ("postgres", "s3", "damaged_blob"):
        STORAGE_FAILURES.labels(store)
    for outcome in ("delivered", "retried", "failed"):
        DELIVERY_ATTEMPTS.labels(outcome)
    for tool in (*_installed, LOAD_SKILL, WORKSPACE_PROVIDER, "remote"):
        _CALLS.labels(tool, "error", "tool_crashed")
    _CALLS.labels("remote", "error", "outcome_unknown")


def count_requests(requests: Iterable[tuple[RequestKind, float]]) -> None:
    _count([(_request_series(*kind), seconds) for kind, seconds in requests])


def count_call(result: CallResult, exists: bool, seconds: float) -> None:
    tool = _tool_label(result.name) if exists or result.name in _installed else "unknown"
    code = "" if result.error is None else result.error.code if result.error.code in KIND_OF_CODE else "other"
    _timed.add((_call_series(tool, "replayed" if result.replayed else result.status, code), seconds))


def _tool_label(name: str) -> str:
    if name in _installed or name == LOAD_SKILL:
        return name
    return WORKSPACE_PROVIDER if name.startswith(f"{WORKSPACE_PROVIDER}__") else "remote"


def _count(events: list[tuple[tuple[Counter, Histogram], float]]) -> None:
    for counter, amount in collections.Counter([series[0] for series, _ in events]).items():
        counter.inc(amount)
    for (_, durations), seconds in events:
        durations.observe(seconds)


_timed = Deferred(_count)


@cache
def _request_series(method: str, route: str | None, status: int) -> tuple[Counter, Histogram]:
    return _REQUESTS.labels(method, route or "none", status), _REQUEST_SECONDS.labels(method, route or "none")


@cache
def _call_series(tool: str, status: str, code: str) -> tuple[Counter, Histogram]:
    return _CALLS.labels(tool, status, code), _CALL_SECONDS.labels(tool)


@contextmanager
def shared_by_workers() -> Iterator[None]:
    """Processes that start inside this keep their figures in one folder, so that any of them can report the sum."""
    folder = tempfile.TemporaryDirectory(prefix="toolkeep-metrics-", ignore_cleanup_errors=True)
    os.environ[_SHARED_FOLDER] = folder.name
    try:
        yield
    finally:
        del os.environ[_SHARED_FOLDER]
        folder.cleanup()


def exposition() -> bytes:
    """A dead worker's counts stay in the totals, and its gauges leave them."""
    if not (folder := os.environ.get(_SHARED_FOLDER)):
        return generate_latest(REGISTRY)
    for file in Path(folder).glob("gauge_livesum_*.db"):
        pid = int(file.stem.rpartition("_")[2])
        try:
            os.kill(pid, 0)
        except (ProcessLookupError, PermissionError):
            with suppress(FileNotFoundError):  # Another worker saw it too.
                mark_process_dead(pid, folder)  # type: ignore[no-untyped-call]
    registry = CollectorRegistry()
    MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
