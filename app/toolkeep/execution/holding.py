"""Holds a call for a person's decision, and lets it through once it has one."""

import asyncio
import time
from dataclasses import dataclass
from uuid import UUID

from toolkeep.approvals import records
from toolkeep.approvals.records import NewApproval
from toolkeep.core.errors import ToolError
from toolkeep.core.ids import new_id
from toolkeep.execution.retries import retry_digest
from toolkeep.execution.serving import Serving
from toolkeep.execution.work import Work
from toolkeep.store.database import TenantDb
from toolkeep.vfs.payloads import Payload
from toolkeep.vfs.preview import approval_preview
from toolkeep.vfs.view import Workspace

_LIKE_A_TOOL = {"file.put": "write_file", "archive.import": "write_file", "file.delete": "delete_file"}
_POLL_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Held:
    approval_id: UUID
    new: NewApproval | None = None


async def seek_approval(serving: Serving, work: Work, view: Workspace, db: TenantDb) -> Held | None:
    """None lets the work go on, under `work.attempt.approval_id` if it needed one."""
    attempt, changes = work.attempt, view.staged
    name = _LIKE_A_TOOL.get(work.name, work.name)
    if not (attempt.needs_approval or view.policy.holds(name, changes.changes, outside_effects=work.outside_effects)):
        return None
    if work.type != "call":
        raise ToolError("approval_required", "An approval rule covers this change, so only a tool call can make it.")
    if serving.dry_run:  # It has not staged anything, so to run it would be to do the very thing that is held.
        raise ToolError("dry_run_unsupported", f"{work.name} needs approval and changes no file: it has no dry run.")
    grant = serving.grant
    # No turn and no call ID: over MCP, and from a model that simply tries again, they differ each time.
    scope = serving.origin.approval_scope or serving.origin.session_id
    digest = retry_digest(str(grant.principal.key_id), scope, work.call_hash)
    change_hash = changes.fingerprint()
    async with db.transaction() as tx:
        found = await records.find_open(tx, grant.workspace, digest)
    if found and (found["status"] == "denied" or found["change_hash"] == change_hash):
        if found["status"] == "pending":
            return Held(found["approval_id"])
        attempt.approval_id = found["approval_id"]
        if found["status"] == "denied":
            raise ToolError("approval_denied", f"A reviewer denied this call: {found['reason'] or 'no reason given'}")
        if found["status"] == "expired":
            raise ToolError("approval_expired", "The request for approval expired. Calling again asks anew.")
        return None
    body = await approval_preview(view, grant.workspace, db, serving.earlier, work.arguments)
    preview = await Payload.store(db, serving.storage.blobs, grant.workspace.backend, body)
    outdated = found["approval_id"] if found else None
    new = NewApproval(new_id(), digest, change_hash, work.call_id, work.name, preview, outdated)
    return Held(new.id, new)


async def wait_for_decision(serving: Serving, approval_id: UUID, until: float) -> bool:
    """Whether the approval has stopped being pending. No connection is held between looks."""
    while True:
        async with serving.db.transaction() as tx:
            if not await records.is_pending(tx, serving.grant.workspace, approval_id):
                return True
        if (left := until - time.monotonic()) <= 0:
            return False
        await asyncio.sleep(min(left, _POLL_SECONDS))
