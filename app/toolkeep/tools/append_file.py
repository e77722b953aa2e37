from pydantic import Field

from toolkeep.core.offload import offload
from toolkeep.text.lines import appended
from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.edits import open_text, refuse_partial
from toolkeep.tools.sources import check_notebook, is_notebook
from toolkeep.tools.write_file import Written


class AppendFile(Arguments):
    path: str = Field(description="The file's path from the workspace root.")
    content: str = Field(description="The text to add. No newline is put before or after it.")


@tool(access="write")
async def append_file(args: AppendFile, context: Context) -> Written:
    """Add text to the end of a file, creating the file if it is missing."""
    workspace = context.workspace
    path = workspace.changeable(args.path)
    refuse_partial(args.content, "content")
    workspace.check_new_text(path, args.content)
    if await workspace.stat(path):
        file, document = await open_text(workspace, path)
        longer = await offload(len(file.data) + len(args.content), appended, document, args.content)
        if is_notebook(file.entry):
            await check_notebook(file, longer)
        entry = await workspace.write_appended(file, longer)
    else:
        entry = await workspace.write(path, args.content.encode())
    return Written(path=entry.path, size=entry.size)
