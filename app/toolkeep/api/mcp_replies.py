"""The two MCP replies that hold several messages: a stream with progress, and the answer to a batch."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import orjson
from fastapi import Response

from toolkeep.api import events
from toolkeep.api.problems import problem_for
from toolkeep.core.json_values import dump_json
from toolkeep.formats.base import field

Notify = Callable[[dict[str, Any]], None]
"""Sends a JSON-RPC notification to the client, ahead of the response."""

_INVALID_REQUEST, _INTERNAL_ERROR = -32600, -32603


async def with_notifications(answer: Callable[[Notify], Awaitable[Response]], body: Any, request_id: str) -> Response:
    """The response becomes a stream at the first notification. Until then, a failure is still an HTTP error."""
    waiting: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
    answering = asyncio.ensure_future(answer(waiting.put_nowait))
    answering.add_done_callback(lambda _: waiting.put_nowait(None))

    async def next_notification() -> dict[str, Any] | None:
        try:
            return await waiting.get()
        except asyncio.CancelledError:  # The server is stopping.
            answering.cancel()
            raise

    if (first := await next_notification()) is None:
        return await answering

    async def stream(emit: events.Emit) -> None:
        emit("message", dump_json(first))
        while notification := await next_notification():
            emit("message", dump_json(notification))
        try:
            emit("message", bytes((await answering).body))
        except Exception as error:
            emit("message", _failure(body, error, request_id))

    return events.EventStream(stream)


async def answer_batch(messages: list[Any], answer: Callable[[Any], Awaitable[Response]], request_id: str) -> Response:
    """Answers the messages in order. A failure is that message's alone, so that no client resends what has run."""
    replies = []
    for message in messages:
        if field(message, "method") == "initialize":
            replies.append(_error(message, {"code": _INVALID_REQUEST, "message": "initialize cannot be in a batch."}))
            continue
        try:
            replies.append(bytes((await answer(message)).body))
        except Exception as error:
            if not replies:
                raise
            replies.append(_failure(message, error, request_id))
    if not any(replies):
        return Response(status_code=202)
    return Response(b"[%s]" % b",".join(filter(None, replies)), media_type="application/json")


def _failure(message: Any, error: Exception, request_id: str) -> bytes:
    """What would have been an HTTP error, as a JSON-RPC error with the problem document as its data."""
    problem = orjson.loads(problem_for(error, request_id).body)
    return _error(message, {"code": _INTERNAL_ERROR, "message": problem["detail"], "data": problem})


def _error(message: Any, error: dict[str, Any]) -> bytes:
    return dump_json({"jsonrpc": "2.0", "id": field(message, "id"), "error": error})
