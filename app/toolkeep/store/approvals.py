"""Approvals' rows. Commit plans ask for approvals and use them up.

A row that is read comes with `id`, the names of its tenant, workspace and keys, and a `status` that allows for expiry.
"""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.core.access import Principal, WorkspaceRef
from toolkeep.store import keys
from toolkeep.store.database import Row, Transaction
from toolkeep.store.erase import erase_batch
from toolkeep.store.tables import approvals, held_blobs, tenants, workspaces

_STATUS_NOW = """
    CASE WHEN expires_at <= clock_timestamp() AND (status = 'pending' OR (status = 'approved' AND is_open))
         THEN 'expired' ELSE status END
"""
"""An approval's status now. No job marks an approval as expired, so the stored status can be out of date."""

_STATUS = sa.literal_column(_STATUS_NOW, sa.Text)
_DECIDERS_NAME = keys.name_of(approvals.c.tenant_id, approvals.c.decided_by).label("decided_by_key_name")


async def find(tx: Transaction, principal: Principal, approval_id: UUID) -> Row | None:
    return await tx.row(_visible_to(principal).where(approvals.c.approval_id == approval_id))


async def find_open(tx: Transaction, workspace: WorkspaceRef, digest: bytes) -> Row | None:
    """The approval of the call with this digest that has not been used or superseded."""
    query = f"""
        SELECT approval_id, {_STATUS_NOW} AS status, change_hash, reason, backend, run_sha256,
               preview IS NULL AND sha256 IS NULL AS is_erased
        FROM approvals WHERE tenant_id = $1 AND workspace_id = $2 AND digest = $3 AND is_open
    """
    return await tx.row(query, workspace.tenant.id, workspace.id, digest)


async def is_pending(tx: Transaction, tenant_id: UUID, approval_id: UUID) -> bool:
    query = f"SELECT {_STATUS_NOW} = 'pending' FROM approvals WHERE tenant_id = $1 AND approval_id = $2"
    return bool(await tx.value(query, tenant_id, approval_id))


async def page(
    tx: Transaction,
    principal: Principal,
    *,
    status: str | None,
    workspace: str | None,
    session_id: str | None,
    subject: str | None,
    before_id: UUID | None,
    limit: int,
) -> list[Row]:
    """Newest first. A filter of None matches every row."""
    query = _with_status(_visible_to(principal), status)
    if workspace is not None:
        query = query.where(workspaces.c.name == workspace)
    if session_id is not None:
        query = query.where(approvals.c.session_id == session_id)
    if subject is not None:
        query = query.where(approvals.c.subject == subject)
    if before_id is not None:
        query = query.where(approvals.c.approval_id < before_id)
    return await tx.rows(query.order_by(approvals.c.approval_id.desc()).limit(limit))


async def denied_before(tx: Transaction, principal: Principal, later: Row, limit: int) -> list[Row]:
    """Its session's earlier denials: those of the same call first, and otherwise the newest."""
    same_session = [approvals.c[name] == later[name] for name in ("tenant_id", "workspace_id", "session_id")]
    is_same_call = (approvals.c.digest == later["digest"]).label("is_same_call")
    query = _visible_to(principal).add_columns(is_same_call)
    query = query.where(*same_session, approvals.c.status == "denied", approvals.c.created_at < later["created_at"])
    return await tx.rows(query.order_by(is_same_call.desc(), approvals.c.approval_id.desc()).limit(limit))


async def was_held_before(
    tx: Transaction,
    workspace: WorkspaceRef,
    time: datetime,
    *,
    subject: str | None,
    session_id: str,
    turn_id: str,
    approval_id: UUID | None,
) -> bool:
    """Whether this approval, or any of this turn's, was asked for before `time`."""
    query = """
        SELECT EXISTS (
            SELECT FROM approvals
            WHERE tenant_id = $1 AND workspace_id = $2 AND created_at < $3 AND subject IS NOT DISTINCT FROM $4
                AND session_id = $5 AND (turn_id = $6 OR approval_id = $7)
        )
    """
    place = workspace.tenant.id, workspace.id
    return bool(await tx.value(query, *place, time, subject, session_id, turn_id, approval_id))


async def count_pending(tx: Transaction, principal: Principal) -> int:
    return int(await tx.value(_with_status(_visible_to(principal), "pending").with_only_columns(sa.func.count())))


async def lock_status(tx: Transaction, tenant_id: UUID, approval_id: UUID) -> str | None:
    """The status, which nobody else can change until the transaction ends. None if the approval is gone."""
    the_row = approvals.c.tenant_id == tenant_id, approvals.c.approval_id == approval_id
    status: str | None = await tx.value(sa.select(_STATUS).where(*the_row).with_for_update())
    return status


async def decide(
    tx: Transaction,
    tenant_id: UUID,
    approval_id: UUID,
    *,
    status: str,
    reason: str | None,
    decided_by: Principal,
    valid_for: timedelta,
) -> Row:
    """Returns the table's own columns, and `decided_by_key_name`."""
    decider = {"decided_by": decided_by.key_id, "decided_by_subject": decided_by.subject}
    times = {"decided_at": sa.func.now(), "expires_at": sa.func.now() + valid_for}
    statement = approvals.update().filter_by(tenant_id=tenant_id, approval_id=approval_id)
    await tx.execute(statement.values(status=status, reason=reason, **decider, **times))
    return await tx.one(sa.select(approvals, _DECIDERS_NAME).filter_by(tenant_id=tenant_id, approval_id=approval_id))


async def release_some_held_blobs(tx: Transaction, tenant_id: UUID) -> bool:
    """Leaves to the collector a batch of those whose approval can no longer be used. Says whether there were any."""
    its_own = [approvals.c[name] == held_blobs.c[name] for name in ("tenant_id", "approval_id")]
    usable = sa.exists().where(*its_own, approvals.c.is_open, sa.or_(_STATUS == "pending", _STATUS == "approved"))
    return bool(await erase_batch(tx, held_blobs, where=[~usable.correlate(held_blobs)], tenant_id=tenant_id))


def _visible_to(principal: Principal) -> sa.Select[Any]:
    own = [column for column in approvals.c if column.name != "status"]
    same_workspace = [approvals.c[name] == workspaces.c[name] for name in ("tenant_id", "workspace_id")]
    query = (
        sa.select(*own, approvals.c.approval_id.label("id"), _STATUS.label("status"))
        .add_columns(tenants.c.slug.label("tenant"), workspaces.c.name.label("workspace"))
        .add_columns(keys.name_of(approvals.c.tenant_id, approvals.c.key_id).label("key_name"), _DECIDERS_NAME)
        .select_from(approvals.join(workspaces, sa.and_(*same_workspace)).join(tenants))
        .where(workspaces.c.deleted_at.is_(None), tenants.c.deleted_at.is_(None))
    )
    if principal.tenant:
        query = query.where(approvals.c.tenant_id == principal.tenant.id)
    if principal.key and principal.key.workspace_ids is not None:
        query = query.where(approvals.c.workspace_id.in_(principal.key.workspace_ids))
    if principal.token:
        query = query.where(approvals.c.subject == principal.subject)
    return query


def _with_status(query: sa.Select[Any], status: str | None) -> sa.Select[Any]:
    if status == "pending":  # The index has the stored status only.
        query = query.where(approvals.c.status == "pending")
    return query if status is None else query.where(sa.literal(status) == _STATUS)
