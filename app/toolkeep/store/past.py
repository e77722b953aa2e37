"""Reads a workspace as it was after one of its change sets, and finds the change set for a time."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from toolkeep.store.database import Row, Transaction
from toolkeep.store.files import NAMED_AS_OF
from toolkeep.store.versions import ENTRY_COLUMNS

_WORKSPACE = "tenant_id = $1 AND workspace_id = $2"
_HISTORY = f"FROM file_versions WHERE {_WORKSPACE}"
NUMBERED = f"{_HISTORY} AND change_number > 0"  # Always true, but the index on the number needs a query to say so.

_CLOCK = f"SELECT head, created_at, clock_timestamp() FROM workspaces WHERE {_WORKSPACE}"
_WAIT_FOR_COMMIT = f"SELECT head FROM workspaces WHERE {_WORKSPACE} FOR SHARE"
# A change set is dated under its workspace's lock, so a binary search on the numbers needs no index on the time.
# Its time is that of its earliest version. A script's are a microsecond apart, so any one is within a second of that.
_LAST_CHANGE_BY = f"""
    WITH RECURSIVE search (low, high) AS (
        SELECT 0::bigint, $4::bigint
        UNION ALL
        SELECT CASE WHEN is_made THEN middle ELSE low END, CASE WHEN is_made THEN high ELSE middle - 1 END
        FROM search, LATERAL (SELECT (low + high + 1) / 2 AS middle) AS halved, LATERAL (
            SELECT coalesce((
                SELECT CASE WHEN sample.created_at <= $3 THEN true
                            WHEN sample.created_at > $3 + interval '1 second' THEN false
                            ELSE (SELECT min(created_at) <= $3 FROM (
                                SELECT created_at {NUMBERED} AND change_number BETWEEN middle AND middle
                                ORDER BY change_number
                            ) AS all_of_it) END
                FROM (SELECT created_at, change_number {NUMBERED} AND change_number >= middle
                      ORDER BY change_number LIMIT 1) AS sample
            ), false) AS is_made OFFSET 0
        ) AS probe
        WHERE low < high
    )
    SELECT max(low) FROM search
"""
_BEGAN_AS_FORK = f"""
    SELECT true FROM audit_events WHERE tenant_id = $1 AND tool || '' = 'workspace.create'
      AND id = (SELECT audit_id {NUMBERED} ORDER BY change_number LIMIT 1)
"""

_FILES = f"""
    SELECT {", ".join(ENTRY_COLUMNS)} FROM (
        SELECT *, lead(change_number) OVER (PARTITION BY path ORDER BY version) AS replaced_in {_HISTORY} {{within}}
    ) AS every WHERE change_number <= {{number}} AND (replaced_in > {{number}}) IS NOT FALSE AND size IS NOT NULL
"""
_LIST = _FILES.format(number="$3", within="AND path > $4 AND path >= $5 AND path < $6") + " ORDER BY path LIMIT $7"
_TOTALS = f"""
    SELECT count(*), coalesce(sum(size), 0)::bigint, min(path) FILTER (WHERE sha256 IS NULL)
    FROM ({_FILES.format(number="$3", within="")}) AS files
"""
# It asks for the order of the index on the number. A plan that was made on a small table may otherwise walk the key.
_STEPS = f"""
    SELECT path, from_path, op, change_number, audit_id {NUMBERED} AND change_number > $3 AND change_number <= $4
    ORDER BY change_number
"""
_PAST_EVERY_PATH = chr(0x10FFFF) * 2


class Clock(NamedTuple):
    head: int
    created_at: datetime
    now: datetime


class Totals(NamedTuple):
    files: int
    bytes: int
    expired_path: str | None


def files_after(number: str) -> str:
    """A query for the `ENTRY_COLUMNS` of all files after a change set. `number` is SQL, such as `$3`."""
    return _FILES.format(number=number, within="")


async def clock(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> Clock | None:
    row = await tx.row(_CLOCK, tenant_id, workspace_id)
    return Clock(*row) if row else None


async def last_change_by(tx: Transaction, tenant_id: UUID, workspace_id: UUID, at: datetime, head: int) -> int:
    """0 if there was none yet. A commit that is under way may be dated before `at`, so this waits for it."""
    number: int = await tx.value(_LAST_CHANGE_BY, tenant_id, workspace_id, at, head)
    if number == head and (latest := await tx.value(_WAIT_FOR_COMMIT, tenant_id, workspace_id)) not in (None, head):
        number = await tx.value(_LAST_CHANGE_BY, tenant_id, workspace_id, at, latest)
    return number


async def began_as_fork(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> bool:
    """Whether the log shows that its first change set came with its creation."""
    return bool(await tx.value(_BEGAN_AS_FORK, tenant_id, workspace_id))


async def find(tx: Transaction, tenant_id: UUID, workspace_id: UUID, number: int, paths: Collection[str]) -> list[Row]:
    """`ENTRY_COLUMNS` for each path. Where there was no file, the row has no size."""
    return await tx.rows(NAMED_AS_OF, tenant_id, workspace_id, number, list(paths))


async def listing(
    tx: Transaction, tenant_id: UUID, workspace_id: UUID, number: int, root: str, after: str, limit: int
) -> list[Row]:
    """In path order: the file or folder `root`, among other names that begin with it."""
    end = f"{root}0" if root else _PAST_EVERY_PATH  # "0" follows "/".
    return await tx.rows(_LIST, tenant_id, workspace_id, number, after, root, end, limit)


async def totals(tx: Transaction, tenant_id: UUID, workspace_id: UUID, number: int) -> Totals:
    return Totals(*await tx.one(_TOTALS, tenant_id, workspace_id, number))


async def steps(tx: Transaction, tenant_id: UUID, workspace_id: UUID, after: int, through: int) -> list[Row]:
    """The `path`, `from_path`, `op`, `change_number` and `audit_id` of each version that these made, in order."""
    return await tx.rows(_STEPS, tenant_id, workspace_id, after, through)
