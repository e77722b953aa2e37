"""What every `/v1` route shares: authentication first, then a bounded body, and a record of each refusal."""

from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Header, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, Field

from toolkeep.api.bodies import header, json_body
from toolkeep.api.problems import documented, invalid_request
from toolkeep.api.services import Services
from toolkeep.core.calls import Origin
from toolkeep.core.errors import InvalidRequest, RequestError, quote
from toolkeep.core.limits import Limits
from toolkeep.core.lockstep import let_others_catch_up
from toolkeep.core.offload import LANE
from toolkeep.execution.audit_events import record_refusal
from toolkeep.formats.base import field
from toolkeep.tenants.access import Caller, Unauthenticated
from toolkeep.text.encoding import decode_header

IdempotencyKey = Annotated[
    str | None,
    Header(min_length=1, max_length=255, description="A repeat with the same key returns the first response."),
]
SessionHeader = Annotated[str | None, Header(description="The session to audit this under.")]
TurnHeader = Annotated[str | None, Header(description="The turn to audit this under.")]


def header_text(value: str | None) -> str | None:
    """Headers arrive as Latin-1, but an ID in UTF-8 must match the same ID in a JSON body."""
    return decode_header(value.encode("latin-1")) if value else None


class Paging(BaseModel):
    model_config = ConfigDict(extra="forbid")

    limit: int = Field(100, ge=1, le=1000)
    cursor: str | None = None


class ApiRequest(Request):
    services: Services
    caller: Caller
    caller_is_remembered = False
    """The caller is as an earlier request found it. Only a commit, or `authenticate`, shows that it still is."""
    has_read_body = False
    body_size = 0
    parsed: Any = None
    """The body's JSON."""
    _raw = b""

    @property
    def limits(self) -> Limits:
        return self.services.storage.limits

    @property
    def bearer(self) -> str:
        """The token in the Authorization header, or nothing."""
        scheme, _, token = (header(self, b"authorization") or "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    def origin(
        self, session_id: str | None = None, turn_id: str | None = None, labels: dict[str, str] | None = None
    ) -> Origin:
        self.check_id("session_id", session_id)
        self.check_id("turn_id", turn_id)
        principal, labels = self.caller.principal, labels or {}
        if principal.token:
            labels = labels | dict(principal.token.labels)
        return Origin(self.scope["state"]["request_id"], session_id, turn_id, labels, principal.subject)

    def allowed_session(self, named: str | None) -> str | None:
        """The session that the request names, or the only one that its token allows."""
        token = self.caller.principal.token
        if token is None or token.session_id is None:
            return named
        if named not in (None, token.session_id):
            raise RequestError(403, "wrong_session", f"The token is for the session {quote(token.session_id)} only.")
        return token.session_id

    def check_id(self, name: str, value: str | None) -> None:
        if value and len(value) > self.limits.max_id_length:
            raise InvalidRequest(f"{name}: is over the limit in characters, {self.limits.cite('max_id_length')}.")

    async def authenticate(self, *, is_admin_route: bool = False, may_remember: bool = False) -> None:
        if not (token := self.bearer):
            raise Unauthenticated("Send a key, a token or the admin token as Authorization: Bearer TOKEN.")
        authenticator = self.services.authenticator
        tenant, workspace = header(self, b"toolkeep-tenant"), self.scope["path_params"].get("workspace")
        known = authenticator.remembered(token, tenant=tenant, workspace=workspace) if may_remember else None
        self.caller = known or await authenticator.authenticate(
            token, tenant=tenant, workspace=workspace, is_admin_route=is_admin_route
        )
        self.caller_is_remembered = known is not None

    async def read_json(self, *model_written: str) -> None:
        """Whatever the Content-Type says: `curl -d` sends JSON as a form."""
        self.has_read_body = True
        self._raw, self.parsed = await json_body(self, self.limits, *model_written)
        self.body_size = len(self._raw)

    async def body(self) -> bytes:
        return self._raw

    async def json(self) -> Any:
        return self.parsed


class ApiRoute(APIRoute):
    request_class = ApiRequest

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def guarded(plain: Request) -> Response:
            if self.body_field:
                headers = [header for header in plain.scope["headers"] if header[0] != b"content-type"]
                plain.scope["headers"] = [*headers, (b"content-type", b"application/json")]
            return await self.guard(self.request_class(plain.scope, plain.receive), handler)

        return guarded

    async def guard(
        self, request: ApiRequest, handler: Callable[[ApiRequest], Awaitable[Response]], *, may_remember: bool = False
    ) -> Response:
        state = request.scope["state"]
        request.services = state["services"]
        is_admin_route = self.path.startswith("/v1/admin/")
        await request.authenticate(is_admin_route=is_admin_route, may_remember=may_remember)
        state["identify"](request.caller.principal.tenant)
        LANE.set(request.services.storage.lane_of(request.caller.principal.tenant))
        try:
            if self.body_field:
                await request.read_json("calls", "text")
            await let_others_catch_up()
            request.caller.admit()
            if request.scope["query_string"] and request.query_params and not self.dependant.query_params:
                raise InvalidRequest(f"{quote(next(iter(request.query_params)))}: is not a known parameter.")
            return await handler(request)
        except (RequestError, RequestValidationError) as error:
            if request.caller_is_remembered:
                await request.authenticate()
            # The key's own refusal comes first, and is recorded with what the body said.
            refusal = request.caller.refusal() or (error if isinstance(error, RequestError) else invalid_request(error))
            await self.record(request, refusal)
            raise refusal from None

    async def record(self, request: ApiRequest, refusal: RequestError) -> None:
        if request.method == "GET" and not self.path.startswith("/v1/workspaces/"):
            return
        if self.path.endswith("/mcp") and not request.has_read_body:  # It says what a lapsed key was trying to do.
            with suppress(RequestError):
                await request.read_json("params")
        body = await request.json()
        if "Erasures" in self.tags:  # The body, and a message about it, may hold the very text that is to be erased.
            body, refusal = None, RequestError(refusal.status, refusal.code, "What was sent is not recorded.")
        ids: list[str | None] = []
        for name in ("session", "turn"):
            given = field(body, f"{name}_id") or header_text(request.headers.get(f"toolkeep-{name}-id"))
            usable = isinstance(given, str) and len(given) <= request.limits.max_id_length and "\0" not in given
            ids.append(given if usable else None)
        named = {"path": request.path_params.get("path"), "prefix": request.query_params.get("prefix")}
        sent = {name: path for name, path in named.items() if path is not None} or body
        if {"Providers", "Webhooks"}.intersection(self.tags):  # Its body holds credentials.
            sent = None
        route = f"{request.method} {self.path_format}"
        await record_refusal(
            request.services.storage, request.caller, request.origin(ids[0], ids[1]), route, sent, refusal
        )


def api_router(prefix: str, tag: str, *statuses: int) -> APIRouter:
    """`statuses` are the errors that its routes have beyond the common ones."""
    responses = documented(*sorted({401, 403, 404, 408, 422, 429, 503, *statuses}))
    return APIRouter(prefix=prefix, tags=[tag], route_class=ApiRoute, responses=responses)
