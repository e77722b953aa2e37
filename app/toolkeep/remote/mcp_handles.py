"""Opens, resumes and closes an upstream MCP session that outlasts its connections."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import httpx2
from mcp import ClientSession, MCPError, types
from mcp.client.streamable_http import MCP_SESSION_ID, streamable_http_client
from mcp.shared.dispatcher import CallOptions
from mcp.shared.inbound import MCP_PROTOCOL_VERSION_HEADER
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from pydantic import BaseModel, Field

from toolkeep.core.ids import new_id
from toolkeep.egress.addresses import without_credentials
from toolkeep.egress.errors import EgressError
from toolkeep.egress.guard import Guard
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.faults import Fault
from toolkeep.remote.mcp_session import CLIENT_INFO, Session

_CLOSING_SECONDS = 10
_LONGEST_ID = 4096


class Handle(BaseModel):
    """All that any replica needs to use a session, and to close it even once its provider is deleted."""

    credentials: Credentials
    id: str = Field(repr=False)
    protocol_version: str

    def is_at(self, credentials: Credentials) -> bool:
        """A session's ID must go only to the server that gave it."""
        ours, theirs = (without_credentials(httpx2.URL(each.url)) for each in (self.credentials, credentials))
        return ours == theirs


class _UniqueIds(JSONRPCDispatcher[Any]):
    """The SDK counts its requests from 1 on each connection, but a server tells them apart within the session."""

    async def send_raw_request(
        self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None, **more: Any
    ) -> dict[str, Any]:
        return await super().send_raw_request(method, params, {**(opts or {}), "request_id": new_id().hex}, **more)


class Lasting(Session):
    """A connection that resumes the session of `handle`, or else begins one. Either way, it leaves the session open."""

    def __init__(
        self,
        guard: Guard,
        credentials: Credentials,
        call_headers: Mapping[str, str] | None = None,
        *,
        handle: Handle | None = None,
    ) -> None:
        super().__init__(guard, credentials, call_headers)
        self._handle = handle
        self.given_id: str | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        response = await super().handle_async_request(request)
        self.given_id = self.given_id or response.headers.get(MCP_SESSION_ID)
        return response

    @asynccontextmanager
    async def _connected(self, http: httpx2.AsyncClient, middleware: Sequence[Any]) -> AsyncIterator[ClientSession]:
        url = without_credentials(self._url)
        async with (
            streamable_http_client(url, http_client=http, terminate_on_close=False, max_sse_event_size=None) as streams,
            ClientSession(
                dispatcher=_UniqueIds(*streams), client_info=CLIENT_INFO, validate_tool_results=False
            ) as session,
        ):
            if self._handle:
                http.headers[MCP_SESSION_ID] = self._handle.id
                session.adopt(_greeting(self._handle.protocol_version))
            else:
                await session.initialize()  # The newer handshake has no sessions.
            # Many servers answer 400 for a session that they do not know. To a call, that could mean other things.
            try:
                await session.send_ping()
            except MCPError:
                if self._bad_status:
                    raise
            yield session


def _greeting(protocol_version: str) -> types.InitializeResult:
    return types.InitializeResult(
        protocol_version=protocol_version,
        capabilities=types.ServerCapabilities(tools=types.ToolsCapability()),
        server_info=types.Implementation(name="upstream", version=""),
    )


async def open_session(guard: Guard, credentials: Credentials, tenant: str, seconds: float) -> Handle:
    """Raises `Fault`."""

    async def version(session: ClientSession) -> str:
        return str(session.protocol_version)

    connection = Lasting(guard, credentials)
    agreed = await connection.run(tenant, seconds, version)
    given = connection.given_id or ""
    if not (0 < len(given) <= _LONGEST_ID and given.isascii()):
        # Whatever state it has would be the same for everyone.
        raise Fault("gives no usable session ID, so it cannot be stateful", may_have_acted=False)
    return Handle(credentials=credentials, id=given, protocol_version=agreed)


async def close_session(guard: Guard, tenant: str, handle: Handle, credentials: Credentials | None = None) -> bool:
    """Asks once, with the provider's present `credentials` if they are for that server. Says whether it answered."""
    if not (credentials and handle.is_at(credentials)):
        credentials = handle.credentials
    headers = {MCP_SESSION_ID: handle.id, MCP_PROTOCOL_VERSION_HEADER: handle.protocol_version} | credentials.headers
    with suppress(EgressError, TimeoutError):
        async with asyncio.timeout(_CLOSING_SECONDS):
            await guard.request(tenant, _CLOSING_SECONDS, httpx2.URL(credentials.url), headers, method="DELETE")
        return True
    return False
