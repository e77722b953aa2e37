"""What a search could not look into, in a notice of bounded length."""

import re
from collections.abc import Mapping

from toolkeep.core.errors import quote
from toolkeep.core.json_values import json_size
from toolkeep.derived.shown import Shown
from toolkeep.documents.kinds import MAIL, OUTLOOK, kind_of
from toolkeep.vfs.content_types import content_type_for, is_text_type

_MOST_PAGES = 8
_ATTACHMENT = re.compile(rb"^\[Attachment: (.+), [1-9]\d* bytes\]$", re.MULTILINE)
# From the fullest notice to the shortest: how many causes it gives, how many files for each, and how much of a path.
_DETAIL = [(12, 20, 200), (12, 5, 200), (12, 1, 100), (4, 1, 60), (1, 1, 60), (1, 1, 20)]


def gap_in(shown: Shown) -> str | None:
    """Completes a sentence that starts with the file's name. Files are grouped by what comes before any bracket."""
    if shown.flaw:
        return shown.flaw.cause if shown.text is None else f"{shown.flaw.cause}, so only its source was searched"
    if shown.kind in (MAIL, OUTLOOK) and any(
        _has_words(each[1].decode()) for each in _ATTACHMENT.finditer(shown.text or b"")
    ):
        return "has attachments that were not searched"
    if not shown.scans:
        return None
    pages = ", ".join(map(str, shown.scans[:_MOST_PAGES])) + (", …" if shown.scans[_MOST_PAGES:] else "")
    return f"has scanned pages, which only read_file can show (page {pages})"


def _has_words(name: str) -> bool:
    """Whether an attachment is a document, text or a zip of such. One with no name goes by its media type."""
    types = (name, content_type_for(name, None, is_binary=True))
    if name.lower().endswith((".vcf", "vcard")):  # Like a logo, it is part of the sender's signature.
        return False
    return any(kind_of(name, each) or is_text_type(each) or each == "application/zip" for each in types)


def describe(gaps: Mapping[str, str], most_bytes: int) -> str:
    """`gaps` has each path's cause. A file that there is no room to name is counted."""
    alike: dict[str, list[str]] = {}
    for path in sorted(gaps):
        alike.setdefault(gaps[path].partition(" (")[0], []).append(path)
    groups = list(alike.values())
    for causes, names, length in _DETAIL:
        sentences = [_sentences(paths, gaps[paths[0]], names, length) for paths in groups[:causes]]
        if others := sum(map(len, groups[causes:])):
            sentences.append(f"{others} more, for other causes.")
        if json_size(notice := f"Not searched in full: {' '.join(sentences)}") <= most_bytes:
            break
    return notice


def _sentences(paths: list[str], cause: str, most_names: int, length: int) -> str:
    first, *rest = [quote(path, length) for path in paths[:most_names]]
    listed = ", ".join(rest)
    if unnamed := len(paths) - 1 - len(rest):
        listed += f"{' and ' if rest else ''}{unnamed} more"
    return f"{first} {cause}." + (f" Likewise {listed}." if listed else "")
