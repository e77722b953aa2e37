"""Files and archives as raw bytes."""

from typing import Annotated, Any
from urllib.parse import quote, unquote_to_bytes

from fastapi import Depends, Header, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.convertors import PathConvertor, register_url_convertor

from toolkeep.api.bodies import file_body, spooled_body
from toolkeep.api.routing import ApiRequest, IdempotencyKey, Paging, SessionHeader, TurnHeader, api_router, header_text
from toolkeep.core.errors import RequestError
from toolkeep.core.pages import Page
from toolkeep.core.paths import base_name
from toolkeep.execution.conditions import Conditions
from toolkeep.execution.files import LAST_VERSION, FileInfo, Files
from toolkeep.execution.importing import Imported


class _AnyPath(PathConvertor):
    regex = r"[\s\S]*"  # The stock pattern drops a final newline, and would take `a%0A` for the file `a`.


register_url_convertor("any_path", _AnyPath())

router = api_router("/v1/workspaces/{workspace}", "Files", 409, 412, 413)

_BYTES: dict[str, Any] = {"schema": {"type": "string", "format": "binary"}}
_RAW_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}}
_UNTYPED = ("application/octet-stream", "application/x-www-form-urlencoded")  # What clients send by default.


class FilesQuery(Paging):
    prefix: str = Field("", description="A folder.")


class FileQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int | None = Field(None, ge=1, le=LAST_VERSION, description="An old version, in place of the current.")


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
    origin = request.origin(header_text(toolkeep_session_id), header_text(toolkeep_turn_id))
    return Files(request.services.storage, grant, origin)


async def _conditions(
    if_match: Annotated[str | None, Header()] = None, if_none_match: Annotated[str | None, Header()] = None
) -> Conditions:
    return Conditions(if_match, if_none_match)


WorkspaceFiles = Annotated[Files, Depends(_files)]
Conditional = Annotated[Conditions, Depends(_conditions)]


def as_attachment(name: str, content_type: str) -> dict[str, str]:
    """Content comes from models and strangers, so no browser may render or run it."""
    return {
        "Content-Type": content_type,
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Cache-Control": "private, no-cache",
    }


@router.get("/files")
async def list_files(files: WorkspaceFiles, query: Annotated[FilesQuery, Query()]) -> Page[FileInfo]:
    return await files.page(query.prefix, query.limit, query.cursor)


@router.get(
    "/files/{path:any_path}",
    response_class=Response,
    responses={200: {"content": {"*/*": _BYTES}}, 304: {"description": "If-None-Match names the current version"}},
)
async def get_file(
    files: WorkspaceFiles, path: str, conditions: Conditional, query: Annotated[FileQuery, Query()]
) -> Response:
    download = await files.get(path, conditions, query.version)
    info = download.info
    if download.data is None:
        return Response(status_code=304, headers={"ETag": info.etag})
    return Response(
        download.data, headers={"ETag": info.etag, **as_attachment(base_name(info.path), info.content_type)}
    )


@router.put(
    "/files/{path:any_path}",
    response_description="Replaced",
    responses={201: {"description": "Created", "model": FileInfo}},
    openapi_extra=_RAW_BODY,
)
async def put_file(
    request: ApiRequest, response: Response, files: WorkspaceFiles, path: str, conditions: Conditional
) -> FileInfo:
    """Stores the body as it is. Without a specific Content-Type, the type is guessed from the name."""
    given = request.headers.get("content-type")
    content_type = given if given and not given.lower().startswith(_UNTYPED) else None
    info, created = await files.put(path, await file_body(request, request.limits), content_type, conditions)
    response.status_code = 201 if created else 200
    response.headers["ETag"] = info.etag
    return info


@router.delete("/files/{path:any_path}", status_code=204)
async def delete_file(files: WorkspaceFiles, path: str, conditions: Conditional) -> None:
    await files.delete(path, conditions)


@router.post("/archive", openapi_extra=_RAW_BODY)
async def import_archive(
    request: ApiRequest, files: WorkspaceFiles, idempotency_key: IdempotencyKey = None
) -> Imported:
    """Imports a zip, tar or tar.gz body, all or nothing. Files at the same paths are replaced, and others stay."""
    async with spooled_body(request, request.limits) as upload:
        return await files.import_archive(upload, idempotency_key)


@router.get("/archive", response_class=Response, responses={200: {"content": {"application/gzip": _BYTES}}})
async def export_archive(files: WorkspaceFiles, workspace: str) -> Response:
    """Streams the workspace, as it was at one moment, as a tar.gz."""
    headers = as_attachment(f"{workspace}.tar.gz", "application/gzip")
    return StreamingResponse(await files.export_archive(), headers=headers)
