"""A response of server-sent events."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fastapi import Response
from starlette.types import Receive, Scope, Send

from toolkeep.api.problems import problem_for

MEDIA_TYPE = "text/event-stream"

Emit = Callable[[str, bytes], None]
"""Takes an event's name and its JSON."""

_HEADERS = [(b"content-type", MEDIA_TYPE.encode()), (b"cache-control", b"no-store"), (b"x-accel-buffering", b"no")]
_QUIET_SECONDS = 15  # Proxies close a connection that stays silent for long.


class EventStream(Response):
    """The work runs to its end whether the client reads slowly or hangs up."""

    def __init__(self, work: Callable[[Emit], Awaitable[None]]) -> None:
        self._work = work
        self.background = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        queue: asyncio.Queue[bytes] = asyncio.Queue()

        def emit(name: str, data: bytes) -> None:
            queue.put_nowait(b"event: %s\ndata: %s\n\n" % (name.encode(), data))

        writer = asyncio.create_task(_write(queue, send))
        try:
            await self._work(emit)
        except Exception as error:
            emit("error", bytes(problem_for(error, scope["state"]["request_id"]).body))
        finally:
            queue.put_nowait(b"")
            await writer


async def _write(queue: asyncio.Queue[bytes], send: Send) -> None:
    """An empty chunk ends the stream."""
    chunk = b"first"
    with suppress(OSError):
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        while chunk:
            try:
                async with asyncio.timeout(_QUIET_SECONDS):
                    chunk = await queue.get()
            except TimeoutError:
                chunk = b": waiting\n\n"
            await send({"type": "http.response.body", "body": chunk, "more_body": bool(chunk)})
