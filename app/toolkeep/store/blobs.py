"""Blobs' rows, which hold the content itself on the `postgres` backend."""

from collections.abc import Collection, Mapping
from uuid import UUID

from toolkeep.core.access import Backend
from toolkeep.store.database import Transaction

_PUT = """
    INSERT INTO blobs (tenant_id, backend, sha256, size, content) VALUES ($1, 'postgres', $2, $3, $4)
    ON CONFLICT DO NOTHING
"""
_EACH = """
    FROM unnest($3::bytea[]) AS wanted, LATERAL (
        SELECT sha256, content FROM blobs WHERE tenant_id = $1 AND backend = $2 AND sha256 = wanted LIMIT 1
    ) AS blob
"""
_PART = """
    SELECT substring(content FROM $4 FOR $5) FROM blobs
    WHERE tenant_id = $1 AND backend = 'postgres' AND sha256 = $2 AND length(content) = $3
      AND pg_column_compression(content) IS NULL
"""


async def put_contents(tx: Transaction, tenant_id: UUID, contents: Mapping[bytes, bytes]) -> None:
    # One order for every writer, so that two of them cannot deadlock.
    await tx.execute_many(_PUT, [(tenant_id, name, len(contents[name]), contents[name]) for name in sorted(contents)])


async def get_contents(tx: Transaction, tenant_id: UUID, hashes: Collection[bytes]) -> dict[bytes, bytes]:
    rows = await tx.rows(f"SELECT sha256, content {_EACH}", tenant_id, "postgres", list(hashes))
    return {row["sha256"]: row["content"] for row in rows}


async def get_part(tx: Transaction, tenant_id: UUID, sha256: bytes, size: int, part: range) -> bytes | None:
    """None unless the content has this size and is stored uncompressed: only then can Postgres read a part alone."""
    data: bytes | None = await tx.value(_PART, tenant_id, sha256, size, part.start + 1, len(part))
    return data


async def stored(tx: Transaction, tenant_id: UUID, backend: Backend, hashes: Collection[bytes]) -> set[bytes]:
    """Those of the hashes that have a blob."""
    return {row["sha256"] for row in await tx.rows(f"SELECT sha256 {_EACH}", tenant_id, backend, list(hashes))}
