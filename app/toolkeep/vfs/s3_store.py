"""Blobs as objects. Postgres holds the pointers, and an object is written before its pointer."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.ids import new_id
from toolkeep.core.offload import offload
from toolkeep.s3.guard import PrefixShared
from toolkeep.s3.objects import Objects
from toolkeep.store.database import ReferenceBroken, TenantDb
from toolkeep.store.objects import Pointer, add_pointers, find_objects
from toolkeep.vfs.blobs import intact


class S3Store:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects

    async def put(self, db: TenantDb, contents: Mapping[bytes, bytes]) -> None:
        async with db.transaction() as tx:
            stored = await find_objects(tx, db.tenant_id, contents)
        pointers = [Pointer(sha256, len(contents[sha256]), new_id()) for sha256 in sorted(contents.keys() - stored)]
        if not pointers:
            return
        await self._objects.put(db.tenant_id, {each.object_id: contents[each.sha256] for each in pointers})
        try:
            # When two calls upload the same content at once, the loser's object is queued for removal. So is one
            # that took so long that the collector may have taken it for an orphan: that call then starts over.
            async with db.transaction(durable=False) as tx:
                await add_pointers(tx, db.tenant_id, pointers)
        except ReferenceBroken:  # The tenant was purged during the upload.
            with suppress(StorageUnavailable, PrefixShared):
                await self._objects.purge(db.tenant_id, [each.object_id for each in pointers])
            raise

    async def get(self, db: TenantDb, hashes: Collection[bytes]) -> dict[bytes, bytes]:
        async with db.transaction() as tx:
            names = await find_objects(tx, db.tenant_id, hashes)
        fetched = await self._objects.get(db.tenant_id, list(names.values()))
        size = sum(len(data or b"") for data in fetched)
        return await offload(size, intact, dict(zip(names, fetched, strict=True)))
