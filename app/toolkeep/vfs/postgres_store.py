"""Blobs as rows."""

from collections.abc import Collection, Mapping

from toolkeep.store.blobs import get_contents, put_contents
from toolkeep.store.database import TenantDb


class PostgresStore:
    async def put(self, db: TenantDb, contents: Mapping[bytes, bytes]) -> None:
        async with db.transaction(durable=False) as tx:
            await put_contents(tx, db.tenant_id, contents)

    async def get(self, db: TenantDb, hashes: Collection[bytes]) -> dict[bytes, bytes]:
        async with db.transaction() as tx:
            return await get_contents(tx, db.tenant_id, hashes)
