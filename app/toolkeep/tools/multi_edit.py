from pydantic import Field

from toolkeep.text.editing import Edit
from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.edits import Edited, apply_edits


class OneEdit(Arguments):
    old_string: str = Field(description="The exact text to replace.")
    new_string: str = Field(description="The text to put in its place. Empty to delete.")
    replace_all: bool = Field(False, description="Replace every occurrence.")


class MultiEdit(Arguments):
    path: str = Field(description="The file's path from the workspace root.")
    edits: list[OneEdit] = Field(min_length=1)
    independent: bool = Field(False, description="Match every edit against the original file. None may overlap.")


@tool(access="write", extended=True)
async def multi_edit(args: MultiEdit, context: Context) -> Edited:
    """Make several exact replacements in one file, all or nothing. Each edit applies to the result of the one
    before, and its old_string must occur once unless replace_all is set.
    """
    edits = [Edit(edit.old_string, edit.new_string, edit.replace_all) for edit in args.edits]
    return await apply_edits(context.workspace, args.path, edits, independent=args.independent, numbered=True)
