from pydantic import Field

from toolkeep.text.editing import Edit
from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.edits import Edited, apply_edits


class EditFile(Arguments):
    path: str = Field(description="The file's path from the workspace root.")
    old_string: str = Field(description="The exact text to replace, without read_file's line numbers.")
    new_string: str = Field(description="The text to put in its place. Empty to delete.")
    replace_all: bool = Field(False, description="Replace every occurrence.")


@tool(access="write", extended=True)
async def edit_file(args: EditFile, context: Context) -> Edited:
    """Replace exact text in a file. Unless replace_all is set, old_string must occur once: include enough
    around it to be unique. The file keeps its encoding and line endings.
    """
    edit = Edit(args.old_string, args.new_string, args.replace_all)
    return await apply_edits(context.workspace, args.path, [edit])
