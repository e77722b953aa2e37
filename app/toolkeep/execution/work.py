"""One audited piece of work on a workspace: a tool call or a file operation."""

from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from toolkeep.audit.events import EventType
from toolkeep.core.calls import Part
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import Limits
from toolkeep.core.paths import folder_path
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.view import Workspace

_PATH_ARGUMENTS = ("path", "source", "destination", "old_path", "new_path")


@dataclass(frozen=True, slots=True)
class Answer:
    data: dict[str, Any]
    metadata: dict[str, Any] | None = None
    parts: list[Part] | None = None


@dataclass(slots=True, kw_only=True)
class Work:
    type: EventType
    name: str
    arguments: Any
    """As the log should show them."""
    run: Callable[[Workspace], Awaitable[Answer]]
    """Stages the work, or raises `ToolError`. It may be run again, on a fresh view."""
    writes: bool
    prepare: Callable[[Workspace], Awaitable[None]] | None = None
    """Slow groundwork for `run`, done outside the lock, with a view of its own."""
    call_id: str = ""
    call_hash: str | None = None
    retry_digest: bytes | None = None
    """If set, work with the same digest returns this one's result and does not run."""
    paths: Collection[str] = ()
    """Paths by which the log should find this work, even if it fails."""
    weight: int = 0
    """About how many bytes the arguments hold."""
    repairs: list[str] = field(default_factory=list)
    stored: dict[str, FileEntry] = field(default_factory=dict)
    """After a commit, the files as written."""


def named_paths(arguments: Any, limits: Limits) -> list[str]:
    paths = []
    for name in _PATH_ARGUMENTS if isinstance(arguments, dict) else ():
        if isinstance(arguments.get(name), str):
            with suppress(ToolError):
                paths.append(folder_path(arguments[name], limits))
    return paths
