"""One audited piece of work on a workspace: a tool call, a file operation or an undo."""

import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from toolkeep.audit.events import EventType
from toolkeep.core.calls import CallResult, Part, ProcessEffect
from toolkeep.core.errors import ToolError
from toolkeep.core.ids import new_id
from toolkeep.core.limits import Limits
from toolkeep.core.paths import folder_path
from toolkeep.core.policy import Policy
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.view import Workspace

_PATH_ARGUMENTS = ("path", "source", "destination", "old_path", "new_path")


@dataclass(frozen=True, slots=True)
class Answer:
    data: dict[str, Any]
    metadata: dict[str, Any] | None = None
    parts: list[Part] | None = None
    terminate: bool = False
    log_as: Mapping[str, str] | None = None


@dataclass(frozen=True, slots=True)
class InnerCall:
    work: "Work"
    result: CallResult
    paths: list[str]
    has_changes: bool


@dataclass(slots=True)
class Attempt:
    """What one run of a piece of work has gathered. Work that runs again starts a new one."""

    audit_id: UUID = field(default_factory=new_id)
    processes: list[ProcessEffect] = field(default_factory=list)
    inner: list[InnerCall] = field(default_factory=list)
    log_as: dict[str, str] = field(default_factory=dict)
    """`Output.log_as`, of the work and of its inner calls."""
    needs_approval: bool = False
    """The tool asked for it, or an inner call did."""
    approval_id: UUID | None = None
    refusal: ToolError | None = None
    """A budget's or a lease's, known before it starts."""
    inner_calls_left: int | None = None
    counted: bool = False
    """It has been counted against the session's calls, and a repeat would be counted again."""
    sent: bool = False
    """It has outside effects, and is on record as having started."""


@dataclass(slots=True, kw_only=True)
class Work:
    type: EventType
    name: str
    arguments: Any
    """As the log should show them."""
    run: Callable[[Workspace], Awaitable[Answer]]
    """Stages the work, or raises `ToolError`. It may be run again, on a fresh view."""
    writes: bool
    """It may change files."""
    check: Callable[[Policy], Awaitable[None]] | None = None
    """Comes before `run`, and raises `ToolError` for work that is not valid."""
    prepare: Callable[[Workspace], Awaitable[None]] | None = None
    """Slow groundwork for `run`, done outside the lock, with a view of its own."""
    outside_effects: bool = False
    script: bool = False
    restores: bool = False
    """It only brings old versions back."""
    respects_leases: bool = True
    call_id: str = ""
    call_hash: str | None = None
    parent_id: UUID | None = None
    retry_digest: bytes | None = None
    """If set, work with the same digest returns this one's result and does not run."""
    paths: Collection[str] = ()
    """Paths by which the log should find this work, even if it fails."""
    weight: int = 0
    """About how many bytes the arguments hold."""
    repairs: list[str] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)
    attempt: Attempt = field(default_factory=Attempt)
    stored: dict[str, FileEntry] = field(default_factory=dict)
    """After a commit, the files as written."""


def named_paths(arguments: Any, limits: Limits) -> list[str]:
    paths = []
    for name in _PATH_ARGUMENTS if isinstance(arguments, dict) else ():
        if isinstance(arguments.get(name), str):
            with suppress(ToolError):
                paths.append(folder_path(arguments[name], limits))
    return paths
