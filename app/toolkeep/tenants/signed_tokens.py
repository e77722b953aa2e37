"""A short-lived token as text: a JWT that names its key and says how it narrows that key.

Whoever has one can read it, so it holds no secret.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

import jwt
import orjson
from jwt.algorithms import HMACAlgorithm

from toolkeep.core.access import Token
from toolkeep.core.sealing import derived_key

_ALGORITHM = "HS256"
_KEY_BYTES = 32


class SignedToken(NamedTuple):
    tenant_id: UUID
    key_id: UUID
    token: Token


class _WithOwnKey(HMACAlgorithm):
    """Skips PyJWT's check that the secret is not a public key, which takes longer than signing does."""

    def prepare_key(self, key: str | bytes) -> bytes:
        assert isinstance(key, bytes)
        return key


class TokenSigner:
    """Signs with the first secret and accepts any."""

    def __init__(self, secrets: Sequence[str]) -> None:
        self._keys = [derived_key(secret, "tokens 1", _KEY_BYTES) for secret in secrets]
        self._jws = jwt.PyJWS(algorithms=[])
        self._jws.register_algorithm(_ALGORITHM, _WithOwnKey(HMACAlgorithm.SHA256))

    def sign(self, signed: SignedToken) -> str:
        token = signed.token
        claims: dict[str, Any] = {
            "sub": token.subject,
            "exp": token.expires_at,
            "tenant": signed.tenant_id.hex,
            "key": signed.key_id.hex,
        }
        narrowing = {
            "scopes": token.scopes,
            "workspaces": token.workspace_ids and [each.hex for each in token.workspace_ids],
            "policy": token.policy,
            "labels": dict(token.labels),
            "session": token.session_id,
        }
        claims |= {name: value for name, value in narrowing.items() if value}
        return self._jws.encode(orjson.dumps(claims), self._keys[0], _ALGORITHM)

    def read(self, text: str) -> SignedToken | None:
        """None unless this service signed it. It may have expired: the caller checks that."""
        if not text.startswith("eyJ"):  # As every JWT does, and no key.
            return None
        for key in self._keys:
            try:
                claims = orjson.loads(self._jws.decode(text, key, [_ALGORITHM]))
            except jwt.InvalidTokenError:
                continue
            token = Token(
                subject=claims["sub"],
                expires_at=claims["exp"],
                scopes=tuple(claims.get("scopes", ())) or None,
                workspace_ids=tuple(map(UUID, claims.get("workspaces", ()))) or None,
                policy=claims.get("policy"),
                labels=tuple(claims.get("labels", {}).items()),
                session_id=claims.get("session"),
            )
            return SignedToken(UUID(claims["tenant"]), UUID(claims["key"]), token)
        return None
