"""Seals the tenants' logs, and applies their retention. Tenants take turns, so a backlog delays no other."""

from collections import deque
from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

import structlog

from toolkeep.audit.chain import TENANTS_AT_ONCE, Chain, Progress
from toolkeep.audit.checkpoints import now
from toolkeep.core.access import TenantRef
from toolkeep.core.errors import StorageUnavailable
from toolkeep.store.audit_log import settled_position
from toolkeep.store.database import Database

_TURNS_IN_A_ROUND = 20  # After this many turns each, the tenants are listed again, so that others can join.

log = structlog.get_logger()


async def seal_logs(db: Database, chain: Chain) -> None:
    while (tenants := await chain.tenants_to_seal()) and (settled := await settled_position(db)) is not None:
        for _ in range(_TURNS_IN_A_ROUND):
            if not (tenants := await _seal_each_once(chain, tenants, settled)):
                return


async def expire_logs(chain: Chain) -> None:
    while cutoffs := {tenant_id: now() - timedelta(days=days) for tenant_id, days in await chain.tenants_to_expire()}:
        for _ in range(_TURNS_IN_A_ROUND):
            if not (cutoffs := {each: at for each, at in cutoffs.items() if await _expire_some(chain, each, at)}):
                return


async def _seal_each_once(chain: Chain, tenants: Sequence[TenantRef], settled: int) -> list[TenantRef]:
    """Gives each tenant one checkpoint, and returns those that may have more rows."""
    waiting, unfinished = deque(tenants), list[TenantRef]()
    while waiting:
        group = [waiting.popleft() for _ in range(min(TENANTS_AT_ONCE, len(waiting)))]
        progress = await _seal_group(chain, group, settled)
        waiting.extendleft(reversed(progress.not_reached))
        unfinished += progress.unfinished
    return unfinished


async def _seal_group(chain: Chain, group: Sequence[TenantRef], settled: int) -> Progress:
    """If the group fails, each of its tenants is tried alone, so that one damaged log holds up no other."""
    try:
        return await chain.seal_some(group, settled)
    except StorageUnavailable:
        raise
    except Exception:
        if len(group) == 1:
            log.exception("a tenant's audit log could not be sealed", tenant_id=str(group[0].id))
            return Progress(not_reached=[], unfinished=[])
    alone = [await _seal_group(chain, [tenant], settled) for tenant in group]
    return Progress(not_reached=[], unfinished=[tenant for progress in alone for tenant in progress.unfinished])


async def _expire_some(chain: Chain, tenant_id: UUID, before: datetime) -> bool:
    try:
        return await chain.expire_some(tenant_id, before)
    except StorageUnavailable:
        raise
    except Exception:
        log.exception("a tenant's expired audit rows could not be removed", tenant_id=str(tenant_id))
        return False
