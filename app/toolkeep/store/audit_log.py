"""Appends to the log, finds its settled end, and holds the one way to take whole rows out of it."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from toolkeep.core.errors import StorageUnavailable
from toolkeep.store import tables, usage_counting
from toolkeep.store.database import Database, Transaction
from toolkeep.store.erase import erase_batch

_ERASE_THROUGH = """
    WITH gone AS (DELETE FROM audit_events WHERE tenant_id = $1 AND seq <= $2 RETURNING time, seq, terms)
    DELETE FROM audit_terms WHERE ctid = ANY(ARRAY(
        SELECT (SELECT t.ctid FROM audit_terms t
                WHERE t.tenant_id = $1 AND t.term = each.term AND t.time = gone.time AND t.seq = gone.seq)
        FROM gone, unnest(gone.terms) AS each (term)
    ))
"""
ALLOW_ERASING = "SET LOCAL toolkeep.erase_audit = on"
_TABLES = [table for name, table in tables.metadata.tables.items() if name.startswith("audit_")]

# An INSERT takes this lock before it draws a sequence number, and keeps it until its commit is visible.
_WRITERS = """
    SELECT coalesce(array_agg(virtualtransaction), '{}') FROM pg_locks
    WHERE locktype = 'relation' AND mode = 'RowExclusiveLock' AND relation = 'audit_events'::regclass
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
_SETTLE_SECONDS = 1
_SETTLE_ATTEMPTS = 5


async def insert_rows(tx: Transaction, rows: Sequence[tuple[Any, ...]]) -> None:
    """As the transaction's own tenant."""
    tenant = "coalesce(current_setting('toolkeep.tenant', true), '')"
    await tx.execute(f"SELECT append_audit_v1($1, array_fill({tenant}, ARRAY[$2::int]))", rows, len(rows))


async def settled_position(db: Database) -> int | None:
    """A sequence number at or below which no further row will ever appear.

    It waits for the transactions that are writing rows right now, and holds none of them up. None means
    that one of them is taking too long: ask again later.
    """
    async with db.across_tenants() as tx:
        position: int = await tx.value(
            "SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM audit_events_seq_seq"
        )
        writers = set(await tx.value(_WRITERS))
    deadline, pause = time.monotonic() + _SETTLE_SECONDS, 0.002
    while writers:
        if time.monotonic() > deadline:
            return None
        await asyncio.sleep(pause)
        pause = min(pause * 2, 0.1)
        async with db.across_tenants() as tx:
            writers.intersection_update(await tx.value(_WRITERS))
    return position


async def present_end(db: Database) -> int:
    """`settled_position`, for a request that cannot do without it."""
    for _ in range(_SETTLE_ATTEMPTS):
        if (position := await settled_position(db)) is not None:
            return position
    raise StorageUnavailable("end of the log")


async def lock_chain(tx: Transaction, tenant_id: UUID, *, wait: bool = True) -> bool:
    """Whoever seals or erases a tenant's rows holds this lock. Writers of rows never take it."""
    name = b"audit chain" + tenant_id.bytes
    if not wait:
        return await tx.try_lock(name)
    await tx.lock(name)
    return True


async def erase_through(tx: Transaction, tenant_id: UUID, seq: int, position: int) -> None:
    """Erases the tenant's rows up to `seq`, and its checkpoints up to `position`. Their usage is counted first."""
    while await usage_counting.count_some(tx, tenant_id, seq):
        pass
    await tx.execute(ALLOW_ERASING)
    await tx.execute(_ERASE_THROUGH, tenant_id, seq)
    await tx.execute("DELETE FROM audit_checkpoints WHERE tenant_id = $1 AND position <= $2", tenant_id, position)


async def erase_some(tx: Transaction, tenant_id: UUID, spare_through: int | None = None) -> bool:
    """Erases a batch of a deleted tenant's rows, or of what was made of them, and says whether there were any.

    The rows up to the sequence number `spare_through` stay.
    """
    await lock_chain(tx, tenant_id)
    await usage_counting.lock(tx, tenant_id)
    await tx.execute(ALLOW_ERASING)
    for table in _TABLES:
        later = [table.c.seq > spare_through] if spare_through and table is tables.audit_events else []
        if await erase_batch(tx, table, where=later, tenant_id=tenant_id):
            return True
    return False
