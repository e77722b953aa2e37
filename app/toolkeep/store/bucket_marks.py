"""The marks that this database has written to the bucket. Every function needs a transaction across tenants."""

from datetime import timedelta
from uuid import UUID

from toolkeep.store.database import NO_TENANT, Transaction

# Restoring a dump changes these numbers. A restart, a failover and pg_upgrade keep them.
_THIS_DATABASE = """
    (SELECT oid FROM pg_database WHERE datname = current_database()) || '/' || 'bucket_marks'::regclass::oid
"""
# IDs are ordered by time, and a purged tenant leaves one audit row.
_FAMILY = """
    SELECT coalesce(
        (SELECT family_id FROM bucket_marks ORDER BY tenant_id DESC, mark_id DESC LIMIT 1),
        least(
            (SELECT tenant_id FROM tenants ORDER BY tenant_id LIMIT 1),
            (SELECT tenant_id FROM audit_events WHERE tenant_id > $1 ORDER BY tenant_id LIMIT 1)
        )
    )
"""
_AGE = f"""
    SELECT clock_timestamp() - created_at FROM bucket_marks
    WHERE tenant_id = $1 AND mark_id = $2 AND written_in = {_THIS_DATABASE}
"""
_ADD = f"INSERT INTO bucket_marks (tenant_id, mark_id, family_id, written_in) VALUES ($1, $2, $3, {_THIS_DATABASE})"
_FORGET = """
    DELETE FROM bucket_marks WHERE tenant_id = $1 AND mark_id IN (
        SELECT mark_id FROM bucket_marks WHERE tenant_id = $1 AND mark_id < $2 FOR UPDATE SKIP LOCKED
    )
"""


async def family_id(tx: Transaction) -> UUID | None:
    """The ID of the first tenant that there ever was, which a database and all its copies have in common."""
    found: UUID | None = await tx.value(_FAMILY, NO_TENANT)
    return found


async def age_of_own_mark(tx: Transaction, mark_id: UUID) -> timedelta | None:
    """None for a mark that another database wrote, even if its row came here in a dump."""
    age: timedelta | None = await tx.value(_AGE, NO_TENANT, mark_id)
    return age


async def add_mark(tx: Transaction, mark_id: UUID, family: UUID) -> None:
    await tx.execute(_ADD, NO_TENANT, mark_id, family)


async def forget_marks_below(tx: Transaction, mark_id: UUID) -> None:
    await tx.execute(_FORGET, NO_TENANT, mark_id)
