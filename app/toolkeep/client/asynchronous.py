"""The async client."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import Any, Self, TypeVar

import httpx

from toolkeep.client.binding import Awaiting
from toolkeep.client.errors import ToolkeepError
from toolkeep.client.operations import Operations, connection
from toolkeep.client.requests import Attempts, EventReader, Patience, Request
from toolkeep.client.types import Event

T = TypeVar("T")


class AsyncToolkeep(Operations, Awaiting):
    """`Toolkeep` for asyncio: the same methods, awaited or iterated with `async for`."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        tenant: str | None = None,
        retries: int = 5,
        timeout: float = 330,
        wait_seconds: float = math.inf,
    ) -> None:
        self._http = httpx.AsyncClient(**connection(url, token, tenant, timeout))
        self._patience = Patience(retries, timeout, wait_seconds)

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _open(self, attempts: Attempts[Any]) -> AbstractAsyncContextManager[httpx.Response]:
        arguments = attempts.begin()
        if isinstance(arguments["content"], Iterator):
            arguments["content"] = _off_the_loop(arguments["content"])
        return self._http.stream(**arguments)

    async def _send(self, request: Request[T]) -> T:
        attempts = Attempts(request, self._patience)
        while True:
            response = None
            try:
                async with self._open(attempts) as response:
                    if request.sink and response.is_success:
                        async for chunk in response.aiter_bytes():
                            await asyncio.to_thread(request.sink.write, chunk)
                    else:
                        await response.aread()
                    return attempts.outcome(response)
            except (httpx.RequestError, ToolkeepError) as error:
                await asyncio.sleep(attempts.pause_after(error, response))

    async def _items(self, request: Request[Any]) -> AsyncIterator[Any]:
        while True:
            page = await self._send(request)
            for item in page["items"]:
                yield item
            if not page["next_cursor"]:
                return
            request = replace(request, params={**request.params, "cursor": page["next_cursor"]})

    async def _events(self, request: Request[Any]) -> AsyncIterator[Event]:
        attempts = Attempts(request, self._patience)
        while True:
            response, reader = None, EventReader()
            try:
                async with self._open(attempts) as response:
                    if not response.is_success:
                        await response.aread()
                        attempts.outcome(response)
                    async for chunk in response.aiter_bytes():
                        for event in reader.feed(chunk):
                            yield attempts.settled(event)
                    reader.finish()
                    return
            except (httpx.RequestError, ToolkeepError) as error:
                await asyncio.sleep(attempts.pause_after(error, response))


async def _off_the_loop(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    while chunk := await asyncio.to_thread(next, chunks, b""):
        yield chunk
