"""Console sign-ins that were ended before their time. Every function needs a transaction across tenants."""

from datetime import datetime
from uuid import UUID

from toolkeep.store.database import NO_TENANT, Transaction

_END = "INSERT INTO ended_sign_ins (tenant_id, sign_in_id, expires_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
_HAS_ENDED = "SELECT true FROM ended_sign_ins WHERE tenant_id = $1 AND sign_in_id = $2"


async def end_sign_in(tx: Transaction, sign_in_id: UUID, expires_at: datetime) -> None:
    await tx.execute(_END, NO_TENANT, sign_in_id, expires_at)


async def has_ended(tx: Transaction, sign_in_id: UUID) -> bool:
    return bool(await tx.value(_HAS_ENDED, NO_TENANT, sign_in_id))
