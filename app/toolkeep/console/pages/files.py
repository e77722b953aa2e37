"""A workspace's folders and files, their versions, and transfers."""

import base64
from dataclasses import dataclass
from typing import Any

from starlette.datastructures import UploadFile
from starlette.responses import Response

from toolkeep.api import files as api
from toolkeep.console.forms import Field, Form
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.limits import KIB, MIB
from toolkeep.core.pages import name_cursor
from toolkeep.core.paths import base_name, file_path, folder_path
from toolkeep.execution.files import FileInfo, Files
from toolkeep.execution.route_operations import OperationFailed
from toolkeep.text.encoding import as_shown, is_binary
from toolkeep.text.images import is_image
from toolkeep.transfers.conditions import Conditions
from toolkeep.transfers.downloads import Download
from toolkeep.transfers.uploads import Upload

pages = Pages()

_ENTRIES = 100
_LISTED_AT_ONCE = 500
_MOST_LISTINGS = 8
_PREVIEWED_BYTES = 2 * MIB
_SHOWN_BYTES = 100 * KIB
_SHOWN_LINES = 1000
_UPLOAD = [
    Field("file", "File", "file", required=True, codes=["file_too_large", "quota_exceeded"]),
    Field(
        "name",
        "Save as",
        help="A path within this folder. Left empty, the file keeps its name.",
        codes=["invalid_path", "path_not_allowed", "path_conflict"],
    ),
    Field("replace", "Replace a file of that name", "check", "Its old content stays in its history."),
]


@dataclass(slots=True)
class Entry:
    path: str
    file: FileInfo | None
    """None for a folder."""
    count: int = 0
    size: int = 0
    has_more: bool = False


def _files(visit: Visit) -> Files:
    return Files(visit.services.storage, visit.grant("files"), visit.origin())


@pages.at("/files", "GET", "POST", uploads=True)
async def folder(visit: Visit) -> Response:
    files, prefix = _files(visit), folder_path(visit.param("prefix") or "", visit.limits)
    form = Form(visit, _UPLOAD)
    if visit.posted:
        async with form.attempt():
            if path := await _upload(visit, form, files, prefix):
                return visit.go("/file", workspace=visit.workspace, path=path, done="uploaded")
    entries, cursor = await _entries(files, prefix, visit.param("cursor"))
    values = {"prefix": prefix, "entries": entries, "cursor": cursor, "mounts": visit.grant("files").mounts}
    return await visit.page("files.html", form.status, form=form, **values)


async def _upload(visit: Visit, form: Form, files: Files, prefix: str) -> str | None:
    upload, given = visit.sent.get("file"), form.filled()
    if not (isinstance(upload, UploadFile) and upload.filename):
        form.blame("file", "Choose a file")
        return None
    # A browser spells a quotation mark in a file's name like this.
    path = f"{prefix}/{given.get('name') or upload.filename.replace('%22', chr(34))}".removeprefix("/")
    try:
        conditions = Conditions(if_none_match=None if given["replace"] else "*")
        return (await files.put(path, await Upload.of(upload.file), None, conditions))[0].path
    except OperationFailed as failed:
        if failed.error.code != "precondition_failed":
            raise
    form.blame("replace", "A file of that name exists. Tick this to replace it, and choose the file again")
    return None


async def _entries(files: Files, prefix: str, cursor: str | None) -> tuple[list[Entry], str | None]:
    """The service lists files at any depth, so a large subfolder is stepped over, and not counted to its end."""
    entries: list[Entry] = []
    depth = len(prefix) + bool(prefix)
    for _ in range(_MOST_LISTINGS):
        page = await files.page(prefix, _LISTED_AT_ONCE, cursor)
        for file in page.items:
            name, slash, _ = file.path[depth:].partition("/")
            if not entries or entries[-1].path != file.path[:depth] + name:
                if len(entries) == _ENTRIES:
                    return entries, _after(entries[-1])
                entries.append(Entry(file.path[:depth] + name, None if slash else file))
            entries[-1].count += 1
            entries[-1].size += file.size
        if page.next_cursor is None:
            return entries, None
        entries[-1].has_more = entries[-1].file is None
        cursor = _after(entries[-1])
    return entries, cursor


def _after(entry: Entry) -> str:
    return name_cursor(entry.path if entry.file else f"{entry.path}/\U0010ffff\U0010ffff")


@pages.at("/file")
async def file(visit: Visit) -> Response:
    files, path = _files(visit), file_path(visit.param("path") or "", visit.limits)
    versions = await files.versions(path, 30, visit.param("cursor"))
    wanted = visit.parsed(api.FileQuery).version
    shown = next((each for each in versions.items if wanted in (None, each.version)), None)
    content = None
    if shown and shown.size is not None and shown.size <= _PREVIEWED_BYTES and not shown.expired:
        await files.get(path, download := Download(Conditions(), shown.version))
        data = await download.whole()
        shown.executable = download.entry.executable_with(data)
        content = _content(data, download.entry.content_type)
    is_current = bool(shown and shown is versions.items[0] and not visit.param("cursor"))
    return await visit.page(
        "file.html",
        mount=visit.grant("files").mounts.of(path),
        path=path,
        versions=versions,
        shown=shown,
        content=content,
        is_current=is_current,
    )


def _content(data: bytes, content_type: str) -> dict[str, Any]:
    if is_image(data, content_type):  # Never SVG. A browser tells the other formats apart by their bytes.
        return {"image": f"data:image/png;base64,{base64.b64encode(data).decode()}"}
    if is_binary(data):
        return {}
    text = as_shown(data)[0]
    lines = text[:_SHOWN_BYTES].decode(errors="ignore").removesuffix("\n").split("\n")
    return {"lines": lines[:_SHOWN_LINES], "is_cut": len(text) > _SHOWN_BYTES or len(lines) > _SHOWN_LINES}


@pages.at("/file/download")
async def download(visit: Visit) -> Response:
    return await api.get_file(_files(visit), visit.param("path") or "", Conditions(), visit.parsed(api.FileQuery))


@pages.at("/files/download")
async def download_all(visit: Visit) -> Response:
    return await api.export_archive(_files(visit), visit.workspace or "", api.ArchiveQuery())


@pages.at("/file/delete", "GET", "POST")
async def delete(visit: Visit) -> Response:
    files, path = _files(visit), file_path(visit.param("path") or "", visit.limits)
    form = Form(visit, [])
    if visit.posted:
        async with form.attempt():
            await api.delete_file(files, path, Conditions())
            return visit.go("/file", workspace=visit.workspace, path=path, done="deleted")
    return await visit.page(
        "confirm.html",
        form.status,
        form=form,
        section="files",
        action="Delete file",
        name=base_name(path),
        consequence="Agents will no longer find it. Its versions stay for as long as the tenant's retention allows.",
        back=visit.here("/file"),
    )
