from pydantic import BaseModel, Field

from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.edits import refuse_partial
from toolkeep.tools.sources import check_replacement, replaced_document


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
    refuse_partial(args.content, "content")
    context.workspace.check_new_text(path, args.content)
    entry = await context.workspace.write(path, data := args.content.encode(), args.content_type)
    if document := replaced_document(context.workspace, entry):
        await check_replacement(context.workspace, document, data)
    return Written(path=entry.path, size=entry.size)
