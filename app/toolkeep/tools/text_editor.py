from typing import Literal

from pydantic import BaseModel, Field

from toolkeep.toolkit import Context, Output, tool
from toolkeep.tools.editor_commands import EditorArguments, is_view, run_command

NAME = "str_replace_based_edit_tool"


class TextEditor(EditorArguments):
    command: Literal["view", "create", "str_replace", "insert"]
    path: str = Field(description="A file or, for view, a folder.")


@tool(
    name=NAME,
    access="write",
    only_reads=is_view,
    blank_is_absent=False,
    native={"anthropic": {"type": "text_editor_20250728", "name": NAME}},
)
async def text_editor(args: TextEditor, context: Context) -> Output | BaseModel:
    """View a file with line numbers or a folder two levels deep, create or overwrite a file, replace exact text,
    or insert lines.
    """
    return await run_command(context, args.command, args.path, args)
