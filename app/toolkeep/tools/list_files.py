from datetime import datetime

from pydantic import BaseModel, Field

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.json_values import json_size
from toolkeep.core.pages import BadCursor, name_after, name_cursor
from toolkeep.core.paths import refuse_home, segments_of
from toolkeep.text.shrinking import leading
from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.results import Notice

PAGE_FILES = 1000


class ListFiles(Arguments):
    prefix: str | None = Field(None, description="A folder. Leave it out for the whole workspace.")
    cursor: str | None = Field(None, description="The next_cursor of the previous page.")


class ListedFile(BaseModel):
    path: str
    size: int
    updated_at: datetime


class FileList(BaseModel):
    files: list[ListedFile]
    truncated: bool = False
    next_cursor: str | None = None
    notice: Notice = None


@tool(access="read")
async def list_files(args: ListFiles, context: Context) -> FileList:
    """List the files in a folder and all its subfolders, sorted by path, with their sizes."""
    refuse_home(args.prefix or "")
    try:
        after = name_after(args.cursor)
    except BadCursor as error:
        raise ToolError("invalid_arguments", error.message) from None
    entries = await context.workspace.entries(args.prefix or "", after=after, limit=PAGE_FILES + 1)
    files = [ListedFile(path=entry.path, size=entry.size, updated_at=entry.updated_at) for entry in entries]
    if not files and not after and segments_of(args.prefix or ""):
        return FileList(files=[], notice="No files are in a folder of that name. prefix takes a whole folder name.")

    def page(count: int) -> FileList:
        if count == len(files):
            return FileList(files=files)
        cursor = name_cursor(files[count - 1].path)
        return FileList(files=files[:count], truncated=True, next_cursor=cursor, notice="Send next_cursor for more.")

    budget = context.policy.max_result_bytes
    count = len(leading((file.model_dump(mode="json") for file in files[:PAGE_FILES]), budget))
    while count > 1 and json_size(page(count).model_dump(mode="json")) > budget:
        count -= 1
    listing = page(max(count, 1) if files else 0)
    if json_size(listing.model_dump(mode="json")) > budget:  # Cutting it would spoil the cursor.
        message = f"The path {quote(files[0].path, 60)} is too long to list in max_result_bytes, {budget}. Use glob."
        raise ToolError("result_too_large", message)
    return listing
