"""What an issuer publishes about itself, and the bounded requests that fetch it."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

import httpx2
from pydantic import AfterValidator, BaseModel, ValidationError

from toolkeep.core.errors import location
from toolkeep.core.limits import KIB, Limits
from toolkeep.egress.addresses import Network, literal_address, parse_url
from toolkeep.egress.errors import EgressError, TooLarge
from toolkeep.egress.guard import Guard
from toolkeep.oidc.errors import IssuerUnavailable

M = TypeVar("M", bound=BaseModel)

_LARGEST_ANSWER = 128 * KIB
_SECONDS_TO_ANSWER = 5
_LONGEST_ISSUER = 500


def _endpoint(text: str) -> str:
    url = parse_url(text)
    address = literal_address(url)
    if url.scheme != "https" and not (url.host == "localhost" or (address and address.is_loopback)):
        raise ValueError("must start with https://, unless its host is loopback")
    return str(url)


def issuer_url(text: str) -> str:
    """Keeps the spelling, since issuers are compared as text. Raises `ValueError`."""
    text = text.strip()
    if parse_url(_endpoint(text)).userinfo or "?" in text or "#" in text:
        raise ValueError("must have no query, fragment, user or password")
    if len(text) > _LONGEST_ISSUER:
        raise ValueError(f"is longer than {_LONGEST_ISSUER} characters")
    if "/.well-known/" in text:
        raise ValueError("must be the issuer's own URL, which ends before /.well-known/")
    return text


Endpoint = Annotated[str, AfterValidator(_endpoint)]


class Discovery(BaseModel):
    """The parts of /.well-known/openid-configuration that are used here."""

    issuer: str
    jwks_uri: Endpoint
    authorization_endpoint: Endpoint | None = None
    token_endpoint: Endpoint | None = None
    userinfo_endpoint: Endpoint | None = None
    scopes_supported: list[str] | None = None
    token_endpoint_auth_methods_supported: list[str] | None = None


class KeySet(BaseModel):
    keys: list[dict[str, Any]]


def issuer_guard(allowed: Sequence[Network]) -> Guard:
    """Apart from that of the tools, so that a tenant's outbound calls never hold up the check of a token."""
    return Guard(allowed, Limits(max_outbound_bytes=_LARGEST_ANSWER))


class Connection:
    """Requests to one issuer on behalf of one tenant. Its methods raise `IssuerUnavailable`."""

    def __init__(self, guard: Guard, tenant: str, issuer: str) -> None:
        self._guard = guard
        self._tenant = tenant
        self.issuer = issuer

    async def send(self, url: str, headers: Mapping[str, str], body: bytes | None = None) -> httpx2.Response:
        sent = {"Accept": "application/json", **headers}
        try:
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                return await self._guard.request(self._tenant, _SECONDS_TO_ANSWER, parse_url(url), sent, body)
        except TimeoutError:
            cause = f"did not answer in {_SECONDS_TO_ANSWER} seconds"
        except TooLarge:
            cause = f"answered with more than {_LARGEST_ANSWER // KIB} KiB"
        except EgressError as error:
            cause = str(error)
        raise IssuerUnavailable(self.issuer, cause)

    async def get(self, url: str, model: type[M], what: str, headers: Mapping[str, str] | None = None) -> M:
        return self.read(await self.send(url, headers or {}), model, what)

    def read(self, response: httpx2.Response, model: type[M], what: str, status: int = 200) -> M:
        if response.status_code != status:
            raise IssuerUnavailable(self.issuer, f"answered {response.status_code} when asked for {what}")
        try:
            return model.model_validate_json(response.content.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            fault = error.errors()[0]
            reason = f"{location(fault['loc'])}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": ")
            raise IssuerUnavailable(self.issuer, f"sent {what} in a form that cannot be used ({reason})") from None
