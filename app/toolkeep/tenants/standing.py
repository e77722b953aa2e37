"""The last check of every commit: what a request was granted at its start still holds."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from toolkeep.core.access import Grant, LeaseAccess, Principal
from toolkeep.core.errors import AccessEnded, RequestError
from toolkeep.store.database import Row, Transaction
from toolkeep.tenants.access import NoSuchTenant, Unauthenticated, stored_policy

_STANDING = """
    SELECT t.suspended, k.lapsed, w.revision, w.policy, held.sessions, held.writes, held.remaining
    FROM tenants t
    CROSS JOIN unnest($2::uuid[], $3::uuid[], $4::bigint[])
        WITH ORDINALITY AS wanted (workspace_id, key_id, revision, n)
    LEFT JOIN LATERAL (
        SELECT revision, CASE WHEN revision <> wanted.revision THEN policy::text END AS policy FROM workspaces
        WHERE tenant_id = $1 AND workspace_id = wanted.workspace_id AND deleted_at IS NULL LIMIT 1
    ) AS w ON true
    LEFT JOIN LATERAL (
        SELECT revoked_at IS NOT NULL OR coalesce(expires_at <= clock_timestamp(), false) AS lapsed FROM api_keys
        WHERE tenant_id = $1 AND key_id = wanted.key_id LIMIT 1
    ) AS k ON true
    CROSS JOIN LATERAL (
        SELECT array_agg(session_id) AS sessions, bool_or(access = 'write') AS writes,
               max(expires_at) - clock_timestamp() AS remaining
        FROM leases WHERE tenant_id = $1 AND workspace_id = wanted.workspace_id AND expires_at > clock_timestamp()
    ) AS held
    WHERE t.tenant_id = $1 AND t.deleted_at IS NULL ORDER BY n
"""
_IS_LIVE = "SELECT true FROM tenants WHERE tenant_id = $1 AND deleted_at IS NULL"


class PolicyChanged(Exception):
    def __init__(self, grant: Grant) -> None:
        self.grant = grant


class Leased(Exception):
    def __init__(self, left: timedelta) -> None:
        self.seconds = math.ceil(left.total_seconds())
        super().__init__(f"Another session holds a lease on the workspace, for up to {self.seconds} more seconds.")


class Use(NamedTuple):
    """What a commit relies on. `access` is None where no lease can stop it."""

    grant: Grant
    session_id: str | None
    access: LeaseAccess | None


async def confirm(tx: Transaction, uses: Sequence[Use]) -> None:
    """Checks, as the last step of one tenant's commit, that keys and policies stand, and no lease is in the way."""
    keys = [(use.grant.workspace.id, use.grant.principal.key_id, use.grant.revision) for use in uses]
    distinct = list(dict.fromkeys(keys))
    rows = await tx.rows(_STANDING, uses[0].grant.workspace.tenant.id, *zip(*distinct, strict=True))
    if not rows:
        raise _gone(uses[0].grant.principal)
    found = dict(zip(distinct, rows, strict=True))
    for key, use in zip(keys, uses, strict=True):
        _confirm(found[key], *use)


def _confirm(row: Row, grant: Grant, session_id: str | None, access: LeaseAccess | None) -> None:
    if row["lapsed"]:
        raise AccessEnded("The key has been revoked or has expired.")
    if grant.principal.key and row["suspended"]:
        raise AccessEnded("The tenant is suspended.")
    if row["revision"] is None:
        raise AccessEnded("The workspace has been deleted.")
    if row["policy"] is not None:
        raise PolicyChanged(replace(grant, workspace_policy=stored_policy(row["policy"]), revision=row["revision"]))
    # A write lease is the only one in force, so any other holder is its holder.
    if access and row["sessions"] not in (None, [session_id]) and (row["writes"] or access == "write"):
        raise Leased(row["remaining"])


async def confirm_tenant(tx: Transaction, principal: Principal) -> None:
    """Follows every write to the log that `confirm` does not, so that no row outlives its tenant's purge."""
    if not (principal.tenant and await tx.value(_IS_LIVE, principal.tenant.id)):
        raise _gone(principal)


def _gone(principal: Principal) -> RequestError:
    return Unauthenticated() if principal.key else NoSuchTenant()
