"""Checks a change set against the workspace as it now is, and writes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

from toolkeep.core.access import TenantRef, WorkspaceRef
from toolkeep.core.errors import AccessEnded, ToolError, quote
from toolkeep.core.offload import in_thread
from toolkeep.core.paths import ancestors
from toolkeep.store.database import Transaction
from toolkeep.vfs.changes import ChangeSet, FileEntry, operation
from toolkeep.vfs.index import ENTRY_COLUMNS

_USAGE = """
    SELECT used_bytes, used_files, max_bytes, max_files FROM workspaces WHERE tenant_id = $1 AND workspace_id = $2
"""
_FREE_WORKSPACES = """
    SELECT workspace_id, used_bytes, used_files, max_bytes, max_files FROM workspaces
    WHERE tenant_id = $1 AND workspace_id = ANY($2) FOR NO KEY UPDATE SKIP LOCKED
"""
_VERSIONS_IN_MANY = """
    SELECT (SELECT version FROM files WHERE tenant_id = $1 AND workspace_id = wanted.workspace_id AND path = name)
    FROM unnest($2::uuid[], $3::text[]) WITH ORDINALITY AS wanted (workspace_id, name, n) ORDER BY n
"""
_STORED = """
    SELECT coalesce(sum(used_bytes + history_bytes), 0) FROM workspaces WHERE tenant_id = $1 AND deleted_at IS NULL
"""
_VERSIONS = "SELECT path, version FROM files WHERE tenant_id = $1 AND workspace_id = $2 AND path = ANY($3)"
_PATHS = "SELECT array_agg(path) FROM files WHERE tenant_id = $1 AND workspace_id = $2"
_MOST_ANCESTORS = 2000
_FEW_PATHS = 32
_FIRST_FOLDER = """
    SELECT name FROM unnest($3::text[]) AS name, LATERAL (
        SELECT FROM files
        WHERE tenant_id = $1 AND workspace_id = $2 AND path > name || '/' AND path < name || '0'
          AND path <> ALL($4::text[])
        LIMIT 1
    ) AS inside LIMIT 1
"""
_APPLY = f"""
    WITH workspace AS (
        UPDATE workspaces SET head = head + 1, head_id = $6, used_bytes = used_bytes + $3,
                              used_files = used_files + $4, history_bytes = history_bytes + $5
        WHERE tenant_id = $1 AND workspace_id = $2 RETURNING head, backend
    ), history AS (
        INSERT INTO file_versions (tenant_id, workspace_id, path, version, change_number, op, from_path, backend,
                                   sha256, size, content_type, is_binary, superseded_bytes, audit_id, session_id,
                                   turn_id, call_id, created_at, by_undo)
        SELECT $1, $2, change.path,
               1 + coalesce((SELECT version FROM file_versions
                             WHERE tenant_id = $1 AND workspace_id = $2 AND path = change.path
                             ORDER BY version DESC LIMIT 1), 0),
               head, op, from_path, backend, sha256, size, content_type, is_binary, superseded, $6, $7, $8, $9,
               statement_timestamp(), $19
        FROM workspace,
             unnest($10::text[], $11::text[], $12::text[], $13::bytea[], $14::bigint[], $15::text[], $16::bool[],
                    $17::bigint[]) AS change (path, op, from_path, sha256, size, content_type, is_binary, superseded)
        RETURNING path, sha256, size, content_type, is_binary, version, created_at
    ), removed AS (
        DELETE FROM files WHERE tenant_id = $1 AND workspace_id = $2 AND path = ANY($18)
    )
    INSERT INTO files (tenant_id, workspace_id, {ENTRY_COLUMNS})
    SELECT $1, $2, * FROM history WHERE sha256 IS NOT NULL
    ON CONFLICT (tenant_id, workspace_id, path) DO UPDATE SET
        version = excluded.version, sha256 = excluded.sha256, size = excluded.size,
        content_type = excluded.content_type, is_binary = excluded.is_binary, updated_at = excluded.updated_at
    RETURNING {ENTRY_COLUMNS}
