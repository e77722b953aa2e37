"""Tool definitions and calls."""

from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from toolkeep.api.routing import ApiRequest, api_router
from toolkeep.core.calls import Batch, Call, CallResult
from toolkeep.core.errors import quote
from toolkeep.core.ids import ShortText, Storable
from toolkeep.core.json_values import RepeatedKeyObject
from toolkeep.toolkit.tools import ToolDefinition

router = api_router("/v1/workspaces/{workspace}", "Calls", 413)

LabelName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]

_EXAMPLE_ARGUMENTS: Any = {"path": "a.md", "old_string": "x", "new_string": "y"}
_EXAMPLE_RESULT: Any = {
    "id": "c1",
    "name": "edit_file",
    "status": "ok",
    "data": {"path": "a.md", "replacements": 1, "size": 12},
    "error": None,
    "effects": [{"kind": "file", "op": "modify", "path": "a.md", "bytes_after": 12}],
    "effects_total": 1,
    "audit_id": "019b53e2-c1d8-7c3f-a1b0-a5a6f0c4d9e7",
    "replayed": False,
    "duration_ms": 1.4,
}


class ToolsQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal["native"] = "native"
    strict: bool = Field(False, description="Has no effect on the native format.")


class ToolList(BaseModel):
    tools: list[ToolDefinition]


class NativeCall(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    id: Storable | None = Field(None, description="Without one, a call takes its position: `#1`, `#2` and so on.")
    name: str | None = Field(None, description="Without one, the call fails as `unknown_tool`.")
    arguments: Any = Field(None, description="An object, or the model's raw JSON string.")

    @model_validator(mode="before")
    @classmethod
    def _has_each_key_once(cls, value: Any) -> Any:
        if isinstance(value, RepeatedKeyObject):
            raise ValueError(f"has the key {quote(value.key)} twice")
        return value


class CallsRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        json_schema_extra={
            "examples": [
                {
                    "session_id": "s-1",
                    "turn_id": "t-1",
                    "calls": [{"id": "c1", "name": "edit_file", "arguments": _EXAMPLE_ARGUMENTS}],
                }
            ]
        },
    )

    session_id: Storable = Field(min_length=1)
    turn_id: Storable = Field(min_length=1)
    calls: list[NativeCall]
    format: Literal["native"] = "native"
    labels: dict[LabelName, ShortText] | None = Field(None, max_length=16, description="Copied to the audit rows.")
    sequential: bool = Field(False, description="Run read-only calls one by one too.")
    dry_run: bool = Field(False, description="Commit only the audit rows, and add a diff to each result.")
    cut_off: bool = Field(False, description="The model's reply hit its length limit, so run nothing.")


class CallsResponse(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"results": [_EXAMPLE_RESULT]}]})

    results: list[CallResult]


@router.get("/tools")
async def list_tools(request: ApiRequest, workspace: str, query: Annotated[ToolsQuery, Query()]) -> ToolList:
    """The tools that the policy offers, byte-identical from one request to the next."""
    return ToolList(tools=request.services.executor.registry.offered(request.caller.grant("call").policy))


@router.post("/calls")
async def run_calls(request: ApiRequest, workspace: str, body: CallsRequest) -> CallsResponse:
    """Runs the calls of one model reply. A tool that fails is a result with `status: "error"`, in a 200.

    After a 503 or a lost connection, send the same batch again: what has run already is replayed.
    """
    grant = request.caller.grant("call")
    for index, call in enumerate(body.calls):
        request.check_id(f"calls[{index}].id", call.id)
    batch = Batch(
        request.origin(body.session_id, body.turn_id, body.labels),
        [Call(call.name or "", call.arguments, call.id) for call in body.calls],
        sequential=body.sequential,
        dry_run=body.dry_run,
        cut_off=body.cut_off,
        size=request.body_size,
    )
    return CallsResponse(results=await request.services.executor.run(grant, batch))
