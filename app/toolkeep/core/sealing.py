"""Authenticated encryption under the service's secret key."""

import base64
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF


class Sealer:
    """Seals with the first secret and opens with any. A sealed text opens only for the same `purpose`."""

    def __init__(self, secrets: Sequence[str]) -> None:
        self._ciphers = [
            AESSIV(HKDF(SHA256(), 64, salt=None, info=b"toolkeep sealing").derive(secret.encode()))
            for secret in secrets
        ]

    def seal(self, purpose: str, data: bytes) -> str:
        sealed = self._ciphers[0].encrypt(data, [purpose.encode()])
        return base64.urlsafe_b64encode(sealed).decode().rstrip("=")

    def open(self, purpose: str, text: str) -> bytes | None:
        for cipher in self._ciphers:
            try:
                return cipher.decrypt(base64.urlsafe_b64decode(text + "=="), [purpose.encode()])
            except (InvalidTag, ValueError):
                continue
        return None
