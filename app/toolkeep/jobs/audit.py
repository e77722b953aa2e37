"""Seals the tenants' logs, and applies their retention. Tenants take turns, so a backlog delays no other."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import timedelta
from functools import partial
from uuid import UUID

import structlog

from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import now
from toolkeep.audit.log import settled_position
from toolkeep.core.errors import StorageUnavailable
from toolkeep.store.database import Database

_STEPS_IN_A_ROUND = 20

log = structlog.get_logger()


async def seal_logs(db: Database, chain: Chain) -> None:
    more = True
    while more and (tenants := await chain.tenants_to_seal()) and (settled := await settled_position(db)) is not None:
        more = await _in_turns({each.id: partial(chain.seal_some, each, settled, wait=False) for each in tenants})


async def expire_logs(chain: Chain) -> None:
    more = True
    while more:
        cutoffs = {tenant_id: now() - timedelta(days=days) for tenant_id, days in await chain.tenants_to_expire()}
        more = await _in_turns({each: partial(chain.expire_some, each, cutoffs[each]) for each in cutoffs})


async def _in_turns(steps: Mapping[UUID, Callable[[], Awaitable[bool]]]) -> bool:
    """Repeats each tenant's step while it says that there is more, for one round. Says whether any still does."""
    busy = dict(steps)
    for _ in range(_STEPS_IN_A_ROUND):
        for tenant_id, step in list(busy.items()):
            try:
                if await step():
                    continue
            except StorageUnavailable:
                raise
            except Exception:
                log.exception("a tenant's audit log could not be maintained", tenant_id=str(tenant_id))
            del busy[tenant_id]
    return bool(busy)
