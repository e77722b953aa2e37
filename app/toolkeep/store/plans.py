"""A commit plan and the verdict on it: plain data, on the way to and from Postgres.

The plan's types are sent as they are. `functions/plans_v1.sql` has their fields in the same order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from toolkeep.core.access import Backend, LeaseAccess
from toolkeep.core.calls import FileOp


class AssumedFile(NamedTuple):
    """With no version, there is no file at the path."""

    path: str
    version: int | None
    sha256: bytes | None


class NewVersion(NamedTuple):
    """With no hash, it is a deletion."""

    path: str
    op: FileOp
    from_path: str | None
    sha256: bytes | None
    size: int | None
    content_type: str | None
    is_binary: bool | None
    superseded_bytes: int


class CreatedPath(NamedTuple):
    path: str
    deleted_inside: int
    """How many files the same plan deletes from a folder of this name."""


class FileChanges(NamedTuple):
    versions: Sequence[NewVersion]
    created: Sequence[CreatedPath]
    folders: Sequence[str]
    """The folders that directly hold the created files."""
    deleted: Sequence[str]
    more_bytes: int
    more_files: int
    superseded_bytes: int
    more_stored_bytes: int
    """The growth to check against the tenant's `max_stored_bytes`, or 0."""
    by_undo: bool
    audit_id: UUID
    turn_id: str | None
    call_id: str | None


class NewBlob(NamedTuple):
    sha256: bytes
    content: bytes


class RetryRecord(NamedTuple):
    """A result as JSON, or the hash of the blob that holds it."""

    result: bytes | None
    sha256: bytes | None
    running_for: timedelta | None = None
    """Set while a call with outside effects runs: how long a repeat waits for its real result."""


class ApprovalRequest(NamedTuple):
    id: UUID
    digest: bytes
    change_hash: bytes
    turn_id: str | None
    call_id: str
    tool: str
    preview: bytes | None
    sha256: bytes | None
    """The blob that holds the preview instead."""
    valid_for: timedelta
    supersedes: UUID | None
    """The same call's earlier request, whose preview no longer holds."""


class ApprovalUse(NamedTuple):
    """Only one commit can use or expire an approval, so it covers one run."""

    id: UUID
    digest: bytes
    action: Literal["use", "expire", "give_back"]


class Spending(NamedTuple):
    """Adds to a session's budgets. Without `failures`, its run of failures stays as it is."""

    calls: int
    failing_call: str | None = None
    failures: int | None = None


class CommitPlan(NamedTuple):
    """What must be true, and the rows to write if it is. A plan with no rows only checks."""

    tenant_id: UUID
    workspace_id: UUID | None = None
    backend: Backend | None = None
    key_id: UUID | None = None
    session_id: str | None = None

    grant_stamp: str | None = None
    """The grant is still current. Without a stamp, all that is checked is that the tenant exists."""
    lease_access: LeaseAccess | None = None
    """No lease of another holder stands in the way of this access."""
    files: Sequence[AssumedFile] = ()
    retry_digest: bytes | None = None
    """No retry record has this digest."""
    max_calls: int | None = None
    """`spendings` do not take the session past this."""
    locks: Sequence[int] = ()
    """Advisory locks on what the plan checks and the workspace's lock does not cover."""
    turn: UUID | None = None
    """If `files` are stale, other plans that change them wait until the next plan with this ID has committed."""

    changes: FileChanges | None = None
    applies_changes: bool = False
    """If false, `changes` are checked and not written."""
    blobs: Sequence[NewBlob] = ()
    retry_record: RetryRecord | None = None
    settles_record: bool = False
    """Removes the record of a running call, for `retry_record` to take its place."""
    approval_requests: Sequence[ApprovalRequest] = ()
    approval_uses: Sequence[ApprovalUse] = ()
    spendings: Sequence[Spending] = ()
    seen: Sequence[bytes] = ()
    """Notes of what the session has now seen, from `files.seen_digest`."""
    audit_rows: Sequence[Any] = ()
    """From `audit.events.to_row`. Just before the plan is sent, `audit.log.signed` gives each its time and MAC."""

    def checks_only(self) -> "CommitPlan":
        """The same assumptions, with nothing to write."""
        assumptions = self[: self._fields.index("changes")]
        return CommitPlan._make((*assumptions, self.changes, *_NO_ROWS))


_NO_ROWS = CommitPlan(UUID(int=0))[CommitPlan._fields.index("changes") + 1 :]


@dataclass(frozen=True, slots=True)
class Committed:
    at: datetime | None = None
    versions: Mapping[str, int] = field(default_factory=dict)
    """The new version of each path that was written."""


@dataclass(frozen=True, slots=True)
class Replay:
    """An identical operation has a retry record."""


@dataclass(frozen=True, slots=True)
class Stale:
    """Something has changed since the operation looked. `paths` has some of the files, if it was files."""

    paths: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class GrantChanged:
    """The workspace's policy or the tenant's settings have changed."""


@dataclass(frozen=True, slots=True)
class AccessEnded:
    cause: Literal["tenant_deleted", "tenant_suspended", "key_lapsed", "workspace_deleted"]


@dataclass(frozen=True, slots=True)
class Leased:
    seconds: int


@dataclass(frozen=True, slots=True)
class OverBudget:
    """Another request has spent the session's last calls."""


@dataclass(frozen=True, slots=True)
class OverQuota:
    unit: Literal["bytes", "files", "stored_bytes"]
    most: int


@dataclass(frozen=True, slots=True)
class PathClash:
    """The name would be both a file and a folder."""

    path: str


@dataclass(frozen=True, slots=True)
class Busy:
    """Another transaction has one of the plan's locks, or another plan has the turn on its files."""


Verdict = Committed | Replay | Stale | GrantChanged | AccessEnded | Leased | OverBudget | OverQuota | PathClash | Busy
