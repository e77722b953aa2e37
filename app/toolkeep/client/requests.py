"""A request, and what to make of each attempt at it. No I/O, so the sync and async clients share all of it."""

import json
import math
import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import IO, Any, Generic, TypeVar

import httpx

from toolkeep.client.errors import ApiError, ToolkeepError, Unreachable
from toolkeep.client.types import Event

T = TypeVar("T")

CONNECT_SECONDS = 5

_UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_INVITES_RETRY = (429, 503)
_FROM_A_PROXY = (502, 504)
_LONGEST_WAIT_SECONDS = 120
_LONGEST_POLL_SECONDS = 50  # Many proxies cut a request that has been silent for a minute.
_SHORTEST_POLL_SECONDS = 1
_CHUNK_BYTES = 256 * 1024


def _json_or_none(response: httpx.Response) -> Any:
    return None if response.status_code == 204 else response.json()


@dataclass(frozen=True)
class Request(Generic[T]):
    method: str
    path: str
    body: Any = None
    """Sent as JSON."""
    params: Mapping[str, Any] = field(default_factory=dict)
    headers: Mapping[str, str | None] = field(default_factory=dict)
    content: bytes | IO[bytes] | None = None
    sink: IO[bytes] | None = None
    """Takes the response's body."""
    read: Callable[[httpx.Response], T] = _json_or_none
    untimed: bool = False
    is_pending: Callable[[T], bool] | None = None
    """For a batch: whether what was read says that a call waits for approval."""
    wait_seconds: float | None = None
    """In place of the client's."""


@dataclass(frozen=True)
class Patience:
    retries: int
    timeout: float
    wait_seconds: float
    """For a person's decision on a call."""


class _StillPending(ToolkeepError):
    """Not a failure: the batch is to be sent again."""


def _jsonable(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    if hasattr(value, "model_dump"):  # The objects of the providers' SDKs.
        return value.model_dump(mode="json", by_alias=True, exclude_none=True)
    raise TypeError(f"{type(value).__name__} cannot be sent as JSON")


class Attempts(Generic[T]):
    """The attempts at one request."""

    def __init__(self, request: Request[T], patience: Patience) -> None:
        self._request = request
        self._retries = patience.retries
        wait_seconds = patience.wait_seconds if request.wait_seconds is None else request.wait_seconds
        self._began = time.monotonic()
        self._wait_until = self._began + wait_seconds
        self._longest_poll = min(_LONGEST_POLL_SECONDS, (patience.timeout or math.inf) / 2)
        self._failures = 0
        self._may_have_run = False
        files = (file for file in (request.content, request.sink) if file is not None and not isinstance(file, bytes))
        self._starts = [(file, file.tell() if file.seekable() else None) for file in files]

    def begin(self) -> dict[str, Any]:
        """The arguments for httpx. Their `content` is an iterator if it comes from a file."""
        request, body = self._request, self._request.body
        self._began = time.monotonic()
        if request.is_pending and (left := self._wait_until - self._began) > 0:
            body = {**body, "wait_seconds": min(left, self._longest_poll)}
        content = request.content if body is None else json.dumps(body, default=_jsonable).encode()
        if self._failures:
            for file, start in self._starts:
                file.seek(start or 0)
            if request.sink:
                request.sink.truncate()
        given = {name: value for name, value in request.params.items() if value is not None}
        headers = {**request.headers, **({} if request.body is None else {"Content-Type": "application/json"})}
        return {
            "method": request.method,
            "url": request.path,
            "params": {
                name: _jsonable(value) if isinstance(value, datetime) else value for name, value in given.items()
            },
            "headers": {name: value.encode() for name, value in headers.items() if value is not None},
            "content": content if isinstance(content, bytes | None) else _chunks(content),
            "timeout": httpx.Timeout(None, connect=CONNECT_SECONDS) if request.untimed else httpx.USE_CLIENT_DEFAULT,
        }

    def outcome(self, response: httpx.Response) -> T:
        """For a response that has been read. Raises `ApiError`."""
        # An earlier attempt may have done the deleting, though it was answered with 503.
        if self._may_have_run and self._request.method == "DELETE" and response.status_code == 404:
            return self._request.read(httpx.Response(204))
        if not (response.is_success or response.status_code == 304):
            raise _api_error(response)
        try:
            return self.settled(self._request.read(response))
        except (ValueError, LookupError, AttributeError):
            raise ApiError(
                response.status_code, "not_toolkeep", f"{response.url} did not answer as Toolkeep does."
            ) from None

    def settled(self, answer: T) -> T:
        """Raises, for another attempt, while a call waits for approval and there is time left to wait."""
        if self._request.is_pending and self._request.is_pending(answer) and time.monotonic() < self._wait_until:
            raise _StillPending
        return answer

    def pause_after(self, error: httpx.RequestError | ToolkeepError, response: httpx.Response | None) -> float:
        """The seconds to wait before the next attempt. If there must be none, it raises the failure."""
        if isinstance(error, _StillPending):
            self._failures = 0
            return max(0, min(self._began + _SHORTEST_POLL_SECONDS, self._wait_until) - time.monotonic())
        # A POST is a call, makes a token or has an Idempotency-Key. Another change could undo later work if repeated.
        repeatable = self._request.method in ("GET", "HEAD", "POST")
        failure: ToolkeepError
        if isinstance(error, ApiError):
            # A 502 with a code of its own is Toolkeep's word on a provider, and not a lost answer.
            lost = error.status in _FROM_A_PROXY and error.code == "http_error"
            failure, again = error, error.status in _INVITES_RETRY or (repeatable and lost)
        elif isinstance(error, httpx.RequestError):
            again = (repeatable and not isinstance(error, httpx.UnsupportedProtocol)) or isinstance(error, _UNSENT)
            doubt = "" if again or repeatable else " The change may have been made."
            server = error.request.url.copy_with(path="/", query=None, userinfo=b"")
            failure = Unreachable(f"No answer from {server}: {str(error).rstrip('.') or type(error).__name__}.{doubt}")
        else:
            failure, again = error, True
        asked = _retry_after(response)
        rewindable = all(start is not None for _, start in self._starts)
        if not (again and rewindable) or self._failures >= self._retries or asked > _LONGEST_WAIT_SECONDS:
            raise failure from (None if failure is error else error)
        self._failures += 1
        self._may_have_run |= isinstance(error, ApiError) and error.status == 503
        return max(asked, min(0.25 * 2.0**self._failures, 8) * random.uniform(0.5, 1))


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK_BYTES):
        yield chunk


