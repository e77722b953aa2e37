"""Keeps the run of a held script, since a second run would give other bytes: a commit or a PDF holds the time.

The new content is stored as ordinary blobs, and the rest of the run as one more blob, its record.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from toolkeep.core.calls import Part, ProcessEffect
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import Limits
from toolkeep.core.offload import offload
from toolkeep.core.path_rules import PathRules
from toolkeep.core.policy import SHELL, WORKSPACE_PROVIDER, Policy, names_tool
from toolkeep.store.database import Row, TenantDb
from toolkeep.toolkit import Output
from toolkeep.vfs.blobs import Blobs, digest
from toolkeep.vfs.changes import BYTES_PER_CHANGE, BYTES_PER_PATH, Change, FileEntry
from toolkeep.vfs.policy_tree import PolicyTree
from toolkeep.vfs.stored_tree import StoredTree
from toolkeep.vfs.workspace import Workspace


class _KeptChange(NamedTuple):
    path: str
    after: FileEntry | None
    came_from: str | None
    appends: bool


class Run(BaseModel):
    model_config = ConfigDict(ser_json_bytes="hex", val_json_bytes="hex")

    visibility: dict[str, Any]
    """The policy's fields that decided what the script saw."""
    found: dict[str, str | None]
    """The state of each path that it changes, or that the tool looked up before it ran."""
    reads: list[str]
    changes: list[_KeptChange]
    processes: list[ProcessEffect]
    data: dict[str, Any]
    metadata: dict[str, Any] | None
    parts: list[Part] | None
    terminate: bool
    log_as: dict[str, str] | None

    @property
    def output(self) -> Output:
        return Output(self.data, self.metadata, self.parts or (), self.terminate, self.log_as)


class Kept(NamedTuple):
    """What an approval's commit stores of a run."""

    record: bytes
    """The hash of the record."""
    contents: dict[bytes, bytes]
    """By hash, the record and the new content."""
    needed: list[bytes]
    """The hashes of all the blobs that the run needs. The source of a copy may be gone by the time it is approved."""


def may_keep(script: str, policy: Policy) -> bool:
    """Whether this tool runs in the sandbox, and some rule could hold it."""
    if script != SHELL and not script.startswith(f"{WORKSPACE_PROVIDER}__"):
        return False
    return any(not each.tools or names_tool(each.tools, script) or SHELL in each.tools for each in policy.approval)


async def keep(
    tree: PolicyTree, stored: StoredTree, limits: Limits, processes: Sequence[ProcessEffect], result: Mapping[str, Any]
) -> Kept:
    """`result` holds the fields of an `Output`, and any others are left out."""
    staged = tree.staged

    def record() -> bytes:
        run = Run(
            visibility=tree.rules.view,
            found={path: _state(entry) for path, entry in stored.handed_out.items()},
            reads=list(staged.reads),
            changes=[_KeptChange(path, new.after, new.came_from, new.appends) for path, new in staged.changes.items()],
            processes=list(processes),
            **result,
        )
        return run.model_dump_json().encode()

    body = await offload(len(staged.changes) * BYTES_PER_CHANGE, record)
    sha256 = await offload(len(body), digest, body)
    contents = staged.new_contents() | {sha256: body}
    if (size := sum(map(len, contents.values()))) > limits.max_held_bytes:
        raise ToolError(
            "budget_exhausted",
            f"The script needs approval, and its changes would take {size} bytes while they wait. The limit is "
            f"{limits.cite('max_held_bytes')}. Nothing was changed. Do the work in several calls.",
        )
    needed = {change.after.sha256 for change in staged.changes.values() if change.after}
    return Kept(sha256, contents, sorted(needed | {sha256}))


async def load(approval: Row, db: TenantDb, blobs: Blobs) -> Run | None:
    """None if the approval has no run, has ended, or the store has lost the record."""
    if not (sha256 := approval["run_sha256"]) or approval["status"] not in ("pending", "approved"):
        return None
    body = (await blobs.store(approval["backend"]).get(db, [sha256])).get(sha256)
    return await offload(len(body), Run.model_validate_json, body) if body else None


async def restage(run: Run, script: str, tree: PolicyTree, stored: StoredTree, limits: Limits) -> bool:
    """Stages the run's changes, or nothing if the files or the policy have changed so that it must run again."""
    if await _saw_too_much(run, tree, stored):
        return False
    now, workspace = await tree.find(run.found), Workspace(tree, limits)

    def checked_changes() -> dict[str, Change] | None:
        if any(_state(now.get(path)) != state for path, state in run.found.items()):
            return None
        changes = {
            path: Change(path, now.get(path), after, came_from, appends)
            for path, after, came_from, appends in run.changes
        }
        for path, change in changes.items():
            tree.check_change(path)
            if new := change.after:
                is_new_content = not change.before or change.before.sha256 != new.sha256
                (workspace if is_new_content else tree).check_size(path, new.size)
        return changes if tree.policy.holds(script, changes) else None

    try:
        if not (changes := await offload(len(run.found) * BYTES_PER_CHANGE, checked_changes)):
            return False
        for change in changes.values():
            if change.before:
                await tree.guard.check(change.before, replaces=False)
    except ToolError as error:
        if error.info.kind == "transient":
            raise
        return False
    tree.staged.changes.update(changes)
    tree.staged.reads.update({path: now[path] for path in run.reads if path in now})
    return True


async def _saw_too_much(run: Run, tree: PolicyTree, stored: StoredTree) -> bool:
    """Whether the policy now hides something that the script could have put into its files or its output."""
    if run.visibility == tree.rules.view:
        return False
    if any(mount not in tree.rules.view.get("mounts", ()) for mount in run.visibility.get("mounts", ())):
        return True
    then = PathRules.of_view(run.visibility)
    if tree.policy.redact_secrets and not then.policy.redact_secrets:
        return True
    files = await stored.entries("", "", None)
    newly_hidden = (then.shows(file.path) and not tree.rules.shows(file.path) for file in files)
    return await offload(len(files) * BYTES_PER_PATH, any, newly_hidden)


def _state(entry: FileEntry | None) -> str | None:
    return f"{entry.state.hex()} {entry.content_type}" if entry else None
