"""The shapes that the client takes and returns. They are plain dictionaries, and may gain fields."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]
Format = Literal["native", "openai-chat", "openai-responses", "anthropic", "gemini", "text"]


class TenantLimits(TypedDict, total=False):
    calls_per_second: float | None
    concurrent_calls: int | None
    max_stored_bytes: int | None


class Retention(TypedDict, total=False):
    audit_days: float | None
    version_days: float | None


class Tenant(TypedDict):
    id: str
    name: str | None
    suspended: bool
    limits: TenantLimits
    retention: Retention
    audit_payloads: str
    created_at: str


class TenantFields(TypedDict, total=False):
    name: str | None
    limits: TenantLimits | None
    retention: Retention | None
    audit_payloads: Literal["excerpt", "hash"] | None


class TenantChanges(TenantFields, total=False):
    suspended: bool


class Quota(TypedDict):
    max_bytes: int
    max_files: int


class QuotaSetting(TypedDict, total=False):
    max_bytes: int | None
    max_files: int | None


class Usage(TypedDict):
    bytes: int
    files: int
    history_bytes: int


class Mount(TypedDict):
    at: str
    workspace: str


class Workspace(TypedDict):
    name: str
    backend: str
    policy: Json
    quota: Quota
    mounts: list[Mount]
    usage: Usage
    created_at: str


class WorkspaceFields(TypedDict, total=False):
    backend: str
    policy: Json | None
    quota: QuotaSetting | None
    mounts: list[Mount] | None


class Trust(TypedDict):
    issuer: str
    claims: NotRequired[Json | None]


class Key(TypedDict):
    id: str
    name: str | None
    scopes: list[str]
    workspaces: list[str] | None
    policy: Json
    created_at: str
    expires_at: str | None
    revoked_at: str | None
    trusts: Trust | None
    mcp_url: str | None


class CreatedKey(Key):
    token: str


class KeyFields(TypedDict, total=False):
    name: str | None
    scopes: list[str]
    workspaces: list[str] | None
    policy: Json | None
    expires_at: datetime | str | None
    trusts: Trust | None


class TokenFields(TypedDict, total=False):
    ttl_seconds: float
    scopes: list[str] | None
    workspaces: list[str] | None
    policy: Json | None
    labels: Mapping[str, str] | None
    session_id: str | None


class CreatedToken(TypedDict):
    token: str
    expires_at: str


class Error(TypedDict):
    kind: str
    code: str
    message: str


class Effect(TypedDict):
    kind: Literal["file"]
    op: str
    path: str
    from_path: NotRequired[str]
    bytes_after: NotRequired[int]
    executable: NotRequired[bool]


class ProcessEffect(TypedDict):
    kind: Literal["process"]
    command: str
    exit_code: int | None
    timed_out: bool
    output_truncated: bool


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
    effects: list[Effect | ProcessEffect]
    effects_total: int
    audit_id: str
    replayed: bool
    duration_ms: float
    repairs: NotRequired[list[str]]
    metadata: NotRequired[Json]
    parts: NotRequired[list[Part]]
    text: NotRequired[str]
    diff: NotRequired[str]
    approval_id: NotRequired[str]
    parent_id: NotRequired[str]
    terminate: NotRequired[bool]


class Results(TypedDict):
    results: list[Result]
    messages: NotRequired[list[Any]]
    remaining_text: NotRequired[str]
    pending: bool
    """A call still waits for approval, and there are no `messages`."""
    terminate: bool
    """Every call asks the host to end its loop."""


class BatchOptions(TypedDict, total=False):
    labels: dict[str, str]
    render: Literal["text", "json"]
    sequential: bool
    dry_run: bool
    cut_off: bool
    wait_seconds: float | None
    """How long to wait for an approval, in place of the client's bound. 0 does not wait."""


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
    sha256: str | None
    etag: str
    executable: bool | None


class Download(TypedDict):
    content: bytes | None
    """None if `if_none_match` named the current version, or if it was written `into` a file."""
    content_type: str | None
    etag: str
    content_range: str | None
    """Such as `bytes 0-99/5000`. None unless only a range was sent."""


class FileHead(TypedDict):
    size: int
    content_type: str
    etag: str


class Link(TypedDict):
    url: str
    expires_at: str


class Attribution(TypedDict, total=False):
    session_id: str
    turn_id: str


class FileOptions(Attribution, total=False):
    if_match: str
    if_none_match: str


class SkippedFile(TypedDict):
    path: str
    reason: str


class Skipped(TypedDict):
    path: str
    reason: str


class Imported(TypedDict):
    imported: int
    skipped: list[Skipped]


class SessionFilter(TypedDict, total=False):
    workspace: str | None
    session_id: str | None
    subject: str | None
    since: datetime | str | None
    until: datetime | str | None
    label: str | list[str] | None


class UsageFilter(TypedDict, total=False):
    workspace: str | None
    subject: str | None
    since: datetime | str | None
    until: datetime | str | None


class UsageItem(TypedDict):
    group: str | None
    calls: int
    errors: int
    duration_ms: float
    bytes_written: int


class AuditFilter(SessionFilter, total=False):
    turn_id: str | None
    tool: str | None
    status: str | None
    error_kind: str | None
    type: str | None
    path: str | None
    key_id: str | None
    parent_id: str | None
    error_code: str | None
    committed: bool | None
    counted_as: Literal["call", "refusal"] | None
    q: str | None


