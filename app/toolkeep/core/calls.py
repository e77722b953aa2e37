"""A call and its result in the neutral shape that every door translates to and from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, is_
from typing import Annotated, Any, Literal, NotRequired
from uuid import UUID

from msgspec import Struct
from pydantic import BaseModel, Field
from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes only this one.

from toolkeep.core.errors import ErrorInfo, ToolError

Status = Literal["ok", "error", "pending"]
FileOp = Literal["read", "create", "modify", "append", "delete", "rename"]

RESULT_ERASED = ErrorInfo(
    kind="stale",
    code="result_erased",
    message="This was sent before, and its result has been erased. It was not run again.",
)
"""What a repeat gets in place of a first result that an erasure took."""

absent: Callable[[object], bool] = partial(is_, None)
"""For `exclude_if`: an optional field is left out of the JSON, not sent as null."""


class Effect(TypedDict):
    """What a call did to one file."""

    kind: Literal["file"]
    op: FileOp
    path: str
    from_path: NotRequired[Annotated[str, Field(description="Where a renamed file was.")]]
    bytes_after: NotRequired[int]
    executable: NotRequired[Annotated[bool, Field(description="If the call turned this on or off.")]]


class ProcessEffect(BaseModel):
    """A script that a call ran."""

    kind: Literal["process"] = "process"
    command: str
    exit_code: int | None = Field(description="Null if it was stopped.")
    timed_out: bool = False
    output_truncated: bool = False


AnyEffect = Effect | ProcessEffect


class Part(BaseModel):
    """Something for the model that is not text. It is outside the result's cap, and is not audited."""

    type: Literal["image", "audio", "file"] = "image"
    media_type: str
    data: str = Field(description="Base64.")


class Call(Struct, frozen=True):
    name: str
    arguments: Any = None
    """An object, or the model's raw JSON string."""
    id: str | None = None
    refusal: ToolError | None = None
    """Set by a door that already knows why the call cannot run."""
    is_wrapped: bool = False
    """It came as the arguments of `call_tool`."""
    repairs: Sequence[str] = ()
    """What was mended to get it out of those."""


class Origin(Struct, frozen=True):
    """Where a request came from, as the audit log shows it."""

    request_id: str
    session_id: str | None = None
    turn_id: str | None = None
    labels: Mapping[str, str] = {}
    subject: str | None = None
    has_own_session: bool = True
    """False where a door made the session up."""
    approval_scope: str | None = None
    """Identifies a held call in place of `session_id`, where the session ends with the client's connection."""


class Batch(Struct, frozen=True):
    """The calls of one model reply."""

    origin: Origin
    calls: list[Call]
    sequential: bool = False
    dry_run: bool = False
    cut_off: bool = False
    ids_may_repeat: bool = False
    """A model's server chose the call IDs, and some servers give every call of a reply the same one."""
    wait_seconds: float = 0
    """How long a call that is held for approval may wait for the decision."""
    size: int = 0
    """The bytes that the calls took up on the wire."""


@dataclass(slots=True, kw_only=True)
class CallResult:
    """How one call ended."""

    id: str
    name: str
    status: Status
    data: dict[str, Any] | None = None
    error: ErrorInfo | None = None
    effects: Sequence[AnyEffect] = ()
    effects_total: Annotated[int, Field(description="How many effects there were, if `effects` lists only some.")] = 0
    audit_id: UUID
    replayed: Annotated[bool, Field(description="This is the stored result of an earlier, identical call.")] = False
    duration_ms: float = 0
    repairs: Annotated[list[str] | None, Field(description="What was mended in the arguments.")] = None
    metadata: Annotated[dict[str, Any] | None, Field(description="For the host, not the model.")] = None
    parts: list[Part] | None = None
    text: Annotated[str | None, Field(description="With `render`, the result for the model.")] = None
    diff: Annotated[str | None, Field(description="In a dry run, what would change.")] = None
    approval_id: Annotated[UUID | None, Field(description="What the call waits for, or ran under.")] = None
    parent_id: Annotated[UUID | None, Field(description="The audit row of the call that made this one.")] = None
    terminate: Annotated[bool | None, Field(description="The tool asks the host to end its loop.")] = None

    def sent_fields(self) -> dict[str, Any]:
        """For `dump_json`. The optional fields are left out if they are None."""
        fields = {
            "id": self.id,
            "name": self.name,
            "status": self.status,
            "data": self.data,
            "error": self.error,
            "effects": self.effects,
            "effects_total": self.effects_total,
            "audit_id": self.audit_id,
            "replayed": self.replayed,
            "duration_ms": self.duration_ms,
        }
        if (optional := _optional(self)).count(None) < len(optional):
            fields |= {name: value for name, value in zip(_OPTIONAL, optional, strict=True) if value is not None}
        return fields


_OPTIONAL = ("repairs", "metadata", "parts", "text", "diff", "approval_id", "parent_id", "terminate")
_optional = attrgetter(*_OPTIONAL)


class Progress(BaseModel):
    """That a call has started or, with a message, how it is getting on."""

    id: str
    name: str
    message: str | None = Field(None, exclude_if=absent)
    parent_id: UUID | None = Field(None, exclude_if=absent)


Observer = Callable[[Literal["start", "update", "end"], Progress | CallResult], None]
