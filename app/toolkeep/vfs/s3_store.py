"""Blobs as objects. Postgres holds the pointers, and an object is written before its pointer."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.ids import new_id
from toolkeep.core.offload import offload
from toolkeep.store.database import ReferenceBroken, TenantDb
from toolkeep.vfs.blobs import digest
from toolkeep.vfs.bucket import Bucket

_FIND = "SELECT sha256, object_id FROM blobs WHERE tenant_id = $1 AND backend = 's3' AND sha256 = ANY($2)"
# When two calls upload the same content at once, the loser's object is queued for removal. So is one that
# took so long that the collector may have taken it for an orphan: its call's commit then fails, and it starts over.
_POINT = """
    WITH pointed AS (
        INSERT INTO blobs (tenant_id, backend, sha256, size, object_id)
        SELECT $1, 's3', * FROM unnest($2::bytea[], $3::bigint[], $4::uuid[]) AS new (sha256, size, object_id)
        WHERE coalesce(object_id >= (SELECT swept_below FROM tenants WHERE tenant_id = $1 FOR KEY SHARE), true)
        ON CONFLICT DO NOTHING RETURNING object_id
    )
    INSERT INTO discarded_objects (tenant_id, object_id)
    SELECT $1, spare FROM (SELECT unnest($4::uuid[]) EXCEPT SELECT object_id FROM pointed) AS lost (spare)
    ON CONFLICT DO NOTHING
"""


class S3Store:
    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket

    async def put(self, db: TenantDb, contents: Mapping[bytes, bytes]) -> None:
        async with db.transaction() as tx:
            stored = {row["sha256"] for row in await tx.rows(_FIND, db.tenant_id, list(contents))}
        objects = {sha256: new_id() for sha256 in sorted(contents.keys() - stored)}
        if not objects:
            return
        await self._bucket.put(db.tenant_id, {name: contents[sha256] for sha256, name in objects.items()})
        sizes = [len(contents[sha256]) for sha256 in objects]
        try:
            async with db.transaction(durable=False) as tx:
                await tx.execute(_POINT, db.tenant_id, list(objects), sizes, list(objects.values()))
        except ReferenceBroken:  # The tenant was purged during the upload.
            with suppress(StorageUnavailable):
                await self._bucket.delete(db.tenant_id, list(objects.values()))
            raise

    async def get(self, db: TenantDb, hashes: Collection[bytes]) -> dict[bytes, bytes]:
        async with db.transaction() as tx:
            rows = await tx.rows(_FIND, db.tenant_id, list(hashes))
        fetched = await self._bucket.get(db.tenant_id, [row["object_id"] for row in rows])

        def intact() -> dict[bytes, bytes]:
            pairs = zip(rows, fetched, strict=True)
            return {row["sha256"]: data for row, data in pairs if data is not None and digest(data) == row["sha256"]}

        return await offload(sum(len(data or b"") for data in fetched), intact)
