"""A change set as a list of files, each with its diff."""

from collections.abc import Collection, Sequence

from pydantic import BaseModel, Field

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.calls import FileOp, absent
from toolkeep.core.limits import MIB
from toolkeep.core.offload import offload
from toolkeep.core.pages import Page, name_after, name_cursor
from toolkeep.db.database import Database
from toolkeep.history.net import Span, net_change
from toolkeep.text.diff import file_patch
from toolkeep.vfs.blobs import Blobs
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.preview import Difference, differences

_PAGE_BYTES = 16 * MIB


class FileChange(BaseModel):
    path: str
    op: FileOp
    from_path: str | None = Field(None, exclude_if=absent)
    diff: str | None = Field(None, exclude_if=absent, description="In git's format.")
    interleaved: bool | None = Field(
        None, exclude_if=absent, description="Something else changed the file in between, and the diff includes that."
    )

    @classmethod
    def of(cls, difference: Difference) -> "FileChange":
        source = difference.old_path if difference.op == "rename" else None
        return cls(path=difference.path, op=difference.op, from_path=source)


class Diffs:
    def __init__(self, db: Database, blobs: Blobs) -> None:
        self._db = db
        self._blobs = blobs

    async def page(
        self, workspace: WorkspaceRef, span: Span, *, binary: bool = False, limit: int, cursor: str | None
    ) -> Page[FileChange]:
        """In path order. A page of large files ends early."""
        after = name_after(cursor)
        net = await net_change(self._db.of(workspace.tenant.id), workspace, span)
        rest = [each for each in differences(net.changes) if each.path > after]
        items = await self.first_of(workspace, rest[:limit], binary=binary, interleaved=net.interleaved)
        return Page(items=items, next_cursor=name_cursor(items[-1].path) if len(rest) > len(items) else None)

    async def first_of(
        self,
        workspace: WorkspaceRef,
        changes: Sequence[Difference],
        *,
        binary: bool = False,
        interleaved: Collection[str] = (),
    ) -> list[FileChange]:
        """As many of the changes as make a page, and at least one."""
        chosen, size = [], 0
        for each in changes:
            if size >= _PAGE_BYTES:
                break
            chosen.append(each)
            size += sum(entry.size for entry in _to_compare(each))
        hashes = {entry.sha256 for each in chosen for entry in _to_compare(each)}
        blobs = await self._blobs.get(self._db.of(workspace.tenant.id), workspace.backend, hashes)

        def shown(each: Difference) -> FileChange:
            data = {entry.sha256: blobs[entry.sha256].data for entry in _to_compare(each)}
            old, new = (data.get(entry.sha256, b"") if entry else None for entry in (each.old, each.new))
            change = FileChange.of(each)
            change.diff = file_patch(each.old_path, old, each.path, new, binary=binary)
            change.interleaved = each.path in interleaved or None
            return change

        return await offload(size, lambda: list(map(shown, chosen)))


def _to_compare(change: Difference) -> list[FileEntry]:
    """A plain rename needs no content."""
    if change.old and change.new and change.old.sha256 == change.new.sha256:
        return []
    return [entry for entry in (change.old, change.new) if entry]
