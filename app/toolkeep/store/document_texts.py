"""The rows that say which blob holds a document's text."""

from collections.abc import Collection, Mapping
from typing import NamedTuple
from uuid import UUID

from toolkeep.core.access import Backend
from toolkeep.store.collection import release_blobs
from toolkeep.store.database import Transaction
from toolkeep.store.erase import BATCH_ROWS

_FIND = """
    SELECT kept.* FROM unnest($3::bytea[]) AS wanted, LATERAL (
        SELECT source_sha256, extractor, version, sha256, size FROM document_texts
        WHERE tenant_id = $1 AND backend = $2 AND source_sha256 = wanted OFFSET 0
    ) AS kept
"""
_ADD = """
    INSERT INTO document_texts (tenant_id, backend, source_sha256, extractor, version, sha256, size)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING
"""
_FORGET = "DELETE FROM document_texts WHERE tenant_id = $1 AND backend = $2 AND sha256 = ANY($3)"
_OUTDATED = f"""
    SELECT sha256 FROM document_texts JOIN unnest($3::text[], $4::int[]) AS known (extractor, latest) USING (extractor)
    WHERE tenant_id = $1 AND backend = $2 AND version < latest LIMIT {BATCH_ROWS}
"""


class TextKey(NamedTuple):
    source_sha256: bytes
    extractor: str
    version: int


class TextBlob(NamedTuple):
    sha256: bytes
    size: int


async def find_texts(
    tx: Transaction, tenant_id: UUID, backend: Backend, sources: Collection[bytes]
) -> dict[TextKey, TextBlob]:
    rows = await tx.rows(_FIND, tenant_id, backend, list(sources))
    return {TextKey(*row[:3]): TextBlob(*row[3:]) for row in rows}


async def add_text(tx: Transaction, tenant_id: UUID, backend: Backend, key: TextKey, blob: TextBlob) -> None:
    """Raises `ReferenceBroken` if either blob has gone."""
    await tx.execute(_ADD, tenant_id, backend, *key, *blob)


async def forget_texts(tx: Transaction, tenant_id: UUID, backend: Backend, hashes: Collection[bytes]) -> None:
    """Deletes the texts that have these hashes, and queues their objects."""
    await tx.execute(_FORGET, tenant_id, backend, list(hashes))
    await release_blobs(tx, tenant_id, backend, list(hashes), is_purged=False)


async def forget_some_outdated(tx: Transaction, tenant_id: UUID, backend: Backend, latest: Mapping[str, int]) -> bool:
    """`latest` has each extractor's version. A later one stays, since it is that of a replica that was upgraded."""
    rows = await tx.rows(_OUTDATED, tenant_id, backend, list(latest), list(latest.values()))
    if rows:
        await forget_texts(tx, tenant_id, backend, [row[0] for row in rows])
    return bool(rows)
