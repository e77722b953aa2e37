"""Counts and traces a tool call that has ended."""

import time
from collections.abc import Callable, Iterable

from toolkeep.core.calls import CallResult
from toolkeep.telemetry import metrics, tracing


def report_call(
    result: CallResult, began: float, inner: Iterable[tuple[CallResult, float]], find_tool: Callable[[str], object]
) -> None:
    """`inner` has the calls that this one made, each with its own start."""
    seconds, exists = time.monotonic() - began, find_tool(result.name) is not None
    metrics.count_call(result, exists, seconds)
    span = tracing.call_span(result, exists, began, seconds, None) if tracing.tracer else None
    for each, its_start in inner:
        seconds, exists = each.duration_ms / 1000, find_tool(each.name) is not None
        metrics.count_call(each, exists, seconds)
        if span:
            tracing.call_span(each, exists, its_start, seconds, span)
