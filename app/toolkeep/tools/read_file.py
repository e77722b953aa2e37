import base64
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from toolkeep.core.json_values import json_size
from toolkeep.core.limits import KIB
from toolkeep.core.offload import in_thread, offload
from toolkeep.text.encoding import encoding_notices
from toolkeep.text.excerpts import masked_page
from toolkeep.text.images import image_for_model, is_image
from toolkeep.text.paging import read_page
from toolkeep.toolkit import Arguments, Context, Output, Part, ToolError, tool
from toolkeep.tools.document_view import DocumentView, no_pages, no_pdf, open_document
from toolkeep.tools.results import Notice, joined
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.workspace import File

PAGE_BYTES = 40 * KIB
PAGE_LINES = 2000
_MORE_THAN_A_FRAME = 8 * KIB  # What a result holds beside its content.
_LEAST_PAGE_BYTES = 80  # A few characters, and the notice that closes a cut line.


class ReadFile(Arguments):
    path: str = Field(description="The file's path from the workspace root.")
    offset: int = Field(1, ge=1, description="The line to start at, counting from 1.")
    limit: int = Field(PAGE_LINES, ge=1, description="The most lines to return.")
    column: int = Field(1, ge=1, description="The UTF-8 byte of the first line to start at. Use next_column.")
    pages: str | None = Field(None, description='The pages, slides or sheets of a document, as "3" or "2-5".')
    as_images: bool = Field(False, description="Also see a PDF's pages as pictures.")
    raw: bool = Field(False, description="Read the source of a notebook, .eml or RTF file, as edits need it.")


class ImageInfo(BaseModel):
    content_type: str
    size: int
    width: int
    height: int
    truncated: bool = False
    notice: Notice = None


@tool(access="read")
async def read_file(args: ReadFile, context: Context) -> Output:
    """Read a text file or a document (PDF, Office, mail, notebook), or see a PNG, JPEG, GIF or WebP image. Each row
    of text is a line number, a tab and the line; the number and tab are not part of the file. A long file comes in
    pages: while truncated is true, call again with next_offset and next_column.
    """
    return await show_file(context, args, "offset={}")


async def show_file(
    context: Context,
    args: ReadFile,
    how_to_resume: str,
    *,
    to_edit: bool = False,
    beside: Mapping[str, Any] | None = None,
) -> Output:
    """`how_to_resume` spells the argument that starts a page at a line. `to_edit` prefers a document's source.

    `beside` are more fields for a page of text.
    """
    workspace, offset, limit = context.workspace, args.offset, args.limit
    entry, document, encoding = await workspace.read_entry(args.path), None, "utf-8"
    if entry.document_kind or args.pages is not None or args.as_images:
        document = await _as_document(context, entry, args, to_edit)
    if document:
        text, (offset, limit) = document.text, document.window(offset, limit)
    else:
        file = await workspace.open(entry, caller_masks=True)
        if is_image(file.data, entry.content_type):
            return await _picture(file)
        text, encoding = file.require_text(), file.blob.encoding or encoding
    if is_masked := workspace.masks(entry.path):
        text = await offload(len(text), workspace.redacted, text, entry.path)

    def result(content: str, total_lines: int, resume: tuple[int, int] | None) -> dict[str, Any]:
        notices = list(document.notices) if document else encoding_notices(encoding)
        if resume:
            column = f" column={resume[1]}" if resume[1] > 1 else ""
            repeated = document.repeated if document else ""
            notices.append(f"Continue with {repeated}{how_to_resume.format(resume[0])}{column}.")
        page = {
            **(beside or {}),
            "content": content,
            "content_type": entry.content_type,
            "encoding": encoding,
            "size": entry.size,
            "offset": offset,
            "total_lines": total_lines,
            "truncated": resume is not None,
            "next_offset": resume[0] if resume else None,
            "next_column": resume[1] if resume else None,
        }
        if document and document.shown.parts:
            page["total_pages"] = len(document.shown.parts)
        return page | {"notice": joined(notices)} if notices else page

    budget = PAGE_BYTES
    if workspace.policy.max_result_bytes < PAGE_BYTES + _MORE_THAN_A_FRAME:
        largest = len(text) + 2  # No line number or column can pass this.
        frame = json_size(result("", largest, (largest, largest))) + (document.notice_bytes if document else 0)
        budget = max(min(PAGE_BYTES, workspace.policy.max_result_bytes - frame), _LEAST_PAGE_BYTES)
    page = await offload(len(text), read_page, text, offset=offset, column=args.column, limit=limit, budget=budget)
    parts: list[Part] = []
    if document:
        page, parts = await document.with_pictures(page, offset, args.column)
    is_whole = (offset, args.column, page.resume) == (1, 1, None)
    log_as = None
    if not (is_whole or is_masked):
        log_as = await offload(len(text), masked_page, text, page, offset, args.column)
    resume = None if document and document.ends_before(page.resume) else page.resume
    return Output(result(page.content, page.total_lines, resume), parts=parts, log_as=log_as)


async def _as_document(context: Context, entry: FileEntry, args: ReadFile, to_edit: bool) -> DocumentView | None:
    """None if the file's own content is to be shown."""
    if args.raw and (args.pages is not None or args.as_images):
        raise ToolError("invalid_arguments", "A source has no pages: leave out raw, or else pages and as_images.")
    if args.raw or (to_edit and not entry.is_binary and (await context.workspace.open(entry)).blob.text is not None):
        return None
    if entry.document_kind and (document := await open_document(context, entry)):
        document.choose(args.pages, as_images=args.as_images)
        return document
    if not entry.is_binary and (args.pages is not None or args.as_images):
        raise no_pdf(entry) if args.as_images else no_pages(entry)
    return None


async def _picture(file: File) -> Output:
    image = await in_thread(image_for_model, file.data, file.entry.path)
    width, height = image.original
    info = ImageInfo(content_type=file.entry.content_type, size=file.entry.size, width=width, height=height)
    if image.shown != image.original:
        info.notice = f"Shown at {image.shown[0]} by {image.shown[1]} pixels."
    return Output(info, parts=[Part(media_type=image.media_type, data=base64.b64encode(image.data).decode())])
