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
    ".ipynb": "application/x-ipynb+json",
    ".parquet": "application/vnd.apache.parquet",
    ".ics": "text/calendar",
    ".tgz": "application/gzip",
    ".7z": "application/x-7z-compressed",
}
_MEDIA_TYPE = re.compile(r"[\w!#$&^.+-]+/[\w!#$&^.+-]+( *;[ -~]*[!-~])?", re.ASCII)
_LONGEST = 255

_UNKNOWN = "application/octet-stream"
_END_BYTES = 64 * 1024
_DECLARED_TYPE = re.compile(rb"PK\x03\x04.{26}mimetype(application/[a-z.+-]{1,60})PK", re.DOTALL)  # OpenDocument, EPUB.
_OFFICE_FOLDER = re.compile(rb"PK\x01\x02.{42}(word|xl|ppt)/", re.DOTALL)  # In the list of files that ends a zip.
_BY_FOLDER = {b"word": ".docx", b"xl": ".xlsx", b"ppt": ".pptx"}
# A message comes first, since it may have any of the others attached.
_BY_STREAM = {"__substg1.0_": ".msg", "WordDocument": ".doc", "PowerPoint Document": ".ppt", "Workbook\0": ".xls"}


def content_type_for(path: str, given: str | None, *, is_binary: bool, data: bytes = b"") -> str:
    if given is None:
        _, dot, extension = base_name(path).lower().rpartition(".")
        media_type = _BY_EXTENSION.get(dot + extension, _UNKNOWN if is_binary else "text/markdown")
    elif len(given) > _LONGEST or not _MEDIA_TYPE.fullmatch(given):
        raise ToolError("invalid_arguments", f'content_type {quote(given)} is not a media type like "text/plain".')
    else:
        media_type = given
    is_in_doubt = is_binary and (is_text_type(media_type) or (given is None and media_type == _UNKNOWN))
    return (is_in_doubt and _document_type(data)) or media_type


def is_text_type(media_type: str) -> bool:
    return media_type.lower().startswith(("text/", "application/json", "application/xml", "application/yaml"))


def _document_type(data: bytes) -> str | None:
    """Documents have names such as `2301.00774`, `lease.docx.bak` or `export.csv`, and must still be searched."""
    if data.startswith(b"%PDF-"):
        return _BY_EXTENSION[".pdf"]
    if declared := _DECLARED_TYPE.match(data):
        return declared[1].decode()
    if data.startswith(b"PK\3\4") and (folder := _OFFICE_FOLDER.search(data, max(0, len(data) - _END_BYTES))):
        return _BY_EXTENSION[_BY_FOLDER[folder[1]]]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        for stream, extension in _BY_STREAM.items():
            if stream.encode("utf-16-le") in data:
                return _BY_EXTENSION[extension]
    return None
