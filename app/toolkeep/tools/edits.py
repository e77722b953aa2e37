"""Applies edits to a workspace file. Every editing tool goes through here."""

from collections.abc import Callable, Sequence
from functools import partial

from pydantic import BaseModel, Field

from toolkeep.core.calls import absent
from toolkeep.core.offload import in_thread, offload
from toolkeep.text.document import Document
from toolkeep.text.edit_lists import EditList
from toolkeep.text.editing import MOST_PLACES, Edit
from toolkeep.text.lines import Splice, splice_lines
from toolkeep.text.paging import ends_in_cut_notice
from toolkeep.toolkit import ToolError, Workspace
from toolkeep.tools.sources import check_notebook, is_notebook, with_advice
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.workspace import File


class Edited(BaseModel):
    path: str
    replacements: int
    size: int
    loose: bool | None = Field(None, exclude_if=absent)


async def open_text(workspace: Workspace, path: str) -> tuple[File, Document]:
    file = await workspace.read_to_change(path)
    file.require_text()
    return file, await offload(len(file.data), Document.of, file.data)


async def splice_file(
    workspace: Workspace, path: str, plan: Callable[[list[str]], list[Splice]], *, end_last_line: bool = False
) -> FileEntry:
    """Changes whole lines. `plan` gets the file's lines, without their endings, and may run on a thread."""
    file, document = await open_text(workspace, path)
    try:
        changed = await in_thread(splice_lines, document, plan, end_last_line)
    except ToolError as error:
        raise with_advice(error, file) from None
    if is_notebook(file.entry):
        await check_notebook(file, changed)
    return await workspace.write(file.entry.path, changed, file.entry.content_type)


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
    file, document = await open_text(workspace, path)
    path = file.entry.path
    most_places = max(workspace.policy.max_file_bytes or 0, MOST_PLACES)
    edit_list = EditList(
        edits, workspace.policy.loose_edits, numbered, partial(workspace.check_size, path), most_places
    )
    size = len(edits) * len(file.data) + sum(len(edit.old) + len(edit.new) for edit in edits)
    apply = edit_list.apply_independently if independent else edit_list.apply_in_turn
    if any(edit.replace_all for edit in edits):  # It can make a large file of a small one.
        size += workspace.policy.largest_file(workspace.limits)
    try:
        applied = await offload(size, apply, document)
    except ToolError as error:
        raise with_advice(error, file) from None
    if is_notebook(file.entry):
        await check_notebook(file, applied.data)
    workspace.check_new_text(path, *(edit.new for edit in edits))
    entry = await workspace.write(path, applied.data, file.entry.content_type)
    return Edited(path=path, replacements=applied.replacements, size=entry.size, loose=applied.loose or None)
