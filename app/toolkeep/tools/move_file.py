from pydantic import BaseModel, Field

from toolkeep.toolkit import Arguments, Context, tool


class MoveFile(Arguments):
    source: str = Field(description="The file to move.")
    destination: str = Field(description="Its whole new path, file name included.")
    overwrite: bool = Field(False, description="Replace the destination if it exists.")


class Moved(BaseModel):
    source: str
    destination: str
    size: int


@tool(access="write", extended=True)
async def move_file(args: MoveFile, context: Context) -> Moved:
    """Move or rename one file."""
    was, now = await context.workspace.move(args.source, args.destination, overwrite=args.overwrite)
    return Moved(source=was.path, destination=now.path, size=now.size)
