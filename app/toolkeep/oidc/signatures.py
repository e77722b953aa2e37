"""Checks a JWT against an issuer's public keys. No I/O."""

import time
from contextlib import suppress
from typing import Any

import jwt
from jwt.types import Options

from toolkeep.core.errors import quote
from toolkeep.oidc.errors import BadToken

_ALGORITHMS_OF_KEY = {
    "RSA": ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    "EC P-256": ("ES256",),
    "EC P-384": ("ES384",),
    "EC P-521": ("ES512",),
    "OKP Ed25519": ("EdDSA",),
}
_ALGORITHMS = [name for names in _ALGORITHMS_OF_KEY.values() for name in names]
_PUBLIC_MEMBERS = ("kty", "kid", "n", "e", "crv", "x", "y")  # Private ones can take seconds to load.
_LONGEST_TOKEN = 32_000
# A tenant chooses its issuer's keys, and these two keep it from making a check slow.
_LONGEST_EXPONENT = 8
_MOST_KEYS_TRIED = 4
_CLOCK_SKEW_SECONDS = 60
_CHECKS: Options = {
    "require": ["iss", "aud", "sub", "exp"],
    "verify_iss": True,
    "verify_aud": True,
    "verify_sub": False,  # `subject_in` does, and says what is wrong.
    "verify_exp": True,
    "verify_nbf": True,
    "verify_iat": False,
}


def signing_keys(published: list[dict[str, Any]]) -> list[jwt.PyJWK]:
    """One for each key and algorithm. It passes over keys that are symmetric, weak, damaged or for encryption."""
    keys = []
    for each in published:
        kind = "RSA" if each.get("kty") == "RSA" else f"{each.get('kty')} {each.get('crv')}"
        if each.get("use", "sig") != "sig" or len(str(each.get("e"))) > _LONGEST_EXPONENT:
            continue
        for algorithm in _ALGORITHMS_OF_KEY.get(kind, ()):
            if each.get("alg", algorithm) == algorithm:
                with suppress(jwt.PyJWTError, ValueError, TypeError):
                    key = jwt.PyJWK({name: each[name] for name in _PUBLIC_MEMBERS if name in each}, algorithm)
                    if not key.Algorithm.check_key_length(key.key):
                        keys.append(key)
    return keys


class UnverifiedToken:
    """A JWT that would be acceptable if its signature is good. Any other raises `BadToken`, and costs no request."""

    def __init__(self, text: str, issuer: str, audience: str) -> None:
        if len(text) > _LONGEST_TOKEN:
            raise BadToken(f"is longer than {_LONGEST_TOKEN} characters")
        self._text = text
        try:
            options: Options = {**_CHECKS, "verify_signature": False}
            spellings = [issuer.rstrip("/"), issuer.rstrip("/") + "/"]  # Both have the same discovery document.
            parts = jwt.decode_complete(
                text, options=options, issuer=spellings, audience=audience, leeway=_CLOCK_SKEW_SECONDS
            )
        except jwt.InvalidAudienceError:
            raise BadToken(f"is for another audience than {quote(audience, 500)}") from None
        except jwt.InvalidIssuerError:
            raise BadToken(f"is from another issuer than {quote(issuer)}") from None
        except jwt.MissingRequiredClaimError as error:
            raise BadToken(f"has no {error.claim} claim") from None
        except jwt.ExpiredSignatureError:
            raise BadToken("has expired") from None
        except jwt.ImmatureSignatureError:
            raise BadToken("is not valid yet") from None
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError):
            raise BadToken("is not a well-formed, signed JWT") from None
        self._header, self._claims = parts["header"], parts["payload"]
        if int(self._claims["exp"]) <= time.time():  # The allowance for clocks is for a token's start alone.
            raise BadToken("has expired")
        if self._header.get("alg") not in _ALGORITHMS:
            raise BadToken(f"is not signed with one of {', '.join(_ALGORITHMS)}")

    def claims_if_signed_by(self, keys: list[jwt.PyJWK]) -> dict[str, Any] | None:
        algorithm, key_id = self._header["alg"], self._header.get("kid")
        fitting = [key for key in keys if key.algorithm_name == algorithm]
        if key_id is not None:  # An issuer with one key may name it in its tokens alone.
            fitting = [key for key in fitting if key.key_id in (None, key_id)]
        for key in fitting[:_MOST_KEYS_TRIED]:
            with suppress(jwt.PyJWTError):
                jwt.PyJWS().decode(self._text, key, _ALGORITHMS)
                return dict(self._claims)
        return None
