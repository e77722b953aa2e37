"""Refuses the changes that `redact_secrets` makes harmful: a mask stored over its secret, and a secret unmasked."""

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.text.secret_changes import Version, stores_mask, unmasks
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.view import Workspace


async def check_secrets(workspace: Workspace) -> None:
    """Judges all that a call has staged, so it does not matter by which writes, copies and moves it got there."""
    changes = workspace.staged.changes
    if not (changes and workspace.policy.redact_secrets):
        return
    written = [change.after for change in changes.values() if change.after]
    for entry in written:
        change = changes[entry.path]
        moved = changes.get(change.came_from or "")
        for old in (change.before, moved and moved.before):
            if old and old.sha256 != entry.sha256:
                before, after = await workspace.open(old), await workspace.open(entry)
                await offload(old.size + entry.size, check_change, old.path, _text(before.blob), _text(after.blob))
    kept = {entry.sha256 for entry in written}
    deleted = [change.before for change in changes.values() if change.before and not change.after]
    if written and (gone := [entry for entry in deleted if entry.sha256 not in kept]):
        await _check_copies(workspace, gone, written)


def check_change(path: str, before: bytes, after: bytes) -> None:
    """`before` and `after` are a file's text in UTF-8."""
    old = Version(before)
    if not old.secrets:
        return
    new = Version(after)
    if stores_mask(old, new):
        raise _mask_for_secret(path)
    if unmasks(old, new):
        raise ToolError(
            "path_not_allowed",
            f"This change would unmask a secret in {quote(path)}, which redact_secrets hides. "
            "Keep the name, the quotes and the other text that marks it as a secret.",
        )


async def _check_copies(workspace: Workspace, deleted: list[FileEntry], written: list[FileEntry]) -> None:
    """A file must not be deleted in favour of a masked copy under another name."""
    sources: dict[bytes, str] = {}
    async for chunk in workspace.contents(deleted):
        for entry, blob in chunk:
            sources |= dict.fromkeys(await offload(entry.size, _masked_lines, blob), entry.path)
    if not sources:
        return
    async for chunk in workspace.contents(written):
        for entry, blob in chunk:
            if copied := sources.keys() & await offload(entry.size, _text(blob).splitlines):
                raise _mask_for_secret(sources[min(copied)])


def _masked_lines(blob: Blob) -> set[bytes]:
    version = Version(_text(blob))
    return version.masked_lines if version.secrets else set()


def _text(blob: Blob) -> bytes:
    return blob.data if blob.text is None else blob.text


def _mask_for_secret(path: str) -> ToolError:
    return ToolError(
        "path_not_allowed",
        f"{quote(path)} holds secrets that redact_secrets masks, and this change would store a mask in place of one. "
        "Use edit_file on the text around them, and leave the masks out of the edit.",
    )
