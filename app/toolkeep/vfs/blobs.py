"""Immutable content, identified by SHA-256 within a tenant and a backend."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Protocol

import structlog

from toolkeep.core.access import Backend
from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.limits import MIB
from toolkeep.core.offload import offload
from toolkeep.store.database import TenantDb
from toolkeep.telemetry.metrics import STORAGE_FAILURES
from toolkeep.vfs.cache import Blob, Cache
from toolkeep.vfs.changes import FileEntry

CHUNK_BYTES = 8 * MIB
CHUNK_FILES = 512

log = structlog.get_logger()


class DamagedContent(StorageUnavailable):
    """The store answered, but without sound content for these hashes."""

    def __init__(self, hashes: set[bytes]) -> None:
        super().__init__("file's content")
        self.hashes = hashes


class BlobStore(Protocol):
    """Both methods raise `StorageUnavailable` when the store does not answer."""

    async def put(self, db: TenantDb, contents: Mapping[bytes, bytes]) -> None:
        """Stores each content under its hash, unless it is there already.

        The rows need not be on disk yet. A commit that points to them flushes them too, and its foreign key
        fails if a crash or a purge has taken one away in the meantime.
        """

    async def get(self, db: TenantDb, hashes: Collection[bytes]) -> dict[bytes, bytes]:
        """The content of those of the hashes that are stored."""


class Blobs:
    """The configured stores, behind one cache."""

    def __init__(self, stores: Mapping[Backend, BlobStore], cache: Cache) -> None:
        self._stores = stores
        self.cache = cache

    async def put(
        self, db: TenantDb, backend: Backend, contents: Mapping[bytes, bytes], *, if_room: bool = False
    ) -> None:
        if contents:
            await self.store(backend).put(db, contents)
            await self.remember(db, contents, if_room=if_room)

    async def get(
        self, db: TenantDb, backend: Backend, hashes: Collection[bytes], *, scan_began: int | None = None
    ) -> dict[bytes, Blob]:
        found = self.cache.get(Blob, db.tenant_id, hashes)
        if len(found) < len(hashes) and (missing := set(hashes).difference(found)):
            contents = await self.store(backend).get(db, missing)
            if lost := missing - contents.keys():
                raise damaged(db, lost)
            found |= await self.remember(db, contents, scan_began)
        return found

    async def remember(
        self, db: TenantDb, contents: Mapping[bytes, bytes], scan_began: int | None = None, *, if_room: bool = False
    ) -> dict[bytes, Blob]:
        """Caches content that is in the store. With `if_room`, nothing else is dropped for its sake."""
        size = sum(map(len, contents.values()))
        blobs = await offload(size, lambda: {sha256: Blob.of(data) for sha256, data in contents.items()})
        for sha256, blob in blobs.items():
            if if_room:
                self.cache.offer(db.tenant_id, sha256, blob)
            else:
                self.cache.put(db.tenant_id, sha256, blob, spare_since=scan_began)
        return blobs

    def has(self, backend: Backend) -> bool:
        return backend in self._stores

    def store(self, backend: Backend) -> BlobStore:
        if backend not in self._stores:
            log.error("a workspace is on S3, but TOOLKEEP_S3_BUCKET is not set")
            raise StorageUnavailable("object store")
        return self._stores[backend]


def damaged(db: TenantDb, hashes: set[bytes]) -> DamagedContent:
    STORAGE_FAILURES.labels("damaged_blob").inc()
    log.error("blobs are missing or damaged", tenant_id=str(db.tenant_id), sha256=min(hashes).hex())
    return DamagedContent(hashes)


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def intact(contents: Mapping[bytes, bytes | None]) -> dict[bytes, bytes]:
    """Those of the contents that are there, and have the hash that they are listed under."""
    return {sha256: data for sha256, data in contents.items() if data is not None and digest(data) == sha256}


def in_chunks(entries: Iterable[FileEntry], first_bytes: int = CHUNK_BYTES) -> Iterator[list[FileEntry]]:
    """Runs of entries whose content is a reasonable amount to hold at once, growing from `first_bytes`."""
    chunk: list[FileEntry] = []
    room = budget = first_bytes
    for entry in entries:
        chunk.append(entry)
        room -= entry.size
        if room <= 0 or len(chunk) == CHUNK_FILES:
            yield chunk
            chunk = []
            room = budget = min(budget * 4, CHUNK_BYTES)
    if chunk:
        yield chunk
