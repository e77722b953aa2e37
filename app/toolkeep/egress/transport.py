"""An HTTP transport that connects only to addresses that it has checked, and reads only so much."""

import asyncio
import base64
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing

import httpx2

from toolkeep.core.limits import Limits
from toolkeep.egress.addresses import Address
from toolkeep.egress.errors import EgressError, NotSent, TooLarge

_ENCODINGS = ("", "identity", "gzip", "deflate")  # One layer at most: each more multiplies what a byte can cost.
_OF_THE_RAW_BODY = (b"content-encoding", b"content-length")


class GuardedTransport(httpx2.AsyncBaseTransport):
    """Serves one call, and shares no connection with another. It uses no proxy, and never sends a request twice."""

    def __init__(
        self,
        addresses_of: Callable[[httpx2.URL], Awaitable[list[Address]]],
        tls: ssl.SSLContext,
        limits: Limits,
        connect_seconds: float,
    ) -> None:
        self._addresses_of = addresses_of
        self._tls = tls
        self._limits = limits
        self._connect_seconds = connect_seconds
        self._room = limits.max_outbound_bytes
        # By name, since a connection that was verified for one name must not serve another at the same address.
        self._pools: dict[bytes, httpx2.AsyncHTTPTransport] = {}
        self.body_failure: EgressError | None = None
        """Why a body broke off, for a caller whose library swallows that."""

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        """Raises `EgressError`, as does reading the body."""
        raw = await self._send(request)
        if raw.headers.get("content-encoding", "").strip().lower() not in _ENCODINGS:
            await raw.aclose()
            raise EgressError("answered in a Content-Encoding that was not asked for")
        headers = [(name, value) for name, value in raw.headers.raw if name.lower() not in _OF_THE_RAW_BODY]
        return httpx2.Response(raw.status_code, headers=headers, stream=_Body(self._bounded(raw), raw))

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()

    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        clock, host = asyncio.get_running_loop().time, request.url.raw_host
        deadline = clock() + self._connect_seconds
        try:
            async with asyncio.timeout_at(deadline):
                addresses = await self._addresses_of(request.url)
        except TimeoutError:
            raise NotSent("could not be reached: its name did not resolve in time") from None
        if host not in self._pools:
            self._pools[host] = httpx2.AsyncHTTPTransport(verify=self._tls, trust_env=False)
        cause = "no connection was made in time"
        for address in addresses:
            if (seconds := deadline - clock()) <= 0:
                break
            share = seconds if address == addresses[-1] else seconds / 2
            try:
                return await self._pools[host].handle_async_request(_pinned(request, address, share))
            except httpx2.ConnectTimeout:
                continue
            except httpx2.ConnectError as error:
                cause = _why_not_connected(error)
            except httpx2.TransportError:
                raise EgressError("closed the connection, or did not answer in HTTP") from None
        raise NotSent(f"could not be reached: {cause}")

    async def _bounded(self, raw: httpx2.Response) -> AsyncIterator[bytes]:
        """Counts the bytes after decompression, over all the answers of this call."""
        try:
            async with aclosing(raw.aiter_bytes()) as chunks:
                async for chunk in chunks:
                    self._room -= len(chunk)
                    if self._room < 0:
                        limit = self._limits.cite("max_outbound_bytes")
                        self.body_failure = TooLarge(f"answered with more than the limit in bytes, {limit}")
                        raise self.body_failure
                    yield chunk
                    await asyncio.sleep(0)  # One read can inflate to many chunks.
        except httpx2.RequestError:
            self.body_failure = EgressError("sent an answer that is damaged or cut short")
            raise self.body_failure from None


class _Body(httpx2.AsyncByteStream):
    def __init__(self, chunks: AsyncIterator[bytes], raw: httpx2.Response) -> None:
        self._chunks = chunks
        self._raw = raw

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._chunks

    async def aclose(self) -> None:
        await self._raw.aclose()


def _pinned(request: httpx2.Request, address: Address, connect_seconds: float) -> httpx2.Request:
    """The request, sent to the very address that was checked. `Host` and the certificate still go by the name."""
    url, headers = request.url, request.headers.copy()
    headers["Accept-Encoding"] = "gzip"
    if url.userinfo:
        headers.setdefault("Authorization", f"Basic {basic_token(url)}")
    return httpx2.Request(
        request.method,
        url.copy_with(host=str(address), userinfo=b""),
        headers=headers,
        stream=request.stream,
        extensions={"sni_hostname": url.raw_host.decode().rstrip("."), "timeout": {"connect": connect_seconds}},
    )


def basic_token(url: httpx2.URL) -> str:
    return base64.b64encode(f"{url.username}:{url.password}".encode()).decode()


def _why_not_connected(error: BaseException) -> str:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"its TLS certificate is not valid ({cause.verify_message.rstrip('.')})"
        if isinstance(cause, ssl.SSLError):
            return "the TLS handshake failed"
        cause = cause.__cause__ or cause.__context__
    return "nothing accepted the connection"
