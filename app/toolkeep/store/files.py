"""Reads the rows of workspaces' files. Small questions of all tenants share a round trip."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple, cast
from uuid import UUID

from toolkeep.core.access import WorkspaceRef
from toolkeep.store.batching import Batcher
from toolkeep.store.database import Database, RolledBack, Row
from toolkeep.store.versions import ENTRY_COLUMNS

Seen = Literal["this_version", "another_version", "nothing"]
Session = tuple[str | None, str | None]
"""Its ID and its subject."""
FileRow = Sequence[Any]
"""The fields of a `FileEntry`, in order."""

_COLUMNS = "path, sha256, size, content_type, is_binary, version, updated_at, executable_bit, has_shebang"
_WIDTH = _COLUMNS.count(",") + 1
SELECT_FILES = f"SELECT {_COLUMNS} FROM files WHERE tenant_id = $1 AND workspace_id = $2"
# Not `path = ANY($3)`, which takes quadratic time once the statement has a plan that was made on a small table.
_FIND = f"SELECT file.* FROM unnest($3::text[]) AS wanted, LATERAL ({SELECT_FILES} AND path = wanted LIMIT 1) AS file"
_LIST_ROOT = f"{SELECT_FILES} AND path > $3 ORDER BY path LIMIT $4"
# "0" is the character after "/", so this range is exactly what lies in the folder.
_LIST_FOLDER = f"{SELECT_FILES} AND path > $3 AND path < $5 || '0' ORDER BY path LIMIT $4"
_NAMED = f"""
    {SELECT_FILES} AND path > $3 AND path < $3 || chr(1114111)  -- The last character in Unicode.
    AND lower(right('/' || path, length($4) + 1)) = '/' || lower($4)
    AND cardinality(string_to_array(substr(path, length($3) + 1), '/')) <= $5 ORDER BY path LIMIT $6
"""

_HISTORY = "FROM file_versions WHERE tenant_id = $1 AND workspace_id = $2"
_NUMBERED = f"{_HISTORY} AND change_number > 0"  # Always true, but the index on the number needs a query to say so.
_AS_OF = f"""
    SELECT wanted, past.* FROM {{paths}} AS paths (wanted) LEFT JOIN LATERAL (
        SELECT {", ".join(ENTRY_COLUMNS[1:])} {_HISTORY} AND path = wanted AND change_number <= $3
        ORDER BY version DESC LIMIT 1
    ) AS past ON true
"""
NAMED_AS_OF = _AS_OF.format(paths="unnest($4::text[])")
# Both ask for the order of that index. A plan that was made on a small table may otherwise walk the primary key.
_CHANGED = f"SELECT path {_NUMBERED} AND change_number BETWEEN $4 AND $5 ORDER BY change_number"
_ID_OF_CHANGE = f"SELECT audit_id {_NUMBERED} AND change_number >= $3 ORDER BY change_number LIMIT 1"
_CHANGED_AS_OF = _AS_OF.format(paths=f"(SELECT DISTINCT path FROM ({_CHANGED}) AS changed)")
_LAST_NUMBER = 2**63 - 1


class Head(NamedTuple):
    """One of a workspace's change sets. Its number can recur after a restore, and its ID cannot."""

    number: int
    id: UUID | None


class _Lookup(NamedTuple):
    tenant_id: UUID
    workspace_id: UUID
    path: str | None = None
    version: int | None = None
    session_id: str | None = None
    subject: str | None = None


class FileRows:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._look_up = Batcher(self._look_up_many)

    async def find(self, workspace: WorkspaceRef, paths: Collection[str]) -> Sequence[FileRow]:
        """Those of the files that exist."""
        if len(paths) == 1:
            row = await self._look_up(_Lookup(workspace.tenant.id, workspace.id, next(iter(paths))))
            return [row[:_WIDTH]] if row["path"] else []
        async with self._db.transaction(workspace.tenant.id) as tx:
            return [*map(tuple, await tx.rows(_FIND, workspace.tenant.id, workspace.id, list(paths)))]

    async def listing(self, workspace: WorkspaceRef, folder: str, after: str, limit: int | None) -> Sequence[FileRow]:
        """In path order, from one snapshot. `after` must not come before the folder."""
        arguments = (workspace.tenant.id, workspace.id, after, limit)
        async with self._db.transaction(workspace.tenant.id) as tx:
            rows = await (tx.rows(_LIST_FOLDER, *arguments, folder) if folder else tx.rows(_LIST_ROOT, *arguments))
        return cast(Sequence[FileRow], rows)

    async def named(
        self, workspace: WorkspaceRef, prefixes: Sequence[str], name: str, *, levels: int, limit: int
    ) -> list[FileRow]:
        """For each folder in turn, its first files of that name in any letter case. Its own files are at level 1."""
        where = workspace.tenant.id, workspace.id
        async with self._db.transaction(workspace.tenant.id) as tx:
            return [tuple(row) for each in prefixes for row in await tx.rows(_NAMED, *where, each, name, levels, limit)]

    async def head(self, workspace: WorkspaceRef) -> Head:
        """The workspace's latest change set."""
        row = await self._look_up(_Lookup(workspace.tenant.id, workspace.id))
        return Head(row["version"] or 0, row["head_id"])

    async def as_of(self, workspace: WorkspaceRef, head: Head, paths: Collection[str]) -> Sequence[FileRow]:
        """Each path's file after that change set. Where there was none, the row has no size."""
        async with self._db.transaction(workspace.tenant.id) as tx:
            return [*map(tuple, await tx.rows(NAMED_AS_OF, workspace.tenant.id, workspace.id, head.number, [*paths]))]

    async def changed_between(self, workspace: WorkspaceRef, head: Head, other: Head | None) -> list[FileRow] | None:
        """Like `as_of`, for the paths that changed between `head` and `other`, in either order, or else since `head`.

        Returns None if `other` is not one of the workspace's change sets.
        """
        where = workspace.tenant.id, workspace.id
        low, high = sorted((head.number, other.number if other else _LAST_NUMBER))
        async with self._db.transaction(workspace.tenant.id) as tx:
            if other and other.id and other.id != await tx.value(_ID_OF_CHANGE, *where, other.number):
                return None
            return [*map(tuple, await tx.rows(_CHANGED_AS_OF, *where, head.number, low + 1, high))]

    async def seen_by(self, workspace: WorkspaceRef, session: Session, path: str, version: int) -> Seen:
        """What the session has read or written of the file. Earlier versions with this `state` count as this one."""
        asked = _Lookup(workspace.tenant.id, workspace.id, path, version, *session)
        seen: Seen = (await self._look_up(asked))["has_seen"]
        return seen

    async def _look_up_many(self, lookups: list[_Lookup]) -> list[Row]:
        try:
            return await self._db.call("SELECT * FROM look_up_v1($2, $1)", lookups)
        except RolledBack as error:
            raise error.for_caller() from None
