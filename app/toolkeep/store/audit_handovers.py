"""The rows of `audit.handovers`."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import audit_handovers as handovers


async def of_tenant(tx: Transaction, tenant_id: UUID) -> list[Row]:
    return await tx.rows(sa.select(handovers).filter_by(tenant_id=tenant_id).order_by(handovers.c.position))


async def insert(tx: Transaction, handover: Mapping[str, Any]) -> None:
    await tx.execute(handovers.insert().values(**handover))
