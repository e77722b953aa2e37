from pydantic import BaseModel, Field

from toolkeep.core.json_values import json_size
from toolkeep.core.limits import KIB
from toolkeep.core.offload import offload
from toolkeep.text.encoding import GUESSED_ENCODING
from toolkeep.text.paging import read_page
from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.results import Notice, joined

PAGE_BYTES = 40 * KIB
PAGE_LINES = 2000


class ReadFile(Arguments):
    path: str = Field(description="The file's path from the workspace root.")
    offset: int = Field(1, ge=1, description="The line to start at, counting from 1.")
    limit: int = Field(PAGE_LINES, ge=1, description="The most lines to return.")
    column: int = Field(1, ge=1, description="The UTF-8 byte of the first line to start at. Use next_column.")


class FilePage(BaseModel):
    content: str
    content_type: str
    encoding: str
    size: int
    offset: int
    total_lines: int
    truncated: bool
    next_offset: int | None
    next_column: int | None
    notice: Notice = None


@tool(access="read")
async def read_file(args: ReadFile, context: Context) -> FilePage:
    """Read a text file. Each row is a line number, a tab and the line; the number and tab are not part of the
    file. A long file comes in pages: while truncated is true, call again with next_offset and next_column.
    """
    file = await context.workspace.read(args.path)
    text = await offload(file.entry.size, context.workspace.redacted, file.require_text())
    encoding = file.blob.encoding or "utf-8"

    def result(content: str, total_lines: int, resume: tuple[int, int] | None) -> FilePage:
        notices = ["Not UTF-8: Windows-1252 is a guess."] if encoding == GUESSED_ENCODING else []
        if resume:
            notices.append(f"Continue with offset={resume[0]}" + f" column={resume[1]}" * (resume[1] > 1) + ".")
        return FilePage(
            content=content,
            content_type=file.entry.content_type,
            encoding=encoding,
            size=file.entry.size,
            offset=args.offset,
            total_lines=total_lines,
            truncated=resume is not None,
            next_offset=resume[0] if resume else None,
            next_column=resume[1] if resume else None,
            notice=joined(notices),
        )

    largest = len(text) + 2  # No line number or column can pass this.
    frame = json_size(result("", largest, (largest, largest)).model_dump())
    budget = min(PAGE_BYTES, context.policy.max_result_bytes - frame)
    page = await offload(
        len(text), read_page, text, offset=args.offset, column=args.column, limit=args.limit, budget=budget
    )
    return result(page.content, page.total_lines, page.resume)
