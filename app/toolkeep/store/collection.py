"""Finds and deletes blobs that no version, retry record, approval or document holds."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from toolkeep.store import tables
from toolkeep.store.database import Transaction
from toolkeep.store.erase import BATCH_ROWS

BLOB_HOLDERS = (tables.file_versions, tables.call_records, tables.approvals, tables.held_blobs)

_UNHELD = " AND ".join(
    f"""(SELECT true FROM {table.name} AS holder
         WHERE (holder.sha256, holder.tenant_id, holder.backend) = (blobs.sha256, blobs.tenant_id, blobs.backend)
         LIMIT 1) IS NULL"""
    for table in (*BLOB_HOLDERS, tables.document_texts)
)
_NEXT_BLOBS = f"""
    SELECT sha256, created_at < now() - $4::interval AND {_UNHELD} FROM blobs
    WHERE tenant_id = $1 AND backend = $2 AND sha256 > $3 ORDER BY sha256 LIMIT {BATCH_ROWS}
"""
_LOCK_IF_FREE = """
    SELECT free.sha256 FROM unnest($3::bytea[]) AS wanted, LATERAL (
        SELECT sha256 FROM blobs WHERE tenant_id = $1 AND backend = $2 AND sha256 = wanted FOR UPDATE SKIP LOCKED
    ) AS free
"""
_LOCK_UNHELD = f"""
    SELECT sha256 FROM blobs WHERE tenant_id = $1 AND backend = $2 AND sha256 = ANY($3) AND {_UNHELD} FOR UPDATE
"""
_DROP_TEXTS = """
    DELETE FROM document_texts WHERE tenant_id = $1 AND backend = $2 AND source_sha256 = ANY($3) RETURNING sha256
"""
# The foreign keys make this safe beside a call that reuses one of the blobs: one of the two fails, and repeats.
_RELEASE = f"""
    WITH released AS (
        DELETE FROM blobs WHERE tenant_id = $1 AND backend = $2 AND sha256 = ANY($3) AND {_UNHELD}
        RETURNING object_id
    )
    INSERT INTO discarded_objects (tenant_id, object_id, is_purged)
    SELECT $1, object_id, $4 FROM released WHERE object_id IS NOT NULL ON CONFLICT DO NOTHING
"""


class ListedBlob(NamedTuple):
    sha256: bytes
    is_garbage: bool
    """Nothing holds it, and it is older than the grace period."""


async def blobs_after(
    tx: Transaction, tenant_id: UUID, backend: str, sha256: bytes, grace: timedelta
) -> list[ListedBlob]:
    """The next batch, in the order of their hashes."""
    return [ListedBlob(*row) for row in await tx.rows(_NEXT_BLOBS, tenant_id, backend, sha256, grace)]


async def lock_free_blobs(tx: Transaction, tenant_id: UUID, backend: str, hashes: Sequence[bytes]) -> list[bytes]:
    """Locks and returns those that no other transaction has locked. It never waits."""
    return [row[0] for row in await tx.rows(_LOCK_IF_FREE, tenant_id, backend, hashes)]


async def release_blobs(
    tx: Transaction, tenant_id: UUID, backend: str, hashes: Sequence[bytes], *, is_purged: bool
) -> None:
    """Deletes those that nothing holds, with the texts of those that are documents, and queues their objects."""
    # Once a document is locked, no text can be added to it and be missed here.
    if unheld := [row[0] for row in await tx.rows(_LOCK_UNHELD, tenant_id, backend, hashes)]:
        texts = [row[0] for row in await tx.rows(_DROP_TEXTS, tenant_id, backend, unheld)]
        await tx.execute(_RELEASE, tenant_id, backend, unheld + texts, is_purged)
