"""What a handler knows about the call that it serves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from toolkeep.core.policy import Policy
from toolkeep.vfs.view import Workspace


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    tenant: str
    workspace_name: str
    session_id: str
    turn_id: str
    call_id: str
    labels: Mapping[str, str]
    dry_run: bool
    policy: Policy
    update: Callable[[str], None]
    """Tells a host that follows the event stream how the call is getting on."""
    view: Workspace | None

    @property
    def workspace(self) -> Workspace:
        if self.view is None:
            raise RuntimeError('A tool that uses the workspace must declare access="read" or "write".')
        return self.view
