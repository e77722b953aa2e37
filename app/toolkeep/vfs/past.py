"""A workspace's own files at an earlier time. That is always the state after one whole change set."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self
from uuid import UUID

from toolkeep.core.access import Mounts
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.core.path_rules import PathRules
from toolkeep.store import past as past_rows
from toolkeep.store.database import Row, TenantDb, Transaction
from toolkeep.vfs.changes import BYTES_PER_CHANGE, FileEntry
from toolkeep.vfs.snapshot import Files

_SHA256_BYTES = 32
_PATHS_AT_ONCE = 2000
_CLOCK_SKEW = timedelta(minutes=1)


def past_retention(path: str) -> ToolError:
    message = f"A version of {quote(path)} that this needs is past the tenant's retention (version_days), or erased."
    return ToolError("past_retention", message, kind="stale")


def past_entry(columns: Sequence[Any]) -> FileEntry | None:
    """None for no file. An expired version has lost its hash. Its number stands in, so it equals only itself."""
    entry = FileEntry._make(columns)
    if entry.size is None:
        return None
    return entry if entry.sha256 else entry._replace(sha256=b"%d" % entry.version)


def has_expired(entry: FileEntry | None) -> bool:
    return entry is not None and len(entry.sha256) != _SHA256_BYTES


def require_kept(entry: FileEntry | None) -> None:
    if entry and has_expired(entry):
        raise past_retention(entry.path)


async def change_at(tx: Transaction, tenant_id: UUID, workspace_id: UUID, at: datetime) -> int:
    """The number of the last change set that had been made by then."""
    if (clock := await past_rows.clock(tx, tenant_id, workspace_id)) is None:
        raise ToolError("access_revoked", "The workspace has been deleted.")
    if at > clock.now + _CLOCK_SKEW:
        raise _bad_time(f"is in the future. It is {clock.now.isoformat()}, and a time without an offset is in UTC")
    if number := await past_rows.last_change_by(tx, tenant_id, workspace_id, at, clock.head):
        return number
    if at < clock.created_at:
        raise _bad_time(f"is before the workspace was created, at {clock.created_at.isoformat()}")
    # The release dated a fork's files a moment after the fork itself, which was never without them.
    return int(await past_rows.began_as_fork(tx, tenant_id, workspace_id))


def _bad_time(why: str) -> ToolError:
    return ToolError("invalid_request", f"at: {why}.", kind="validation")


@dataclass(frozen=True, slots=True)
class Past:
    """The files after the change set `number`. It holds no lock and no transaction."""

    db: TenantDb
    workspace_id: UUID
    number: int

    @classmethod
    async def at(cls, db: TenantDb, workspace_id: UUID, at: datetime) -> Self:
        async with db.transaction(durable=False) as tx:
            return cls(db, workspace_id, await change_at(tx, db.tenant_id, workspace_id, at))

    async def find(self, paths: Collection[str]) -> Files:
        """Its entries may have expired: see `require_kept`."""
        found: Files = {}
        wanted = sorted(paths)
        for start in range(0, len(wanted), _PATHS_AT_ONCE):
            some = wanted[start : start + _PATHS_AT_ONCE]
            async with self.db.transaction() as tx:
                rows = await past_rows.find(tx, self.db.tenant_id, self.workspace_id, self.number, some)
            found |= {row[0]: past_entry(tuple(row)) for row in rows}
        return found

    async def steps_since(self, earlier: int) -> list[Row]:
        """Each version that was made after that change set, up to this one: see `store.past.steps`."""
        async with self.db.transaction() as tx:
            return await past_rows.steps(tx, self.db.tenant_id, self.workspace_id, earlier, self.number)

    async def file(self, path: str, mounts: Mounts) -> FileEntry:
        if mount := mounts.of(path):
            raise ToolError("file_not_found", f"{quote(mount.at)} is a mount, which does not show its source's past.")
        if (entry := (await self.find([path]))[path]) is None:
            raise ToolError("file_not_found", f"There was no file {quote(path)} at that time.")
        require_kept(entry)
        return entry

    async def entries(
        self, folder: str, rules: PathRules, mounts: Mounts, after: str = "", limit: int | None = None
    ) -> list[FileEntry]:
        """The files of a folder that the rules show, in path order, with none under a mount."""
        rules.check_folder(folder)
        inside = f"{folder}/" if folder else ""
        found: dict[str, FileEntry] = {}

        def shown(rows: list[Row]) -> dict[str, FileEntry]:
            own = (row for row in rows if row[0].startswith(inside) and not mounts.of(row[0]))
            return {row[0]: entry for row in own if rules.shows(row[0]) and (entry := past_entry(tuple(row)))}

        for root in rules.roots(folder):
            last, count, page_size = after, 0, limit or _PATHS_AT_ONCE
            while limit is None or count < limit:
                async with self.db.transaction() as tx:
                    where = self.db.tenant_id, self.workspace_id, self.number
                    rows = await past_rows.listing(tx, *where, root, last, page_size)
                found |= (page := await offload(len(rows) * BYTES_PER_CHANGE, shown, rows))
                if len(rows) < page_size:
                    break
                last, count, page_size = rows[-1][0], count + len(page), _PATHS_AT_ONCE
        entries = [found[path] for path in sorted(found)[:limit]]
        for entry in entries:
            require_kept(entry)
        return entries
