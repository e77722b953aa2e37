"""A source's rows, under the paths at which a mount shows them."""

from collections.abc import Collection, Sequence

from toolkeep.core.access import Mount, WorkspaceRef
from toolkeep.core.offload import offload
from toolkeep.store.files import FileRow, FileRows, Head
from toolkeep.vfs.changes import BYTES_PER_PATH


class MountedRows(FileRows):
    """It answers for `mount.ref`, as if that were a workspace with all of its files in the mount's folder."""

    def __init__(self, rows: FileRows, mount: Mount) -> None:
        self._rows = rows
        self._mount = mount

    async def find(self, workspace: WorkspaceRef, paths: Collection[str]) -> Sequence[FileRow]:
        return await self._moved(await self._rows.find(self._mount.source, [*map(self._mount.in_source, paths)]))

    async def listing(self, workspace: WorkspaceRef, folder: str, after: str, limit: int | None) -> Sequence[FileRow]:
        mount = self._mount
        if after > mount.prefix and not after.startswith(mount.prefix):
            return []
        after = mount.in_source(after) if after > mount.prefix else ""
        return await self._moved(await self._rows.listing(self._mount.source, mount.in_source(folder), after, limit))

    async def named(
        self, workspace: WorkspaceRef, prefixes: Sequence[str], name: str, *, levels: int, limit: int
    ) -> list[FileRow]:
        found: list[FileRow] = []
        for prefix in prefixes:
            if prefix.startswith(self._mount.prefix):
                inside, levels_left = self._mount.in_source(prefix), levels
            elif self._mount.prefix.startswith(prefix):
                inside, levels_left = "", levels - self._mount.prefix.count("/", len(prefix))
            else:
                continue
            found += await self._rows.named(self._mount.source, [inside], name, levels=levels_left, limit=limit)
        return await self._moved(found)

    async def head(self, workspace: WorkspaceRef) -> Head:
        return await self._rows.head(self._mount.source)

    async def as_of(self, workspace: WorkspaceRef, head: Head, paths: Collection[str]) -> Sequence[FileRow]:
        return await self._moved(await self._rows.as_of(self._mount.source, head, [*map(self._mount.in_source, paths)]))

    async def changed_between(self, workspace: WorkspaceRef, head: Head, other: Head | None) -> list[FileRow] | None:
        rows = await self._rows.changed_between(self._mount.source, head, other)
        return rows and await self._moved(rows)

    async def _moved(self, rows: Sequence[FileRow]) -> list[FileRow]:
        prefix = self._mount.prefix
        return await offload(len(rows) * BYTES_PER_PATH, lambda: [(prefix + row[0], *row[1:]) for row in rows])