class AuditRow(TypedDict):
    id: str
    time: str
    type: str
    tenant: str
    workspace: str | None
    key_id: str | None
    key_name: str | None
    subject: str | None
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
    effects: list[Effect | ProcessEffect]
    effects_total: int
    committed: bool
    dry_run: bool
    replayed: bool
    replay_of: str | None
    approval_id: str | None
    request_id: str
    labels: dict[str, str]
    duration_ms: float
    erased: NotRequired[bool]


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
    erased: int
    problem: LogProblem | None
    start: Checkpoint | None
    last: Checkpoint | None
    compared: int
    longest_unsealed_seconds: float


class MissingCredentials(TypedDict):
    type: Literal["provider", "webhook"]
    id: str
    url: str
    fields: list[str]
    header_names: list[str]


class ImportedTenant(TypedDict):
    id: str
    exported_at: str
    public_keys: list[str]
    workspaces: int
    files: int
    audit_rows: int
    content_bytes: int
    missing_credentials: list[MissingCredentials]
    log: Verification | None


class ErasureSelector(TypedDict, total=False):
    subject: str
    label: str
    text: str
    path: str
    workspace: str


class ErasureCounts(TypedDict):
    versions: int
    bytes: int
    audit_rows: int
    retry_records: int
    approvals: int
    deliveries: int
    live_files: int
    shared_versions: int
    unreadable: int


class Erasure(TypedDict):
    id: str
    status: Literal["running", "done", "failed"]
    selector: str
    dry_run: bool
    counts: ErasureCounts
    live_paths: list[str]
    live_paths_by_workspace: dict[str, list[str]]
    problem: str | None
    created_at: str
    finished_at: str | None


class Session(TypedDict):
    tenant: str
    workspace: str
    session_id: str
    subject: str | None
    labels: dict[str, str]
    turns: int
    calls: int
    errors: int
    changes: int
    started_at: str
    last_at: str


class Span(TypedDict, total=False):
    """A session, one of its turns, or one audit row."""

    session_id: str | None
    turn_id: str | None
    audit_id: str | None
    subject: str | None


class FileVersion(TypedDict):
    version: int
    op: str
    from_path: str | None
    size: int | None
    content_type: str | None
    sha256: str | None
    executable: bool | None
    expired: bool
    by_undo: bool
    audit_id: str
    session_id: str | None
    turn_id: str | None
    call_id: str | None
    subject: str | None
    key_id: str | None
    key_name: str | None
    created_at: str


class FileChange(TypedDict):
    path: str
    op: str
    from_path: NotRequired[str]
    diff: NotRequired[str]
    interleaved: NotRequired[bool]


class Undone(TypedDict):
    audit_id: str
    dry_run: bool
    changes: list[FileChange]
    changes_total: int


class Restored(Undone):
    pass


class Merged(Undone):
    settled: list[str]


class ConflictSide(TypedDict):
    path: str
    version: int
    size: int
    diff: str | None


class ConflictSides(TypedDict):
    path: str
    reason: str
    ours: ConflictSide | None
    theirs: ConflictSide | None


class Flaw(TypedDict):
    code: str
    message: str
    path: str | None
    version: int | None


class CheckReport(TypedDict):
    ok: bool
    files: int
    versions: int
    bytes: int
    problems: list[Flaw]


class ApprovalFilter(TypedDict, total=False):
    status: str | None
    workspace: str | None
    session_id: str | None
    subject: str | None


class LaterChange(FileVersion):
    path: str


class Denial(TypedDict):
    id: str
    tool: str
    is_same_call: bool
    decided_at: str
    decided_by: str | None
    decided_by_key_name: str | None
    decided_by_subject: str | None
    reason: str | None


class Approval(TypedDict):
    id: str
    status: str
    tenant: str
    workspace: str
    key_id: str | None
    key_name: str | None
    subject: str | None
    session_id: str
    turn_id: str
    call_id: str
    tool: str
    created_at: str
    expires_at: str
    decided_at: str | None
    decided_by: str | None
    decided_by_key_name: str | None
    decided_by_subject: str | None
    reason: str | None
    arguments: Any
    diff: str
    preview_lost: bool
    changed_since: NotRequired[list[LaterChange]]
    denied_before: NotRequired[list[Denial]]


class Lease(TypedDict):
    id: str
    session_id: str
    key_id: str | None
    subject: str | None
    access: str
    expires_at: str


class ToolSpec(TypedDict):
    name: str
    description: str
    parameters: Json
    read_only: NotRequired[bool]


class ProviderFields(TypedDict, total=False):
    url: str
    headers: Mapping[str, str | None] | None
    trust_hints: bool | None
    stateful: bool | None
    secret: str | None
    tools: list[ToolSpec]


class SkippedTool(TypedDict):
    name: str
    reason: str


class Provider(TypedDict):
    name: str
    type: str
    url: str
    header_names: list[str]
    trust_hints: bool
    stateful: bool
    tools: list[ToolSpec]
    skipped: list[SkippedTool]
    created_at: str
    updated_at: str


class ChangedProvider(Provider):
    secret: NotRequired[str]


EventType = Literal["approval.pending", "approval.decided", "files.changed", "call.refused"]
DeliveryStatus = Literal["pending", "delivered", "failed"]


class WebhookFields(TypedDict, total=False):
    url: str
    events: list[EventType]
    secret: str | None


class Webhook(TypedDict):
    id: str
    url: str
    events: list[EventType]
    created_at: str
    updated_at: str


class ChangedWebhook(Webhook):
    secret: NotRequired[str]


class Delivery(TypedDict):
    id: str
    type: str
    data: dict[str, Any]
    status: DeliveryStatus
    attempts: int
    response_status: int | None
    error: str | None
    created_at: str
    last_attempt_at: str | None
    next_attempt_at: str | None
