"""Reads the history of files, and expires the content of old versions."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from toolkeep.store.database import Row, Transaction

ENTRY_COLUMNS = (
    *("path", "sha256", "size", "content_type", "is_binary", "version", "created_at"),
    *("executable_bit", "has_shebang"),
)
"""A version's columns, in the order of a file entry's fields."""

_WORKSPACE = "tenant_id = $1 AND workspace_id = $2"

_OF_PATH = f"FROM file_versions WHERE {_WORKSPACE} AND path = $3"
# Only the log knows a version's key. OFFSET keeps the look-up on the index of IDs.
_KEY_ID = """(
    SELECT key_id FROM (SELECT tenant_id, key_id FROM audit_events WHERE id = audit_id OFFSET 0) AS made
    WHERE made.tenant_id = $1 LIMIT 1
)"""
_VERSIONS = f"""
    SELECT version, op, from_path, size, content_type, encode(sha256, 'hex') AS sha256, by_undo,
           coalesce(executable_bit, has_shebang) AS executable,
           sha256 IS NULL AND op <> 'delete' AS expired, audit_id, session_id, turn_id, call_id, subject,
           created_at, {_KEY_ID} AS key_id
    {_OF_PATH} AND version < $4 ORDER BY version DESC LIMIT $5
"""
_PAGE = f"""
    SELECT page.*, (SELECT name FROM api_keys WHERE tenant_id = $1 AND key_id = page.key_id) AS key_name
    FROM ({_VERSIONS}) AS page ORDER BY version DESC
"""
_FIND = f"SELECT {', '.join(ENTRY_COLUMNS)} {_OF_PATH} AND version = $4"

_SAME_PATH = f"FROM file_versions WHERE {_WORKSPACE} AND path = own.path"
# Each LIMIT keeps a look-up by key from becoming a join, which is quadratic until a new workspace has statistics.
_STEPS = f"""
    SELECT {", ".join(f"own.{name}" for name in ENTRY_COLUMNS)}, before.*, own.from_path,
           (SELECT CASE WHEN by_undo THEN version END {_SAME_PATH} ORDER BY version DESC LIMIT 1) AS undone_to
    FROM (SELECT * {{source}}) AS own LEFT JOIN LATERAL (
        SELECT {", ".join(ENTRY_COLUMNS)} {_SAME_PATH} AND version < own.version ORDER BY version DESC LIMIT 1
    ) AS before ON true
    ORDER BY own.change_number, own.from_path IS NULL
"""

_BY_NUMBER = "change_number > 0"  # Always true, but the index on the number serves only a query that says so.
_WORKSPACES_DUE = f"""
    SELECT workspace_id FROM workspaces AS w WHERE tenant_id = $1 AND deleted_at IS NULL AND (
        SELECT created_at FROM file_versions
        WHERE tenant_id = $1 AND workspace_id = w.workspace_id AND change_number > w.expired_through
          AND {_BY_NUMBER} ORDER BY change_number LIMIT 1
    ) < now() - $2::interval
"""
_LOCK_WORKSPACE = f"SELECT expired_through FROM workspaces WHERE {_WORKSPACE} FOR NO KEY UPDATE"
_LAST_CHANGE_DUE = f"""
    SELECT max(change_number) FROM (
        SELECT change_number, created_at FROM file_versions WHERE {_WORKSPACE} AND {_BY_NUMBER} AND change_number > $3
        ORDER BY change_number LIMIT $5
    ) AS oldest WHERE created_at < now() - $4::interval
"""
_CHANGES = f"{_WORKSPACE} AND {_BY_NUMBER} AND change_number > $3 AND change_number <= $4"
_FREE_BYTES = f"""
    UPDATE workspaces SET expired_through = $4,
        history_bytes = history_bytes - (SELECT sum(superseded_bytes) FROM file_versions WHERE {_CHANGES})
    WHERE {_WORKSPACE}
