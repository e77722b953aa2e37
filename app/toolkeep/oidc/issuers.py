"""Keeps issuers' keys for a bounded time, and asks for them at a bounded rate."""

import asyncio
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from time import monotonic
from typing import Any, NamedTuple

import jwt
import structlog

from toolkeep.core.errors import quote
from toolkeep.egress.guard import Guard
from toolkeep.oidc.documents import Connection, Discovery, KeySet
from toolkeep.oidc.errors import BadToken, IssuerUnavailable
from toolkeep.oidc.options import OidcOptions
from toolkeep.oidc.signatures import UnverifiedToken, signing_keys

_PAUSE_SECONDS = 5
_LOOKS_IN_A_BURST = 3
_MOST_KEYS = 64
_MOST_ISSUERS = 1024

Waiting = Callable[[], AbstractContextManager[bool]]
"""Surrounds a wait for an issuer. It gives False if there is no room to wait."""

log = structlog.get_logger()


def _just_wait() -> AbstractContextManager[bool]:
    return nullcontext(True)


@dataclass(frozen=True, slots=True)
class Published:
    discovery: Discovery
    keys: list[jwt.PyJWK]
    asked_at: float


class Verified(NamedTuple):
    claims: dict[str, Any]
    keys_asked_at: float
    """Tells whether the keys that it was checked against are still the latest."""


async def fetch_published(connection: Connection) -> Published:
    """Raises `IssuerUnavailable`."""
    asked_at, base = monotonic(), connection.issuer.rstrip("/")
    discovery = await connection.get(f"{base}/.well-known/openid-configuration", Discovery, "its discovery document")
    if discovery.issuer.removesuffix("/") != base:
        raise IssuerUnavailable(connection.issuer, f"calls itself {quote(discovery.issuer)}")
    listed = (await connection.get(discovery.jwks_uri, KeySet, "its keys")).keys
    if len(listed) > _MOST_KEYS:
        raise IssuerUnavailable(connection.issuer, f"publishes more than {_MOST_KEYS} keys")
    return Published(discovery, signing_keys(listed), asked_at)


class Issuer:
    """All the requests that need its keys share one fetch. After a failure, none is made for a few seconds."""

    def __init__(self, connection: Connection, options: OidcOptions) -> None:
        self._connection = connection
        self._fresh_seconds = options.oidc_keys_seconds
        self._outage_seconds = options.oidc_outage_seconds
        self._pause_seconds = min(_PAUSE_SECONDS, self._fresh_seconds)
        self._published: Published | None = None
        self._fetching: asyncio.Task[None] | None = None
        self._failure: str | None = None
        self._failed_at = self._looks_regained_at = -math.inf

    async def published(self, waiting: Waiting = _just_wait) -> Published:
        """Past half of its time it is fetched again in the background, so a busy issuer's callers never wait."""
        kept = self._published
        age = monotonic() - kept.asked_at if kept else math.inf
        is_known_to_be_down = monotonic() - self._failed_at < self._fresh_seconds + _PAUSE_SECONDS and self._failure
        if age > self._fresh_seconds / 2:
            self._start_fetch()
        if kept and (age < self._fresh_seconds or (is_known_to_be_down and age < self._outage_seconds)):
            return kept
        try:
            return await self._latest(waiting)
        except IssuerUnavailable:
            if kept and age < self._outage_seconds:
                return kept
            raise

    async def verify(self, token: UnverifiedToken, waiting: Waiting = _just_wait) -> Verified:
        """Raises `BadToken` or `IssuerUnavailable`."""
        began = monotonic()
        published = await self.published(waiting)
        claims = token.claims_if_signed_by(published.keys)
        while claims is None and published.asked_at < began:  # The issuer may have made a key since.
            is_fetching = self._fetching is not None or self._look_for_new_keys()
            published = await self._latest(waiting)
            claims = token.claims_if_signed_by(published.keys)
            if not is_fetching:
                break
        if claims is None:
            raise BadToken("is not signed by a key that the issuer publishes")
        return Verified(claims, published.asked_at)

    def _look_for_new_keys(self) -> bool:
        """Anyone can send a token with an unknown key. So a few looks are made at once, and then one in each pause."""
        now = monotonic()
        if self._looks_regained_at - now > (_LOOKS_IN_A_BURST - 1) * self._pause_seconds or not self._start_fetch():
            return False
        self._looks_regained_at = max(now, self._looks_regained_at) + self._pause_seconds
        return True

    def _start_fetch(self) -> bool:
        if self._fetching or monotonic() - self._failed_at < self._pause_seconds:
            return False
        self._fetching = asyncio.create_task(self._fetch())
        return True

    async def _latest(self, waiting: Waiting) -> Published:
        """The outcome of the fetch that is under way, or else of the last one."""
        if fetching := self._fetching:
            with waiting() as has_room:
                if not has_room:
                    raise IssuerUnavailable(self._connection.issuer, "has not answered yet")
                await asyncio.shield(fetching)
        if self._failure:
            raise IssuerUnavailable(self._connection.issuer, self._failure)
        assert self._published
        return self._published

    async def _fetch(self) -> None:
        try:
            self._published, self._failure = await fetch_published(self._connection), None
        except IssuerUnavailable as error:
            self._failure, self._failed_at = error.cause, monotonic()
            log.warning("an OIDC issuer is unavailable", cause=error.message)
        finally:
            self._fetching = None


class Issuers:
    """The issuers that keys trust. Each tenant has its own view of one, so none can use up another's requests."""

    def __init__(self, guard: Guard, options: OidcOptions) -> None:
        self.guard = guard
        self.of = lru_cache(_MOST_ISSUERS)(lambda tenant, url: Issuer(Connection(guard, tenant, url), options))
