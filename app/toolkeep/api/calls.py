"""Tool definitions and calls."""

from operator import attrgetter
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import TypeAdapter, ValidationError

from toolkeep.api import events
from toolkeep.api.bodies import header
from toolkeep.api.call_models import CallsRequest, CallsResponse, NativeCall, ToolList, ToolsQuery
from toolkeep.api.direct import Json
from toolkeep.api.routing import ApiRequest, api_router
from toolkeep.core.calls import Batch, Call, CallResult, Progress
from toolkeep.core.errors import InvalidRequest
from toolkeep.core.json_values import dump_json
from toolkeep.core.offload import in_thread, offload
from toolkeep.deferred.tools import listing
from toolkeep.formats import FORMATS
from toolkeep.formats.base import Answered, SentCall
from toolkeep.formats.prose import find_calls
from toolkeep.formats.rendering import render
from toolkeep.formats.tool_search import with_tool_search
from toolkeep.toolkit.definitions import ToolDefinition

router = api_router("/v1/workspaces/{workspace}", "Calls", 413, 429)

_NATIVE_CALLS = TypeAdapter(list[NativeCall])
_PARTS, _STATUS, _TERMINATE = attrgetter("parts"), attrgetter("status"), attrgetter("terminate")


@router.get("/tools")
async def list_tools(request: ApiRequest, workspace: str, query: Annotated[ToolsQuery, Query()]) -> ToolList:
    """The tools that the policy offers, byte-identical until it or a file that defines a skill or tool changes."""
    grant = request.caller.grant("call")
    registry = await request.services.executor.registry(grant)
    tools, skipped = listing(registry, grant.policy, query.deferred), list(registry.skipped) or None
    if query.deferred == "native":
        definitions = with_tool_search(query.format, tools, strict=query.strict, style=query.style)
    elif query.format == "native":
        return ToolList(tools=tools, skipped=skipped)
    else:
        definitions = FORMATS[query.format].definitions(tools, strict=query.strict, style=query.style)
    return ToolList.model_construct(tools=definitions, skipped=skipped)


@router.post(
    "/calls",
    response_model=CallsResponse,
    responses={200: {"content": {events.MEDIA_TYPE: {"schema": {"type": "string"}}}}},
)
async def run_calls(request: ApiRequest, workspace: str, body: CallsRequest) -> Response:
    """Runs the calls of one model reply. A tool that fails is a result with `status: "error"`, in a 200.

    After a 503 or a lost connection, send the same batch again: what has run already is replayed.
    """
    grant, executor = request.caller.grant("call"), request.services.executor
    if (session_id := request.allowed_session(body.session_id)) is None:
        raise InvalidRequest("session_id: is required.")
    streams = events.MEDIA_TYPE in (header(request, b"accept") or "")
    tools = await executor.all_tools(grant) if body.text is not None else []
    reply = await offload(request.body_size, _Reply, request, body, tools)
    batch = Batch(
        request.origin(session_id, body.turn_id, body.labels),
        [sent.call for sent in reply.sent],
        sequential=body.sequential,
        dry_run=body.dry_run,
        cut_off=body.cut_off,
        ids_may_repeat=body.format != "native",
        wait_seconds=body.wait_seconds,
        size=request.body_size,
    )
    if request.caller_is_remembered:
        if not streams and (results := await executor.run_remembered(grant, batch)) is not None:
            return Json(await reply.answer(results))
        await request.authenticate()  # Afresh, so the second pass does not come here.
        return await run_calls(request, workspace, body)
    if not streams:
        return Json(await reply.answer(await executor.run(grant, batch)))

    admitted = await executor.admit(grant, batch)  # While a refusal can still be an HTTP error.

    async def stream(emit: events.Emit) -> None:
        emit("done", await reply.answer(await admitted(lambda name, event: emit(name, reply.event(event)))))

    return events.EventStream(stream)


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
            self.sent = _native_calls(request, body.calls)

    def event(self, event: Progress | CallResult) -> bytes:
        return dump_json(self._shown(event) if isinstance(event, CallResult) else event)

    async def answer(self, results: list[CallResult]) -> bytes:
        """A `CallsResponse` as JSON."""
        return await in_thread(self._answer, results) if any(map(_PARTS, results)) else self._answer(results)

    def _answer(self, results: list[CallResult]) -> bytes:
        is_pending = "pending" in map(_STATUS, results)
        body: dict[str, Any] = {"results": list(map(self._shown, results))}
        if self._format and not is_pending:
            pairs = zip(self.sent, results, strict=True)
            answers = [Answered(sent, result, render(result, self._render or "text")) for sent, result in pairs]
            body["messages"] = self._format.messages(answers) if answers else []
        if self._prose is not None:
            body["remaining_text"] = self._prose
        body["pending"], body["terminate"] = is_pending, bool(results) and all(map(_TERMINATE, results))
        return dump_json(body)

    def _shown(self, result: CallResult) -> dict[str, Any]:
        fields = result.sent_fields()
        if self._format:  # These go into the messages.
            del fields["data"]
            fields.pop("parts", None)
        elif self._render:
            fields["text"] = render(result, self._render)
        return fields


def _native_calls(request: ApiRequest, items: Any) -> list[SentCall]:
    """The host wrote these, so a fault in their shape refuses the request."""
    try:
        calls = _NATIVE_CALLS.validate_python(items[: request.limits.max_batch_calls + 1])
    except ValidationError as error:
        raise InvalidRequest.of((("calls", *fault["loc"]), fault) for fault in error.errors()) from None
    sent = []
    for index, call in enumerate(calls):
        request.check_id(f"calls[{index}].id", call.id)
        sent.append(SentCall(Call(call.name or "", call.arguments, call.id)))
    return sent
