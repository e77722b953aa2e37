"""A workspace's files as they were after one change set, whatever has committed since."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from toolkeep.core.access import NO_MOUNTS, Mount, Mounts, WorkspaceRef
from toolkeep.core.errors import ToolError
from toolkeep.core.offload import offload
from toolkeep.store.files import FileRow, FileRows, Head
from toolkeep.vfs.changes import BYTES_PER_PATH, FileEntry

Files = dict[str, FileEntry | None]
"""By path. None stands for no file."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """It reads the history, so it holds no lock and no transaction. Each method costs what it returns."""

    ref: WorkspaceRef
    rows: FileRows
    head: Head
    staged: Files = field(default_factory=dict)
    """What lies on top of the stored files, such as a dry run's earlier changes."""
    shows: Callable[[str], bool] = bool
    """The policy's test of a path."""
    mounts: Mounts = NO_MOUNTS
    mounted: Mapping[Mount, "Snapshot"] = field(default_factory=dict)
    """Each mount's source has change sets of its own."""

    @property
    def heads(self) -> list[Head]:
        """The workspace's own, and then each mount's."""
        return [self.head, *(each.head for each in self.mounted.values())]

    async def find(self, paths: Collection[str]) -> Files:
        found: Files = {}
        for mount, some in self.mounts.grouped(paths, str).items():
            part = self.mounted[mount] if mount else self
            found |= await self._files(await part.rows.as_of(part.ref, part.head, some))
        return found | {path: self.staged[path] for path in found.keys() & self.staged.keys()}

    async def differences(self, others: Sequence[Head] | None) -> Files | None:
        """Each path that is staged, or was changed between this snapshot's `heads` and `others`, as it is here.

        Without `others`, up to the present. None means that one of them is not in its workspace's history.
        """
        changed: Files = {}
        for index, part in enumerate((self, *self.mounted.values())):
            other = others[index] if others else None
            if other != part.head:
                if (rows := await part.rows.changed_between(part.ref, part.head, other)) is None:
                    return None
                changed |= await self._files(rows)
        return changed | self.staged

    async def _files(self, rows: Sequence[FileRow]) -> Files:
        def files() -> Files:
            return {row[0]: _entry(row) for row in rows if self.shows(row[0])}

        return await offload(len(rows) * BYTES_PER_PATH, files)


def _entry(row: FileRow) -> FileEntry | None:
    entry = FileEntry._make(row)
    if entry.size is None:
        return None
    if entry.sha256 is None:
        raise ToolError("file_changed", "A file was replaced during the call, and its old version has expired.")
    return entry
