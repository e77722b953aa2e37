"""What readers of the log send and get."""

from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar
from uuid import UUID

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from toolkeep.audit.events import EventType
from toolkeep.core.calls import AnyEffect, absent
from toolkeep.core.errors import ErrorInfo, ErrorKind
from toolkeep.core.ids import ShortText, Storable
from toolkeep.core.pages import Page
from toolkeep.core.times import SearchMoment

T = TypeVar("T")

_TRIMMED = BeforeValidator(lambda value: value.strip() if isinstance(value, str) else value)
_IN_WORDS = "RFC 3339, a span back from now such as `15m`, `today` or `yesterday`."

Since = Annotated[SearchMoment | None, Field(description=f"At or after this time: {_IN_WORDS}")]
Until = Annotated[SearchMoment | None, Field(description=f"Before this time: {_IN_WORDS}")]
WorkspaceName = Annotated[Storable | None, _TRIMMED]


class SessionFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    workspace: WorkspaceName = None
    session_id: Storable | None = None
    subject: Storable | None = None
    since: Since = None
    until: Until = None
    label: list[Annotated[Storable, StringConstraints(pattern=":")]] = Field(
        [], max_length=16, description="`NAME:VALUE`. Repeat it to require several."
    )


class AuditFilter(SessionFilter):
    turn_id: Storable | None = None
    tool: Storable | None = None
    status: Annotated[Literal["ok", "error", "pending"] | None, _TRIMMED] = None
    error_kind: Annotated[ErrorKind | None, _TRIMMED] = None
    error_code: Annotated[Storable | None, _TRIMMED] = None
    type: Annotated[EventType | None, _TRIMMED] = None
    path: Storable | None = Field(None, description="A path that the call named, read or changed.")
    key_id: Annotated[UUID | None, _TRIMMED] = None
    parent_id: Annotated[UUID | None, _TRIMMED] = Field(None, description="The row of the call that made these calls.")
    committed: Annotated[bool | None, _TRIMMED] = Field(None, description="Whether the row committed a change.")
    counted_as: Annotated[Literal["call", "refusal"] | None, _TRIMMED] = Field(
        None, description="The rows that the console's overview counts as calls, or as refused requests."
    )
    q: ShortText | None = Field(None, description='Words and "quoted phrases" that a row must all have, in any case.')


class AuditRow(BaseModel):
    id: UUID
    time: datetime
    type: EventType
    tenant: str
    workspace: str | None
    key_id: UUID | None = Field(description="Null for the admin token, for single sign-on and for jobs.")
    key_name: str | None = Field(None, description="Looked up on reading, so it is neither signed nor exported.")
    subject: str | None = Field(description="The person: a token's subject, or someone who signed in.")
    session_id: str | None
    turn_id: str | None
    call_id: str | None
    parent_id: UUID | None
    tool: str = Field(description="The tool's name, or an action such as `file.put` or `key.create`.")
    arguments: Any
    arguments_bytes: int = Field(description="The size of the whole arguments, as canonical JSON.")
    arguments_sha256: str
    arguments_truncated: bool
    result: Any
    result_bytes: int
    result_sha256: str
    result_truncated: bool
    call_hash: str | None
    status: Literal["ok", "error", "pending"]
    error: ErrorInfo | None
    effects: list[AnyEffect]
    effects_total: int
    committed: bool = Field(description="Changes were committed with this row.")
    dry_run: bool
    replayed: bool
    replay_of: UUID | None = Field(description="The row of the call whose result was returned again.")
    approval_id: UUID | None
    request_id: str
    labels: dict[str, str]
    duration_ms: float
    erased: bool | None = Field(None, exclude_if=absent, description="True if an erasure has taken a part of it.")


class SearchPage(Page[T], Generic[T]):
    searched_to: datetime | None = Field(
        None,
        exclude_if=absent,
        description="The search stopped at this time, with the page not full. The cursor goes on.",
    )


class FeedPage(BaseModel):
    items: list[AuditRow]
    next_cursor: str = Field(description="Always present. Keep it, and send it as `cursor` next time.")


class SessionSummary(BaseModel):
    tenant: str
    workspace: str
    session_id: str
    subject: str | None = Field(description="The person who made its calls, or the first of several.")
    labels: dict[str, str] = Field(description="Those of its latest call that had any, among its last 50 rows.")
    turns: int
    calls: int = Field(description="Its rows in the log: held, refused, replayed and nested calls too.")
    errors: int
    changes: int = Field(description="How many of the calls committed a change.")
    started_at: datetime
    last_at: datetime
