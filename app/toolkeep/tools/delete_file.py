from pydantic import BaseModel, Field

from toolkeep.toolkit import Arguments, Context, tool


class DeleteFile(Arguments):
    path: str = Field(description="The file's path from the workspace root.")


class Deleted(BaseModel):
    path: str


@tool(access="write")
async def delete_file(args: DeleteFile, context: Context) -> Deleted:
    """Delete one file. A folder disappears with its last file."""
    return Deleted(path=(await context.workspace.delete(args.path)).path)
