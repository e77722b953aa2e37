"""An operation is what was asked: a tool call, a transfer or a review. Its outcome is how one run of it ended."""

from collections.abc import Callable, Collection, Coroutine, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal
from uuid import UUID

from msgspec import Struct

from toolkeep.approvals.held_scripts import Kept
from toolkeep.audit.events import EventType
from toolkeep.core.calls import CallResult, Part
from toolkeep.core.errors import ErrorInfo, ToolError
from toolkeep.core.limits import Limits
from toolkeep.core.paths import folder_path
from toolkeep.core.policy import Policy
from toolkeep.store.plans import Committed, MergeRecord, SeenFile
from toolkeep.vfs.changes import ChangeSet, FileEntry

if TYPE_CHECKING:
    from toolkeep.execution.attempt import Attempt

_PATH_ARGUMENTS = frozenset(("path", "file_path", "source", "destination", "old_path", "new_path"))


class Validated(Struct, frozen=True):
    """A tool call's arguments, once they have passed the tool's schema."""

    arguments: dict[str, Any]
    repairs: list[str] | None = None
    paths: Collection[str] = ()
    needs_approval: bool = False
    defaulted: Mapping[str, Any] = {}
    """The workspace's defaults for what the call left out."""

    def shown(self, sent: Any) -> Any:
        """The arguments for the log and for a reviewer: as they were sent, and with those defaults."""
        if not self.defaulted:
            return sent
        return {**sent, **self.defaulted} if isinstance(sent, dict) else self.arguments


class Answer(Struct, frozen=True):
    """What an operation returns when it succeeds."""

    data: dict[str, Any]
    metadata: dict[str, Any] | None = None
    parts: list[Part] | None = None
    terminate: bool = False
    log_as: Mapping[str, str] | None = None
    size: int = 0
    """The bytes of `data` as JSON, if it may be large."""
    value: Any = None
    """For the route that asked. Unlike `data`, it is neither logged nor replayed."""
    upload: Callable[[], Coroutine[Any, Any, None]] | None = None
    """Stores content that is too large to stage. It is called once the changes have passed the commit's checks."""
    merge: MergeRecord | None = None
    """Commits with the changes, or alone if there are none."""


class Operation(Struct, frozen=True):
    type: EventType
    name: str
    arguments: Any
    """As the log should show them."""
    run: Callable[["Attempt"], Coroutine[Any, Any, Answer]]
    """Stages the changes, or raises `ToolError`. It may be called again, with a new attempt."""
    validate: Callable[[Policy], Validated] | None = None
    writes: bool = False
    """It may change files."""
    is_cheap: bool = False
    """It costs little and leaves no trace, so it may run on cached facts, before anything has been checked."""
    outside_effects: bool = False
    script: bool = False
    is_undo: bool = False
    stores_nothing_new: bool = False
    """It only brings back earlier versions, so a tenant's full storage does not stop it."""
    dry_run: bool = False
    respects_leases: bool = True
    call_id: str = ""
    call_hash: str | None = None
    parent_id: UUID | None = None
    retry_digest: bytes | None = None
    """If set, an operation with the same digest gets this one's result and does not run."""
    metadata: dict[str, Any] | None = None
    """Goes into its result, a failure's too, so that a replay shows what the first request asked for."""
    paths: Collection[str] = ()
    """Paths by which the log should find it, even if it fails."""
    weight: int = 0
    """About how many bytes the arguments hold."""


class Approval(Struct, frozen=True):
    """The approval that a call waits for or runs under."""

    id: UUID
    digest: bytes
    change_hash: bytes = b""
    preview: bytes | None = None
    """Set if the approval is new, and is still to be asked for."""
    supersedes: UUID | None = None
    kept: Kept | None = None


State = Literal["not_started", "ran", "refused", "held", "sending", "sent", "repeated", "not_run"]
"""
- `not_started`: its plan only checks that it may run.
- `ran`: it succeeded or failed.
- `refused`: a lease or a budget stopped it before it ran.
- `held`: it waits for approval.
- `sending` and `sent`: it has outside effects, and is about to act, or has acted.
- `repeated`: it was answered from the retry record of an identical operation.
- `not_run`: it was given up, and gets only its audit row.
"""


class Outcome(Struct, frozen=True):
    """Its result becomes true, and may leave the service, only once its plan has committed."""

    operation: Operation
    state: State
    result: CallResult
    started: float
    validated: Validated | None = None
    answer: Answer | None = None
    changes: ChangeSet | None = None
    """What it staged and read, if it got to its end."""
    assumed: Mapping[str, FileEntry | None] = {}
    """The files that it relied on. None stands for no file."""
    seen: Sequence[SeenFile] = ()
    """The files that its session has now read or written."""
    inner: Sequence["Outcome"] = ()
    """The calls that a script made."""
    approval: Approval | None = None
    log_as: Mapping[str, str] | None = None
    """See `toolkit.Output`."""
    committed: Committed | None = None
    """Once its changes have been written, their versions."""
    tried: Collection[str] = ()
    """If it failed or is held, the paths that it had asked for by then."""
    failed_reads: Mapping[tuple[str, str], ErrorInfo] = {}
    """See `Workspace.note_failed_read`."""

    @property
    def is_final(self) -> bool:
        """Whether it settles the call: a repeat gets this result, and its approval is used up."""
        is_transient = self.result.error is not None and self.result.error.kind == "transient"
        return self.state in ("ran", "refused", "sending", "sent") and not (is_transient or self.operation.dry_run)

    @property
    def is_recorded(self) -> bool:
        """A read that has used up a decision is recorded too, or sending its batch again would ask for another."""
        operation = self.operation
        has_effects = operation.writes or operation.outside_effects or self.approval is not None
        return operation.retry_digest is not None and has_effects and self.is_final


def named_paths(arguments: Any, limits: Limits) -> list[str]:
    paths = []
    for name in _PATH_ARGUMENTS.intersection(arguments) if isinstance(arguments, dict) else ():
        if isinstance(raw := arguments[name], str):
            try:
                paths.append(folder_path(raw, limits))
            except ToolError:
                continue
    return paths
