"""The shapes that the client takes and returns. They are plain dictionaries, and may gain fields."""

from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]
Format = Literal["native", "openai-chat", "openai-responses", "anthropic", "gemini", "text"]


class Tenant(TypedDict):
    id: str
    name: str | None
    suspended: bool
    created_at: str


class TenantFields(TypedDict, total=False):
    name: str | None
    suspended: bool


class Quota(TypedDict, total=False):
    max_bytes: int | None
    max_files: int | None


class Usage(TypedDict):
    bytes: int
    files: int
    history_bytes: int


class Workspace(TypedDict):
    name: str
    backend: str
    policy: Json
    quota: Quota
    usage: Usage
    created_at: str


class WorkspaceFields(TypedDict, total=False):
    backend: str
    policy: Json | None
    quota: Quota | None


class Key(TypedDict):
    id: str
    name: str | None
    scopes: list[str]
    workspaces: list[str] | None
    policy: Json
    created_at: str
    expires_at: str | None
    revoked_at: str | None


class CreatedKey(Key):
    token: str


class KeyFields(TypedDict, total=False):
    name: str | None
    scopes: list[str]
    workspaces: list[str] | None
    policy: Json | None
    expires_at: datetime | str | None


class Error(TypedDict):
    kind: str
    code: str
    message: str


class Effect(TypedDict):
    kind: str
    op: str
    path: str
    from_path: NotRequired[str]
    bytes_after: NotRequired[int]


class Part(TypedDict):
    type: str
    media_type: str
    data: str


class Result(TypedDict):
    id: str
    name: str
    status: str
    data: NotRequired[Any]
    error: Error | None
    effects: list[Effect]
    effects_total: int
    audit_id: str
    replayed: bool
    duration_ms: float
    repairs: NotRequired[list[str]]
    metadata: NotRequired[Json]
    parts: NotRequired[list[Part]]
    text: NotRequired[str]
    diff: NotRequired[str]


class Results(TypedDict):
    results: list[Result]
    messages: NotRequired[list[Any]]
    remaining_text: NotRequired[str]


class BatchOptions(TypedDict, total=False):
    labels: dict[str, str]
    render: Literal["text", "json"]
    sequential: bool
    dry_run: bool
    cut_off: bool


class Event(TypedDict):
    event: str
    """`start`, `update`, `end` or `done`."""
    data: Any


class FileInfo(TypedDict):
    path: str
    size: int
    content_type: str
    version: int
    updated_at: str
    sha256: str
    etag: str


class Download(TypedDict):
    content: bytes | None
    """None if `if_none_match` named the current version."""
    content_type: str | None
    etag: str


class Attribution(TypedDict, total=False):
    session_id: str
    turn_id: str


class FileOptions(Attribution, total=False):
    if_match: str
    if_none_match: str


class Skipped(TypedDict):
    path: str
    reason: str


class Imported(TypedDict):
    imported: int
    skipped: list[Skipped]


class SessionFilter(TypedDict, total=False):
    workspace: str | None
    session_id: str | None
    since: datetime | str | None
    until: datetime | str | None


class AuditFilter(SessionFilter, total=False):
    turn_id: str | None
    tool: str | None
    status: str | None
    error_kind: str | None
    type: str | None
    path: str | None
    key_id: str | None
    parent_id: str | None
    label: str | list[str] | None


class AuditRow(TypedDict):
    id: str
    time: str
    type: str
    tenant: str
    workspace: str | None
    key_id: str | None
    session_id: str | None
    turn_id: str | None
    call_id: str | None
    parent_id: str | None
    tool: str
    arguments: Any
    arguments_bytes: int
    arguments_sha256: str
    arguments_truncated: bool
    result: Any
    result_bytes: int
    result_sha256: str
    result_truncated: bool
    call_hash: str | None
    status: str
    error: Error | None
    effects: list[Effect]
    effects_total: int
    committed: bool
    dry_run: bool
    replayed: bool
    replay_of: str | None
    approval_id: str | None
    request_id: str
    labels: dict[str, str]
    duration_ms: float


class FeedPage(TypedDict):
    items: list[AuditRow]
    next_cursor: str


class Checkpoint(TypedDict):
    kind: str
    tenant: str
    tenant_id: str
    position: int
    rows: int
    hash: str
    entries_sha256: str
    forged: int | None
    oldest: str | None
    time: str
    public_key: str
    signature: str


class ChainState(TypedDict):
    public_keys: list[str]
    start: Checkpoint | None
    last: Checkpoint | None
    unsealed: int


class LogProblem(TypedDict):
    kind: str
    message: str
    position: int | None
    audit_id: str | None
    line: int | None


class Verification(TypedDict):
    ok: bool
    checked: int
    problem: LogProblem | None
    start: Checkpoint | None
    last: Checkpoint | None
    compared: int
    longest_unsealed_seconds: float


class Session(TypedDict):
    tenant: str
    workspace: str
    session_id: str
    turns: int
    calls: int
    errors: int
    changes: int
    started_at: str
    last_at: str
