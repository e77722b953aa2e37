"""The upload form. Several files, or an archive, go in as one import: all or none, and one change to undo."""

import io
import tarfile
import tempfile
from collections.abc import Mapping
from typing import IO, BinaryIO, cast

from starlette.datastructures import UploadFile

from toolkeep.console.forms import Field, Form
from toolkeep.console.visit import Visit
from toolkeep.core.offload import in_thread
from toolkeep.core.paths import folder_path
from toolkeep.execution.files import Files
from toolkeep.execution.importing import Imported, ImportOptions
from toolkeep.execution.route_operations import OperationFailed
from toolkeep.transfers.conditions import Conditions
from toolkeep.transfers.downloads import Download
from toolkeep.transfers.uploads import Upload

_NO_REAL_MODE = 0o666  # An import then sets the executable bit as for a single upload.
_FIELDS = [
    Field("file", "Files", "files", codes=["file_too_large", "quota_exceeded", "archive_too_large"]),
    Field("folder", "Or a folder", "folder"),
    Field(
        "name",
        "Save as",
        help="Optional. A new name for one file, or a subfolder for several.",
        codes=["invalid_path", "path_not_allowed", "path_conflict"],
    ),
    Field("unpack", "Unpack this zip or tar file", "check", codes=["invalid_archive"]),
    Field("replace", "Replace files of the same name", "check", "Their old content stays in their history."),
]


class UploadForm(Form):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, _FIELDS)
        sent = [*visit.sent.getlist("file"), *visit.sent.getlist("folder")]
        # A browser spells a quotation mark in a file's name as %22.
        self._chosen = [
            (each.filename.replace("%22", '"'), each.file)
            for each in sent
            if isinstance(each, UploadFile) and each.filename
        ]

    async def store(self, files: Files, prefix: str) -> str | Imported:
        """The path of a single file, or the outcome of an import."""
        given, chosen = self.filled(), dict(self._chosen)
        if not chosen:
            self.refuse("file", "Choose a file")
        if len(chosen) < len(self._chosen):
            self.refuse("file", "Two of these have the same name")
        if given["unpack"] and len(chosen) > 1:
            self.refuse("unpack", "Choose one archive to unpack, or untick this")
        name, file = self._chosen[0]
        is_single = len(chosen) == 1 and "/" not in name and not given["unpack"]
        folder = "" if is_single else folder_path(_inside(prefix, given.get("name", "")), self._visit.limits)
        options = ImportOptions(prefix=folder, replace=given["replace"])
        try:
            if is_single:
                return await _put(files, _inside(prefix, given.get("name", name)), file, replace=options.replace)
            if given["unpack"]:
                return await files.import_archive(await Upload.of(file), self._visit.once, options)
            with tempfile.TemporaryFile() as tar:
                await in_thread(_pack, chosen, tar)
                return await files.import_archive(await Upload.of(cast(BinaryIO, tar)), self._visit.once, options)
        except OperationFailed as failed:
            if failed.error.code != "precondition_failed":
                raise
            clash = "A file of that name exists." if is_single else failed.error.message
            self.refuse("replace", f"{clash} Tick this to go ahead, and choose what to upload again")


def _inside(folder: str, path: str) -> str:
    return f"{folder}/{path}" if folder else path


async def _put(files: Files, path: str, file: BinaryIO, *, replace: bool) -> str:
    upload = await Upload.of(file)
    try:
        return (await files.put(path, upload, None, Conditions(if_none_match=None if replace else "*")))[0].path
    except OperationFailed as failed:
        if failed.error.code != "precondition_failed":
            raise
        await files.get(path, there := Download(Conditions(), is_head=True))
        if there.entry.sha256.hex() != upload.sha256:
            raise
        return there.entry.path  # It holds these very bytes, as after a double click.


def _pack(chosen: Mapping[str, BinaryIO], into: IO[bytes]) -> None:
    """The same files give the same bytes, so a form that is sent twice counts as a repeat."""
    with tarfile.open(fileobj=into, mode="w") as archive:
        for name, file in chosen.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = file.seek(0, io.SEEK_END), _NO_REAL_MODE
            file.seek(0)
            archive.addfile(entry, file)
