from pydantic import BaseModel, Field

from toolkeep.text.paging import ends_in_cut_notice
from toolkeep.toolkit import Arguments, Context, ToolError, tool


class WriteFile(Arguments):
    path: str = Field(description="The file's path from the workspace root. Folders need no creating.")
    content: str = Field(description="The whole content, stored exactly as given.")
    content_type: str | None = Field(None, description="A media type. By default, guessed from the name.")


class Written(BaseModel):
    path: str
    size: int


@tool(access="write")
async def write_file(args: WriteFile, context: Context) -> Written:
    """Create a file, or replace all of an existing file's content."""
    path = context.workspace.changeable(args.path)
    if ends_in_cut_notice(args.content):
        raise ToolError(
            "invalid_arguments",
            "content ends in read_file's cut notice, so it is only part of a file. Read the rest first.",
        )
    entry = await context.workspace.write(path, args.content.encode(), args.content_type)
    return Written(path=entry.path, size=entry.size)
