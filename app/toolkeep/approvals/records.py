"""An approval's row, as the call that waits for it uses it."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from toolkeep.core.access import Grant, WorkspaceRef
from toolkeep.core.calls import Origin
from toolkeep.core.errors import RunAgain
from toolkeep.store.database import Row, Transaction
from toolkeep.vfs.payloads import Payload

STATUS = """
    CASE WHEN expires_at <= clock_timestamp() AND (status = 'pending' OR (status = 'approved' AND is_open))
         THEN 'expired' ELSE status END
"""
_THE_CALL = "tenant_id = $1 AND workspace_id = $2 AND digest = $3 AND is_open"
_FIND = f"SELECT approval_id, {STATUS} AS status, change_hash, reason FROM approvals WHERE {_THE_CALL}"
_IS_PENDING = f"SELECT {STATUS} = 'pending' FROM approvals WHERE tenant_id = $1 AND approval_id = $2"
_SUPERSEDE = f"""
    UPDATE approvals SET is_open = false, status = 'superseded'
    WHERE {_THE_CALL} AND approval_id = $4 AND status <> 'denied'
"""
_INSERT = """
    INSERT INTO approvals (tenant_id, workspace_id, digest, approval_id, change_hash, status, is_open, key_id,
                           session_id, turn_id, call_id, tool, backend, preview, sha256, expires_at)
    VALUES ($1, $2, $3, $4, $5, 'pending', true, $6, $7, $8, $9, $10, $11, $12, $13, clock_timestamp() + $14::interval)
    ON CONFLICT DO NOTHING RETURNING true
"""
_CLOSE = """
    UPDATE approvals SET is_open = false, status = CASE WHEN $3 THEN 'expired' ELSE status END
    WHERE tenant_id = $1 AND approval_id = $2 AND is_open RETURNING true
"""
_DIGEST = "SELECT digest FROM approvals WHERE tenant_id = $1 AND approval_id = $2"
_REOPEN = f"""
    UPDATE approvals SET is_open = true
    WHERE tenant_id = $1 AND approval_id = $4 AND NOT EXISTS (SELECT FROM approvals WHERE {_THE_CALL})
"""


@dataclass(frozen=True, slots=True)
class NewApproval:
    id: UUID
    digest: bytes
    change_hash: bytes
    call_id: str
    tool: str
    preview: Payload
    supersedes: UUID | None
    """The same call's earlier request, whose preview no longer holds."""


async def find_open(tx: Transaction, workspace: WorkspaceRef, digest: bytes) -> Row | None:
    return await tx.row(_FIND, workspace.tenant.id, workspace.id, digest)


async def is_pending(tx: Transaction, workspace: WorkspaceRef, approval_id: UUID) -> bool:
    return bool(await tx.value(_IS_PENDING, workspace.tenant.id, approval_id))


async def ask(tx: Transaction, grant: Grant, origin: Origin, new: NewApproval, seconds: float) -> None:
    call = (grant.workspace.tenant.id, grant.workspace.id, new.digest)
    await tx.lock(new.digest)
    if new.supersedes:
        await tx.execute(_SUPERSEDE, *call, new.supersedes)
    asker = (grant.principal.key_id, origin.session_id, origin.turn_id, new.call_id, new.tool)
    preview = (grant.workspace.backend, *new.preview)
    if not await tx.value(_INSERT, *call, new.id, new.change_hash, *asker, *preview, timedelta(seconds=seconds)):
        raise RunAgain


async def use_up(tx: Transaction, workspace: WorkspaceRef, approval_id: UUID, *, expired: bool) -> None:
    """Only one commit can do this, so one approval covers one run."""
    if not await tx.value(_CLOSE, workspace.tenant.id, approval_id, expired):
        raise RunAgain


async def give_back(tx: Transaction, workspace: WorkspaceRef, approval_id: UUID) -> None:
    """For a call with outside effects that turned out not to have been sent."""
    if digest := await tx.value(_DIGEST, workspace.tenant.id, approval_id):
        await tx.lock(digest)
        await tx.execute(_REOPEN, workspace.tenant.id, workspace.id, digest, approval_id)
