"""What a fork and its source have taken from each other. `tables.merges` explains the rows."""

from collections.abc import Collection
from uuid import UUID

from toolkeep.store.database import Row, Transaction
from toolkeep.store.past import NUMBERED, files_after
from toolkeep.store.plans import MergeRecord
from toolkeep.store.versions import ENTRY_COLUMNS

_OF_PAIR = "FROM merges WHERE tenant_id = $1 AND fork_id = $2 AND source_id = $3"
_LATEST = f"""
    SELECT fork_id, source_id, number, into_fork, from_change, audit_id {_OF_PAIR} ORDER BY number DESC LIMIT 1
"""
_LATEST_ONE_WAY = f"""
    SELECT number, from_change {_OF_PAIR} AND into_fork = $4 AND number <= $5 ORDER BY number DESC LIMIT 1
"""
_BETWEEN = f"SELECT audit_id, apart {_OF_PAIR} AND number > $4 AND number <= $5 ORDER BY number"
_ADD_FORK = """
    INSERT INTO merges (tenant_id, fork_id, source_id, number, into_fork, from_change, audit_id, apart)
    VALUES ($1, $2, $3, 0, true, $4, $5, '{}') ON CONFLICT DO NOTHING
"""
_LAST_SHARED = f"""
    SELECT shared.* FROM unnest($3::text[]) AS wanted, LATERAL (
        SELECT {", ".join(ENTRY_COLUMNS)}, audit_id FROM file_versions
        WHERE tenant_id = $1 AND workspace_id = $2 AND path = wanted
          AND (change_number <= $4 OR audit_id = ANY($5::uuid[])) ORDER BY version DESC LIMIT 1
    ) AS shared
"""

_HAS_SOURCE = "SELECT true FROM merges WHERE tenant_id = $1 AND fork_id = $2 LIMIT 1"
_RELATIVES = """
    SELECT other.name, pair.is_source FROM (
        SELECT source_id, true FROM merges WHERE tenant_id = $1 AND fork_id = $2 AND number = 0
        UNION ALL
        SELECT fork_id, false FROM merges WHERE tenant_id = $1 AND source_id = $2 AND number = 0
    ) AS pair (workspace_id, is_source) JOIN workspaces AS other USING (workspace_id)
    WHERE other.tenant_id = $1 AND other.deleted_at IS NULL AND ($3::uuid[] IS NULL OR workspace_id = ANY($3))
    ORDER BY pair.is_source DESC, other.created_at DESC LIMIT $4
"""
_CREATION = f"""
    SELECT id, arguments, arguments_truncated,
           (SELECT CASE WHEN change_number = 1 THEN audit_id END {NUMBERED} ORDER BY change_number LIMIT 1) AS copy_id
    FROM (VALUES (1)) AS always LEFT JOIN LATERAL (
        SELECT * FROM audit_events WHERE tenant_id = $1 AND workspace_id = $2 AND tool = 'workspace.create' LIMIT 1
    ) AS creation ON true
"""
# Where a version has expired, its size is all that is left to compare.
_IS_COPY = f"""
    SELECT NOT EXISTS (
        SELECT FROM ({files_after("$3")}) AS source FULL JOIN (
            SELECT path, size, sha256 FROM file_versions
            WHERE tenant_id = $1 AND workspace_id = $4 AND change_number > 0 AND change_number = 1
        ) AS copy USING (path)
        WHERE source.size IS DISTINCT FROM copy.size OR source.sha256 <> copy.sha256
    )
"""


async def latest(tx: Transaction, tenant_id: UUID, one: UUID, other: UUID) -> MergeRecord | None:
    """Of the two workspaces, whichever is the fork. `apart` is left empty."""
    row = await tx.row(_LATEST, tenant_id, one, other) or await tx.row(_LATEST, tenant_id, other, one)
    return MergeRecord._make((*row, ())) if row else None


async def latest_the_other_way(tx: Transaction, tenant_id: UUID, last: MergeRecord) -> Row | None:
    """Its `number` and `from_change`."""
    return await tx.row(_LATEST_ONE_WAY, tenant_id, last.fork_id, last.source_id, not last.into_fork, last.number)


async def leading_up_to(tx: Transaction, tenant_id: UUID, last: MergeRecord, after: int) -> list[Row]:
    """The `audit_id` and `apart` of each merge with a number above `after`, in order."""
    return await tx.rows(_BETWEEN, tenant_id, last.fork_id, last.source_id, after, last.number)


async def add_fork(
    tx: Transaction, tenant_id: UUID, fork_id: UUID, source_id: UUID, from_change: int, audit_id: UUID
) -> None:
    await tx.execute(_ADD_FORK, tenant_id, fork_id, source_id, from_change, audit_id)


async def last_shared(
    tx: Transaction, tenant_id: UUID, workspace_id: UUID, paths: Collection[str], through: int, merges: Collection[UUID]
) -> list[Row]:
    """Each path's latest version that is no later than the change set `through`, or that one of the merges made.

    A row has `ENTRY_COLUMNS`, and then `audit_id`.
    """
    return await tx.rows(_LAST_SHARED, tenant_id, workspace_id, list(paths), through, list(merges))


async def has_source(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> bool:
    return bool(await tx.value(_HAS_SOURCE, tenant_id, workspace_id))


async def relatives(
    tx: Transaction, tenant_id: UUID, workspace_id: UUID, among: Collection[UUID] | None, limit: int
) -> list[Row]:
    """The `name` and `is_source` of the workspace's source, and then of its forks, newest first."""
    return await tx.rows(_RELATIVES, tenant_id, workspace_id, None if among is None else list(among), limit)


async def creation(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> Row:
    """The `id` and `arguments` of the audit row, if it is kept, and the audit ID of the first change set."""
    return await tx.one(_CREATION, tenant_id, workspace_id)


async def began_as_copy(tx: Transaction, tenant_id: UUID, fork_id: UUID, source_id: UUID, number: int) -> bool:
    """Whether the fork's first change set has the files that the source had after this one."""
    return bool(await tx.value(_IS_COPY, tenant_id, source_id, number, fork_id))
