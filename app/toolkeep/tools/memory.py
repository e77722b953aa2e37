from typing import Literal

from pydantic import BaseModel, Field

from toolkeep.core.errors import quote
from toolkeep.toolkit import Context, Output, ToolError, Workspace, tool
from toolkeep.tools.editor_commands import EditorArguments, is_view, needed, run_command
from toolkeep.tools.results import Paths

FOLDER = "memories"


class Memory(EditorArguments):
    command: Literal["view", "create", "str_replace", "insert", "delete", "rename"]
    path: str | None = Field(None, description="A path in /memories, for every command but rename.")
    old_path: str | None = Field(None, description="rename: the file or folder.")
    new_path: str | None = Field(None, description="rename: its new path.")


class Affected(BaseModel):
    path: str
    files: int


@tool(
    access="write",
    only_reads=is_view,
    blank_is_absent=False,
    native={"anthropic": {"type": "memory_20250818", "name": "memory"}},
)
async def memory(args: Memory, context: Context) -> Output | BaseModel:
    """Keep notes that outlast this conversation, as files in /memories. View that folder before you start a task."""
    workspace = context.workspace
    if args.command == "rename":
        old, new = (_inside(workspace, args, name) for name in ("old_path", "new_path"))
        return await _rename(workspace, old, new)
    path = _inside(workspace, args, "path")
    if args.command == "delete":
        entries = await workspace.entries_at(path)
        await workspace.look_up([entry.path for entry in entries])
        for entry in entries:
            await workspace.delete(entry.path)
        return Affected(path=path, files=len(entries))
    if path == FOLDER and not await workspace.entries(FOLDER, limit=1):
        return Paths(paths=[], truncated=False, notice="/memories is empty.")
    return await run_command(context, args.command, path, args)


def _inside(workspace: Workspace, args: Memory, argument: str) -> str:
    raw = needed(getattr(args, argument), argument, args.command)
    path = workspace.resolve(raw)
    if not (path.startswith(f"{FOLDER}/") or (path == FOLDER and args.command == "view")):
        raise ToolError("path_not_allowed", f"{argument} must be inside /{FOLDER}, and {quote(raw)} is not.")
    return path


async def _rename(workspace: Workspace, old: str, new: str) -> Affected:
    moves = {entry.path: new + entry.path.removeprefix(old) for entry in await workspace.entries_at(old)}
    await workspace.look_up([*moves, *moves.values()])
    for source, destination in moves.items():
        if source != destination and await workspace.stat(destination):
            raise ToolError("file_exists", f"{quote(destination)} exists. Delete it first.")
        await workspace.move(source, destination)
    return Affected(path=new, files=len(moves))
