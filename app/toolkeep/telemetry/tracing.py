"""OpenTelemetry spans: one for each request, under the caller's, and one for each tool call."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from opentelemetry import trace
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from toolkeep import __version__
from toolkeep.core.calls import CallResult
from toolkeep.core.errors import SetupError

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider

_PROPAGATOR = TraceContextTextMapPropagator()

tracer: Tracer | None = None
"""None while nothing would receive a span. Callers look first, so that tracing costs nothing then."""


@contextmanager
def started() -> Iterator[None]:
    """Uses the process's own provider if it has one, or else exports as the `OTEL_*` variables say."""
    global tracer
    theirs = trace.get_tracer_provider()
    has_provider = not isinstance(theirs, trace.ProxyTracerProvider | trace.NoOpTracerProvider)
    # Ours is not made the global one: libraries would add spans of their own, with paths and messages in them.
    ours = None if has_provider else _provider_from_environment()
    if has_provider or ours:
        tracer = (ours or theirs).get_tracer("toolkeep", __version__)
    try:
        yield
    finally:
        if ours:
            tracer = None
            ours.shutdown()


def _variable(*names: str) -> str:
    return next((value for name in names if (value := os.environ.get(f"OTEL_{name}", "").strip())), "")


def _provider_from_environment() -> "TracerProvider | None":
    endpoint = _variable("EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT")
    exporter = _variable("TRACES_EXPORTER").lower() or ("otlp" if endpoint else "none")
    if exporter == "none" or _variable("SDK_DISABLED").lower() == "true":
        return None
    protocol = _variable("EXPORTER_OTLP_TRACES_PROTOCOL", "EXPORTER_OTLP_PROTOCOL") or "http/protobuf"
    if (exporter, protocol) != ("otlp", "http/protobuf"):
        raise SetupError(
            "Spans leave only with OTEL_TRACES_EXPORTER=otlp and OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf."
        )
    if endpoint and not endpoint.lower().startswith(("http://", "https://")):
        raise SetupError("OTEL_EXPORTER_OTLP_ENDPOINT must start with http:// or https://.")
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise SetupError("To export spans, install toolkeep[otlp]. Or set OTEL_TRACES_EXPORTER=none.") from None
    defaults = Resource.create({"service.name": "toolkeep", "service.version": __version__})
    provider = TracerProvider(resource=defaults.merge(OTELResourceDetector().detect()), shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider


def request_span(method: str, request_id: str, headers: Mapping[str, str]) -> AbstractContextManager[Span]:
    assert tracer
    return tracer.start_as_current_span(
        method,
        _PROPAGATOR.extract(headers),
        SpanKind.SERVER,
        {"http.request.method": method, "toolkeep.request_id": request_id},
        record_exception=False,
        set_status_on_exception=False,
    )


def describe_response(span: Span, method: str, route: str | None, status: int) -> None:
    span.set_attribute("http.response.status_code", status)
    if route:
        span.update_name(f"{method} {route}")
        span.set_attribute("http.route", route)
    if status >= 500:
        span.set_attribute("error.type", str(status))
        span.set_status(StatusCode.ERROR)


def call_span(result: CallResult, exists: bool, began: float, seconds: float, parent: Span | None) -> Span:
    """Made once the call is on record, since work may run several times. `began` is on the monotonic clock."""
    assert tracer
    name = result.name if exists else "unknown"
    start = time.time_ns() - int((time.monotonic() - began) * 1e9)
    attributes: dict[str, str | bool] = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": result.id,
        "toolkeep.audit_id": str(result.audit_id),
        "toolkeep.status": result.status,
        "toolkeep.replayed": result.replayed,
    }
    context = trace.set_span_in_context(parent) if parent else None
    span = tracer.start_span(f"execute_tool {name}", context, attributes=attributes, start_time=start)
    if result.error:  # Its message would name files.
        span.set_attribute("error.type", result.error.code)
        span.set_status(StatusCode.ERROR)
    span.end(start + int(seconds * 1e9))
    return span
