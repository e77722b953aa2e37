"""Holds a call for a person's decision, and lets it through once it has one."""

import asyncio
import time
from uuid import UUID

from toolkeep.core.errors import ToolError
from toolkeep.core.ids import new_id
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Approval
from toolkeep.execution.retries import retry_digest
from toolkeep.store import approvals
from toolkeep.vfs.preview import approval_preview

_LIKE_A_TOOL = {"file.put": "write_file", "archive.import": "write_file", "file.delete": "delete_file"}
_POLL_SECONDS = 0.25


def needs_approval(attempt: Attempt) -> bool:
    if attempt.inner_call_is_held or (attempt.validated and attempt.validated.needs_approval):
        return True
    operation, policy = attempt.operation, attempt.tree.policy
    name = _LIKE_A_TOOL.get(operation.name, operation.name)
    return policy.holds(name, attempt.tree.staged.changes, outside_effects=operation.outside_effects)


async def is_held(attempt: Attempt) -> bool:
    """Finds or makes `attempt.approval`. Raises `ToolError` if it was denied or has expired."""
    operation, context, staged = attempt.operation, attempt.context, attempt.tree.staged
    if operation.type != "call":
        raise ToolError("approval_required", "An approval rule covers this change, so only a tool call can make it.")
    if operation.dry_run:  # Only a reader gets here, and its dry run would show the result without an approval.
        raise ToolError(
            "dry_run_unsupported", f"{operation.name} needs approval and changes no file: it has no dry run."
        )

    # No turn and no call ID: over MCP, and from a model that simply tries again, they differ each time.
    scope = context.origin.approval_scope or context.origin.session_id
    digest = retry_digest(str(context.grant.principal.key_id), scope, operation.call_hash)
    change_hash = staged.fingerprint()
    async with context.db.transaction() as tx:
        found = await approvals.find_open(tx, context.grant.workspace, digest)
    if not (found and (found["status"] == "denied" or found["change_hash"] == change_hash)):
        preview = await approval_preview(attempt.workspace, staged, operation.arguments)
        attempt.approval = Approval(new_id(), digest, change_hash, preview, found["approval_id"] if found else None)
        return True
    attempt.approval = Approval(found["approval_id"], digest)
    if found["status"] == "denied":
        raise ToolError("approval_denied", f"A reviewer denied this call: {found['reason'] or 'no reason given'}")
    if found["status"] == "expired":
        raise ToolError("approval_expired", "The request for approval expired. Calling again asks anew.")
    return bool(found["status"] == "pending")


async def wait_for_decision(context: RequestContext, approval_id: UUID, until: float) -> bool:
    """Whether the approval has stopped being pending. No connection is held between looks."""
    while True:
        async with context.db.transaction() as tx:
            if not await approvals.is_pending(tx, context.db.tenant_id, approval_id):
                return True
        if (left := until - time.monotonic()) <= 0:
            return False
        await asyncio.sleep(min(left, _POLL_SECONDS))
