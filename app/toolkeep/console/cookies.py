"""The cookie that stands for a sign-in, and the proof that a form came from one of our pages."""

import hashlib
import hmac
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
"""Random, and only there for the sign-in form's proof to be tied to."""

SIGN_IN_SECONDS = 12 * 3600


@dataclass(frozen=True, slots=True)
class SignIn:
    id: UUID
    token_hash: bytes
    expires_at: datetime


class Cookies:
    """A sign-in holds a token's hash, sealed. Each request looks that up again, and whether it was signed out."""

    def __init__(self, sealer: Sealer) -> None:
        self._sealer = sealer

    def sign_in(self, token_hash: bytes, now: float | None = None) -> str:
        ends = int((time.time() if now is None else now) + SIGN_IN_SECONDS)
        return self._sealer.seal("console sign-in", ends.to_bytes(8) + secrets.token_bytes(16) + token_hash)

    def open(self, cookie: str) -> SignIn | None:
        """None if the cookie is not ours, or has expired."""
        opened = self._sealer.open("console sign-in", cookie)
        if not opened or (ends := int.from_bytes(opened[:8])) <= time.time():
            return None
        return SignIn(UUID(bytes=opened[8:24]), opened[24:], datetime.fromtimestamp(ends, UTC))

    def proof(self, cookie: str) -> str:
        return self._sealer.seal("console form", _digest(cookie))

    def proves(self, proof: str, cookie: str) -> bool:
        return bool(cookie) and hmac.compare_digest(self._sealer.open("console form", proof) or b"", _digest(cookie))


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
