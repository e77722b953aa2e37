"""A workspace's files as a stack of trees, each adding one thing to the tree below it.

A call sees `PolicyTree(OverlayTree(StoredTree))`, with `MountedTree` at the bottom if the workspace has mounts. Paths
here are canonical: `Workspace` resolves those of a model.
"""

from collections.abc import Awaitable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from toolkeep.core.offload import offload
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import BYTES_PER_PATH, ChangeSet, FileEntry
from toolkeep.vfs.snapshot import Snapshot


class Tree(Protocol):
    def find(self, paths: Collection[str]) -> Awaitable[dict[str, FileEntry]]:
        """Those of the files that exist. Within one call, a path always gives the same answer."""

    async def entries(self, folder: str, after: str, limit: int | None) -> list[FileEntry]:
        """The files in a folder, at any depth, in path order. Without `limit`, from one snapshot."""

    def blobs(self, entries: Sequence[FileEntry], scan: Sequence[FileEntry] = ()) -> Awaitable[dict[bytes, Blob]]:
        """The entries' content, by hash. With its first entries, a scan names all that it is going to ask for."""

    def rely_on(self, entries: Mapping[str, FileEntry | None]) -> None:
        """Makes `find` give these answers, which come from an earlier listing. The commit then checks them."""

    async def snapshot(self) -> Snapshot:
        """The files as they are now, without listing them."""


class OverlayTree:
    """Shows staged changes on top of another tree."""

    def __init__(self, below: Tree, staged: ChangeSet) -> None:
        self.below = below
        self.staged = staged

    async def find(self, paths: Collection[str]) -> dict[str, FileEntry]:
        if not (changes := self.staged.changes):
            return await self.below.find(paths)
        found = await self.below.find([path for path in paths if path not in changes])
        return found | {path: after for path in paths if path in changes and (after := changes[path].after)}

    async def entries(self, folder: str, after: str, limit: int | None) -> list[FileEntry]:
        if not (changes := dict(self.staged.changes)):
            return await self.below.entries(folder, after, limit)
        stored = await self.below.entries(folder, after, limit and limit + len(changes))
        inside = f"{folder}/" if folder else ""

        def merged() -> list[FileEntry]:
            new = [
                each.after for path, each in changes.items() if each.after and path.startswith(inside) and path > after
            ]
            return sorted([entry for entry in stored if entry.path not in changes] + new)[:limit]

        return await offload(len(stored) * BYTES_PER_PATH, merged)

    async def blobs(self, entries: Sequence[FileEntry], scan: Sequence[FileEntry] = ()) -> dict[bytes, Blob]:
        if not (contents := self.staged.contents):
            return await self.below.blobs(entries, scan)
        staged = {entry.sha256: Blob.of(contents[entry.sha256]) for entry in entries if entry.sha256 in contents}
        return staged | await self.below.blobs([entry for entry in entries if entry.sha256 not in staged], scan)

    def rely_on(self, entries: Mapping[str, FileEntry | None]) -> None:
        self.below.rely_on({path: entry for path, entry in entries.items() if path not in self.staged.changes})

    async def snapshot(self) -> Snapshot:
        below = await self.below.snapshot()
        return replace(below, staged=below.staged | {path: each.after for path, each in self.staged.changes.items()})
