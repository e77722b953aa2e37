"""Holds a call for a person's decision, and lets it through once it has one."""

import asyncio
import time
from uuid import UUID

from msgspec.structs import asdict

from toolkeep.approvals import held_scripts
from toolkeep.core.calls import RESULT_ERASED
from toolkeep.core.errors import ToolError
from toolkeep.core.hashing import sha256
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import canonical_json
from toolkeep.derived.preview import approval_preview
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Answer, Approval, Validated
from toolkeep.execution.results import to_answer
from toolkeep.execution.retries import retry_digest
from toolkeep.store import approvals
from toolkeep.store.database import Row

_LIKE_A_TOOL = {"file.put": "write_file", "archive.import": "write_file", "file.delete": "delete_file"}
_POLL_SECONDS = 0.25


def needs_approval(attempt: Attempt) -> bool:
    if attempt.inner_call_is_held or (attempt.validated and attempt.validated.needs_approval):
        return True
    operation, policy = attempt.operation, attempt.tree.policy
    name = _LIKE_A_TOOL.get(operation.name, operation.name)
    return policy.holds(name, attempt.tree.staged.changes, outside_effects=operation.outside_effects)


async def run_or_resume(attempt: Attempt) -> Answer:
    """A script that is held already does not run again, as long as the run that made its preview can be committed."""
    operation, context, storage = attempt.operation, attempt.context, attempt.context.storage
    if _may_keep(attempt):
        found = attempt.open_approval = await _find_open(attempt)
        run = await held_scripts.load(found, context.db, storage.blobs) if found else None
        if run and await held_scripts.restage(run, operation.name, attempt.tree, attempt.stored, storage.limits):
            attempt.processes = run.processes
            return await to_answer(run.output, attempt.tree.policy)
    return await operation.run(attempt)


async def is_held(attempt: Attempt, answer: Answer | None = None) -> bool:
    """Finds or makes `attempt.approval`. Raises `ToolError` if it was denied or has expired."""
    operation, context, staged = attempt.operation, attempt.context, attempt.tree.staged
    if operation.type != "call":
        raise ToolError("approval_required", "An approval rule covers this change, so only a tool call can make it.")
    if operation.dry_run:  # Only a reader gets here, and its dry run would show the result without an approval.
        raise ToolError(
            "dry_run_unsupported", f"{operation.name} needs approval and changes no file: it has no dry run."
        )

    assert attempt.validated
    digest, change_hash, may_keep = _digest(attempt), _change_hash(attempt, attempt.validated), _may_keep(attempt)
    # If another request asked while the script ran, the commit finds that, and the next attempt resumes its run.
    found = attempt.open_approval if may_keep else await _find_open(attempt)
    if found and found["is_erased"]:
        raise ToolError(RESULT_ERASED.code, RESULT_ERASED.message, kind=RESULT_ERASED.kind)
    has_ended = found and (found["status"] == "denied" or (found["status"] == "expired" and found["run_sha256"]))
    if not (found and (has_ended or found["change_hash"] == change_hash)):
        kept, limits = None, context.storage.limits
        if may_keep and answer and staged.changes and not attempt.inner:
            kept = await held_scripts.keep(attempt.tree, attempt.stored, limits, attempt.processes, asdict(answer))
        texts, ref = context.storage.texts, context.grant.workspace
        preview = await approval_preview(
            attempt.workspace, staged, texts, ref, attempt.validated.shown(operation.arguments)
        )
        supersedes = found["approval_id"] if found else None
        attempt.approval = Approval(new_id(), digest, change_hash, preview, supersedes, kept)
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


def _may_keep(attempt: Attempt) -> bool:
    operation = attempt.operation
    is_writing_script = operation.script and operation.writes and not operation.dry_run
    return is_writing_script and held_scripts.may_keep(operation.name, attempt.tree.policy)


def _digest(attempt: Attempt) -> bytes:
    """No turn and no call ID: over MCP, and from a model that simply tries again, they differ each time."""
    origin, caller = attempt.context.origin, attempt.context.grant.principal
    return retry_digest(*caller.identity, origin.approval_scope or origin.session_id, attempt.operation.call_hash)


def _change_hash(attempt: Attempt, validated: Validated) -> bytes:
    """Stands for what the reviewer approves, beside the call as it was sent. A default is part of that."""
    changes = attempt.tree.staged.fingerprint()
    return sha256(changes + canonical_json(validated.defaulted)) if validated.defaulted else changes


async def _find_open(attempt: Attempt) -> Row | None:
    async with attempt.context.db.transaction() as tx:
        return await approvals.find_open(tx, attempt.context.grant.workspace, _digest(attempt))
