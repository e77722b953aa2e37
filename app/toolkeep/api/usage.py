"""Usage, for billing."""

from typing import Annotated, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from toolkeep.api.routing import ApiRequest, Paging, api_router
from toolkeep.audit.usage import UsageFilter, UsageItem
from toolkeep.core.errors import InvalidRequest
from toolkeep.core.pages import Page

router = api_router("/v1", "Audit")

_AS_A_FILE = {"Content-Disposition": 'attachment; filename="usage.csv"', "X-Content-Type-Options": "nosniff"}


class UsageQuery(Paging, UsageFilter):
    format: Literal["json", "csv"] = Field("json", description="CSV has every group, and no pages.")


@router.get(
    "/usage", response_model=Page[UsageItem], responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}
)
async def get_usage(request: ApiRequest, query: Annotated[UsageQuery, Query()]) -> Page[UsageItem] | Response:
    """Sums of tool calls, exact up to the moment, without replays and held calls. They outlive the log's retention."""
    principal, usage = request.caller.require("audit"), request.services.usage
    if query.format == "json":
        return await usage.page(principal, query, limit=query.limit, cursor=query.cursor)
    if query.cursor:
        raise InvalidRequest("cursor: CSV has every group, and no pages.")
    return StreamingResponse(await usage.csv(principal, query), headers=_AS_A_FILE, media_type="text/csv")
