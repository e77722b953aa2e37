from typing import Literal

from pydantic import BaseModel, Field

from toolkeep.core.paths import absolute
from toolkeep.text.editing import Edit
from toolkeep.text.lines import Splice, split_lines
from toolkeep.toolkit import Context, Output, ToolError, tool
from toolkeep.tools.editor_commands import (
    MOST_PATHS,
    EditorArguments,
    create,
    inserted_text,
    is_view,
    needed,
    two_levels,
    view_lines,
)
from toolkeep.tools.edits import apply_edits, splice_file
from toolkeep.tools.results import Paths, fit_list, joined
from toolkeep.tools.write_file import Written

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
    workspace, path = context.workspace, args.path
    if args.command == "view":
        return await _view(context, args)
    if args.command == "str_replace":
        edit = Edit(needed(args.old_str, "old_str", args.command), args.new_str or "", None, "old_str")
        return await apply_edits(workspace, path, [edit])
    if args.command == "create":
        entry = await create(workspace, path, args)
    else:
        after, text = inserted_text(workspace, path, args)
        entry = await splice_file(workspace, path, lambda lines: _insertion(lines, after, text))
    return Written(path=entry.path, size=entry.size)


def _insertion(lines: list[str], after: int, text: str) -> list[Splice]:
    if after > len(lines):
        raise ToolError("invalid_arguments", f"insert_line {after} is past the end: the file has {len(lines)} lines.")
    return [Splice(after, after, split_lines(text) or [""])]


async def _view(context: Context, args: TextEditor) -> Output | BaseModel:
    workspace = context.workspace
    name = workspace.resolve(args.path)
    found = [entry.path for entry in await workspace.entries_at(name)]
    if found == [name]:
        first, last = args.view_range or (1, -1)
        return await view_lines(context, name, first, last, args.column)
    listed = [absolute(each) for each in dict.fromkeys(two_levels(name, each) for each in found)]
    paths, notices = fit_list(listed, MOST_PATHS, workspace.policy, advice="View a subfolder.")
    return Paths(paths=paths, truncated=bool(notices), notice=joined(notices))
