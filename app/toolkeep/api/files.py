"""Files and archives as raw bytes."""

from dataclasses import replace
from typing import Annotated, Any, Self
from urllib.parse import unquote_to_bytes

from fastapi import Depends, Header, Query, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.convertors import PathConvertor, register_url_convertor

from toolkeep.api.bodies import archive_body, file_body
from toolkeep.api.downloads import Transfer, as_attachment, send_file
from toolkeep.api.problems import documented
from toolkeep.api.routing import ApiRequest, IdempotencyKey, Paging, SessionHeader, TurnHeader, api_router, header_text
from toolkeep.archives.packing import ArchiveFormat
from toolkeep.core.errors import RequestError
from toolkeep.core.pages import Page
from toolkeep.core.paths import segments_of
from toolkeep.core.times import Moment
from toolkeep.execution.files import FileInfo, Files
from toolkeep.execution.importing import Imported, ImportOptions
from toolkeep.transfers.conditions import LAST_VERSION, Conditions
from toolkeep.transfers.downloads import Download
from toolkeep.transfers.uploads import Upload


class _AnyPath(PathConvertor):
    regex = r"[\s\S]*"  # The stock pattern drops a final newline, and would take `a%0A` for the file `a`.


register_url_convertor("any_path", _AnyPath())

router = api_router("/v1/workspaces/{workspace}", "Files", 409, 412, 413)

_BYTES: dict[str, Any] = {"schema": {"type": "string", "format": "binary"}}
_RAW_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}}
_UNTYPED = ("application/octet-stream", "application/x-www-form-urlencoded")  # What clients send by default.
_ARCHIVE_TYPES = {"tar.gz": "application/gzip", "zip": "application/zip"}
_UNCHANGED = {"description": "If-None-Match names the current version"}

# How the routes of one file are described, here and for links.
GET_FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {
        200: {"content": {"*/*": _BYTES}},
        206: {"description": "The range or, for several, multipart/byteranges", "content": {"*/*": _BYTES}},
        304: _UNCHANGED,
        **documented(416),
    },
}
HEAD_FILE: dict[str, Any] = {
    "response_class": Response,
    "description": "The headers of a GET. No content is loaded, and the file does not count as read.",
    "responses": {304: _UNCHANGED},
}
PUT_FILE: dict[str, Any] = {
    "description": "Stores the body as it is. Without a specific Content-Type, the type is guessed from the name.",
    "response_description": "Replaced",
    "responses": {201: {"description": "Created", "model": FileInfo}, **documented(400, 415)},
    "openapi_extra": _RAW_BODY,
}


At = Annotated[Moment | None, Field(description="The workspace's own files as they were at this time.")]


class FilesQuery(Paging):
    prefix: str = Field("", description="A folder.")
    at: At = None


class FileQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int | None = Field(None, ge=1, le=LAST_VERSION, description="An old version, in place of the current.")
    at: At = None

    @model_validator(mode="after")
    def _names_one_state(self) -> Self:
        if self.version and self.at:
            raise ValueError("give version or at, not both")
        return self


class ArchiveQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    prefix: str = Field("", description="A folder. Its files keep their whole paths.")
    format: ArchiveFormat = "tar.gz"
    at: At = None


async def _files(
    request: ApiRequest,
    workspace: str,
    toolkeep_session_id: SessionHeader = None,
    toolkeep_turn_id: TurnHeader = None,
) -> Files:
    grant = request.caller.grant("files")
    try:
        unquote_to_bytes(request.scope["raw_path"]).decode()
    except UnicodeDecodeError:
        raise RequestError(422, "invalid_path", "The path is not percent-encoded UTF-8.") from None
    origin = request.origin(request.allowed_session(header_text(toolkeep_session_id)), header_text(toolkeep_turn_id))
    return Files(request.services.storage, grant, origin)


