"""Records a request that was refused as a whole, before any of its calls could have a row of its own."""

from typing import Any

from toolkeep.audit import log as audit_log
from toolkeep.audit.events import Event, to_row
from toolkeep.core.calls import Origin
from toolkeep.core.errors import RequestError
from toolkeep.core.offload import in_thread
from toolkeep.execution.storage import Storage
from toolkeep.execution.work import named_paths
from toolkeep.tenants.access import Caller
from toolkeep.tenants.standing import confirm_tenant


async def record_refusal(
    storage: Storage, caller: Caller, origin: Origin, route: str, sent: Any, refusal: RequestError
) -> None:
    """`sent` is as much of the request as could be read."""
    tenant, workspace = caller.principal.tenant, caller.workspace
    if tenant is None:
        return
    event = Event(
        type="request",
        tenant=tenant,
        origin=origin,
        tool=route,
        workspace_id=workspace.id if workspace else None,
        workspace=workspace.name if workspace else None,
        key_id=caller.principal.key_id,
        arguments=sent,
        paths=named_paths(sent, storage.limits),
        error=refusal.info,
    )
    row = await in_thread(to_row, event, storage.limits)
    async with storage.db.transaction(tenant.id) as tx:
        await audit_log.append(tx, [row])
        await confirm_tenant(tx, caller.principal)
