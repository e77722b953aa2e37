"""Anthropic's memory tool. Models are trained on the words of its reference implementation, so `message` has those.

tests/tools/test_memory_reference.py compares the two, and gives the reason for each difference.
"""

import re
from itertools import islice
from typing import Any, Literal

from pydantic import Field

from toolkeep.core.errors import quote
from toolkeep.core.offload import offload
from toolkeep.text.editing import Edit
from toolkeep.text.lines import Splice, split_lines
from toolkeep.toolkit import Context, Output, ToolError, Workspace, tool
from toolkeep.tools.editor_commands import EditorArguments, create, inserted_text, is_view, needed
from toolkeep.tools.edits import apply_edits, open_text, splice_file
from toolkeep.tools.memory_views import show_change, view_file, view_folder

FOLDER = "memories"

_LONGEST_ECHO = 1000
_LISTED_MATCHES = 20


class Memory(EditorArguments):
    command: Literal["view", "create", "str_replace", "insert", "delete", "rename"]
    path: str | None = Field(None, description="A path in /memories, for every command but rename.")
    old_path: str | None = Field(None, description="rename: the file or folder.")
    new_path: str | None = Field(None, description="rename: its new path.")


@tool(
    access="write",
    only_reads=is_view,
    blank_is_absent=False,
    native={"anthropic": {"type": "memory_20250818", "name": "memory"}},
)
async def memory(args: Memory, context: Context) -> Output | dict[str, Any]:
    """Keep notes that outlast this conversation, as files in /memories. View that folder before you start a task."""
    workspace = context.workspace
    path = _inside(workspace, args, "old_path" if args.command == "rename" else "path")
    try:
        match args.command:
            case "view":
                return await _view(context, path, args)
            case "create":
                return await _create(workspace, path, args)
            case "str_replace":
                return await _replace(workspace, path, args)
            case "insert":
                return await _insert(workspace, path, args)
            case "delete":
                return await _delete(workspace, path, args)
            case "rename":
                return await _rename(workspace, path, _inside(workspace, args, "new_path"), args)
    except ToolError as error:
        if error.info.code != "file_not_found":
            raise
        missing = f"The path {args.path} does not exist"
        messages = {"delete": missing, "rename": _refusal("no such file or directory", path)}
        message = messages.get(args.command, f"{missing}. Please provide a valid path.")
        raise ToolError("file_not_found", message) from None


def _inside(workspace: Workspace, args: Memory, argument: str) -> str:
    raw = needed(getattr(args, argument), argument, args.command)
    path = workspace.resolve(raw)
    if path == FOLDER and args.command != "view":
        raise ToolError("path_not_allowed", f"memory: not a path inside /{FOLDER}, but that folder itself.")
    if path.partition("/")[0] != FOLDER:
        raise ToolError("path_not_allowed", f"Path must start with /{FOLDER}, got: {quote(raw)[1:-1]}")
    return path


def _refusal(reason: str, path: str) -> str:
    return f"memory: {reason}: {quote(path.removeprefix(f'{FOLDER}/'))}"


async def _require_free(workspace: Workspace, path: str) -> None:
    if await workspace.stat(path) or await workspace.entries(path, limit=1):
        raise ToolError("file_exists", _refusal("already exists", path))


async def _view(context: Context, path: str, args: Memory) -> Output | dict[str, Any]:
    workspace = context.workspace
    entries = await (workspace.entries(path) if path == FOLDER else workspace.entries_at(path))
    if [entry.path for entry in entries] == [path]:
        return await view_file(context, entries[0], args.path or path, args)
    return view_folder(path, args.path or path, entries, workspace.policy)


async def _create(workspace: Workspace, path: str, args: Memory) -> dict[str, Any]:
    needed(args.file_text, "file_text", "create")
    await _require_free(workspace, workspace.changeable(path))
    entry = await create(workspace, path, args)
    return {"message": f"File created successfully at: {args.path}", "path": path, "size": entry.size}


async def _replace(workspace: Workspace, path: str, args: Memory) -> Output:
    old = needed(args.old_str, "old_str", "str_replace")
    _, before = await open_text(workspace, path)
    lines = await offload(len(before.shown), _lines_with, before.shown, before.fold(old))
    try:
        edited = await apply_edits(workspace, path, [Edit(old, args.new_str or "", None, "old_str")])
    except ToolError as error:
        echo = f"old_str `{old}`" if len(old) <= _LONGEST_ECHO else "old_str"
        if error.info.code == "no_match":  # Our own message follows, since it names the nearest text.
            message = f", {echo} did not appear verbatim in {args.path}.\n{error.info.message}"
        elif error.info.code == "ambiguous_match" and len(lines) > 1:
            listed = ", ".join(map(str, lines[:_LISTED_MATCHES])) + " and more" * (len(lines) > _LISTED_MATCHES)
            message = f". Multiple occurrences of {echo} in lines: {listed}. Please ensure it is unique"
        else:
            raise
        raise ToolError(error.info.code, f"No replacement was performed{message}") from None
    if not lines:  # It matched loosely.
        return Output({"message": "The memory file has been edited.", **edited.model_dump()})
    return await show_change(workspace, edited, lines[0])


def _lines_with(text: str, wanted: str) -> list[int]:
    found = islice(re.finditer(re.escape(wanted), text), _LISTED_MATCHES + 1)
    return [text.count("\n", 0, match.start()) + 1 for match in found]


async def _insert(workspace: Workspace, path: str, args: Memory) -> dict[str, Any]:
    after, text = inserted_text(workspace, path, args)

    def plan(lines: list[str]) -> list[Splice]:
        if after > len(lines):
            message = f"Invalid `insert_line` parameter: {after}. It should be within the range [0, {len(lines)}]."
            raise ToolError("invalid_arguments", message)
        return [Splice(after, after, split_lines(text) or [""])]

    entry = await splice_file(workspace, path, plan, end_last_line=True)
    return {"message": f"The file {args.path} has been edited.", "path": path, "size": entry.size}


async def _delete(workspace: Workspace, path: str, args: Memory) -> dict[str, Any]:
    entries = await workspace.entries_at(path)
    await workspace.look_up([entry.path for entry in entries])
    for entry in entries:
        await workspace.delete(entry.path)
    return {"message": f"Successfully deleted {args.path}", "path": path, "files": len(entries)}


async def _rename(workspace: Workspace, old: str, new: str, args: Memory) -> dict[str, Any]:
    moves = {entry.path: new + entry.path.removeprefix(old) for entry in await workspace.entries_at(old)}
    await workspace.look_up([*moves, *moves.values()])
    if await workspace.entries(new, limit=1):
        raise ToolError("file_exists", _refusal("already exists", new))
    if new.startswith(f"{old}/"):
        raise ToolError("invalid_arguments", _refusal("cannot be moved into itself", old))
    for source, destination in moves.items():
        if await workspace.stat(destination):
            raise ToolError("file_exists", _refusal("already exists", destination))
        await workspace.move(source, destination)
    return {"message": f"Successfully renamed {args.old_path} to {args.new_path}", "path": new, "files": len(moves)}
