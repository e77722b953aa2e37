"""The commands that Anthropic's text editor and memory tools have in common."""

from typing import Any, TypeVar

from pydantic import BaseModel, Field

from toolkeep.core.paths import absolute
from toolkeep.text.editing import Edit
from toolkeep.text.lines import Splice, split_lines
from toolkeep.toolkit import Arguments, Context, Output, ToolError
from toolkeep.tools.edits import apply_edits, refuse_partial, splice_file
from toolkeep.tools.read_file import PAGE_LINES, ReadFile, show_file
from toolkeep.tools.results import Paths, fit_list, joined
from toolkeep.tools.sources import check_replacement, replaced_document
from toolkeep.tools.write_file import Written

T = TypeVar("T")

_MOST_PATHS = 500
_LEVELS = 2


class EditorArguments(Arguments):
    view_range: list[int] | None = Field(
        None, min_length=2, max_length=2, description="view: the first and last line, from 1. -1 is the end."
    )
    column: int = Field(1, ge=1, description="view: the byte to resume a cut line at.")
    file_text: str | None = Field(None, description="create: the whole content.")
    old_str: str | None = Field(None, description="str_replace: exact text that occurs once.")
    new_str: str | None = Field(None, description="str_replace: the text to put in its place.")
    insert_line: int | None = Field(None, ge=0, description="insert: the line to insert after. 0 is the top.")
    insert_text: str | None = Field(None, description="insert: the lines to insert.")


def is_view(arguments: dict[str, Any]) -> bool:
    return arguments.get("command") == "view"


def needed(value: T | None, name: str, command: str) -> T:
    if value is None:
        raise ToolError("invalid_arguments", f"The {command} command needs {name}.")
    return value


async def run_command(context: Context, command: str, path: str, args: EditorArguments) -> Output | BaseModel:
    workspace = context.workspace
    if command == "view":
        return await _view(context, path, args)
    if command == "str_replace":
        edit = Edit(needed(args.old_str, "old_str", command), args.new_str or "", None, "old_str")
        return await apply_edits(workspace, path, [edit])
    if command == "create":
        content = needed(args.file_text, "file_text", command)
        refuse_partial(content, "file_text")
        workspace.check_new_text(path, content)
        entry = await workspace.write(path, data := content.encode())
        if document := replaced_document(workspace, entry):
            await check_replacement(workspace, document, data)
    else:
        after = needed(args.insert_line, "insert_line", command)
        text = needed(args.new_str if args.insert_text is None else args.insert_text, "insert_text", command)
        workspace.check_new_text(path, text)
        entry = await splice_file(workspace, path, lambda lines: _insertion(lines, after, text))
    return Written(path=entry.path, size=entry.size)


def _insertion(lines: list[str], after: int, text: str) -> list[Splice]:
    if after > len(lines):
        raise ToolError("invalid_arguments", f"insert_line {after} is past the end: the file has {len(lines)} lines.")
    return [Splice(after, after, split_lines(text) or [""])]


async def _view(context: Context, path: str, args: EditorArguments) -> Output | BaseModel:
    workspace = context.workspace
    name = workspace.resolve(path)
    found = [entry.path for entry in await workspace.entries_at(name)]
    if found != [name]:
        depth = _LEVELS + name.count("/") + bool(name)
        names = ("/".join(parts[:depth]) + "/" * (len(parts) > depth) for parts in (each.split("/") for each in found))
        listed = [absolute(each) for each in dict.fromkeys(names)]
        paths, notices = fit_list(listed, _MOST_PATHS, workspace.policy, advice="View a subfolder.")
        return Paths(paths=paths, truncated=bool(notices), notice=joined(notices))
    first, last = args.view_range or (1, -1)
    if first < 1 or (last != -1 and last < first):
        raise ToolError("invalid_arguments", "view_range is the first and the last line, from 1. The last may be -1.")
    page = ReadFile(path=name, offset=first, limit=PAGE_LINES if last == -1 else last - first + 1, column=args.column)
    # These tools have no `raw`, and `insert` counts the lines that `view` shows.
    return await show_file(context, page, "view_range=[{}, -1]", to_edit=True)
