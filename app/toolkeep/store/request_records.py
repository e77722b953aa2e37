"""The first response to each admin request that carried an Idempotency-Key."""

from uuid import UUID

import sqlalchemy as sa

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import request_records, tenants


async def lock_and_find(tx: Transaction, digest: bytes) -> Row | None:
    """Waits for any request with the same digest to end. A deleted tenant's records are not found."""
    await tx.lock(digest)
    return await tx.row(
        sa.select(request_records)
        .join(tenants, tenants.c.tenant_id == request_records.c.tenant_id)
        .where(request_records.c.digest == digest, tenants.c.deleted_at.is_(None))
    )


async def insert(
    tx: Transaction, tenant_id: UUID, digest: bytes, request_hash: bytes, response: str, audit_id: UUID
) -> None:
    columns = {"tenant_id": tenant_id, "digest": digest, "request_hash": request_hash, "response": response}
    await tx.execute(request_records.insert().values(**columns, audit_id=audit_id))
