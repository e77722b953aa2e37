"""Leases' rows. A lease is held by one session of one key and subject."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from toolkeep.core.access import LeaseAccess, WorkspaceRef
from toolkeep.store.database import Row, Transaction

_HERE = "tenant_id = $1 AND workspace_id = $2"
_IN_FORCE = "leases_in_force_v1($1, $2, statement_timestamp())"
_COLUMNS = "lease_id AS id, session_id, key_id, subject, access, expires_at"
_LOCK = f"SELECT deleted_at IS NULL FROM workspaces WHERE {_HERE} FOR NO KEY UPDATE"
_DROP_ENDED = f"DELETE FROM leases WHERE {_HERE} AND lease_id NOT IN (SELECT lease_id FROM {_IN_FORCE})"
# Another holder's lease under the same session ID is in the way whatever its access, since a session has one row.
_IN_THE_WAY = f"""
    SELECT max(expires_at) - clock_timestamp() FROM leases WHERE {_HERE}
    AND CASE WHEN session_id = $3 THEN (key_id, subject) IS DISTINCT FROM ($4::uuid, $5::text)
             ELSE 'write' IN (access, $6) END
"""
_TAKE = f"""
    INSERT INTO leases AS held (tenant_id, workspace_id, session_id, key_id, subject, access, lease_id, expires_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, clock_timestamp() + $8::interval)
    ON CONFLICT (tenant_id, workspace_id, session_id) DO UPDATE SET
        access = CASE WHEN held.access = 'write' THEN 'write' ELSE $6 END,
        expires_at = greatest(held.expires_at, excluded.expires_at)
    RETURNING {_COLUMNS}
"""


class Holder(NamedTuple):
    session_id: str
    key_id: UUID | None
    subject: str | None


async def lock_and_tidy(tx: Transaction, workspace: WorkspaceRef) -> bool:
    """Drops the leases that have ended. False if the workspace has been deleted.

    It takes the same lock as a commit, so no change of another session lands once a lease has been granted.
    """
    exists = await tx.value(_LOCK, workspace.tenant.id, workspace.id)
    await tx.execute(_DROP_ENDED, workspace.tenant.id, workspace.id)
    return bool(exists)


async def longest_in_the_way(
    tx: Transaction, workspace: WorkspaceRef, holder: Holder, access: LeaseAccess
) -> timedelta | None:
    """The time that is left of the leases that forbid this one. Call `lock_and_tidy` first."""
    left: timedelta | None = await tx.value(_IN_THE_WAY, workspace.tenant.id, workspace.id, *holder, access)
    return left


async def take(
    tx: Transaction,
    workspace: WorkspaceRef,
    holder: Holder,
    access: LeaseAccess,
    lease_id: UUID,
    valid_for: timedelta,
) -> Row:
    """A holder that has a lease already keeps its ID, with the stronger access and the later end."""
    return await tx.one(_TAKE, workspace.tenant.id, workspace.id, *holder, access, lease_id, valid_for)


async def in_force(tx: Transaction, workspace: WorkspaceRef, subject: str | None) -> list[Row]:
    """With no subject, everybody's."""
    query = f"SELECT {_COLUMNS} FROM {_IN_FORCE} WHERE $3::text IS NULL OR subject = $3 ORDER BY id LIMIT 1000"
    return await tx.rows(query, workspace.tenant.id, workspace.id, subject)


async def find(tx: Transaction, workspace: WorkspaceRef, lease_id: UUID | None) -> Row | None:
    """None if it has ended."""
    query = f"SELECT {_COLUMNS} FROM {_IN_FORCE} WHERE lease_id = $3"
    return await tx.row(query, workspace.tenant.id, workspace.id, lease_id)


async def release(tx: Transaction, workspace: WorkspaceRef, lease_id: UUID) -> None:
    await tx.execute(f"DELETE FROM leases WHERE {_HERE} AND lease_id = $3", workspace.tenant.id, workspace.id, lease_id)
