"""A change set as a unified diff."""

from typing import NamedTuple

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.calls import FileOp
from toolkeep.core.offload import offload
from toolkeep.db.database import TenantDb
from toolkeep.text.diff import file_diff
from toolkeep.vfs.changes import ChangeSet, FileEntry
from toolkeep.vfs.commit import PreparedChanges, read_usage
from toolkeep.vfs.view import Workspace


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
    if workspace.staged.changes:
        together = PreparedChanges(ref, earlier.followed_by(workspace.staged), restores=restores)
        async with db.transaction() as tx:
            await together.verify(tx, await read_usage(tx, ref, lock=False))
    if restores:  # An undo shows its own diffs, file by file.
        return ""

    async def content(entry: FileEntry | None) -> bytes | None:
        return (await workspace.open(entry)).data if entry else None

    parts = []
    redact = masked and workspace.policy.redact_secrets
    for each in differences(workspace.staged):
        old, new = await content(each.old), await content(each.new)
        size = len(old or b"") + len(new or b"")
        parts.append(await offload(size, file_diff, each.old_path, old, each.path, new, redact=redact))
    return "".join(parts)
