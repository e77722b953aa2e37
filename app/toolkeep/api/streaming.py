"""Sends a response that holds a `LongText` a piece at a time."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import wraps
from typing import Any, TypeVar

from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from toolkeep.core.long_text import json_pieces

Endpoint = TypeVar("Endpoint", bound=Callable[..., Awaitable[BaseModel]])


def streamed(route: Callable[[Any], object]) -> Callable[[Endpoint], Endpoint]:
    """Use as `@streamed(router.get(...))`. The function itself still returns its model, for the console."""

    def register(endpoint: Endpoint) -> Endpoint:
        @wraps(endpoint)
        async def respond(**arguments: Any) -> StreamingResponse:
            pieces = list(json_pieces(await endpoint(**arguments)))
            length = {"Content-Length": str(sum(map(len, pieces)))}
            return StreamingResponse(_each(pieces), headers=length, media_type="application/json")

        route(respond)
        return endpoint

    return register


async def _each(pieces: list[memoryview]) -> AsyncIterator[bytes]:
    for piece in pieces:
        yield bytes(piece)
