"""The rules of a merge, file by file. Ours is the workspace that changes, and theirs the one that it takes from."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from toolkeep.core.access import Grant
from toolkeep.core.errors import ToolError
from toolkeep.core.offload import offload
from toolkeep.history.merge_base import MergeBase
from toolkeep.history.merge_file import Reason, Versions
from toolkeep.history.renames import renames
from toolkeep.history.rewrite import Rewrite, same
from toolkeep.store import mounts as mount_rows
from toolkeep.store import workspaces as workspace_rows
from toolkeep.store.database import TenantDb
from toolkeep.store.plans import MergeRecord
from toolkeep.text.merging import Side, all_differ, pick
from toolkeep.vfs.blobs import CHUNK_BYTES, CHUNK_FILES
from toolkeep.vfs.changes import BYTES_PER_CHANGE, FileEntry
from toolkeep.vfs.past import Past, require_kept
from toolkeep.vfs.policy_tree import PolicyTree
from toolkeep.vfs.snapshot import Files

_NO_LIMIT = 2**62


class Conflict(NamedTuple):
    """Each entry has the path that the file has on its side."""

    path: str
    reason: Reason
    base: FileEntry | None
    ours: FileEntry | None
    theirs: FileEntry | None


class Merge:
    """One attempt. It settles each conflict for the favoured side and lists it, so the caller may still refuse."""

    _since: MergeBase
    _their_side: Past

    def __init__(self, db: TenantDb, grant: Grant, tree: PolicyTree, favoured: Side) -> None:
        self._db = db
        self._grant = grant
        self._tree = tree
        self._favoured = favoured
        self._base: Files = {}
        self._ours: Files = {}
        self._theirs: Files = {}
        self._changed: list[str] = []
        """The paths at which theirs differs from the base."""
        self._we_moved: dict[str, str] = {}
        self._they_moved: dict[str, str] = {}
        self.rewrite = Rewrite()
        self.conflicts: list[Conflict] = []

    async def plan(self, from_workspace: str, *, skips_mounts: bool) -> None:
        """Fills `rewrite` and `conflicts`, and gives the tree the content of merged texts."""
        await self._load(await self._find_sides(from_workspace))
        # Had it been deleted meanwhile, its purge would have made its files look deleted too.
        await self._head_of(from_workspace, self._their_side.workspace_id)
        size = len(self._changed) * BYTES_PER_CHANGE
        for batch in _batches(await offload(size, self._by_file)):
            needed = [entry for versions in batch for entry in versions.to_load]
            contents = {sha256: blob.data for sha256, blob in (await self._tree.blobs(needed)).items()}
            await offload(sum(entry.size for entry in needed), self._by_content, batch, contents)
        if skips_mounts and self._grant.mounts:
            await offload(size, self._skip_mounts)
        while await self._settle_clashes():
            pass
        self.conflicts.sort(key=lambda conflict: conflict.path)

    def record(self, audit_id: UUID) -> MergeRecord | None:
        written = self.rewrite.files
        taken_whole = {path for path in self._changed if path in written and same(written[path], self._theirs[path])}
        return self._since.followed_by(self._their_side, audit_id, sorted({*self._changed, *written} - taken_whole))

    async def _find_sides(self, name: str) -> Past:
        """Returns ours. The base is read before the heads, so that neither head is older than the last merge."""
        workspace, key = self._grant.workspace, self._grant.principal.key
        async with self._db.transaction() as tx:
            ours, theirs = [await workspace_rows.find(tx, self._db.tenant_id, each) for each in (workspace.name, name)]
        reach = key.workspace_ids if key else None
        if theirs is None or (reach is not None and theirs["workspace_id"] not in reach):
            raise _no_workspace(name)
        if ours is None or ours["workspace_id"] != workspace.id:
            raise ToolError("access_revoked", "The workspace has been deleted.")
        self._since = await MergeBase.of(self._db, ours, theirs)
        their_id = theirs["workspace_id"]
        self._their_side = Past(self._db, their_id, await self._head_of(name, their_id))
        return Past(self._db, workspace.id, (await self._tree.snapshot()).head.number)

    async def _head_of(self, name: str, workspace_id: UUID) -> int:
        async with self._db.transaction() as tx:
            row = await workspace_rows.find(tx, self._db.tenant_id, name)
        if row is None or row["workspace_id"] != workspace_id:
            raise _no_workspace(name)
        return int(row["head"])

    async def _load(self, our_side: Past) -> None:
        paths, steps = await self._since.changes_of(self._their_side)
        base, theirs = await self._since.find(paths), await self._their_side.find(paths)
        size = len(steps) * BYTES_PER_CHANGE
        self._changed = await offload(size, lambda: [path for path in theirs if not same(base[path], theirs[path])])
        they_moved = await offload(size, renames, base, theirs, steps)
        ours, we_moved = await our_side.find(self._changed), {}
        if any(base[path] and not ours[path] for path in self._changed):  # Only then do our other changes matter.
            paths, steps = await self._since.changes_of(our_side)
            before, after = await self._since.find(paths), await our_side.find(paths)
            we_moved = await offload(len(steps) * BYTES_PER_CHANGE, renames, before, after, steps)
            we_moved = {old: new for old, new in we_moved.items() if old in ours}
            ours |= {path: after[path] for path in we_moved.values()}
        # A move onto a name that the other side has given to another file counts as a deletion and a creation.
        self._we_moved = {
            old: new for old, new in we_moved.items() if not theirs.get(new) or they_moved.get(old) == new
        }
        self._they_moved = {old: new for old, new in they_moved.items() if not ours[new] or we_moved.get(old) == new}
        self._base, self._ours, self._theirs = base, ours, theirs
        self._tree.rely_on(ours)
        for entry in theirs.values():
            require_kept(entry)

    def _by_file(self) -> list[Versions]:
        """Settles all but the files that both sides have changed and kept, which it returns."""
        on_both_sides, destinations = [], set(self._they_moved.values())
        for path in self._changed:
            if path in destinations:
                continue
            base = self._base[path]
            ours, theirs = self._ours[self._we_moved.get(path, path)], self._theirs[self._they_moved.get(path, path)]
            if same(base, ours) and path not in self._we_moved:
                self._replace(ours, theirs)
            elif ours and theirs and ours.state == theirs.state and ours.path == theirs.path:
                continue
            elif base and ours and theirs:
                on_both_sides.append(Versions(base, ours, theirs))
            elif kept := ours or theirs:
                self.conflicts.append(Conflict(kept.path, "deleted" if base else "both_created", base, ours, theirs))
                if self._favoured == "theirs":
                    self._replace(ours, theirs)
        return on_both_sides

    def _by_content(self, batch: list[Versions], contents: dict[bytes, bytes]) -> None:
        for versions in batch:
            entry, data, reason = versions.merged(contents, self._favoured)
            paths = [each.path for each in versions]
            path = pick(*paths)
            if all_differ(*paths):
                path, reason = paths[1 if self._favoured == "ours" else 2], "renamed"
            if reason:
                self.conflicts.append(Conflict(versions.ours.path, reason, *versions))
            if data is not None:
                self._tree.staged.contents[entry.sha256] = data
            self._replace(versions.ours, entry._replace(path=path))

    def _replace(self, ours: FileEntry | None, new: FileEntry | None) -> None:
        moves = ours and new and ours.path != new.path
        if ours and (moves or not new):
            self.rewrite.files[ours.path] = None
        if new and (moves or not same(ours, new)):
            self.rewrite.files[new.path] = new
        if ours and new and moves:
            self.rewrite.came_from[new.path] = ours.path

    def _leave_out(self, path: str) -> None:
        """A file that was to move there stays where it is."""
        entry = self.rewrite.files.pop(path)
        if (source := self.rewrite.came_from.pop(path, None)) and entry:
            del self.rewrite.files[source]
            self._replace(self._ours[source], entry._replace(path=source))

    def _skip_mounts(self) -> None:
        for path in [path for path, entry in self.rewrite.files.items() if entry]:
            try:
                self._tree.check_change(path)
            except ToolError:
                self.conflicts.append(Conflict(path, "mounted", None, None, self.rewrite.files[path]))
                self._leave_out(path)

    async def _settle_clashes(self) -> bool:
        """For names that would be both a file and a folder. True if settling them may have made further ones."""
        files = self.rewrite.files
        if not (created := [path for path, entry in files.items() if entry and not self._ours[path]]):
            return False
        async with self._db.transaction() as tx:
            where = self._db.tenant_id, self._grant.workspace.id
            near = await mount_rows.files_in_the_way(tx, *where, created, _NO_LIMIT)
        staying = await self._tree.find([path for path in near if files.get(path, True)])
        clashes = await offload(len(created) * BYTES_PER_CHANGE, _clashes, created, sorted(staying))
        for path, in_the_way in clashes.items():
            self.conflicts.append(Conflict(path, "file_and_folder", None, staying[in_the_way[0]], files[path]))
            if self._favoured == "ours":
                self._leave_out(path)
            else:
                files |= dict.fromkeys(in_the_way)
        return bool(clashes) and self._favoured == "ours"


def _no_workspace(name: str) -> ToolError:
    return ToolError("workspace_not_found", f"from_workspace: there is no workspace {name}.", kind="not_found")


def _clashes(created: list[str], staying: list[str]) -> dict[str, list[str]]:
    """For each new path, the files that lie under it, or that have the name of one of its folders."""
    found, names = {}, set(staying)
    for path in created if staying else ():
        inside = staying[bisect_left(staying, f"{path}/") : bisect_left(staying, f"{path}0")]  # "0" follows "/".
        above = [path[:at] for at, char in enumerate(path) if char == "/" and path[:at] in names]
        if inside or above:
            found[path] = inside + above
    return found


def _batches(files: list[Versions]) -> Iterator[list[Versions]]:
    """Each is a reasonable amount of content to hold at once."""
    batch, size = [], 0
    for versions in files:
        batch.append(versions)
        size += sum(entry.size for entry in versions.to_load)
        if size >= CHUNK_BYTES or len(batch) == CHUNK_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
