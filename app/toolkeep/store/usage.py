"""How much a tenant stores."""

from uuid import UUID

from toolkeep.store.database import Transaction

_STORED = """
    SELECT coalesce(sum(used_bytes + history_bytes), 0)::bigint FROM workspaces
    WHERE tenant_id = $1 AND deleted_at IS NULL
"""


def stored_bytes_lock(tenant_id: UUID) -> bytes:
    return b"stored bytes" + tenant_id.bytes


async def lock_stored_bytes(tx: Transaction, tenant_id: UUID) -> int:
    """The bytes of all its files and old versions. Any other caller waits until this transaction has ended."""
    await tx.lock(stored_bytes_lock(tenant_id))
    stored: int = await tx.value(_STORED, tenant_id)
    return stored
