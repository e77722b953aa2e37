"""One short MCP session with an upstream server, through the guard. `mcp_handles.py` makes one last."""

import asyncio
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import httpx2
import orjson
import structlog
from mcp import Client, ClientSession, MCPError, types
from mcp.client.streamable_http import streamable_http_client

from toolkeep import __version__
from toolkeep.egress.addresses import without_credentials
from toolkeep.egress.errors import EgressError
from toolkeep.egress.guard import USER_AGENT, Guard
from toolkeep.egress.transport import GuardedTransport
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.faults import Fault, reported

T = TypeVar("T")
Work = Callable[[ClientSession], Awaitable[T]]

CLIENT_INFO = types.Implementation(name="toolkeep", version=__version__)

_GOODBYE_SECONDS = 2
# The SDK reports an answer that it could not read under these codes too.
_NO_VERDICT = (types.PARSE_ERROR, types.INVALID_REQUEST, types.CONNECTION_CLOSED)
_SESSIONS: set[asyncio.Task[None]] = set()  # The event loop keeps only weak references to its tasks.

log = structlog.get_logger()


class Session(httpx2.AsyncBaseTransport):
    """It is also the SDK's transport. So it knows what was really sent, and the SDK never sees a credential."""

    _guarded: GuardedTransport

    def __init__(self, guard: Guard, credentials: Credentials, call_headers: Mapping[str, str] | None = None) -> None:
        self._guard = guard
        self._credentials = credentials
        self._call_headers = call_headers or {}
        self._url = httpx2.URL(credentials.url)
        self._called = False
        self._bad_status: Fault | None = None
        self._outcome: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    async def run(self, tenant: str, seconds: float, work: Work[T], middleware: Sequence[Any] = ()) -> T:
        """Raises `Fault`, or `ToolError` for a refused tool call. `seconds` bounds the wait until one is sent.

        The session has a task of its own, so that no server can delay or spoil a result by being slow to close.
        """
        task = asyncio.create_task(self._serve(tenant, seconds, work, middleware))
        _SESSIONS.add(task)
        task.add_done_callback(_SESSIONS.discard)
        try:
            await asyncio.wait([self._outcome], timeout=seconds * 0.9)
            if not (self._outcome.done() or self._called):
                raise Fault(f"did not answer within {seconds * 0.9:.3g} seconds", may_have_acted=False)
            result: T = await self._outcome
        except BaseException:
            self._outcome.cancel()
            task.cancel()
            raise
        finally:
            _hurry(weakref.ref(task))
        return result

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if request.method == "GET" and "last-event-id" not in request.headers:
            return httpx2.Response(405)  # Nothing here listens for a server's news.
        is_call = request.method == "POST" and orjson.loads(request.content).get("method") == "tools/call"
        if is_call and (self._called or self._outcome.done()):
            raise httpx2.RequestError("A call is sent once, and only while someone waits for it")
        headers = request.headers.copy()
        headers.update({"User-Agent": USER_AGENT} | dict(self._call_headers if is_call else {}))
        headers.update(self._credentials.headers)
        self._called |= is_call
        try:
            response = await self._guarded.handle_async_request(
                httpx2.Request(request.method, self._url, headers=headers, stream=request.stream)
            )
        except EgressError as error:
            raise self._fail(Fault.of(error), is_call) from None
        self._bad_status = None if response.is_success else Fault.of_status(response, self._url)
        if self._bad_status:
            self._bad_status.may_have_acted |= not is_call
            # Other statuses are the SDK's to read: that is how an older server turns down a newer handshake.
            if response.status_code == 401 or response.is_redirect:
                await response.aclose()
                raise self._fail(self._bad_status, is_call)
        return response

    async def _serve(self, tenant: str, seconds: float, work: Work[Any], middleware: Sequence[Any]) -> None:
        try:
            async with (
                self._guard.transport(tenant, seconds) as self._guarded,
                httpx2.AsyncClient(transport=self, trust_env=False) as http,
                self._connected(http, middleware) as session,
            ):
                try:
                    result = await work(session)
                except Exception as error:
                    self._explain(error)
                else:
                    if not self._outcome.done():
                        self._outcome.set_result(result)
        except Exception as error:
            self._explain(error)
        finally:
            self._fail(Fault("ended the session without an answer"))

    @asynccontextmanager
    async def _connected(self, http: httpx2.AsyncClient, middleware: Sequence[Any]) -> AsyncIterator[ClientSession]:
        async with Client(
            streamable_http_client(without_credentials(self._url), http_client=http, max_sse_event_size=None),
            client_info=CLIENT_INFO,
            middleware=middleware,
            validate_tool_results=False,  # That would run the server's own patterns, with no bound.
            cache=None,
        ) as client:
            yield client.session

    def _explain(self, error: BaseException) -> None:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if self._outcome.done():
            return
        if isinstance(error, Fault | EgressError):
            self._fail(error if isinstance(error, Fault) else Fault.of(error))
        elif self._guarded.body_failure:
            self._fail(Fault.of(self._guarded.body_failure))
        elif isinstance(error, MCPError) and self._called and error.code == types.INVALID_PARAMS:
            self._outcome.set_exception(reported("validation", error.message))
        elif self._bad_status:
            self._fail(self._bad_status, is_call=True)
        elif isinstance(error, MCPError) and error.code not in _NO_VERDICT and self._called:
            self._outcome.set_exception(reported("fatal", error.message))
        elif isinstance(error, MCPError) and error.code != types.PARSE_ERROR:
            self._fail(Fault(f"gave no usable answer: {self._credentials.hidden_in(error.message)[:300].rstrip('.')}"))
        else:
            log.info("unreadable answer from an MCP server", cause=type(error).__name__)
            self._fail(Fault("answered with something that is not valid MCP"))

    def _fail(self, fault: Fault, is_call: bool = False) -> Fault:
        """The first failure is the cause. Only the call's own request can show that the call had no effect."""
        if not self._outcome.done():
            fault.may_have_acted = self._called and (fault.may_have_acted or not is_call)
            self._outcome.set_exception(fault)
        return fault


def _hurry(session: "weakref.ref[asyncio.Task[None]]") -> None:
    """Cancels it until it ends: each step of the SDK's clean-up can wait on the server afresh."""

    def again() -> None:
        if (task := session()) and task.cancel():
            _hurry(session)

    asyncio.get_running_loop().call_later(_GOODBYE_SECONDS, again)
