"""The rows of blobs' search signatures. Each goes when its blob does."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from toolkeep.core.access import Backend
from toolkeep.store.database import Row, Transaction

_EACH = """
    FROM unnest($4::bytea[], $5::text[], $6::smallint[]) WITH ORDINALITY AS wanted (hash, name, its_version, n),
    LATERAL (
        SELECT * FROM signatures
        WHERE tenant_id = $1 AND backend = $2 AND sha256 = hash AND extractor = name
          AND extractor_version = its_version AND version = $3 LIMIT 1
    ) AS found
"""
# It passes over a blob that is gone or is being deleted, so it never waits for a purge. All writers keep one order.
_PUT = """
    INSERT INTO signatures (tenant_id, backend, version, sha256, extractor, extractor_version,
                            bits, blocks, has_secrets, gap)
    SELECT $1, $2, $3, new.*
    FROM unnest($4::bytea[], $5::text[], $6::smallint[], $7::bytea[], $8::bytea[], $9::boolean[], $10::text[])
         AS new (hash, name, its_version, bits, blocks, has_secrets, gap),
         LATERAL (SELECT FROM blobs WHERE tenant_id = $1 AND backend = $2 AND sha256 = hash
                  FOR KEY SHARE SKIP LOCKED) AS blob
    ORDER BY hash, name
    ON CONFLICT (tenant_id, backend, sha256, extractor) DO UPDATE SET
        version = excluded.version, extractor_version = excluded.extractor_version, bits = excluded.bits,
        blocks = excluded.blocks, has_secrets = excluded.has_secrets, gap = excluded.gap
    WHERE (signatures.version, signatures.extractor_version) <> (excluded.version, excluded.extractor_version)
"""

SignatureKey = tuple[bytes, str, int]
"""A blob's hash, and the name and version of the extractor that made its text."""


class Shelf(NamedTuple):
    """Whose signatures are meant, and which version of them."""

    tenant_id: UUID
    backend: Backend
    version: int


async def get_signatures(tx: Transaction, shelf: Shelf, keys: Sequence[SignatureKey]) -> list[Row]:
    """For each that is stored: the place of its key among `keys`, and then its fields."""
    return await tx.rows(f"SELECT n - 1, bits, blocks, has_secrets, gap {_EACH}", *shelf, *zip(*keys, strict=True))


async def signed_among(tx: Transaction, shelf: Shelf, keys: Sequence[SignatureKey]) -> set[int]:
    """The places of the keys that have a signature."""
    return {row[0] for row in await tx.rows(f"SELECT n - 1 {_EACH}", *shelf, *zip(*keys, strict=True))}


async def put_signatures(tx: Transaction, shelf: Shelf, signatures: Mapping[SignatureKey, Sequence[Any]]) -> None:
    await tx.execute(_PUT, *shelf, *zip(*signatures, strict=True), *zip(*signatures.values(), strict=True))
