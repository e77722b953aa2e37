"""The bodies of the calls routes."""

import re
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, model_validator

from toolkeep.core.calls import CallResult, absent
from toolkeep.core.errors import quote
from toolkeep.core.ids import LabelName, ShortText, Storable
from toolkeep.core.json_values import RepeatedKeyObject
from toolkeep.deferred.tools import Deferral
from toolkeep.formats import FormatName
from toolkeep.formats.base import Json, Style
from toolkeep.formats.rendering import Render
from toolkeep.toolkit.definitions import SkippedFile, ToolDefinition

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

    format: FormatName = "native"
    strict: bool = Field(
        False,
        description="For OpenAI and Anthropic: schemas that the model is held to. Bounds and defaults move into the "
        "descriptions, and are still enforced. For OpenAI, optional arguments become required and nullable.",
    )
    style: Style = Field("native", description="How to list tools that the provider has built in.")
    deferred: Deferral = Field(
        "search",
        description="`search` lists search_tools and call_tool in place of the deferred tools. `native` leaves them to "
        "the provider's own tool search. `list` lists them like any other.",
    )


class ToolList(BaseModel):
    tools: list[ToolDefinition] | list[Json]
    skipped: list[SkippedFile] | None = Field(
        None, exclude_if=absent, description="The `SKILL.md` and `tool.json` files that cannot be used."
    )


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

    session_id: Storable | None = Field(None, min_length=1, description="Required, unless the token names one.")
    turn_id: Storable = Field(min_length=1)
    calls: SkipValidation[list[NativeCall] | list[Json] | None] = Field(
        None, description="Native calls or, with `format`, the provider's items untouched."
    )
    text: SkipValidation[str | None] = Field(None, description="With the `text` format, the model's reply.")
    format: FormatName = "native"
    render: Render | None = Field(None, description="The form of `text` in native results, and of `messages`.")
    labels: dict[LabelName, ShortText] | None = Field(None, max_length=16, description="Copied to the audit rows.")
    sequential: bool = Field(False, description="Run read-only calls one by one too.")
    dry_run: bool = Field(
        False,
        description="Commit only the audit rows, and add a diff to each result. Later calls see the earlier ones' "
        "changes. It leaves no retry record, and neither asks for an approval nor uses one up.",
    )
    cut_off: bool = Field(False, description="The model's reply hit its length limit, so run nothing.")
    wait_seconds: float = Field(
        0, ge=0, le=3600, description="How long a held call may wait for its decision, up to the batch's time limit."
    )

    @model_validator(mode="after")
    def _has_its_formats_input(self) -> Self:
        if self.format == "text":
            if not isinstance(self.text, str) or self.calls is not None:
                raise ValueError("the text format takes the reply as a string in text, and no calls")
        elif self.text is not None:
            raise ValueError("text is for the text format only")
        # Providers give null, or a string, for a reply that has no calls.
        elif "calls" not in self.model_fields_set or not isinstance(
            self.calls, list if self.format == "native" else list | str | None
        ):
            raise ValueError("calls must be a list")
        elif isinstance(self.calls, str) and re.match(r'\s*\[\s*\{\s*"', self.calls):
            raise ValueError("calls must be a list, not a string of its JSON")
        return self


class CallsResponse(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"results": [_EXAMPLE_RESULT]}]})

    results: list[CallResult] = Field(description="With a provider's format, they have no `data` or `parts`.")
    messages: list[Json] | None = Field(None, exclude_if=absent, description="To append to the conversation.")
    remaining_text: str | None = Field(None, exclude_if=absent, description="The reply without its calls.")
    pending: bool = Field(False, description="A call waits for approval: send the same batch again.")
    terminate: bool = Field(False, description="Every call succeeded, and asks the host to end its loop.")
