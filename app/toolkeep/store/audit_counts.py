"""Counts of tool calls for each hour and day. Sealing adds to them, and a reader adds the rows that are unsealed."""

from datetime import datetime
from uuid import UUID

from toolkeep.store.audit_checkpoints import BEHIND
from toolkeep.store.database import Row, Transaction

BAND_ENDS_MS = [2.0**power for power in range(-1, 20)]
"""The `name` of a count of latency is the number of its band. `call_counts_v1` has the same bands."""

# In one statement, so that a row which is being sealed meanwhile counts exactly once.
_BETWEEN = f"""
    SELECT CASE WHEN measure <> 'tool' THEN start END AS start, measure, name,
           sum(calls)::bigint AS calls, sum(errors)::bigint AS errors, sum(total_ms) AS total_ms
    FROM (
        SELECT step, start, measure, name, calls, errors, total_ms
        FROM audit_counts WHERE $1::uuid IS NULL OR tenant_id = $1
        UNION ALL
        SELECT step COLLATE "C", start, measure COLLATE "C", name COLLATE "C", calls, errors, total_ms
        FROM {BEHIND} behind, call_counts_v1(behind.tenant_id, behind.sealed_seq, behind.last_seq)
    ) counts
    WHERE step = $2 AND start >= $3 AND start <= $4 GROUP BY 1, 2, 3
"""


async def between(tx: Transaction, tenant_id: UUID | None, step: str, first: datetime, last: datetime) -> list[Row]:
    """Of one tenant or of all. The counts by tool are summed over the periods, and have a null `start`."""
    await tx.execute("SET LOCAL enable_sort = off")  # Many rows make few groups, so hashing is quicker.
    return await tx.rows(_BETWEEN, tenant_id, step, first, last)


async def forget(tx: Transaction, tenant_id: UUID, step: str, last: datetime) -> None:
    """Drops the periods that start at or before `last`."""
    await tx.execute(
        "DELETE FROM audit_counts WHERE tenant_id = $1 AND step = $2 AND start <= $3", tenant_id, step, last
    )
