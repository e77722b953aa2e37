"""Blobs as rows."""

from collections.abc import Collection, Mapping

from toolkeep.store.database import TenantDb

_PUT = """
    INSERT INTO blobs (tenant_id, backend, sha256, size, content) VALUES ($1, 'postgres', $2, $3, $4)
    ON CONFLICT DO NOTHING
"""
_GET = "SELECT sha256, content FROM blobs WHERE tenant_id = $1 AND backend = 'postgres' AND sha256 = ANY($2)"


class PostgresStore:
    async def put(self, db: TenantDb, contents: Mapping[bytes, bytes]) -> None:
        # One order for every writer, so that two of them cannot deadlock.
        rows = [(db.tenant_id, sha256, len(contents[sha256]), contents[sha256]) for sha256 in sorted(contents)]
        async with db.transaction(durable=False) as tx:
            await tx.execute_many(_PUT, rows)

    async def get(self, db: TenantDb, hashes: Collection[bytes]) -> dict[bytes, bytes]:
        async with db.transaction() as tx:
            return {row["sha256"]: row["content"] for row in await tx.rows(_GET, db.tenant_id, list(hashes))}