async def _conditions(
    if_match: Annotated[list[str] | None, Header()] = None, if_none_match: Annotated[list[str] | None, Header()] = None
) -> Conditions:
    """A list of tags may come on several lines."""
    return Conditions(*(",".join(lines) if lines else None for lines in (if_match, if_none_match)))


WorkspaceFiles = Annotated[Files, Depends(_files)]
Conditional = Annotated[Conditions, Depends(_conditions)]


async def _ranged(
    conditions: Conditional,
    range: Annotated[str | None, Header(description="Such as `bytes=0-499`, `bytes=500-` or `bytes=-500`.")] = None,
    if_range: Annotated[str | None, Header(description="Unless it is the file's ETag, all of it is sent.")] = None,
) -> Conditions:
    return replace(conditions, ranges=range, if_range=if_range)


Ranged = Annotated[Conditions, Depends(_ranged)]


@router.get("/files")
async def list_files(files: WorkspaceFiles, query: Annotated[FilesQuery, Query()]) -> Page[FileInfo]:
    return await files.page(query.prefix, query.limit, query.cursor, query.at)


@router.get("/files/{path:any_path}", **GET_FILE)
async def get_file(
    files: WorkspaceFiles, path: str, conditions: Ranged, query: Annotated[FileQuery, Query()]
) -> Response:
    return await send_file(files, path, Download(conditions, query.version, at=query.at))


@router.head("/files/{path:any_path}", **HEAD_FILE)
async def head_file(
    files: WorkspaceFiles, path: str, conditions: Conditional, query: Annotated[FileQuery, Query()]
) -> Response:
    return await send_file(files, path, Download(conditions, query.version, at=query.at, is_head=True))


@router.put("/files/{path:any_path}", **PUT_FILE)
async def put_file(
    request: ApiRequest, response: Response, files: WorkspaceFiles, path: str, conditions: Conditional
) -> FileInfo:
    async with file_body(request, request.limits) as upload:
        return await store_file(request, response, files, path, upload, conditions)


async def store_file(
    request: ApiRequest, response: Response, files: Files, path: str, upload: Upload, conditions: Conditions
) -> FileInfo:
    given = request.headers.get("content-type")
    content_type = given if given and not given.lower().startswith(_UNTYPED) else None
    info, created = await files.put(path, upload, content_type, conditions)
    response.status_code = 201 if created else 200
    response.headers["ETag"] = info.etag
    return info


@router.delete("/files/{path:any_path}", status_code=204)
async def delete_file(files: WorkspaceFiles, path: str, conditions: Conditional) -> None:
    await files.delete(path, conditions)


@router.post("/archive", openapi_extra=_RAW_BODY)
async def import_archive(
    request: ApiRequest,
    files: WorkspaceFiles,
    idempotency_key: IdempotencyKey = None,
    skip_mounted: Annotated[bool, Query(description="Skip files under a mount, which are otherwise refused.")] = False,
) -> Imported:
    """Imports a zip, tar or tar.gz body, all or nothing. Files at the same paths are replaced, and others stay.

    A tar's hard link becomes a copy, and of two entries with one name the later is kept. A tar, or a zip made on Unix,
    sets the executable bit. Backslashes in a zip's names separate folders.
    """
    async with archive_body(request, request.limits) as upload:
        return await files.import_archive(upload, idempotency_key, ImportOptions(skip_mounted=skip_mounted))


@router.get(
    "/archive", response_class=Response, responses={200: {"content": dict.fromkeys(_ARCHIVE_TYPES.values(), _BYTES)}}
)
async def export_archive(files: WorkspaceFiles, workspace: str, query: Annotated[ArchiveQuery, Query()]) -> Response:
    """Streams the workspace or a folder, as it was at one moment."""
    pieces = await files.export_archive(query.prefix, query.format, query.at)
    name = [workspace, *segments_of(query.prefix)][-1]
    return Transfer(pieces, headers=as_attachment(f"{name}.{query.format}", _ARCHIVE_TYPES[query.format]))
