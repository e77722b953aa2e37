"""Documents' texts on a workspace's backend. Each is a blob, so it is stored, checked and deleted like any other."""

from collections.abc import Collection
from uuid import UUID

from toolkeep.core.access import Backend
from toolkeep.core.offload import offload
from toolkeep.derived.shown import pack, unpack
from toolkeep.documents.extraction import Extraction
from toolkeep.documents.kinds import KINDS, Kind
from toolkeep.store.collection import release_blobs
from toolkeep.store.database import Database, ReferenceBroken, TenantDb
from toolkeep.store.document_texts import TextBlob, TextKey, add_text, find_texts, forget_some_outdated, forget_texts
from toolkeep.vfs.blobs import BlobStore, digest


def key_of(source_sha256: bytes, kind: Kind) -> TextKey:
    return TextKey(source_sha256, kind.name, kind.version)


class KeptTexts:
    """Those of one tenant, on one backend."""

    def __init__(self, db: TenantDb, backend: Backend, store: BlobStore) -> None:
        self._db = db
        self._backend = backend
        self._store = store

    async def find(self, sources: Collection[bytes]) -> dict[TextKey, TextBlob]:
        async with self._db.transaction() as tx:
            return await find_texts(tx, self._db.tenant_id, self._backend, sources)

    async def fetch(self, hashes: Collection[bytes]) -> dict[bytes, Extraction]:
        """A text that is lost or damaged is left out, and forgotten so that it can be stored again."""
        found = await self._store.get(self._db, hashes)
        if lost := set(hashes).difference(found):
            async with self._db.transaction() as tx:
                await forget_texts(tx, self._db.tenant_id, self._backend, lost)
        size = sum(map(len, found.values()))
        return await offload(size, lambda: {sha256: unpack(data) for sha256, data in found.items()})

    async def keep(self, source_sha256: bytes, kind: Kind, extraction: Extraction) -> None:
        data = pack(extraction, source_sha256, kind)
        blob = TextBlob(await offload(len(data), digest, data), len(data))
        try:
            await self._store.put(self._db, {blob.sha256: data})
            async with self._db.transaction(durable=False) as tx:
                await add_text(tx, self._db.tenant_id, self._backend, key_of(source_sha256, kind), blob)
        except ReferenceBroken:  # The document was purged in the meantime, so its text must not stay either.
            async with self._db.transaction() as tx:
                await release_blobs(tx, self._db.tenant_id, self._backend, [blob.sha256], is_purged=True)


async def forget_outdated_texts(db: Database, tenant_id: UUID) -> None:
    """Deletes what earlier versions of the extractors made."""
    latest = {kind.name: kind.version for kind in KINDS}
    for backend in ("postgres", "s3"):
        more = True
        while more:
            async with db.transaction(tenant_id) as tx:
                more = await forget_some_outdated(tx, tenant_id, backend, latest)
