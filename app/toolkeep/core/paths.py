"""The one spelling of a workspace path.

Resolving a canonical path gives the same path, so a stored path can be passed to anything that takes a model's.
"""

import re
import unicodedata

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.limits import Limits

MOUNT = "workspace"
"""The shell shows the root as `/workspace`, so that is the root everywhere else too."""

_FORBIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\\\\]")
_PLAIN = re.compile(r"\w[\w.-]*+(?:/\w[\w.-]*+)*+", re.ASCII)  # Most paths, which are canonical as they stand.
_OUTSIDE = re.compile(
    r"(?:~|\$(?:HOME|PWD)|\$\{(?:HOME|PWD)\}|%USERPROFILE%)(?:/|\Z)|~[a-z_][\w-]*/|[A-Za-z]:/|file:/+(?:workspace/)?"
)
_CHARACTERS_PER_BYTE = 4  # NFC can merge this many characters into one, so a longer path cannot fit.


def folder_path(raw: str, limits: Limits) -> str:
    """The canonical form of a path that may name a folder. The root is the empty string."""
    if len(raw) <= limits.max_path_bytes and _PLAIN.fullmatch(raw):
        return raw
    if len(raw) > limits.max_path_bytes * _CHARACTERS_PER_BYTE:
        raise _too_long(raw, limits)
    if found := _FORBIDDEN.search(raw):
        if found.group() == "\\":
            raise _invalid(raw, "has a backslash; separate folders with /")
        raise _invalid(raw, f"has the character U+{ord(found.group()):04X}, which a path cannot hold")
    segments = segments_of(raw)
    if ".." in segments:
        raise _invalid(raw, "has a .. segment; give the path from the workspace root")
    path = "/".join(segments)
    if len(path.encode()) > limits.max_path_bytes:
        raise _too_long(raw, limits)
    return path


def file_path(raw: str, limits: Limits) -> str:
    """The canonical form of a path that must name a file."""
    path = folder_path(raw, limits)
    if not path:
        raise _invalid(raw, "names no file")
    if raw.endswith(("/", "/.")):
        raise _invalid(raw, "ends with a slash, so it names a folder, not a file")
    return path


def segments_of(raw: str) -> list[str]:
    """The names in a path or a glob, from the root. Nothing is checked."""
    segments = [part for part in unicodedata.normalize("NFC", raw).split("/") if part not in ("", ".")]
    return segments[1:] if raw.startswith("/") and segments[:1] == [MOUNT] else segments


def is_folder_name(text: str) -> bool:
    """Whether the text is, as it stands, one name of a canonical path."""
    return segments_of(text) == [text] and text != ".." and not _FORBIDDEN.search(text)


def absolute(path: str) -> str:
    """A canonical path with a leading slash, spelt so that it still names the same file."""
    return f"/{MOUNT}/{path}" if path.partition("/")[0] == MOUNT else f"/{path}"


def refuse_home(raw: str) -> None:
    """Refuses `~/…`, `$HOME/…`, `C:/…` and the like, which name a place outside. Only for a path as a model wrote it.

    This is not part of resolving, because a stored path may start with a folder of such a name.
    """
    if found := _OUTSIDE.match(raw):
        start, rest = found[0].rstrip("/"), raw[found.end() :].lstrip("/")
        raise _invalid(
            raw,
            f"starts with {start}, and there is no home folder, drive or URL here. Use {quote(rest or '.')}, from the "
            f"workspace root, or {quote(f'./{raw}')} if the name really is {start}",
        )


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def _invalid(raw: str, reason: str) -> ToolError:
    return ToolError("invalid_path", f"The path {quote(raw)} {reason}.")


def _too_long(raw: str, limits: Limits) -> ToolError:
    return _invalid(raw, f"is over the limit in UTF-8 bytes, {limits.cite('max_path_bytes')}")
