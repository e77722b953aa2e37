"""Applies edits to a workspace file. Every editing tool goes through here."""

import asyncio
from collections.abc import Sequence

from pydantic import BaseModel, Field

from toolkeep.core.calls import absent
from toolkeep.core.offload import offload
from toolkeep.text.editing import Edit, Located, locate, replace
from toolkeep.text.encoding import decode
from toolkeep.toolkit import ToolError, Workspace


class Edited(BaseModel):
    path: str
    replacements: int
    size: int
    loose: bool | None = Field(None, exclude_if=absent)


async def apply_edits(
    workspace: Workspace, path: str, edits: Sequence[Edit], *, independent: bool = False, numbered: bool = False
) -> Edited:
    """Each edit works on the result of the last or, if `independent`, on the original."""
    file = await workspace.read_to_change(path)
    file.require_text()
    path, data = file.entry.path, file.data
    text, encoding = await offload(len(data), decode, data)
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
