"""A change set as a unified diff."""

from collections.abc import Mapping
from typing import NamedTuple

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.calls import FileOp
from toolkeep.core.offload import offload
from toolkeep.store.database import TenantDb
from toolkeep.text.diff import file_diff
from toolkeep.vfs.changes import ChangeSet, FileEntry
from toolkeep.vfs.commit import PreparedChanges, read_usage
from toolkeep.vfs.view import Workspace

_BYTES_PER_CHANGE = 256  # About the text that could be handled in the time that one change takes.


class Difference(NamedTuple):
    path: str
    old_path: str
    old: FileEntry | None
    new: FileEntry | None

    @property
    def op(self) -> FileOp:
        if self.old and self.new:
            return "modify" if self.path == self.old_path else "rename"
        return "create" if self.new else "delete"

    @property
    def to_compare(self) -> list[FileEntry]:
        """A plain rename needs no content."""
        if self.old and self.new and self.old.sha256 == self.new.sha256:
            return []
        return [entry for entry in (self.old, self.new) if entry]

    def sides(self, contents: Mapping[bytes, bytes]) -> tuple[bytes | None, bytes | None]:
        """The old and the new content, as a diff takes them. `contents` has those of `to_compare`."""
        data = {entry.sha256: contents[entry.sha256] for entry in self.to_compare}
        old, new = (data.get(entry.sha256, b"") if entry else None for entry in (self.old, self.new))
        return old, new


def differences(staged: ChangeSet) -> list[Difference]:
    """In path order, leaving out files that end up with the bytes that they had."""
    changes = staged.changes
    # git cannot rename onto a file that exists, so such a move shows as a deletion and a change.
    renames = {
        path: source for path, source in staged.renames().items() if changes[path].after and not changes[path].before
    }
    # Where one file was moved away twice, with another in its place in between, only one move is a rename.
    renames = {path: source for source, path in {source: path for path, source in renames.items()}.items()}
    found = []
    for path in sorted(changes.keys() - renames.values()):
        old_path = renames.get(path, path)
        old, new = changes[old_path].before, changes[path].after
        if not (old and new and old.sha256 == new.sha256 and path == old_path):
            found.append(Difference(path, old_path, old, new))
    return found


async def checked_diff(
    workspace: Workspace,
    ref: WorkspaceRef,
    db: TenantDb,
    earlier: ChangeSet,
    *,
    restores: bool = False,
    masked: bool = True,
) -> str:
    """Makes the checks that a commit would make, of the staged changes on top of `earlier`, and shows them."""
    staged = workspace.staged
    weight = (len(earlier.changes) + len(staged.changes)) * _BYTES_PER_CHANGE
    if staged.changes:
        together = await offload(weight, lambda: PreparedChanges(ref, earlier.followed_by(staged), restores=restores))
        async with db.transaction() as tx:
            await together.verify(tx, await read_usage(tx, ref, lock=False))
    if restores:  # An undo shows its own diffs, file by file.
        return ""
    changes = await offload(weight, differences, staged)
    contents: dict[bytes, bytes] = {}
    async for chunk in workspace.contents([entry for each in changes for entry in each.to_compare]):
        contents |= {entry.sha256: blob.data for entry, blob in chunk}
    redact = masked and workspace.policy.redact_secrets

    def shown(each: Difference) -> str:
        old, new = each.sides(contents)
        return file_diff(each.old_path, old, each.path, new, redact=redact)

    size = weight + sum(entry.size for each in changes for entry in each.to_compare)
    return await offload(size, lambda: "".join(map(shown, changes)))
