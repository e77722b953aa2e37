"""Authenticated encryption under the service's secret key."""

import base64
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF


def derived_key(secret: str, use: str, size: int) -> bytes:
    """Each use of the secret key has a key of its own."""
    return HKDF(SHA256(), size, salt=None, info=f"toolkeep {use}".encode()).derive(secret.encode())


class Sealer:
    """Seals with the first secret and opens with any. A sealed text opens only for the same `purpose`."""

    def __init__(self, secrets: Sequence[str]) -> None:
        self._ciphers = [AESSIV(derived_key(secret, "sealing", 64)) for secret in secrets]

    def seal(self, purpose: str, data: bytes) -> str:
        return _spelt(self._ciphers[0].encrypt(data, [purpose.encode()]))

    def seal_with_each(self, purpose: str, data: bytes) -> list[str]:
        """What `seal` gives now, and then what it gave under each earlier secret."""
        return [_spelt(cipher.encrypt(data, [purpose.encode()])) for cipher in self._ciphers]

    def open(self, purpose: str, text: str) -> bytes | None:
        for cipher in self._ciphers:
            try:
                sealed = base64.urlsafe_b64decode(text + "==")
                # The decoder passes over stray characters and spare bits, so many texts would give these bytes.
                return cipher.decrypt(sealed, [purpose.encode()]) if _spelt(sealed) == text else None
            except (InvalidTag, ValueError):
                continue
        return None


def _spelt(sealed: bytes) -> str:
    return base64.urlsafe_b64encode(sealed).decode().rstrip("=")
