"""The bottom tree of a workspace that has mounts: its own files, and each source's under a folder."""

import asyncio
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter

from toolkeep.core.access import Mount, Mounts, WorkspaceRef
from toolkeep.core.mounts import MountRules
from toolkeep.core.path_rules import PathRules
from toolkeep.core.policy import Policy
from toolkeep.store.database import TenantDb
from toolkeep.store.files import FileRows
from toolkeep.vfs.blobs import Blobs
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.mounted_rows import MountedRows
from toolkeep.vfs.overwrites import OverwriteGuard
from toolkeep.vfs.policy_tree import PolicyTree
from toolkeep.vfs.snapshot import Snapshot
from toolkeep.vfs.stored_tree import StoredTree

_PATH = attrgetter("path")
_NO_RULES = PathRules(Policy())


class MountedTree(StoredTree):
    """`MountRules`, in the top tree, hides what a source hides, and refuses every change to its files."""

    def __init__(
        self, ref: WorkspaceRef, db: TenantDb, rows: FileRows, blobs: Blobs, trusts_cache: bool, mounts: Mounts
    ) -> None:
        super().__init__(ref, db, rows, blobs, trusts_cache)
        self._mounts = mounts
        self._trees: dict[Mount, StoredTree] = {}

    async def find(self, paths: Collection[str]) -> dict[str, FileEntry]:
        found: dict[str, FileEntry] = {}
        for mount, some in self._mounts.grouped(paths, str).items():
            found |= await (self._tree(mount).find(some) if mount else super().find(some))
        return found

    async def entries(self, folder: str, after: str, limit: int | None) -> list[FileEntry]:
        inside = f"{folder}/" if folder else ""
        if mount := self._mounts.of(inside):
            return await self._tree(mount).entries("" if folder == mount.at else folder, after, limit)
        mounts = [mount for mount in self._mounts if mount.prefix.startswith(inside)]
        # Asked together, the questions about their latest changes share a round trip.
        found, *mounted = await asyncio.gather(
            super().entries(folder, after, limit), *(self._all_of(mount, after, limit) for mount in mounts)
        )
        for mount, entries in zip(mounts, mounted, strict=True):
            # "0" follows "/", so this range is exactly the mount's folder.
            found[bisect_left(found, mount.prefix, key=_PATH) : bisect_left(found, f"{mount.at}0", key=_PATH)] = entries
        return found[:limit]

    async def blobs(self, entries: Sequence[FileEntry], scan: Sequence[FileEntry] = ()) -> dict[bytes, Blob]:
        if scan:
            self._scan_began = self._cache.begin_scan(self._ref.tenant.id, scan)
        found: dict[bytes, Blob] = {}
        for mount, some in self._mounts.grouped(entries, _PATH).items():
            backend, hashes = (mount.ref if mount else self._ref).backend, [entry.sha256 for entry in some]
            found |= await self._blobs.get(self._db, backend, hashes, scan_began=self._scan_began)
        return found

    async def snapshot(self) -> Snapshot:
        own, *mounted = await asyncio.gather(
            super().snapshot(), *(self._tree(each).snapshot() for each in self._mounts)
        )
        return replace(own, mounts=self._mounts, mounted=dict(zip(self._mounts, mounted, strict=True)))

    async def _all_of(self, mount: Mount, after: str, limit: int | None) -> list[FileEntry]:
        tree = self._tree(mount)
        if mount.rules.roots("") == [""]:
            return await tree.entries("", after, limit)
        # The source has `allow_paths`. A policy's tree lists only where those lead, and not everyone's folders.
        rules, guard = MountRules(_NO_RULES, self._mounts), OverwriteGuard(tree, (None, None), _NO_RULES.policy, ())
        return await PolicyTree(tree, rules, self._mounts, guard, writable=False).entries(mount.at, after, limit)

    def _tree(self, mount: Mount) -> StoredTree:
        """It notes what it hands out in this tree's records, so the commit checks the source's files too."""
        if (tree := self._trees.get(mount)) is None:
            tree = StoredTree(mount.ref, self._db, MountedRows(self._rows, mount), self._blobs, self._trusts_cache)
            tree.handed_out, tree.from_cache = self.handed_out, self.from_cache
            self._trees[mount] = tree
        return tree
