"""The routes that keep agents in check: history, undo, merge, restore, approvals and leases."""

from datetime import datetime
from typing import Literal, Unpack

from toolkeep.client import types as t
from toolkeep.client.binding import paged, single
from toolkeep.client.requests import Request
from toolkeep.client.routes import file_path, once, url_path, workspace_path


def _decision(approval_id: str, decision: str, reason: str | None) -> Request[t.Approval]:
    body = {"decision": decision, "reason": reason}
    return Request("POST", url_path("v1", "approvals", approval_id), body, headers=once())


class Oversight:
    @paged
    def versions(self, workspace: str, path: str) -> Request[t.FileVersion]:
        """Newest first, deletions included. `get_file` takes a `version`."""
        return Request("GET", file_path(workspace, path, "versions"))

    @paged
    def changes(self, workspace: str, *, binary: bool = False, **span: Unpack[t.Span]) -> Request[t.FileChange]:
        """The net change of a session, a turn or an audit row. With `binary`, git can apply every diff."""
        return Request("GET", workspace_path(workspace, "changes"), params={"binary": binary, "limit": 1000, **span})

    @single
    def undo(
        self, workspace: str, *, dry_run: bool = False, force: bool = False, **span: Unpack[t.Span]
    ) -> Request[t.Undone]:
        """Where others have changed the same files, it raises an `ApiError` whose `conflicts` names them."""
        body = {"dry_run": dry_run, "force": force, **span}
        return Request("POST", workspace_path(workspace, "undo"), body, headers=once())

    @single
    def merge(
        self,
        workspace: str,
        from_workspace: str,
        *,
        dry_run: bool = False,
        on_conflict: Literal["fail", "ours", "theirs"] = "fail",
    ) -> Request[t.Merged]:
        """Brings in a fork's or a source's changes. A conflict raises an `ApiError` with `conflicts` and `sides`."""
        body = {"from_workspace": from_workspace, "dry_run": dry_run, "on_conflict": on_conflict}
        return Request("POST", workspace_path(workspace, "merge"), body, headers=once())

    @single
    def restore(
        self, workspace: str, at: datetime | str, *, prefix: str = "", dry_run: bool = False
    ) -> Request[t.Restored]:
        """Makes the files, or those of the folder `prefix`, as they were at that time."""
        body = {"at": at, "prefix": prefix, "dry_run": dry_run}
        return Request("POST", workspace_path(workspace, "restore"), body, headers=once())

    @paged
    def list_approvals(self, **where: Unpack[t.ApprovalFilter]) -> Request[t.Approval]:
        """Newest first."""
        return Request("GET", "/v1/approvals", params=where)

    @single
    def get_approval(self, approval_id: str) -> Request[t.Approval]:
        return Request("GET", url_path("v1", "approvals", approval_id))

    @single
    def approve(self, approval_id: str, reason: str | None = None) -> Request[t.Approval]:
        return _decision(approval_id, "approve", reason)

    @single
    def deny(self, approval_id: str, reason: str | None = None) -> Request[t.Approval]:
        """The model reads the reason."""
        return _decision(approval_id, "deny", reason)

    @single
    def take_lease(
        self, workspace: str, *, session_id: str, access: Literal["read", "write"] = "write", ttl_seconds: float = 60
    ) -> Request[t.Lease]:
        """Never waits: a conflict raises `workspace_locked`. Its holder takes it again to renew it."""
        body = {"session_id": session_id, "access": access, "ttl_seconds": ttl_seconds}
        return Request("POST", workspace_path(workspace, "leases"), body, headers=once())

    @paged
    def list_leases(self, workspace: str) -> Request[t.Lease]:
        return Request("GET", workspace_path(workspace, "leases"))

    @single
    def release_lease(self, workspace: str, lease_id: str) -> Request[None]:
        return Request("DELETE", workspace_path(workspace, "leases", lease_id))
