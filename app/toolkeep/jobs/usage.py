"""Adds sealed audit rows to the sums of usage. Queries are exact without it, and it keeps them quick."""

from collections import deque
from datetime import timedelta
from uuid import UUID

import structlog

from toolkeep.core.errors import StorageUnavailable
from toolkeep.store import usage_counting
from toolkeep.store.audit_checkpoints import is_live
from toolkeep.store.database import Database

# A few rows cost a query little, and a transaction for each quiet tenant in every round would cost calls a lot.
_ROWS_WORTH_COUNTING = 2000
_LONGEST_WAIT = timedelta(minutes=15)

log = structlog.get_logger()


async def count_usage(db: Database) -> None:
    """Tenants take turns, so a backlog delays no other."""
    async with db.across_tenants() as tx:
        waiting = deque(await usage_counting.tenants_due(tx, _ROWS_WORTH_COUNTING, _LONGEST_WAIT))
    while waiting:
        due = waiting.popleft()
        try:
            if await _count_some(db, *due):
                waiting.append(due)
        except StorageUnavailable:
            raise
        except Exception:
            log.exception("a tenant's usage could not be counted", tenant_id=str(due["tenant_id"]))


async def _count_some(db: Database, tenant_id: UUID, sealed_seq: int, position: int) -> bool:
    """Says whether there may be more. A tenant that another replica is counting is left to it."""
    async with db.transaction(tenant_id) as tx:
        if not await usage_counting.lock(tx, tenant_id, wait=False) or not await is_live(tx, tenant_id):
            return False
        if await usage_counting.count_some(tx, tenant_id, sealed_seq):
            return True
        await usage_counting.note_caught_up(tx, tenant_id, position)
        return False
