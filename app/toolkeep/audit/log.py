"""Writes to the log, and the one way to take rows out of it."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from toolkeep.db.database import Database, Transaction
from toolkeep.db.erase import erase_batch
from toolkeep.db.tables import audit_events, audit_terms

_COLUMNS = [name for name in audit_events.c.keys() if name not in ("seq", "time")]  # noqa: SIM118
_APPEND = f"""
    WITH event AS (
        INSERT INTO audit_events ({", ".join(_COLUMNS)})
        VALUES ({", ".join(f"${number}" for number in range(2, len(_COLUMNS) + 2))})
        RETURNING tenant_id, time, seq
    )
    INSERT INTO audit_terms (tenant_id, term, time, seq)
    SELECT tenant_id, term, time, seq FROM event, unnest($1::bytea[]) AS term
"""

# An INSERT takes this lock before it draws a sequence number, and keeps it until its commit is visible.
_WRITERS = """
    SELECT coalesce(array_agg(virtualtransaction), '{}') FROM pg_locks
    WHERE locktype = 'relation' AND mode = 'RowExclusiveLock' AND relation = 'audit_events'::regclass
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
_SETTLE_SECONDS = 1


async def append(tx: Transaction, rows: Sequence[Mapping[str, Any]]) -> None:
    """Appends rows made by `to_row`, in order."""
    await tx.execute_many(_APPEND, [(row["terms"], *(row[name] for name in _COLUMNS)) for row in rows])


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


async def erase_some(tx: Transaction, tenant_id: UUID) -> bool:
    """Erases a batch of the tenant's rows, and says whether there were any."""
    await tx.execute("SET LOCAL toolkeep.erase_audit = on")
    for table in (audit_terms, audit_events):
        if await erase_batch(tx, table, tenant_id=tenant_id):
            return True
    return False
