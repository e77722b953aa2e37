"""A change set as a unified diff."""

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.offload import offload
from toolkeep.db.database import TenantDb
from toolkeep.text.diff import file_diff
from toolkeep.vfs.changes import ChangeSet, FileEntry
from toolkeep.vfs.commit import PreparedChanges, read_usage
from toolkeep.vfs.view import Workspace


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

    async def content(entry: FileEntry | None) -> bytes | None:
        return (await workspace.open(entry)).data if entry else None

    changes = workspace.staged.changes
    # git cannot rename onto a file that exists, so such a move shows as a deletion and a change.
    renames = {path: source for path, source in workspace.staged.renames().items() if not changes[path].before}
    parts = []
    for path in sorted(changes.keys() - renames.values()):
        old_path = renames.get(path, path)
        old, new = await content(changes[old_path].before), await content(changes[path].after)
        parts.append(
            await offload(
                len(old or b"") + len(new or b""),
                file_diff,
                old_path,
                old,
                path,
                new,
                redact=masked and workspace.policy.redact_secrets,
            )
        )
    return "".join(parts)
