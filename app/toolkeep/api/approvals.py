"""Approvals."""

from typing import Annotated

from fastapi import Query

from toolkeep.api.routing import ApiRequest, IdempotencyKey, Paging, api_router
from toolkeep.api.streaming import streamed
from toolkeep.approvals.inbox import Approval, ApprovalFilter, Decision
from toolkeep.core.pages import Page
from toolkeep.tenants.changes import Actor

router = api_router("/v1/approvals", "Approvals", 409, 413)


class ApprovalsQuery(Paging, ApprovalFilter):
    pass


@streamed(router.get(""))
async def list_approvals(request: ApiRequest, query: Annotated[ApprovalsQuery, Query()]) -> Page[Approval]:
    """Newest first. The admin token without Toolkeep-Tenant sees all tenants."""
    return await request.services.inbox.page(request.caller.require("review"), query, query.limit, query.cursor)


@streamed(router.get("/{approval_id}"))
async def get_approval(request: ApiRequest, approval_id: str) -> Approval:
    return await request.services.inbox.get(request.caller.require("review"), approval_id)


@streamed(router.post("/{approval_id}"))
async def decide_approval(
    request: ApiRequest, approval_id: str, body: Decision, idempotency_key: IdempotencyKey = None
) -> Approval:
    """The call runs, or gets its denial, when its host sends it again."""
    actor = Actor(request.caller.require("review"), request.origin(), idempotency_key)
    return await request.services.inbox.decide(actor, approval_id, body)
