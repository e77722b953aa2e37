"""A change set as a unified diff."""

from toolkeep.core.offload import offload
from toolkeep.text.diff import file_diff
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.view import Workspace


async def staged_diff(workspace: Workspace) -> str:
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
                redact=workspace.policy.redact_secrets,
            )
        )
    return "".join(parts)
