"""The audit log."""

from typing import Annotated, Literal

from fastapi import Query

from toolkeep.api.routing import ApiRequest, Paging, api_router
from toolkeep.audit.models import AuditFilter, AuditRow, FeedPage, SessionFilter, SessionSummary
from toolkeep.core.pages import Page

router = api_router("/v1", "Audit")


class FeedQuery(Paging, AuditFilter):
    pass


class AuditQuery(FeedQuery):
    order: Literal["desc", "asc"] = "desc"


class SessionsQuery(Paging, SessionFilter):
    pass


@router.get("/audit")
async def list_audit_rows(request: ApiRequest, query: Annotated[AuditQuery, Query()]) -> Page[AuditRow]:
    """The admin token without Toolkeep-Tenant sees all tenants."""
    return await request.services.audit.page(
        request.caller.require("audit"), query, ascending=query.order == "asc", limit=query.limit, cursor=query.cursor
    )


@router.get("/audit/feed")
async def follow_audit(request: ApiRequest, query: Annotated[FeedQuery, Query()]) -> FeedPage:
    """Oldest first. It always returns a cursor, and never skips a row that commits late.

    The cursor `now` starts at the present end of the log.
    """
    principal = request.caller.require("audit")
    return await request.services.audit.feed(principal, query, limit=query.limit, cursor=query.cursor)


@router.get("/audit/{audit_id}")
async def get_audit_row(request: ApiRequest, audit_id: str) -> AuditRow:
    return await request.services.audit.row(request.caller.require("audit"), audit_id)


@router.get("/sessions")
async def list_sessions(request: ApiRequest, query: Annotated[SessionsQuery, Query()]) -> Page[SessionSummary]:
    """Most recently active first. `since` and `until` apply to a session's latest call."""
    principal = request.caller.require("audit")
    return await request.services.audit.sessions(principal, query, limit=query.limit, cursor=query.cursor)
