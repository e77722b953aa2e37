"""Gives each request an ID, logs it, and answers for whatever nothing else caught."""

import time

import structlog
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from toolkeep.api.problems import problem_for
from toolkeep.core.ids import new_id

_PROBES = ("/healthz", "/readyz")

log = structlog.get_logger()


class RequestLog:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request_id = scope.setdefault("state", {})["request_id"] = new_id().hex
        started = time.monotonic()
        status = None

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        with structlog.contextvars.bound_contextvars(request_id=request_id):
            try:
                await self._app(scope, receive, send_with_id)
            except Exception as error:
                if status is None:
                    await problem_for(error, request_id)(scope, receive, send_with_id)
                else:  # Returning makes the server drop the connection, which tells the client.
                    log.exception("response cut short")
            if scope["path"] not in _PROBES or status != 200:
                # The route's template, since a path may hold a tenant's file names.
                route = getattr(scope.get("route"), "path_format", None)
                duration_ms = round((time.monotonic() - started) * 1000, 2)
                log.info("request", method=scope["method"], route=route, status=status, duration_ms=duration_ms)
        return None
