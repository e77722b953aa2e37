"""Something that a row keeps and that may quote files. When it is large, it goes where the workspace's files are."""

from typing import NamedTuple

from toolkeep.core.access import Backend
from toolkeep.core.limits import KIB
from toolkeep.store.database import TenantDb
from toolkeep.vfs.blobs import Blobs, digest

_INLINE_BYTES = 16 * KIB


class Payload(NamedTuple):
    inline: bytes | None
    sha256: bytes | None

    @classmethod
    async def store(cls, db: TenantDb, blobs: Blobs, backend: Backend, body: bytes) -> "Payload":
        if len(body) <= _INLINE_BYTES:
            return cls(body, None)
        sha256 = digest(body)
        await blobs.put(db, backend, {sha256: body})
        return cls(None, sha256)

    async def load(self, db: TenantDb, blobs: Blobs, backend: Backend) -> bytes:
        if self.sha256 is None:
            return self.inline or b""
        return (await blobs.get(db, backend, [self.sha256]))[self.sha256].data
