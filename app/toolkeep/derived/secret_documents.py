"""Finds the documents that a mount cannot mask: their secrets are in text that only extraction brings out."""

from collections.abc import Iterable
from operator import attrgetter

from toolkeep.core.access import Mounts
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.derived.texts import Texts
from toolkeep.text.secrets import mask_bytes
from toolkeep.vfs.changes import FileEntry


async def secret_documents(texts: Texts, mounts: Mounts, entries: Iterable[FileEntry]) -> set[str]:
    """The paths of those that come from a masking source, and whose text holds a secret."""
    found = set()
    for mount, some in mounts.grouped(entries, attrgetter("path")).items():
        if not (mount and mount.masks):
            continue
        async for chunk in texts.shown(mount.ref, [entry for entry in some if entry.document_kind]):
            for entry, shown in chunk:
                if shown.flaw and not shown.flaw.is_lasting:
                    raise ToolError("timeout", f"{quote(entry.path)} {shown.flaw.cause}. Try again shortly.")
                if shown.kind and shown.text and await offload(len(shown.text), mask_bytes, shown.text) != shown.text:
                    found.add(entry.path)
    return found


async def refuse_secret_documents(texts: Texts, mounts: Mounts, entries: Iterable[FileEntry]) -> None:
    if found := await secret_documents(texts, mounts, entries):
        message = f"{quote(min(found))} holds secrets that its mount masks, and a copy would show them."
        raise ToolError("path_not_allowed", f"{message} read_file gives its text.")
