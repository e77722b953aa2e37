"""Leases."""

from toolkeep.api.routing import ApiRequest, IdempotencyKey, api_router
from toolkeep.core.pages import Page
from toolkeep.tenants.changes import Actor
from toolkeep.tenants.leases import Lease, NewLease

router = api_router("/v1/workspaces/{workspace}/leases", "Leases", 409, 413)


@router.post("", status_code=201)
async def take_lease(
    request: ApiRequest, workspace: str, body: NewLease, idempotency_key: IdempotencyKey = None
) -> Lease:
    """Never waits: readers share, a writer is alone, and a conflict is 409. Its holder sends it again to renew it."""
    grant = request.caller.grant("call")
    actor = Actor(grant.principal, request.origin(request.allowed_session(body.session_id)), idempotency_key)
    return await request.services.leases.take(actor, grant, body)


@router.get("")
async def list_leases(request: ApiRequest, workspace: str) -> Page[Lease]:
    return Page(items=await request.services.leases.held(request.caller.grant("call")), next_cursor=None)


@router.delete("/{lease_id}", status_code=204)
async def release_lease(request: ApiRequest, workspace: str, lease_id: str) -> None:
    """Only its own key and subject, or the admin token can. A lease that has ended already is no error."""
    grant = request.caller.grant("call")
    await request.services.leases.release(Actor(grant.principal, request.origin()), grant, lease_id)
