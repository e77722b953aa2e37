"""The audit log."""

from typing import Annotated, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from toolkeep.api.routing import ApiRequest, Paging, api_router
from toolkeep.audit.checkpoints import Checkpoint
from toolkeep.audit.export import ExportFormat
from toolkeep.audit.models import AuditFilter, AuditRow, FeedPage, SearchPage, SessionFilter, SessionSummary
from toolkeep.audit.proofs import ChainState
from toolkeep.audit.verifier import Verification
from toolkeep.core.pages import Page

router = api_router("/v1", "Audit")

_MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}


class FeedQuery(Paging, AuditFilter):
    pass


class AuditQuery(FeedQuery):
    order: Literal["desc", "asc"] = "desc"


class SessionsQuery(Paging, SessionFilter):
    pass


class ExportQuery(AuditFilter):
    format: ExportFormat = "jsonl"


class VerifyRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"checkpoints": []}]})

    checkpoints: list[Checkpoint] = Field(
        [], max_length=5000, description="Checkpoints that were kept elsewhere. They reveal a tail that was cut off."
    )


@router.get("/audit")
async def list_audit_rows(request: ApiRequest, query: Annotated[AuditQuery, Query()]) -> SearchPage[AuditRow]:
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


@router.get(
    "/audit/export",
    response_class=Response,
    responses={200: {"content": {name: {"schema": {"type": "string"}} for name in _MEDIA_TYPES.values()}}},
)
async def export_audit(request: ApiRequest, query: Annotated[ExportQuery, Query()]) -> Response:
    """Streams rows, oldest first. A tenant's whole log as JSON Lines has its checkpoints too, and verifies offline.

    The header Toolkeep-Verifiable says whether this export does. A failure midway drops the connection.
    """
    export = await request.services.audit_exports.open(request.caller.require("audit"), query, query.format)
    headers = {
        "Content-Disposition": f'attachment; filename="audit.{query.format}"',
        "X-Content-Type-Options": "nosniff",
        "Toolkeep-Verifiable": str(export.verifiable).lower(),
    }
    return StreamingResponse(export.chunks, headers=headers, media_type=_MEDIA_TYPES[query.format])


@router.get("/audit/checkpoints")
async def list_checkpoints(request: ApiRequest, query: Annotated[Paging, Query()]) -> Page[Checkpoint]:
    """Newest first."""
    principal = request.caller.require("audit")
    return await request.services.audit_proofs.checkpoints(principal, limit=query.limit, cursor=query.cursor)


@router.get("/audit/chain")
async def get_audit_chain(request: ApiRequest) -> ChainState:
    """The service's public keys, and how far the tenant's log is sealed. It verifies no row."""
    return await request.services.audit_proofs.state(request.caller.require("audit"))


@router.post("/audit/verify")
async def verify_audit(request: ApiRequest, body: VerifyRequest | None = None) -> Verification:
    """Seals what is pending, then checks the tenant's log against its signed checkpoints."""
    return await request.services.audit_proofs.verify(request.caller.require("audit"), body.checkpoints if body else [])


@router.get("/audit/{audit_id}")
async def get_audit_row(request: ApiRequest, audit_id: str) -> AuditRow:
    return await request.services.audit.row(request.caller.require("audit"), audit_id)


@router.get("/sessions")
async def list_sessions(request: ApiRequest, query: Annotated[SessionsQuery, Query()]) -> SearchPage[SessionSummary]:
    """Most recently active first. `since` and `until` apply to a session's latest call, with `label` if given.

    A session's totals include its expired rows until its last row has gone.
    """
    principal = request.caller.require("audit")
    return await request.services.audit.sessions(principal, query, limit=query.limit, cursor=query.cursor)
