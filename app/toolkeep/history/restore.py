"""The rules of a restore: which files go back to what they were at a time."""

from datetime import datetime

from toolkeep.core.access import Grant
from toolkeep.core.mounts import read_only_mount
from toolkeep.core.offload import offload
from toolkeep.derived.preview import Difference
from toolkeep.history.renames import renames
from toolkeep.history.rewrite import Rewrite, same
from toolkeep.store.database import TenantDb
from toolkeep.vfs.changes import BYTES_PER_CHANGE
from toolkeep.vfs.past import Past
from toolkeep.vfs.policy_tree import PolicyTree


async def stage_restore(db: TenantDb, grant: Grant, tree: PolicyTree, at: datetime, prefix: str) -> list[Difference]:
    """Looks only at the paths that have changed since. `prefix` is a folder or a file, or empty for all."""
    if mount := grant.mounts.of(f"{prefix}/"):
        raise read_only_mount(prefix, mount.at)
    past = await Past.at(db, grant.workspace.id, at)
    present = Past(db, grant.workspace.id, (await tree.snapshot()).head.number)
    steps = await present.steps_since(past.number)
    size, inside = len(steps) * BYTES_PER_CHANGE, f"{prefix}/" if prefix else ""

    def changed_paths() -> set[str]:
        return {row[0] for row in steps if f"{row[0]}/".startswith(inside) and not grant.mounts.of(row[0])}

    paths = await offload(size, changed_paths)
    then, now = await past.find(paths), await present.find(paths)
    tree.rely_on(now)

    def rewrite() -> Rewrite:
        return Rewrite(
            {path: entry for path, entry in then.items() if not same(entry, now[path])}, renames(then, now, steps)
        )

    return await (await offload(size, rewrite)).stage(grant, tree)
