"""Lets requests out: to public or listed addresses only, and a bounded number for each tenant."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import cached_property, partial
from weakref import WeakValueDictionary

import httpx2

from toolkeep import __version__
from toolkeep.core.limits import Limits
from toolkeep.egress.addresses import Address, Network, is_allowed, literal_address
from toolkeep.egress.errors import AddressNotAllowed, NotSent
from toolkeep.egress.resolving import resolve
from toolkeep.egress.transport import GuardedTransport

USER_AGENT = f"Toolkeep/{__version__}"

_CONNECT_SECONDS = 10
_LOOK_UP_SECONDS = 3
_LOOKUPS_PER_TENANT = 4


class Guard:
    def __init__(self, allowed: Sequence[Network], limits: Limits) -> None:
        self._allowed = allowed
        self.limits = limits
        self._calls: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._lookups: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def refuses_outright(self, url: httpx2.URL) -> bool:
        """Whether the URL spells out an address that is not allowed. A name is checked on each request."""
        address = literal_address(url)
        return address is not None and not is_allowed(address, self._allowed)

    async def refuses(self, tenant: str, url: httpx2.URL) -> bool:
        """As `refuses_outright`, and also for a name that now resolves only to such addresses."""
        try:
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                await self._addresses(tenant, url)
        except (NotSent, TimeoutError) as error:
            return isinstance(error, AddressNotAllowed)
        return False

    @asynccontextmanager
    async def transport(self, tenant: str, seconds: float) -> AsyncIterator[GuardedTransport]:
        """The caller stops after `seconds`. Connecting gives up sooner, so that it can say that nothing was sent."""
        calls = self._calls.setdefault(tenant, asyncio.Semaphore(self.limits.max_outbound_calls))
        try:
            async with asyncio.timeout(seconds / 2):
                await calls.acquire()
        except TimeoutError:
            limit = self.limits.cite("max_outbound_calls")
            raise NotSent(f"was not asked: the tenant's outbound calls stayed at the limit, {limit}") from None
        try:
            patience = min(_CONNECT_SECONDS, seconds * 0.4)
            async with GuardedTransport(partial(self._addresses, tenant), self._tls, self.limits, patience) as way:
                yield way
        finally:
            calls.release()

    async def request(
        self,
        tenant: str,
        seconds: float,
        url: httpx2.URL,
        headers: Mapping[str, str],
        body: bytes | None = None,
        *,
        method: str | None = None,
    ) -> httpx2.Response:
        """The whole answer, by default to a GET or, with a body, a POST. Follows no redirect. Raises `EgressError`."""
        request = httpx2.Request(method or ("GET" if body is None else "POST"), url, headers=headers, content=body)
        request.headers.setdefault("User-Agent", USER_AGENT)
        async with self.transport(tenant, seconds) as transport:
            response = await transport.handle_async_request(request)
            try:
                await response.aread()
            finally:
                await response.aclose()
        return response

    async def _addresses(self, tenant: str, url: httpx2.URL) -> list[Address]:
        if literal := literal_address(url):
            found = [literal]
        else:
            lane = self._lookups.setdefault(tenant, asyncio.Semaphore(_LOOKUPS_PER_TENANT))
            found = await resolve(url.raw_host, lane)
        if usable := [address for address in found if is_allowed(address, self._allowed)]:
            return usable
        raise AddressNotAllowed

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx2.create_ssl_context()
