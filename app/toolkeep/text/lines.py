"""Changes whole lines, keeping the file's line endings and whether it ends in one."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from toolkeep.text.document import Document
from toolkeep.text.splicing import Replacement


@dataclass(frozen=True, slots=True)
class Splice:
    """Lines `[start, stop)`, counted from 0, give way to `lines`."""

    start: int
    stop: int
    lines: list[str]


def split_lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def line_starts(lines: Iterable[str]) -> Sequence[int]:
    """Where each line starts when all end in LF, and then where the text ends."""
    return array("I", accumulate((len(line) + 1 for line in lines), initial=0))


def splice_lines(document: Document, plan: Callable[[list[str]], list[Splice]], end_last_line: bool = False) -> bytes:
    """`plan` gets the document's lines, and answers with splices in the file's order."""
    unterminated = document.shown != "" and not document.shown.endswith("\n")
    if unterminated:  # The last line borrows an ending, so that it is like any other.
        document = _appended(document, "\r\n" if document.shown.endswith("\r") else "\n")
    lines = document.shown.split("\n")
    lines.pop()
    starts = line_starts(lines)
    replacements = []
    for splice in plan(lines):
        new = "".join(f"{line}\n" for line in splice.lines)
        document.require_storable(new)
        replacements.append(Replacement(starts[splice.start], starts[splice.stop], new))
    document = document.replaced(replacements)
    if unterminated and not end_last_line and (end := len(document.shown)):
        document = document.replaced([Replacement(end - 1, end, "")])
    return document.data


def appended(document: Document, more: str) -> bytes:
    document.require_storable(more)
    return _appended(document, more).data


def _appended(document: Document, more: str) -> Document:
    end = len(document.shown)
    return document.replaced([Replacement(end, end, more)])
