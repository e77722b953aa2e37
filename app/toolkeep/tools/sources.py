"""Keeps a model from destroying a document by writing back the text that `read_file` extracted from it."""

import re

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.core.regex import compile_regex
from toolkeep.documents.kinds import MAIL, NOTEBOOK, OUTLOOK, form_of
from toolkeep.documents.parsers.mail import HEADERS
from toolkeep.text.encoding import as_shown
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.workspace import File, Workspace

_USE_THE_SOURCE = "read_file shows extracted text, but edits apply to the source: read it with raw=true."
_MISSES = ("no_match", "ambiguous_match", "patch_mismatch")
_VALUE = r'(?:"(?:[^"\\\x00-\x1f]|\\["\\/bfnrtu])*"|-?(?:\d[\d.eE+-]*|Infinity)|true|false|null|NaN)'
# A stray quote, backslash or newline fails this. Unlike parsing, it takes no memory.
_JSON_TOKENS = compile_regex(rf"(?:[\s\[\]{{}},:]|{_VALUE}\s*[\]}},:])*")
_HEADER_NAME = re.compile(rb"^([!-9;-~]+):", re.MULTILINE)
_EXTRACTED_HEADERS = {name.lower().encode() for name in HEADERS}
_HEAD_BYTES = 256 * 1024


def with_advice(error: ToolError, file: File) -> ToolError:
    """An edit that finds no place in a document may have been copied from its extracted text."""
    kind = file.entry.document_kind
    if error.info.code in _MISSES and kind and form_of(kind, file.data) == "source":
        return ToolError(error.info.code, f"{error.info.message} {_USE_THE_SOURCE}")
    return error


def is_notebook(entry: FileEntry) -> bool:
    return entry.document_kind is NOTEBOOK


async def check_notebook(file: File, edited: bytes) -> None:
    """Code that goes into the JSON as it would stand in a cell breaks the notebook. A broken one may be mended."""

    def breaks() -> bool:
        return not _JSON_TOKENS.fullmatch(as_shown(edited)[0]) and bool(_JSON_TOKENS.fullmatch(file.require_text()))

    if await offload(len(edited) + len(file.data), breaks):
        raise ToolError(
            "invalid_arguments",
            f"After this change {quote(file.entry.path)} would not be JSON, so it was not made. {_USE_THE_SOURCE} "
            'In a JSON string a quote is \\", a backslash \\\\ and a line break \\n.',
        )


def replaced_document(workspace: Workspace, written: FileEntry) -> FileEntry | None:
    """The file that a write has just replaced, if its name or type says that it is a document."""
    old = workspace.changes[written.path].before
    return old if old and old.document_kind else None


async def check_replacement(workspace: Workspace, old: FileEntry, data: bytes) -> None:
    """A document may give way to the source of another, but not to plain text."""
    kind = old.document_kind
    assert kind
    source = (await workspace.blobs([old]))[old.sha256]
    was, becomes = form_of(kind, source.data), form_of(kind, data) if data else "plain"
    if was == "plain" or becomes == "binary" or not source.data:
        return
    if becomes == "source" and not (kind in (MAIL, OUTLOOK) and _drops_headers(source.text, data)):
        return
    instead = "To put something else in its place, delete it first."
    if source.text is None:
        raise ToolError("not_text", f"{File(old, source).why_not_text()} {instead}")
    raise ToolError(
        "invalid_arguments",
        f"This looks like the extracted text of {quote(old.path)}, and would destroy the rest of it, so nothing was "
        f"written. Read its source with raw=true, and edit that. {instead}",
    )


def _drops_headers(old: bytes | None, new: bytes) -> bool:
    """A mail's extracted text looks like a mail itself, but it has only the headers that people read."""
    return _headers(new) <= _EXTRACTED_HEADERS and (old is None or not _headers(old) <= _EXTRACTED_HEADERS)


def _headers(mail: bytes) -> set[bytes]:
    head = mail[:_HEAD_BYTES].replace(b"\r", b"").lstrip().partition(b"\n\n")[0]
    return set(_HEADER_NAME.findall(head.lower()))
