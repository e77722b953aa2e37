"""The sync client."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self, TypeVar

import httpx

from toolkeep.client.binding import Blocking
from toolkeep.client.errors import ToolkeepError
from toolkeep.client.operations import Operations, connection
from toolkeep.client.requests import Attempts, EventReader, Patience, Request
from toolkeep.client.types import Event

T = TypeVar("T")


class Toolkeep(Operations, Blocking):
    """`url`, `token` and `tenant` default to TOOLKEEP_URL, TOOLKEEP_TOKEN and TOOLKEEP_TENANT.

    `tenant` is the one that the admin token acts for. `wait_seconds` bounds the wait for a call that is held for
    approval, which otherwise lasts until it is decided or expires. One client may be shared between threads.
    """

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
        self._http = httpx.Client(**connection(url, token, tenant, timeout))
        self._patience = Patience(retries, timeout, wait_seconds)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, request: Request[T]) -> T:
        attempts = Attempts(request, self._patience)
        while True:
            response = None
            try:
                with self._http.stream(**attempts.begin()) as response:
                    if request.sink and response.is_success:
                        for chunk in response.iter_bytes():
                            request.sink.write(chunk)
                    else:
                        response.read()
                    return attempts.outcome(response)
            except (httpx.RequestError, ToolkeepError) as error:
                time.sleep(attempts.pause_after(error, response))

    def _items(self, request: Request[Any]) -> Iterator[Any]:
        while True:
            page = self._send(request)
            yield from page["items"]
            if not page["next_cursor"]:
                return
            request = replace(request, params={**request.params, "cursor": page["next_cursor"]})

    def _events(self, request: Request[Any]) -> Iterator[Event]:
        attempts = Attempts(request, self._patience)
        while True:
            response, reader = None, EventReader()
            try:
                with self._http.stream(**attempts.begin()) as response:
                    if not response.is_success:
                        response.read()
                        attempts.outcome(response)
                    for chunk in response.iter_bytes():
                        yield from map(attempts.settled, reader.feed(chunk))
                    return reader.finish()
            except (httpx.RequestError, ToolkeepError) as error:
                time.sleep(attempts.pause_after(error, response))
