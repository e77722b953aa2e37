"""A workspace's folders and files, their versions, and transfers."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel
from starlette.responses import Response

from toolkeep.api import files as api
from toolkeep.console import viewing
from toolkeep.console.forms import Field, Form, unless_gone
from toolkeep.console.routing import MOST_UPLOADED_FILES, Pages
from toolkeep.console.uploading import UploadForm
from toolkeep.console.visit import Visit
from toolkeep.core.access import Grant
from toolkeep.core.pages import name_cursor
from toolkeep.core.paths import base_name, file_path, folder_path
from toolkeep.core.times import SearchMoment
from toolkeep.execution.files import FileInfo, Files
from toolkeep.transfers.conditions import Conditions
from toolkeep.transfers.downloads import Download

pages = Pages()

_ENTRIES = 100
_LISTED_AT_ONCE = 500
_MOST_LISTINGS = 8
_VERSIONS = 30
_WHEN = Field("at", "As it was at", help="In UTC, unless it has an offset.", placeholder="2h, yesterday or a date")


class _When(BaseModel):
    at: SearchMoment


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
    form, when, grant = UploadForm(visit), Form(visit, [_WHEN]).from_address(), visit.grant("files")
    imported = None
    if visit.posted:
        async with form.attempt():
            stored = await form.store(files, prefix)
            if isinstance(stored, str):
                return visit.go("/file", workspace=visit.workspace, path=stored, done="uploaded")
            if not stored.skipped:
                return visit.go("/files", workspace=visit.workspace, prefix=prefix, done="uploaded")
            imported = stored
    at, entries, cursor = None, list[Entry](), None
    if when.text("at").strip():
        async with when.attempt():
            asked = _When.model_validate(when.filled()).at
            entries, cursor = await _entries(files, prefix, visit.param("cursor"), asked)
            at = asked
    else:
        entries, cursor = await _entries(files, prefix, visit.param("cursor"), None)
    source, _ = await visit.services.workspaces.relatives(grant, 0)
    return await visit.page(
        "files.html",
        max(form.status, when.status),
        form=form,
        most_files=MOST_UPLOADED_FILES,
        imported=imported,
        when=when,
        at=at,
        prefix=prefix,
        entries=entries,
        cursor=cursor,
        mounts=grant.mounts,
        source=source,
        omissions=_omissions(grant, prefix, at),
    )


def _omissions(grant: Grant, prefix: str, at: datetime | None) -> list[str]:
    """What the list and the download may lack. It goes by the rules, since whether a hidden file exists is secret."""
    inside = f"{prefix}/" if prefix else ""
    mounts = [each for each in grant.mounts if each.prefix.startswith(inside) or inside.startswith(each.prefix)]
    omissions = []
    if grant.principal.key and not grant.path_rules.shows_all:
        omissions.append("files that the policy hides from you")
    if mounts and at:
        omissions.append("mounted folders, whose past is not shared")
    elif any(each.masks or not each.rules.shows_all for each in mounts):
        omissions.append("what a mounted workspace hides or masks")
    return omissions


async def _entries(
    files: Files, prefix: str, cursor: str | None, at: datetime | None
) -> tuple[list[Entry], str | None]:
    """The service lists files at any depth, so a large subfolder is stepped over, and not counted to its end."""
    entries: list[Entry] = []
    depth = len(prefix) + bool(prefix)
    for _ in range(_MOST_LISTINGS):
        page = await files.page(prefix, _LISTED_AT_ONCE, cursor, at)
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
    wanted, cursor = visit.parsed(api.FileQuery, at=None).version, visit.param("cursor")
    versions = await files.versions(path, _VERSIONS, cursor)
    if wanted and versions.next_cursor and not cursor and wanted < versions.items[-1].version:
        versions = await files.versions(path, _VERSIONS, cursor := name_cursor(str(wanted + 1)))
    shown = next((each for each in versions.items if wanted in (None, each.version)), None)
    content = None
    if (
        shown
        and shown.size is not None
        and not shown.expired
        and viewing.is_worth_loading(path, shown.content_type or "", shown.size)
    ):
        await files.get(path, download := Download(Conditions(), shown.version))
        data = await download.whole()
        shown.executable = download.entry.executable_with(data)
        content = await viewing.content_of(visit.one_tenant(), download.entry, data, visit.parsed(viewing.Wanted))
    is_current = bool(shown and shown is versions.items[0] and not cursor)
    return await visit.page(
        "file.html",
        mount=visit.grant("files").mounts.of(path),
        path=path,
        versions=versions,
        shown=shown,
        content=content,
        is_current=is_current,
    )


@pages.at("/file/download")
async def download(visit: Visit) -> Response:
    return await api.get_file(_files(visit), visit.param("path") or "", Conditions(), visit.parsed(api.FileQuery))


@pages.at("/files/download")
async def download_all(visit: Visit) -> Response:
    return await api.export_archive(_files(visit), visit.workspace or "", visit.parsed(api.ArchiveQuery))


@pages.at("/file/delete", "GET", "POST")
async def delete(visit: Visit) -> Response:
    files, path = _files(visit), file_path(visit.param("path") or "", visit.limits)
    form = Form(visit, [])
    if visit.posted:
        async with form.attempt():
            with unless_gone("file_not_found"):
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