"""
# By ctid, since a join would be quadratic until a new workspace has statistics.
_DROP_CONTENT = f"""
    UPDATE file_versions SET sha256 = NULL WHERE ctid = ANY(ARRAY(
        SELECT (SELECT CASE WHEN sha256 IS NOT NULL THEN ctid END FROM file_versions
                WHERE {_WORKSPACE} AND path = change.path AND version < change.version ORDER BY version DESC LIMIT 1)
        FROM file_versions AS change WHERE {_CHANGES} AND version > 1
    ))
"""


class MadeBy(NamedTuple):
    """Selects the versions that a session, a turn or one audit row made. A field of None matches every version."""

    tenant_id: UUID
    workspace_id: UUID
    session_id: str | None
    turn_id: str | None
    audit_id: UUID | None
    subject: str | None


async def page(tx: Transaction, tenant_id: UUID, workspace_id: UUID, path: str, below: int, limit: int) -> list[Row]:
    """A path's versions with a number under `below`, newest first."""
    return await tx.rows(_PAGE, tenant_id, workspace_id, path, below, limit)


async def changed_since(
    tx: Transaction, tenant_id: UUID, workspace_id: UUID, paths: Collection[str], since: datetime, limit: int
) -> list[str]:
    query = f"""
        SELECT given FROM unnest($3::text[]) given WHERE $4 < (
            SELECT created_at FROM file_versions WHERE {_WORKSPACE} AND path = given ORDER BY version DESC LIMIT 1
        ) LIMIT $5
    """
    return [row[0] for row in await tx.rows(query, tenant_id, workspace_id, sorted(paths), since, limit)]


async def find(tx: Transaction, tenant_id: UUID, workspace_id: UUID, path: str, version: int) -> Row | None:
    """The version's `ENTRY_COLUMNS`."""
    return await tx.row(_FIND, tenant_id, workspace_id, path, version)


async def steps(tx: Transaction, made_by: MadeBy, paths: Collection[str] | None) -> list[Row]:
    """The versions in the order in which they were made, with a move's destination before its source's deletion.

    A row has the version's `ENTRY_COLUMNS`, then those of the version before it, then `from_path`, and then
    `undone_to`: the path's latest version, if an undo made that.
    """
    source, arguments = _source(made_by)
    if paths is not None:
        arguments.append(list(paths))
        source += f" AND path = ANY(${len(arguments)})"
    return await tx.rows(_STEPS.format(source=source), *arguments)


async def moves(tx: Transaction, made_by: MadeBy) -> list[Row]:
    """Each move's `path` and `from_path`."""
    source, arguments = _source(made_by)
    return await tx.rows(f"SELECT path, from_path {source} AND from_path IS NOT NULL", *arguments)


async def changed_paths(tx: Transaction, made_by: MadeBy, after_path: str, limit: int) -> list[str]:
    source, arguments = _source(made_by)
    query = f"SELECT DISTINCT path {source} AND path > ${len(arguments) + 1} ORDER BY path LIMIT {limit:d}"
    return [row["path"] for row in await tx.rows(query, *arguments, after_path)]


async def workspaces_to_expire(tx: Transaction, tenant_id: UUID, older_than: timedelta) -> list[UUID]:
    return [row["workspace_id"] for row in await tx.rows(_WORKSPACES_DUE, tenant_id, older_than)]


async def expire_some(tx: Transaction, tenant_id: UUID, workspace_id: UUID, older_than: timedelta, limit: int) -> bool:
    """Drops the content that about `limit` of the oldest changes replaced. False if no change was old enough."""
    done = await tx.value(_LOCK_WORKSPACE, tenant_id, workspace_id)
    through = await tx.value(_LAST_CHANGE_DUE, tenant_id, workspace_id, done, older_than, limit)
    if through is None:
        return False
    for statement in (_FREE_BYTES, _DROP_CONTENT):
        await tx.execute(statement, tenant_id, workspace_id, done, through)
    return True


def _source(made_by: MadeBy) -> tuple[str, list[object]]:
    """A FROM clause and its arguments, of which the first two are the tenant and the workspace."""
    equal = {name: value for name, value in made_by._asdict().items() if value is not None}
    conditions = " AND ".join(f"{name} = ${number}" for number, name in enumerate(equal, 1))
    return f"FROM file_versions WHERE {conditions}", list(equal.values())
