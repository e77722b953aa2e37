"""The commands that Anthropic's text editor and memory tools have in common."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import Field

from toolkeep.toolkit import Arguments, Context, Output, ToolError, Workspace
from toolkeep.tools.edits import refuse_partial
from toolkeep.tools.read_file import PAGE_LINES, ReadFile, show_file
from toolkeep.tools.sources import check_replacement, replaced_document
from toolkeep.vfs.changes import FileEntry

T = TypeVar("T")

MOST_PATHS = 500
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


async def create(workspace: Workspace, path: str, args: EditorArguments) -> FileEntry:
    content = needed(args.file_text, "file_text", "create")
    refuse_partial(content, "file_text")
    workspace.check_new_text(path, content)
    entry = await workspace.write(path, data := content.encode())
    if document := replaced_document(workspace, entry):
        await check_replacement(workspace, document, data)
    return entry


def inserted_text(workspace: Workspace, path: str, args: EditorArguments) -> tuple[int, str]:
    """The line to insert after, and what to insert."""
    after = needed(args.insert_line, "insert_line", "insert")
    text = needed(args.new_str if args.insert_text is None else args.insert_text, "insert_text", "insert")
    workspace.check_new_text(path, text)
    return after, text


def two_levels(folder: str, path: str) -> str:
    """The path or, if it is more than two levels below `folder`, its folder at the second, with a slash."""
    depth, parts = _LEVELS + folder.count("/") + bool(folder), path.split("/")
    return "/".join(parts[:depth]) + "/" * (len(parts) > depth)


async def view_lines(
    context: Context, path: str, first: int, last: int, column: int, beside: Mapping[str, Any] | None = None
) -> Output:
    if first < 1 or (last != -1 and last < first):
        raise ToolError("invalid_arguments", "view_range is the first and the last line, from 1. The last may be -1.")
    page = ReadFile(path=path, offset=first, limit=PAGE_LINES if last == -1 else last - first + 1, column=column)
    # These tools have no `raw`, and `insert` counts the lines that `view` shows.
    return await show_file(context, page, "view_range=[{}, -1]", to_edit=True, beside=beside)
