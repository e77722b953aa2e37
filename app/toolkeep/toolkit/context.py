"""What a handler knows about the call that it serves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol
from uuid import UUID

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.calls import ProcessEffect
from toolkeep.core.policy import Policy
from toolkeep.derived.index import Index
from toolkeep.derived.texts import Texts
from toolkeep.sandbox.client import Sandbox
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.vfs.workspace import Workspace


class InnerCalls(Protocol):
    def tools(self) -> list[ToolDefinition]: ...

    async def invoke(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]: ...


@dataclass(slots=True, kw_only=True)
class Context:
    tenant: str
    workspace_name: str
    session_id: str
    has_own_session: bool
    """False if an MCP client named no session, so that `session_id` was made up."""
    turn_id: str
    call_id: str
    subject: str | None
    """The person for whom the call is made, if it came with a token."""
    labels: Mapping[str, str]
    approval_id: UUID | None
    """The approval under which the call runs, if it was held before its handler ran."""
    dry_run: bool
    policy: Policy
    update: Callable[[str], None]
    """Tells a host that follows the event stream how the call is getting on."""
    report: Callable[[ProcessEffect], None]
    """Records a script that ran. The record stays even if the call then fails."""
    sandbox: Sandbox
    texts: Texts
    index: Index
    ref: WorkspaceRef
    """Where the workspace is stored, for `texts` and `index`."""
    deadline: float
    """When the request's time is up, by the monotonic clock. The policy may allow this call less."""
    view: Workspace | None
    inner: InnerCalls | None

    @property
    def workspace(self) -> Workspace:
        if self.view is None:
            raise RuntimeError('A tool that uses the workspace must declare access="read" or "write".')
        return self.view

    @property
    def callable_tools(self) -> list[ToolDefinition]:
        return self.inner.tools() if self.inner else []

    async def invoke(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Calls another of the key's tools, whose changes commit with this call's. Returns its `data`."""
        if self.inner is None:
            raise RuntimeError("A tool that calls other tools must declare script=True.")
        return await self.inner.invoke(name, arguments)
