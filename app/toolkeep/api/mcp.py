"""The MCP route: who may reach it, and which session and turn a call belongs to."""

import itertools
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any

from fastapi import Header, Query, Response
from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from toolkeep.api import events
from toolkeep.api.browsers import is_allowed_origin
from toolkeep.api.mcp_replies import Notify, answer_batch, with_notifications
from toolkeep.api.routing import ApiRequest, SessionHeader, TurnHeader, api_router, header_text
from toolkeep.core.calls import Batch, Call, CallResult, Observer, Origin, Progress
from toolkeep.core.errors import InvalidRequest, RequestError, quote
from toolkeep.core.hashing import sha256
from toolkeep.core.ids import Storable, new_id
from toolkeep.formats.base import field

router = api_router("/v1/workspaces/{workspace}", "Calls", 413, 429)

_LAST_WITH_BATCHES = "2025-03-26"
_JSON_RPC = {"content": {"application/json": {"schema": {"type": ["object", "array"]}}}}
_ANSWER = {"content": _JSON_RPC["content"] | {events.MEDIA_TYPE: {"schema": {"type": "string"}}}}
# How the route is described, here and at the URL of a key that trusts an issuer.
REQUEST_BODY = {"requestBody": {"required": True, **_JSON_RPC}}
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: _ANSWER,
    202: {"description": "A notification was accepted"},
    400: _JSON_RPC,
    406: _JSON_RPC,
}


class McpQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    session_id: Storable | None = Field(None, description="For clients that can send only a URL and a token.")


class _Meta(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: f"toolkeep/{name}", strict=True)

    session_id: Storable | None = None
    turn_id: Storable | None = None
    call_id: Storable | None = None


@router.post("/mcp", response_class=Response, responses=RESPONSES, openapi_extra=REQUEST_BODY)
async def mcp(
    request: ApiRequest,
    workspace: str,
    query: Annotated[McpQuery, Query()],
    toolkeep_session_id: SessionHeader = None,
    toolkeep_turn_id: TurnHeader = None,
    mcp_session_id: Annotated[str | None, Header(description="What `initialize` gave an older client.")] = None,
) -> Response:
    """A stateless streamable-HTTP MCP endpoint with the key's tools."""
    _check_origin(request)
    grant = request.caller.grant("call")
    await request.read_json("params")
    body = request.parsed
    executor, request_id = request.services.executor, request.scope["state"]["request_id"]
    named_session = header_text(toolkeep_session_id) or query.session_id

    async def run(message: Any, notify: Notify | None, call: Call) -> CallResult:
        meta = _meta(message["params"].get("_meta") or {})
        turn = meta.turn_id or header_text(toolkeep_turn_id) or new_id().hex
        origin = _origin(request, meta.session_id or named_session, header_text(mcp_session_id), turn)
        # Clients count JSON-RPC IDs from 1 on every connection, so one of those could never identify a retry.
        # A call that is refused for its headers gets a new ID, or the corrected request would replay the refusal.
        call_id = meta.call_id if meta.call_id and not call.refusal else new_id().hex
        batch = Batch(origin, [replace(call, id=call_id)], size=request.body_size)
        if notify is None or (token := _progress_token(message)) is None:
            return (await executor.run(grant, batch))[0]
        return (await (await executor.admit(grant, batch))(_progress_observer(token, notify)))[0]

    async def answer_one(message: Any, notify: Notify | None) -> Response:
        tools = partial(executor.tools, grant)
        return await request.services.mcp(request.scope, message, tools, partial(run, message, notify))

    async def answer(notify: Notify | None) -> Response:
        if _is_batch(request, body):
            return await answer_batch(body, partial(answer_one, notify=notify), request_id)
        return await answer_one(body, notify)

    wants_progress = any(_progress_token(each) is not None for each in (body if isinstance(body, list) else [body]))
    if wants_progress and events.MEDIA_TYPE in request.headers.get("accept", ""):
        return await with_notifications(answer, body, request_id)
    return await answer(None)


def _origin(request: ApiRequest, named_session: str | None, connection: str | None, turn: str) -> Origin:
    if session := request.allowed_session(named_session or None):
        return request.origin(session, turn)
    caller = request.caller.principal
    key = f"mcp-{caller.key_id or 'admin'}"
    if caller.subject:
        key += f"-{sha256(caller.subject.encode()).hex()[:16]}"
    origin = request.origin(connection or f"{key}-{datetime.now(UTC):%Y-%m-%d}", turn)
    # These sessions end with the connection or the day. That must neither renew a budget nor lose an approval.
    return replace(origin, has_own_session=False, approval_scope=key)


def _is_batch(request: ApiRequest, body: Any) -> bool:
    """Later revisions dropped batches. Their clients name the revision in a header, and the SDK refuses the list."""
    revision = request.headers.get("mcp-protocol-version", _LAST_WITH_BATCHES)
    if not (isinstance(body, list) and body and revision <= _LAST_WITH_BATCHES):
        return False
    if len(body) > request.limits.max_batch_calls:
        limit = request.limits.cite("max_batch_calls")
        raise RequestError(422, "batch_too_large", f"The batch has more messages than the limit, {limit}.")
    return True


def _progress_token(message: Any) -> str | int | None:
    token = field(field(field(message, "params"), "_meta"), "progressToken")
    return token if type(token) in (str, int) else None


def _progress_observer(token: str | int, notify: Notify) -> Observer:
    steps = itertools.count(1)

    def observe(name: str, event: Progress | CallResult) -> None:
        if name == "update" and isinstance(event, Progress):
            params = {"progressToken": token, "progress": next(steps), "message": event.message}
            notify({"jsonrpc": "2.0", "method": "notifications/progress", "params": params})

    return observe


def _meta(given: Any) -> _Meta:
    try:
        return _Meta.model_validate(given)
    except ValidationError as error:
        raise InvalidRequest.of((("_meta", *fault["loc"]), fault) for fault in error.errors()) from None


def _check_origin(request: ApiRequest) -> None:
    origin = request.headers.get("origin")  # Only browsers send one.
    if origin is not None and not is_allowed_origin(origin, request.services.allowed_origins):
        raise RequestError(403, "origin_not_allowed", f"{quote(origin)} is not in TOOLKEEP_ALLOWED_ORIGINS.")
