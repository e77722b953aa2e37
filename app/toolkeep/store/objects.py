"""The rows that point to S3 objects, and the queue of objects that wait to be deleted."""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from toolkeep.store.database import Transaction
from toolkeep.store.erase import BATCH_ROWS

_FIND = """
    SELECT sha256, object_id FROM unnest($2::bytea[]) AS wanted, LATERAL (
        SELECT sha256, object_id FROM blobs WHERE tenant_id = $1 AND backend = 's3' AND sha256 = wanted LIMIT 1
    ) AS found
"""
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
_ORPHANS = """
    SELECT name FROM unnest($2::uuid[]) AS name
    WHERE (SELECT true FROM blobs WHERE tenant_id = $1 AND object_id = name LIMIT 1) IS NULL
"""
_DISCARD_ORPHANS = f"""
    INSERT INTO discarded_objects (tenant_id, object_id) SELECT $1, name FROM ({_ORPHANS}) AS orphans
    ON CONFLICT DO NOTHING
"""
_WAIT_FOR_POINTERS = "SELECT FROM tenants WHERE tenant_id = $1 FOR UPDATE"
# Objects' IDs grow with time, and no pointer can be written below the fence. The collector raises it before it takes
# an object that has no pointer, so an upload that stalls beyond the grace period cannot end up pointing at nothing.
_FENCE = "UPDATE tenants SET swept_below = greatest(swept_below, $2) WHERE tenant_id = $1"
_DISCARDED = f"""
    SELECT object_id, is_purged FROM discarded_objects WHERE tenant_id = $1 ORDER BY object_id LIMIT {BATCH_ROWS}
"""
_FORGET = "DELETE FROM discarded_objects WHERE tenant_id = $1 AND object_id = ANY($2)"


class Pointer(NamedTuple):
    sha256: bytes
    size: int
    object_id: UUID


class Discarded(NamedTuple):
    object_id: UUID
    is_purged: bool


async def find_objects(tx: Transaction, tenant_id: UUID, hashes: Collection[bytes]) -> dict[bytes, UUID]:
    return {row["sha256"]: row["object_id"] for row in await tx.rows(_FIND, tenant_id, list(hashes))}


async def add_pointers(tx: Transaction, tenant_id: UUID, pointers: Sequence[Pointer]) -> None:
    """An object is queued instead if its content has a pointer already, or if its ID is below the tenant's fence."""
    await tx.execute(_POINT, tenant_id, *zip(*pointers, strict=True))


async def find_orphans(tx: Transaction, tenant_id: UUID, object_ids: Sequence[UUID]) -> list[UUID]:
    """Those that no blob points to."""
    return [row[0] for row in await tx.rows(_ORPHANS, tenant_id, object_ids)]


async def refuse_pointers_below(tx: Transaction, tenant_id: UUID, fence: UUID) -> None:
    """Waits for each transaction that is writing a pointer now. Later ones see the new fence."""
    await tx.execute(_WAIT_FOR_POINTERS, tenant_id)
    await tx.execute(_FENCE, tenant_id, fence)


async def discard_orphans(tx: Transaction, tenant_id: UUID, object_ids: Sequence[UUID]) -> None:
    """Queues those that still have no pointer."""
    await tx.execute(_DISCARD_ORPHANS, tenant_id, object_ids)


async def tenants_with_discarded(tx: Transaction) -> list[UUID]:
    return [row[0] for row in await tx.rows("SELECT DISTINCT tenant_id FROM discarded_objects")]


async def some_discarded(tx: Transaction, tenant_id: UUID) -> list[Discarded]:
    return [Discarded(*row) for row in await tx.rows(_DISCARDED, tenant_id)]


async def forget_discarded(tx: Transaction, tenant_id: UUID, object_ids: Sequence[UUID]) -> None:
    await tx.execute(_FORGET, tenant_id, object_ids)
