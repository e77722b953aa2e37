"""Reads the `*** Begin Patch` format."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.paths import base_name

BEGIN, END = "*** Begin Patch", "*** End Patch"

GRAMMAR = rf"""start: "{BEGIN}" NL section+ "{END}" NL?
section: "*** Add File: " TEXT NL added*
       | "*** Delete File: " TEXT NL
       | "*** Update File: " TEXT NL ("*** Move to: " TEXT NL)? hunk*
hunk: ("@@" (" " TEXT)? NL)+ row+ ("*** End of File" NL)?
added: "+" TEXT? NL
row: (" " | "+" | "-") TEXT? NL
TEXT: /[^\n]+/
NL: "\n"
"""

_SECTION = re.compile(r"\*\*\* (Add|Delete|Update) File:(.*)")
_LINE_NUMBERS = re.compile(r"@@ *-(?P<line>\d{1,9})(,\d+)? \+\d+(,\d+)? @@(?P<anchor>.*)")
_GIT_HEADER = re.compile(r"diff --git |index \w+\.\.\w+|(new|deleted) file mode \d+")
_WRAPPER = re.compile(r"```\w*|(apply_patch )?<<-? *['\"]?\w+['\"]?|EOF|PATCH")


@dataclass(slots=True)
class Hunk:
    anchors: list[str] = field(default_factory=list)
    rows: list[tuple[str, str]] = field(default_factory=list)
    """Each line with its mark: a space, `+` or `-`."""
    at_end: bool = False
    line: int | None = None
    """From a unified diff's header. Models miscount, so it only chooses among places where the lines match."""


@dataclass(slots=True)
class Section:
    action: Literal["Add", "Delete", "Update"]
    path: str
    move_to: str | None = None
    hunks: list[Hunk] = field(default_factory=list)
    content: str = ""


Lines = deque[tuple[int, str]]


def parse_patch(patch: str) -> list[Section]:
    lines: Lines = deque(enumerate(patch.replace("\r\n", "\n").split("\n"), 1))
    while lines and _is_padding(lines[0][1]):
        lines.popleft()
    while lines and _is_padding(lines[-1][1]):
        lines.pop()
    if not lines or lines.popleft()[1].strip() != BEGIN:
        raise ToolError("invalid_arguments", f"The patch must start with the line {BEGIN}")
    if not lines or lines.pop()[1].strip() != END:
        raise ToolError("arguments_truncated", f"The patch does not end with the line {END}, so nothing was done.")
    sections = []
    while lines:
        number, line = lines.popleft()
        if header := _SECTION.fullmatch(line):
            sections.append(_section(header[1], header[2].strip(), _body(lines), number))
        elif line.strip():
            raise _malformed(number, line, "*** Add File: PATH, *** Update File: PATH or *** Delete File: PATH")
    if not sections:
        raise ToolError("invalid_arguments", "The patch changes no file.")
    return sections


def _is_padding(line: str) -> bool:
    """Models wrap a patch in a code fence or a here-document out of habit."""
    return not line.strip() or _WRAPPER.fullmatch(line.strip()) is not None


def _body(lines: Lines) -> Lines:
    body: Lines = deque()
    while lines and not _SECTION.fullmatch(lines[0][1]):
        body.append(lines.popleft())
    while body and body[-1][1] == "":
        body.pop()
    return body


def _section(action: str, path: str, body: Lines, number: int) -> Section:
    _skip_file_headers(body, path)
    if action == "Delete":
        if body:
            raise _malformed(*body[0], "nothing after *** Delete File")
        return Section("Delete", path)
    if action == "Add":
        if body and _LINE_NUMBERS.fullmatch(body[0][1]):
            body.popleft()
        if stray := next((row for row in body if row[1][:1] not in ("+", "")), None):
            raise _malformed(*stray, "+ before each line of a new file")
        return Section("Add", path, content="".join(f"{line[1:]}\n" for _, line in body))
    section = Section("Update", path)
    if body and body[0][1].startswith("*** Move to:"):
        section.move_to = body.popleft()[1].partition(":")[2].strip()
        _skip_file_headers(body, path)
    section.hunks = _hunks(body)
    if not section.hunks and section.move_to is None:
        raise ToolError("invalid_arguments", f"Line {number} of the patch updates {quote(path)}, but no hunk follows.")
    return section


def _skip_file_headers(body: Lines, path: str) -> None:
    """Drops the `--- a/f` and `+++ b/f` lines, and git's own above them, with which a unified diff starts."""
    while body and (_GIT_HEADER.match(body[0][1]) or (body[0][1] == "" and _starts_headers(body, 1, path))):
        body.popleft()
    if body and body[0][1].strip() == "@@" and _starts_headers(body, 1, path, by_name_only=True):
        body.popleft()
    if _starts_headers(body, 0, path):
        body.popleft()
        body.popleft()


def _starts_headers(body: Lines, at: int, path: str, *, by_name_only: bool = False) -> bool:
    """The same marks would replace the comment `-- a` with `++ b`, so headers name the file or come before `@@`."""
    old, new, following = (body[index][1] if index < len(body) else "" for index in range(at, at + 3))
    if not (old.startswith("--- ") and new.startswith("+++ ")):
        return False
    names = [base_name(line[4:].partition("\t")[0].strip(' "')) for line in (old, new)]
    return base_name(path) in names or (following.startswith("@@") and not by_name_only)


def _hunks(body: Lines) -> list[Hunk]:
    hunks = [Hunk()]
    blanks = 0  # An empty line is context whose space was lost, unless it only separates two hunks.
    for number, line in body:
        if line == "":
            blanks += 1
            continue
        if line.startswith("@@"):
            if hunks[-1].rows:
                hunks.append(Hunk())
            anchor = line[2:].removesuffix(" @@")
            if numbered := _LINE_NUMBERS.fullmatch(line):
                hunks[-1].line, anchor = int(numbered["line"]), numbered["anchor"]
            if anchor.strip(" @"):
                hunks[-1].anchors.append(anchor.removeprefix(" "))
        elif line.rstrip() == "*** End of File":
            hunks[-1].at_end = True
        elif line[0] in " +-":
            hunks[-1].rows += [*[(" ", "")] * blanks, (line[0], line[1:])]
        elif not line.startswith("\\ No newline"):
            raise _malformed(number, line, "@@, or a space, + or - before the line")
        blanks = 0
    return [hunk for hunk in hunks if hunk.rows]


def _malformed(number: int, line: str, expected: str) -> ToolError:
    return ToolError("invalid_arguments", f"Line {number} of the patch is {quote(line)}. Expected {expected}.")
