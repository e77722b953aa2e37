"""A tag is the sealed hash of an erasure's selector. By it, a repeat finds the versions that the first had to leave.

Without the secret key, no guess can be tested against a tag. So a move opens it, and seals it again under the new key.
"""

from uuid import UUID

from toolkeep.core.hashing import sha256
from toolkeep.core.sealing import Sealer
from toolkeep.erasure.models import NewErasure


class Tags:
    def __init__(self, sealer: Sealer, tenant_id: UUID) -> None:
        self._sealer = sealer
        self._purpose = f"erasure tag {tenant_id}"

    def of(self, request: NewErasure) -> list[str]:
        """Under each secret, the present one first."""
        digest = sha256(request.model_dump_json(exclude={"dry_run"}).encode())
        return self._sealer.seal_with_each(self._purpose, digest)

    def opened(self, tag: str | None) -> bytes | None:
        return self._sealer.open(self._purpose, tag) if tag else None

    def sealed(self, digest: bytes | None) -> str | None:
        return self._sealer.seal(self._purpose, digest) if digest else None