"""


class Conflict(Exception):
    """A file is no longer as the call saw it, so the call must run again."""


class Cause(NamedTuple):
    audit_id: UUID
    session_id: str | None
    turn_id: str | None
    call_id: str | None


@dataclass(frozen=True, slots=True)
class Usage:
    used_bytes: int
    used_files: int
    max_bytes: int
    max_files: int


async def read_usage(tx: Transaction, workspace: WorkspaceRef, *, lock: bool) -> Usage:
    """With `lock`, no other change to the workspace can commit until this transaction ends."""
    row = await tx.row(_USAGE + " FOR NO KEY UPDATE" * lock, workspace.tenant.id, workspace.id)
    if row is None:
        raise AccessEnded("The workspace has been deleted.")
    return Usage(*row)


async def lock_if_free(tx: Transaction, tenant_id: UUID, workspace_ids: list[UUID]) -> dict[UUID, Usage]:
    """Like `read_usage` with `lock`, for those of the workspaces that need no waiting for."""
    return {row[0]: Usage(*row[1:]) for row in await tx.rows(_FREE_WORKSPACES, tenant_id, workspace_ids)}


class PreparedChanges:
    """A change set in the form that the statements take. Building it is slow, so it is done before the lock."""

    def __init__(self, workspace: WorkspaceRef, staged: ChangeSet, *, restores: bool = False) -> None:
        """A change that `restores` old versions stores nothing new, so a tenant's full storage does not stop it."""
        self._tenant = workspace.tenant
        self._restores = restores
        self._ids = (workspace.tenant.id, workspace.id)
        changes = staged.changes.values()
        self._observed = {path: entry.version if entry else None for path, entry in staged.observed.items()}
        self._growth = staged.growth()
        superseded = staged.superseded_bytes()
        self._superseded = sum(superseded)
        self._stored_growth = 0 if restores else self._growth[0] + self._superseded
        self._kept = {change.path for change in changes if change.after}
        self._deleted = [change.path for change in changes if not change.after]
        self._created = [change.path for change in changes if not change.before]
        # A few deep paths have a great many ancestors. Past a point, it is cheaper to read every stored path.
        self._folders: set[str] | None = None
        if sum(path.count("/") for path in self._created) <= _MOST_ANCESTORS:
            self._folders = {folder for path in self._created for folder in ancestors(path)}.difference(self._deleted)
        renames = staged.renames()
        self._columns: list[list[object]] = [
            [change.path for change in changes],
            [operation(change, renames) for change in changes],
            [renames.get(change.path) for change in changes],
            *(
                [getattr(change.after, name, None) for change in changes]
                for name in ("sha256", "size", "content_type", "is_binary")
            ),
            list(superseded),
        ]
        self._to_look_up = [*self._observed, *(self._folders or ())]

    @property
    def is_small(self) -> bool:
        """It is quick to verify and waits for no lock, so other workspaces' changes can share its transaction."""
        waits = self._tenant.settings.max_stored_bytes is not None and self._stored_growth > 0
        return self._folders is not None and len(self._to_look_up) <= _FEW_PATHS and not waits

    @staticmethod
    async def stored_versions(tx: Transaction, many: Sequence["PreparedChanges"]) -> list[dict[str, int]]:
        """What `verify` would look up for each of one tenant's small change sets, in one query."""
        wanted = [(changes._ids[1], path) for changes in many for path in changes._to_look_up]
        rows = iter(await tx.rows(_VERSIONS_IN_MANY, many[0]._ids[0], *zip(*wanted, strict=True)))
        return [{path: version for path in changes._to_look_up if (version := next(rows)[0])} for changes in many]

    async def verify(self, tx: Transaction, usage: Usage, versions: dict[str, int] | None = None) -> None:
        """Raises `Conflict` if a version moved, and `ToolError` if the changes cannot be made."""
        if versions is None:
            versions = {row["path"]: row["version"] for row in await tx.rows(_VERSIONS, *self._ids, self._to_look_up)}
        if any(versions.get(path) != version for path, version in self._observed.items()):
            raise Conflict
        if self._created and (clash := await self._clash(tx, versions.keys())):
            raise ToolError("path_conflict", f"{quote(clash)} cannot be both a file and a folder.")
        check_quota(usage, self._growth)
        await check_stored(tx, self._tenant, self._stored_growth)

    async def _clash(self, tx: Transaction, stored: Iterable[str]) -> str | None:
        """A name that would be both a file and a folder. `stored` has every one of `_folders` that is a file."""
        if self._folders is None:
            everything = await tx.value(_PATHS, *self._ids) or []
            return await in_thread(lambda: _first_clash(self._kept.union(everything).difference(self._deleted)))
        if files := self._folders & self._kept.union(stored):
            return min(files)
        folder: str | None = await tx.value(_FIRST_FOLDER, *self._ids, self._created, self._deleted)
        return folder

    async def apply(self, tx: Transaction, cause: Cause) -> dict[str, FileEntry]:
        """Writes the files, their history and the usage. Returns the entries as stored."""
        return {row["path"]: FileEntry._make(row) for row in await tx.rows(_APPLY, *self._arguments(cause))}

    @staticmethod
    async def apply_many(tx: Transaction, many: Iterable[tuple["PreparedChanges", Cause]]) -> None:
        await tx.execute_many(_APPLY, [changes._arguments(cause) for changes, cause in many])

    def _arguments(self, cause: Cause) -> tuple[object, ...]:
        return *self._ids, *self._growth, self._superseded, *cause, *self._columns, self._deleted, self._restores


def _first_clash(paths: Iterable[str]) -> str | None:
    in_tree_order = sorted(paths, key=lambda path: path.replace("/", "\0"))
    return next((path for path, following in pairwise(in_tree_order) if following.startswith(f"{path}/")), None)


def check_quota(usage: Usage, growth: tuple[int, int]) -> None:
    """A workspace that is over its quota can still shrink."""
    for unit, more, used, most in (
        ("bytes", growth[0], usage.used_bytes, usage.max_bytes),
        ("files", growth[1], usage.used_files, usage.max_files),
    ):
        if more > 0 and used + more > most:
            raise ToolError(
                "quota_exceeded",
                f"This would take the workspace over its quota of {most} {unit} (max_{unit}). Delete something first.",
            )


async def check_stored(tx: Transaction, tenant: TenantRef, more_bytes: int) -> None:
    """Under `max_stored_bytes`, a tenant's growing changes take turns, in whichever workspace they are."""
    most = tenant.settings.max_stored_bytes
    if most is None or more_bytes <= 0:
        return
    await tx.lock(b"stored bytes" + tenant.id.bytes)
    if await tx.value(_STORED, tenant.id) + more_bytes > most:
        raise ToolError(
            "quota_exceeded",
            f"This would take the tenant over its limit of {most} bytes (max_stored_bytes). That counts old versions "
            "and every workspace, so deleting a file does not help: tell the operator.",
        )
