"""A commit plan and the verdict on it: plain data, on the way to and from Postgres.

The plan's types are sent as they are. `functions/plans_v1.sql` has their fields in the same order.

A verdict carries neither the fresh rows nor a replay's first result. Those cases are rare, so they pay for one more
round trip, which keeps the Postgres function small.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from toolkeep.core.access import Backend, LeaseAccess
from toolkeep.core.calls import FileOp


class AssumedFile(NamedTuple):
    """With no version, there is no file at the path."""

    path: str
    version: int | None
    sha256: bytes | None
    source_id: UUID | None = None
    """For a mounted file, the workspace that has it. `path` is then its path there."""


class NewVersion(NamedTuple):
    """With no hash, it is a deletion."""

    path: str
    op: FileOp
    superseded_bytes: int
    from_path: str | None = None
    sha256: bytes | None = None
    size: int | None = None
    content_type: str | None = None
    is_binary: bool | None = None
    executable_bit: bool | None = None
    has_shebang: bool | None = None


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
    dated_in_order: bool
    """Dates the versions a microsecond apart, so that `make` can tell later which of a script's files came last."""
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
    run_sha256: bytes | None
    """For a script, the blob that holds the record of its run."""
    held_blobs: Sequence[bytes]
    """The blobs that the run needs, which the collector must leave."""


class ApprovalUse(NamedTuple):
    """Only one commit can use or expire an approval, so it covers one run."""

    id: UUID
    digest: bytes
    action: Literal["use", "expire", "give_back"]


class Spending(NamedTuple):
    """Adds to a session's budgets."""

    calls: int
    latest_call: str | None = None
    """The hash of the call that ran. Any other call ends the session's run of failures."""
    has_failed: bool | None = None
    """True adds one to that run, and false ends it. None is for a call that has not ended."""


class SeenFile(NamedTuple):
    """The session has read this version. For a write there is none, since the file's history names its session."""

    path: str
    version: int | None = None


class Reservation(NamedTuple):
    """If the plan's files have changed, other plans that would change them get `Busy` for this long.

    The next plan with the same ID that commits ends it. A plan with many files reserves the whole workspace.
    """

    id: UUID
    lasts: timedelta


class MergeRecord(NamedTuple):
    """A row of `tables.merges`. The plan assumes that the pair has no merge with this number yet."""

    fork_id: UUID
    source_id: UUID
    number: int
    into_fork: bool
    from_change: int
    audit_id: UUID
    apart: Sequence[str]


class CommitPlan(Struct, frozen=True):
    """What must be true, and the rows to write if it is. A plan with no rows only checks."""

    tenant_id: UUID
    workspace_id: UUID | None = None
    backend: Backend | None = None
    key_id: UUID | None = None
    subject: str | None = None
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
    reservation: Reservation | None = None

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
    seen: Sequence[SeenFile] = ()
    merge: MergeRecord | None = None
    audit_events: Sequence[Any] = ()
    """Each is an `audit.events.Event`. They become rows, with their time and MAC, just before the plan is sent."""

    @property
    def blob_bytes(self) -> int:
        return sum([len(blob.content) for blob in self.blobs])

    def checks_only(self) -> "CommitPlan":
        """The same assumptions, with nothing to write."""
        return replace(
            self,
            applies_changes=False,
            blobs=(),
            retry_record=None,
            settles_record=False,
            approval_requests=(),
            approval_uses=(),
            spendings=(),
            seen=(),
            merge=None,
            audit_events=(),
        )


@dataclass(frozen=True, slots=True)
class Committed:
    at: datetime | None = None
    versions: Mapping[str, int] = field(default_factory=dict)
    """The new version of each path that was written."""


@dataclass(frozen=True, slots=True)
class Replay:
    """An identical operation has a retry record."""


@dataclass(frozen=True, slots=True)
class FileChanged:
    """This file, at least, is no longer as the operation saw it."""

    path: str


@dataclass(frozen=True, slots=True)
class Overtaken:
    """Another request got there first: to an approval, to the session's last calls, or to a row of the plan's."""


@dataclass(frozen=True, slots=True)
class GrantChanged:
    """The workspace's policy or mounts, a source's policy, or the tenant's settings have changed."""


@dataclass(frozen=True, slots=True)
class AccessEnded:
    cause: Literal["tenant_deleted", "tenant_suspended", "key_lapsed", "workspace_deleted"]


@dataclass(frozen=True, slots=True)
class Leased:
    seconds: int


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
    """Another transaction has one of the plan's locks, or another plan has reserved its files."""


Verdict = (
    Committed | Replay | FileChanged | Overtaken | GrantChanged | AccessEnded | Leased | OverQuota | PathClash | Busy
)
