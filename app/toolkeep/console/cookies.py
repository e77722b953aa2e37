"""The cookie of a sign-in, the state of one that is under way, and the proof that a form came from our pages."""

import hashlib
import hmac
import json
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from starlette.requests import Request
from starlette.responses import Response

from toolkeep.console.rendering import HOME
from toolkeep.core.sealing import Sealer

SIGNED_IN = "toolkeep_console"
VISITOR = "toolkeep_visitor"
"""Random, and only there for the sign-in form's proof, and the state of a sign-on, to be tied to."""
ASK_AGAIN = "toolkeep_ask_again"
"""Set when a person was refused, so that the issuer lets them choose another account."""

SIGN_IN_SECONDS = 12 * 3600
LONGEST_COOKIE = 4000

_SIGN_ON_SECONDS = 15 * 60
_LONGEST_ONWARD = 600  # Issuers limit the length of `state`.


@dataclass(frozen=True, slots=True)
class Person:
    """Someone who signed in through the issuer."""

    subject: str
    marks: list[str]
    """Of the values in TOOLKEEP_OIDC_ROLES that they matched."""


@dataclass(frozen=True, slots=True)
class SignIn:
    id: UUID
    holder: bytes | Person
    """A token's hash, or a person."""
    expires_at: datetime


class Cookies:
    """A sign-in holds its holder, sealed. Each request looks up what that may do, and whether it was signed out."""

    def __init__(self, sealer: Sealer) -> None:
        self._sealer = sealer

    def sign_in(self, token_hash: bytes, now: float | None = None) -> str:
        ends = (time.time() if now is None else now) + SIGN_IN_SECONDS
        return self._seal("console sign-in", ends, secrets.token_bytes(16) + token_hash)

    def sign_in_person(self, person: Person, seconds: int) -> str:
        holder = json.dumps([person.subject, person.marks], ensure_ascii=False).encode()
        return self._seal("console person", time.time() + seconds, secrets.token_bytes(16) + holder)

    def open(self, cookie: str) -> SignIn | None:
        """None if the cookie is not ours, or has expired."""
        of_token = self._open("console sign-in", cookie)
        if (opened := of_token or self._open("console person", cookie)) is None:
            return None
        ends, data = opened
        return SignIn(UUID(bytes=data[:16]), data[16:] if of_token else Person(*json.loads(data[16:])), ends)

    def begin_sign_on(self, visitor: str, onward: str) -> tuple[bytes, str]:
        """A new secret, and the OAuth `state` that carries it to the callback, hidden and for this browser alone."""
        secret, onward = secrets.token_bytes(32), onward if len(onward) <= _LONGEST_ONWARD else HOME
        purpose = f"console sign-on {_digest(visitor).hex()}"
        return secret, self._seal(purpose, time.time() + _SIGN_ON_SECONDS, secret + onward.encode())

    def open_sign_on(self, visitor: str, state: str) -> tuple[bytes, str] | None:
        """The secret and the page to go on to. None if the state is not this browser's, or has expired."""
        opened = self._open(f"console sign-on {_digest(visitor).hex()}", state)
        return opened and (opened[1][:32], opened[1][32:].decode())

    def proof(self, cookie: str) -> str:
        return self._sealer.seal("console form", _digest(cookie))

    def proves(self, proof: str, cookie: str) -> bool:
        return bool(cookie) and hmac.compare_digest(self._sealer.open("console form", proof) or b"", _digest(cookie))

    def _seal(self, purpose: str, ends: float, data: bytes) -> str:
        return self._sealer.seal(purpose, int(ends).to_bytes(8) + data)

    def _open(self, purpose: str, text: str) -> tuple[datetime, bytes] | None:
        opened = self._sealer.open(purpose, text)
        if not opened or (ends := int.from_bytes(opened[:8])) <= time.time():
            return None
        return datetime.fromtimestamp(ends, UTC), opened[8:]


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    """An empty value removes it. Lax, so that a link to an approval works from a chat or an email."""
    # These headers need no trust: a false one can only keep the sender's own cookie off plain HTTP.
    schemes = (request.url.scheme, request.headers.get("x-forwarded-proto", ""), request.headers.get("origin", ""))
    response.set_cookie(
        name,
        value,
        max_age=SIGN_IN_SECONDS if value else 0,
        path=HOME,
        secure=any(scheme.lower().startswith("https") for scheme in schemes),
        httponly=True,
        samesite="lax",
    )


def _digest(cookie: str) -> bytes:
    return hashlib.sha256(cookie.encode()).digest()
