"""Records a request that was refused as a whole, before any of its calls could have a row of its own."""

from toolkeep.audit import log as audit_log
from toolkeep.audit.events import Event, to_row
from toolkeep.core.calls import Origin
from toolkeep.core.errors import RequestError
from toolkeep.execution.storage import Storage
from toolkeep.tenants.access import Caller, confirm_tenant


async def record_refusal(storage: Storage, caller: Caller, origin: Origin, route: str, refusal: RequestError) -> None:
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
        error=refusal.info,
    )
    async with storage.db.transaction(tenant.id) as tx:
        await audit_log.append(tx, [to_row(event, storage.limits)])
        await confirm_tenant(tx, caller.principal)
