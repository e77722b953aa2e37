"""Media types, guessed the same way on every machine."""

import mimetypes
import re

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.paths import base_name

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
