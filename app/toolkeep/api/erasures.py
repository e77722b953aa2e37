"""Erasures."""

from typing import Annotated

from fastapi import Query

from toolkeep.api.routing import ApiRequest, IdempotencyKey, Paging, api_router
from toolkeep.audit.search import tenant_of
from toolkeep.core.pages import Page
from toolkeep.erasure.models import Erasure, NewErasure
from toolkeep.tenants.changes import Actor

router = api_router("/v1/erasures", "Erasures", 409, 413)


@router.post("", status_code=202)
async def create_erasure(request: ApiRequest, body: NewErasure, idempotency_key: IdempotencyKey = None) -> Erasure:
    """A job then erases what matches from the history, the log and all other records. Live files are only listed."""
    principal = request.caller.operator()
    actor = Actor(principal, request.origin(), idempotency_key)
    return await request.services.erasures.start(actor, tenant_of(principal), body)


@router.get("")
async def list_erasures(request: ApiRequest, paging: Annotated[Paging, Query()]) -> Page[Erasure]:
    """Newest first."""
    return await request.services.erasures.page(tenant_of(request.caller.operator()), paging.limit, paging.cursor)


@router.get("/{erasure_id}")
async def get_erasure(request: ApiRequest, erasure_id: str) -> Erasure:
    return await request.services.erasures.get(tenant_of(request.caller.operator()), erasure_id)
