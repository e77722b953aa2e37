"""Applies edits to a workspace file. Every editing tool goes through here."""

import asyncio
from collections.abc import Callable, Sequence

from pydantic import BaseModel, Field

from toolkeep.core.calls import absent
from toolkeep.core.offload import in_thread, offload
from toolkeep.text.editing import Edit, Located, locate, replace
from toolkeep.text.encoding import Encoding, decode
from toolkeep.text.lines import Splice, splice_lines
from toolkeep.text.paging import ends_in_cut_notice
from toolkeep.toolkit import ToolError, Workspace
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.view import File


class Edited(BaseModel):
    path: str
    replacements: int
    size: int
    loose: bool | None = Field(None, exclude_if=absent)


async def open_text(workspace: Workspace, path: str) -> tuple[File, str, Encoding]:
    file = await workspace.read_to_change(path)
    file.require_text()
    return file, *await offload(len(file.data), decode, file.data)


async def splice_file(workspace: Workspace, path: str, plan: Callable[[list[str]], list[Splice]]) -> FileEntry:
    """Changes whole lines. `plan` gets the file's lines, without their endings, and may run on a thread."""
    file, text, encoding = await open_text(workspace, path)
    changed = await in_thread(splice_lines, text, encoding, plan)
    return await workspace.write(file.entry.path, encoding.encode(changed), file.entry.content_type)


def refuse_partial(content: str, argument: str) -> None:
    if ends_in_cut_notice(content):
        raise ToolError(
            "invalid_arguments",
            f"{argument} ends in read_file's cut notice, so it is only part of a file. Read the rest first.",
        )


async def apply_edits(
    workspace: Workspace, path: str, edits: Sequence[Edit], *, independent: bool = False, numbered: bool = False
) -> Edited:
    """Each edit works on the result of the last or, if `independent`, on the original."""
    file, text, encoding = await open_text(workspace, path)
    path, data = file.entry.path, file.data
    pending: list[Located] = []
    replacements, loose = 0, False
    for number, edit in enumerate(edits, 1):
        last = number == len(edits)
        try:
            size = len(data) + len(edit.old) + len(edit.new)
            located = await offload(size, locate, text, edit, encoding, allow_loose=workspace.policy.loose_edits)
            pending.append(located)
            replacements, loose = replacements + len(located.spans), loose or located.loose
            # More spans than characters must overlap, so there is no need to collect any more of them.
            if last or not independent or replacements > len(text):
                grown = len(data) + sum(each.growth for each in pending)
                workspace.check_size(path, grown)  # Before it is built: replace_all can multiply a file's size.
                text = await offload(size + grown, replace, text, pending)
                data = encoding.encode(text)
                pending = []
        except ToolError as error:
            if not numbered:
                raise
            message = f"Edit {number} of {len(edits)} failed, so none was made. {error.info.message}"
            raise ToolError(error.info.code, message) from None
        if not last:
            await asyncio.sleep(0)  # Lets other calls run, and a timeout end this one.
    entry = await workspace.write(path, data, file.entry.content_type)
    return Edited(path=path, replacements=replacements, size=entry.size, loose=loose or None)
