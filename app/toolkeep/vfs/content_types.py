"""Media types, guessed the same way on every machine."""

import mimetypes
import re

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.paths import base_name

_OFFICE = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"

# A fresh table holds only Python's own entries. These are the ones that it lacks or that vary by version.
_BY_EXTENSION = mimetypes.MimeTypes().types_map[True] | {
    ".md": "text/markdown",
    ".markdown": "text/markdown",
    ".rst": "text/x-rst",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".jsx": "text/javascript",
    ".ts": "text/typescript",
    ".tsx": "text/typescript",
    ".yaml": "application/yaml",
    ".yml": "application/yaml",
    ".toml": "application/toml",
    ".jsonl": "application/jsonl",
    ".sql": "application/sql",
    ".go": "text/x-go",
    ".rs": "text/x-rust",
    ".java": "text/x-java",
    ".ini": "text/plain",
    ".cfg": "text/plain",
    ".log": "text/plain",
    ".webp": "image/webp",
    ".gz": "application/gzip",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".dotx": f"{_OFFICE}.wordprocessingml.template",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".xltx": f"{_OFFICE}.spreadsheetml.template",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".potx": f"{_OFFICE}.presentationml.template",
    ".ppsx": f"{_OFFICE}.presentationml.slideshow",
    ".docm": "application/vnd.ms-word.document.macroEnabled.12",
    ".dotm": "application/vnd.ms-word.template.macroEnabled.12",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
    ".xlsb": "application/vnd.ms-excel.sheet.binary.macroEnabled.12",
    ".xltm": "application/vnd.ms-excel.template.macroEnabled.12",
    ".pptm": "application/vnd.ms-powerpoint.presentation.macroEnabled.12",
    ".potm": "application/vnd.ms-powerpoint.template.macroEnabled.12",
    ".ppsm": "application/vnd.ms-powerpoint.slideshow.macroEnabled.12",
    ".odt": f"{_OPEN_DOCUMENT}.text",
    ".ods": f"{_OPEN_DOCUMENT}.spreadsheet",
    ".odp": f"{_OPEN_DOCUMENT}.presentation",
    ".odg": f"{_OPEN_DOCUMENT}.graphics",
    ".ott": f"{_OPEN_DOCUMENT}.text-template",
    ".ots": f"{_OPEN_DOCUMENT}.spreadsheet-template",
    ".otp": f"{_OPEN_DOCUMENT}.presentation-template",
    ".msg": "application/vnd.ms-outlook",
    ".rtf": "application/rtf",
    ".epub": "application/epub+zip",
    ".parquet": "application/vnd.apache.parquet",
    ".ics": "text/calendar",
    ".tgz": "application/gzip",
    ".7z": "application/x-7z-compressed",
}
_MEDIA_TYPE = re.compile(r"[\w!#$&^.+-]+/[\w!#$&^.+-]+( *;[ -~]*[!-~])?", re.ASCII)
_LONGEST = 255


def content_type_for(path: str, given: str | None, *, is_binary: bool) -> str:
    if given is None:
        _, dot, extension = base_name(path).lower().rpartition(".")
        return _BY_EXTENSION.get(dot + extension, "application/octet-stream" if is_binary else "text/markdown")
    if len(given) > _LONGEST or not _MEDIA_TYPE.fullmatch(given):
        raise ToolError("invalid_arguments", f'content_type {quote(given)} is not a media type like "text/plain".')
    return given
