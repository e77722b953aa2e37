"""Tool definitions and calls."""

from typing import Annotated, Any

from fastapi import Query, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import TypeAdapter, ValidationError
from starlette.types import Receive, Scope, Send

from toolkeep.api import events
from toolkeep.api.call_models import CallsRequest, CallsResponse, NativeCall, ToolList, ToolsQuery
from toolkeep.api.routing import ApiRequest, ApiRoute, api_router
from toolkeep.core.calls import Batch, Call, CallResult, Progress
from toolkeep.core.errors import InvalidRequest
from toolkeep.core.offload import offload
from toolkeep.formats import FORMATS
from toolkeep.formats.base import Answered, SentCall
from toolkeep.formats.prose import find_calls
from toolkeep.formats.rendering import render
from toolkeep.toolkit.definitions import ToolDefinition

router = api_router("/v1/workspaces/{workspace}", "Calls", 413, 429)

_NATIVE_CALLS = TypeAdapter(list[NativeCall])
_IN_MESSAGES = {"data", "parts"}


@router.get("/tools")
async def list_tools(request: ApiRequest, workspace: str, query: Annotated[ToolsQuery, Query()]) -> ToolList:
    """The tools that the policy offers, byte-identical from one request to the next."""
    tools = await request.services.executor.tools(request.caller.grant("call"))
    if query.format == "native":
        return ToolList(tools=tools)
    return ToolList.model_construct(
        tools=FORMATS[query.format].definitions(tools, strict=query.strict, style=query.style)
    )


async def run_calls(request: ApiRequest, workspace: str, body: CallsRequest) -> Response:
    """Runs the calls of one model reply. A tool that fails is a result with `status: "error"`, in a 200.

    After a 503 or a lost connection, send the same batch again: what has run already is replayed.
    """
    grant, executor = request.caller.grant("call"), request.services.executor
    streams = events.MEDIA_TYPE in request.headers.get("accept", "")
    tools = await executor.tools(grant) if body.text is not None else []
    reply = await offload(request.body_size, _Reply, request, body, tools)
    batch = Batch(
        request.origin(body.session_id, body.turn_id, body.labels),
        [sent.call for sent in reply.sent],
        sequential=body.sequential,
        dry_run=body.dry_run,
        cut_off=body.cut_off,
        ids_may_repeat=body.format != "native",
        wait_seconds=body.wait_seconds,
        size=request.body_size,
    )
    if request.is_from_memory:
        if not streams and (results := await executor.run_unconfirmed(grant, batch)) is not None:
            return Response(await reply.answer(results), media_type="application/json")
        await request.authenticate()
        return await run_calls(request, workspace, body)
    if not streams:
        return Response(await reply.answer(await executor.run(grant, batch)), media_type="application/json")

    run = await executor.admit(grant, batch)  # While a refusal can still be an HTTP error.

    async def stream(emit: events.Emit) -> None:
        emit("done", await reply.answer(await run(lambda name, event: emit(name, reply.event(event)))))

    return events.EventStream(stream)


class _CallsRoute(ApiRoute):
    """Reads its own body, since FastAPI's solving of parameters would cost as much as the call."""

    remembers_callers = True

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            return await super().handle(scope, receive, send)
        response = await self.guard(ApiRequest(scope, receive), self._answer)
        return await response(scope, receive, send)

    @staticmethod
    async def _answer(request: ApiRequest) -> Response:
        try:
            body = CallsRequest.model_validate(await request.json())
        except ValidationError as error:
            faults = [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults) from None
        return await run_calls(request, request.path_params["workspace"], body)


def calls_route() -> APIRoute:
    """The application matches it first, and not through a router, which is slower."""
    return _CallsRoute(
        f"{router.prefix}/calls",
        run_calls,
        methods=["POST"],
        response_model=CallsResponse,
        responses={**router.responses, 200: {"content": {events.MEDIA_TYPE: {"schema": {"type": "string"}}}}},
        tags=router.tags,
        operation_id="run_calls",
    )


class _Reply:
    """A model's reply in the request's format, and the way back from results to that format."""

    def __init__(self, request: ApiRequest, body: CallsRequest, tools: list[ToolDefinition]) -> None:
        self._format = FORMATS.get(body.format)
        self._render = body.render
        self._prose: str | None = None
        if body.text is not None:
            calls, self._prose = find_calls(body.text, request.limits.max_batch_calls, tools)
            self.sent = [SentCall(call) for call in calls]
        elif self._format:
            items = body.calls if isinstance(body.calls, list) else []
            self.sent = [sent for item in items if isinstance(item, dict) and (sent := self._format.read(item))]
        else:
            self.sent = [SentCall(call) for call in _native_calls(request, body.calls)]

    def event(self, event: Progress | CallResult) -> bytes:
        shown = self._shown(event) if isinstance(event, CallResult) else event
        return shown.model_dump_json(exclude=_IN_MESSAGES if self._format else None).encode()

    async def answer(self, results: list[CallResult]) -> bytes:
        return await offload(
            sum(len(part.data) for each in results for part in each.parts or ()), self._answer, results
        )

    def _answer(self, results: list[CallResult]) -> bytes:
        response = CallsResponse(results=[self._shown(result) for result in results], remaining_text=self._prose)
        response.pending = any(result.status == "pending" for result in results)
        response.terminate = bool(results) and all(result.terminate for result in results)
        if self._format is None:
            return response.model_dump_json().encode()
        if not response.pending:
            pairs = zip(self.sent, results, strict=True)
            answers = [Answered(sent, result, render(result, self._render or "text")) for sent, result in pairs]
            response.messages = self._format.messages(answers) if answers else []
        return response.model_dump_json(exclude={"results": {"__all__": _IN_MESSAGES}}).encode()

    def _shown(self, result: CallResult) -> CallResult:
        if self._format or self._render is None:
            return result
        return result.model_copy(update={"text": render(result, self._render)})


def _native_calls(request: ApiRequest, items: Any) -> list[Call]:
    """The host wrote these, so a fault in their shape refuses the request."""
    try:
        calls = _NATIVE_CALLS.validate_python(items[: request.limits.max_batch_calls + 1])
    except ValidationError as error:
        raise InvalidRequest.of((("calls", *fault["loc"]), fault) for fault in error.errors()) from None
    for index, call in enumerate(calls):
        request.check_id(f"calls[{index}].id", call.id)
    return [Call(call.name or "", call.arguments, call.id) for call in calls]
