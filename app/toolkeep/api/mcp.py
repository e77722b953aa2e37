"""The MCP route: who may reach it, and which session and turn a call belongs to."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from toolkeep.api.bodies import json_body
from toolkeep.api.routing import ApiRequest, SessionHeader, TurnHeader, api_router, header_text
from toolkeep.core.calls import Batch, Call, CallResult
from toolkeep.core.errors import InvalidRequest, RequestError, quote
from toolkeep.core.ids import Storable, new_id

router = api_router("/v1/workspaces/{workspace}", "Calls", 413, 429)

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_JSON_RPC = {"content": {"application/json": {"schema": {"type": "object"}}}}


class McpQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    session_id: Storable | None = Field(None, description="For clients that can send only a URL and a token.")


class _Meta(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: f"toolkeep/{name}", strict=True)

    session_id: Storable | None = None
    turn_id: Storable | None = None
    call_id: Storable | None = None


@router.post(
    "/mcp",
    response_class=Response,
    responses={200: _JSON_RPC, 202: {"description": "A notification was accepted"}, 400: _JSON_RPC, 406: _JSON_RPC},
    openapi_extra={"requestBody": {"required": True, **_JSON_RPC}},
)
async def mcp(
    request: ApiRequest,
    workspace: str,
    query: Annotated[McpQuery, Query()],
    toolkeep_session_id: SessionHeader = None,
    toolkeep_turn_id: TurnHeader = None,
) -> Response:
    """A stateless streamable-HTTP MCP endpoint with the key's tools."""
    _check_origin(request)
    grant = request.caller.grant("call")
    body, message = await json_body(request, request.limits, "params")
    executor = request.services.executor

    async def run(call: Call) -> CallResult:
        meta = _meta(message["params"].get("_meta") or {})
        session = meta.session_id or header_text(toolkeep_session_id) or query.session_id
        daily = f"mcp-{grant.principal.key_id or 'admin'}-{datetime.now(UTC):%Y-%m-%d}"
        origin = request.origin(session or daily, meta.turn_id or header_text(toolkeep_turn_id) or new_id().hex)
        origin = replace(origin, has_own_session=bool(session))
        # Clients count JSON-RPC IDs from 1 on every connection, so one of those could never identify a retry.
        batch = Batch(origin, [replace(call, id=meta.call_id or new_id().hex)], size=len(body))
        return (await executor.run(grant, batch))[0]

    return await request.services.mcp(request.scope, message, partial(executor.tools, grant), run)


def _meta(given: Any) -> _Meta:
    try:
        return _Meta.model_validate(given)
    except ValidationError as error:
        raise InvalidRequest.of((("_meta", *fault["loc"]), fault) for fault in error.errors()) from None


def _check_origin(request: ApiRequest) -> None:
    """Only browsers send Origin. It is not compared with Host, since DNS rebinding makes those two agree."""
    origin = request.headers.get("origin")
    if origin is None or origin.lower() in request.services.allowed_origins:
        return
    try:
        is_local = urlsplit(origin).hostname in _LOOPBACK
    except ValueError:
        is_local = False
    if not is_local:
        raise RequestError(403, "origin_not_allowed", f"{quote(origin)} is not in TOOLKEEP_ALLOWED_ORIGINS.")