def _retry_after(response: httpx.Response | None) -> float:
    header = response.headers.get("retry-after", "") if response else ""
    with suppress(ValueError, TypeError):
        return (
            int(header) if header.isdecimal() else (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
        )
    return 0


def _api_error(response: httpx.Response) -> ApiError:
    try:
        return _of_problem(response.json())
    except (ValueError, LookupError, TypeError):
        # An answer to HEAD has no body, and so no code.
        detail = f"{response.url} answered {response.status_code} {response.reason_phrase}".rstrip()
        return ApiError(response.status_code, "http_error", f"{detail}.", response.headers.get("x-request-id"))


def _of_problem(problem: Any) -> ApiError:
    return ApiError(
        problem["status"],
        problem["code"],
        problem["detail"],
        problem.get("request_id"),
        problem.get("conflicts", ()),
        problem.get("sides", ()),
    )


class EventReader:
    """Reads Toolkeep's server-sent events. httpx's own line reader would also split at U+2028 inside a result."""

    def __init__(self) -> None:
        self._pending = bytearray()
        self._done = False

    def feed(self, chunk: bytes) -> Iterator[Event]:
        searched = max(len(self._pending) - 1, 0)
        self._pending += chunk
        while (end := self._pending.find(b"\n\n", searched)) != -1:
            fields = dict(line.partition(b": ")[::2] for line in bytes(self._pending[:end]).split(b"\n"))
            del self._pending[: end + 2]
            searched = 0
            if name := fields.get(b"event", b"").decode():
                if name == "error":
                    raise _of_problem(json.loads(fields[b"data"]))
                self._done = name == "done"
                yield Event(event=name, data=json.loads(fields[b"data"]))

    def finish(self) -> None:
        if not self._done:
            raise Unreachable("The event stream ended early.")
