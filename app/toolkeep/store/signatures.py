"""The rows of blobs' search signatures. Each goes when its blob does."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from toolkeep.core.access import Backend
from toolkeep.store.database import Row, Transaction

# The hashes come joined into one value, since the driver takes longer over an array than Postgres over the look-ups.
_EACH = """
    FROM generate_series(0, length($4::bytea) / 32 - 1) AS place, LATERAL (
        SELECT * FROM signatures
        WHERE tenant_id = $1 AND backend = $2 AND sha256 = substr($4, place * 32 + 1, 32) AND extractor = $5
          AND extractor_version = $6 AND version = $3 LIMIT 1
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

Extractor = tuple[str, int]
"""The name and version of what made a text."""
SignatureKey = tuple[bytes, str, int]
"""A blob's hash, and its extractor."""


class Shelf(NamedTuple):
    """Whose signatures are meant, and which version of them."""

    tenant_id: UUID
    backend: Backend
    version: int


async def get_signatures(tx: Transaction, shelf: Shelf, extractor: Extractor, hashes: Iterable[bytes]) -> list[Row]:
    """For each that is stored: its place among `hashes`, and then its fields."""
    query = f"SELECT place, bits, blocks, has_secrets, gap {_EACH}"
    return await tx.rows(query, *shelf, b"".join(hashes), *extractor)


async def signed_among(tx: Transaction, shelf: Shelf, extractor: Extractor, hashes: Iterable[bytes]) -> set[int]:
    """The places of the hashes that have a signature."""
    return {row[0] for row in await tx.rows(f"SELECT place {_EACH}", *shelf, b"".join(hashes), *extractor)}


async def put_signatures(tx: Transaction, shelf: Shelf, signatures: Mapping[SignatureKey, Sequence[Any]]) -> None:
    await tx.execute(_PUT, *shelf, *zip(*signatures, strict=True), *zip(*signatures.values(), strict=True))
