"""Unified diffs in git's format, made a piece at a time so that a caller holds only what it keeps."""

import base64
import codecs
import hashlib
import re
import string
import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO

from toolkeep.core.json_values import well_formed
from toolkeep.core.offload import checkpoint
from toolkeep.text.differing_lines import Block, changed_blocks
from toolkeep.text.encoding import decode, is_binary
from toolkeep.text.secrets import mask_bytes

_CONTEXT = 3
_LENGTHS = string.ascii_uppercase + string.ascii_lowercase  # How a line of a binary patch says its 1 to 52 bytes.
_PIECE_BYTES = 128 * 1024
_MOST_COMMENT_CHARACTERS = 1024 * 1024
_OTHER_LINE_BREAK = re.compile("[\r\v\f\x1c-\x1e\x85\u2028\u2029]")

Modes = tuple[bool, bool]
"""Whether the old file is executable, and whether the new one is."""
_PLAIN = (False, False)
Sides = tuple[str, bytes | None, str, bytes | None, Modes]
"""The old path and content, the new path and content, and the modes."""


def file_diff(
    old_path: str, old: bytes | None, new_path: str, new: bytes | None, modes: Modes = _PLAIN, *, redact: bool = False
) -> Iterator[str]:
    """For reading. None stands for a file that does not exist on that side."""
    if old == new and old_path == new_path and modes[0] == modes[1]:
        return
    yield _header(old_path, old, new_path, new, modes)
    before = "/dev/null" if old is None else _name("a/", old_path)
    after = "/dev/null" if new is None else _name("b/", new_path)
    old, new = old or b"", new or b""
    if old == new:
        return
    if is_binary(old) or is_binary(new):
        yield f"Binary files {before} and {after} differ\n"
        return
    # A tab closes a name that has spaces, or patch programs would take part of it for a date.
    yield from (f"{mark} {name}{chr(9) * (' ' in name)}\n" for mark, name in (("---", before), ("+++", after)))
    old, new = _as_utf8(old), _as_utf8(new)
    yield from _hunks(mask_bytes(old), mask_bytes(new)) if redact else _hunks(old, new)


def file_patch(
    old_path: str, old: bytes | None, new_path: str, new: bytes | None, modes: Modes, *, binary: bool
) -> Iterator[str]:
    """For `git apply`, which with `binary` can also remake a binary file.

    A diff in UTF-8 cannot match text in another encoding. That gets git's binary form, under its diff as a comment.
    """
    readable = file_diff(old_path, old, new_path, new, modes)
    sides = (old or b"", new or b"")
    if sides[0] == sides[1]:
        yield from readable
    elif any(map(is_binary, sides)):
        yield from _binary_patch(old_path, old, new_path, new, modes) if binary else readable
    elif all(map(_is_utf8, sides)):
        yield from readable
    else:
        yield from _prefixed("# ", readable)
        yield from _binary_patch(old_path, old, new_path, new, modes)


def text_comments(sides: Sides, old: bytes, new: bytes, notes: Iterable[str], *, redact: bool = False) -> str:
    """The diff of a binary document's texts, as comments. Whatever a reader takes for a line break, none ends early."""
    pieces = [_header(*sides), *(f"{note}\n" for note in notes)]
    room = _MOST_COMMENT_CHARACTERS
    for piece in _hunks(mask_bytes(old), mask_bytes(new)) if redact else _hunks(old, new):
        pieces.append(piece[:room])
        if (room := room - len(piece)) < 0:
            pieces.append("\nThe rest of the change to the text is left out, since it is long.\n")
            break
    text = _OTHER_LINE_BREAK.sub(lambda found: ascii(found[0])[1:-1], "".join(pieces))
    return "".join(_prefixed("# ", [text]))


def _header(old_path: str, old: bytes | None, new_path: str, new: bytes | None, modes: Modes) -> str:
    first = f"diff --git {_name('a/', old_path)} {_name('b/', new_path)}\n"
    old_mode, new_mode = ("100755" if executable else "100644" for executable in modes)
    if old is None:
        return f"{first}new file mode {new_mode}\n"
    if new is None:
        return f"{first}deleted file mode {old_mode}\n"
    if old_mode != new_mode:
        first += f"old mode {old_mode}\nnew mode {new_mode}\n"
    if old_path == new_path:
        return first
    return f"{first}rename from {_name('', old_path)}\nrename to {_name('', new_path)}\n"


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or all(_decoded(data, 0, len(data)))
    except UnicodeDecodeError:
        return False


def _as_utf8(data: bytes) -> bytes:
    return data if _is_utf8(data) else well_formed(decode(data)[0]).encode()


def _binary_patch(old_path: str, old: bytes | None, new_path: str, new: bytes | None, modes: Modes) -> Iterator[str]:
    yield _header(old_path, old, new_path, new, modes)
    yield f"index {_git_name(old)}..{_git_name(new)}\nGIT binary patch\nliteral {len(new or b'')}\n"
    packed = BytesIO(zlib.compress(new or b""))
    while piece := packed.read(1024 * len(_LENGTHS)):
        checkpoint()
        rows = (piece[start : start + len(_LENGTHS)] for start in range(0, len(piece), len(_LENGTHS)))
        yield "".join(f"{_LENGTHS[len(row) - 1]}{base64.b85encode(row, pad=True).decode()}\n" for row in rows)
    yield "\n"


def _git_name(data: bytes | None) -> str:
    if data is None:
        return "0" * 40
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _name(side: str, path: str) -> str:
    return '"' + side + path.replace('"', '\\"') + '"' if '"' in path else side + path


def _hunks(old: bytes, new: bytes) -> Iterator[str]:
    counted = old_line = new_line = 0  # An offset in `old`, and how many lines of each text come before it.
    for group in _groups(old, changed_blocks(old, new)):
        first, last = group[0], group[-1]
        start, stop = _lines_back(old, first.old_start), _lines_on(old, last.old_end, _CONTEXT)
        skipped = old.count(b"\n", counted, start)
        old_from, new_from = old_line + skipped, new_line + skipped
        new_start, new_stop = first.new_start - (first.old_start - start), last.new_end + (stop - last.old_end)
        old_line, new_line = old_from + _count(old, start, stop), new_from + _count(new, new_start, new_stop)
        yield f"@@ -{_range(old_from, old_line)} +{_range(new_from, new_line)} @@\n"
        for block in group:
            yield from _rows(" ", old, start, block.old_start)
            yield from _rows("-", old, block.old_start, block.old_end)
            yield from _rows("+", new, block.new_start, block.new_end)
            start = block.old_end
        yield from _rows(" ", old, start, stop)
        counted = stop


def _groups(old: bytes, blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Blocks whose context would touch share a hunk."""
    group: list[Block] = []
    for block in blocks:
        if group and block.old_start > _lines_on(old, group[-1].old_end, 2 * _CONTEXT):
            yield group
            group = []
        group.append(block)
    if group:
        yield group


def _lines_back(text: bytes, at: int) -> int:
    for _ in range(_CONTEXT):
        at = text.rfind(b"\n", 0, max(at - 1, 0)) + 1
    return at


def _lines_on(text: bytes, at: int, lines: int) -> int:
    for _ in range(lines):
        at = text.find(b"\n", at) + 1 or len(text)
    return at


def _count(text: bytes, start: int, end: int) -> int:
    return text.count(b"\n", start, end) + _lacks_newline(text, start, end)


def _lacks_newline(text: bytes, start: int, end: int) -> bool:
    return start < end and not text.endswith(b"\n", start, end)


def _rows(mark: str, text: bytes, start: int, end: int) -> Iterator[str]:
    yield from _prefixed(mark, _decoded(text, start, end))
    if _lacks_newline(text, start, end):
        yield "\n\\ No newline at end of file\n"


def _decoded(text: bytes, start: int, end: int) -> Iterator[str]:
    """In pieces, none of them empty."""
    pieces = (text[at : min(at + _PIECE_BYTES, end)] for at in range(start, end, _PIECE_BYTES))
    return codecs.iterdecode(pieces, "utf-8")


def _prefixed(mark: str, pieces: Iterable[str]) -> Iterator[str]:
    """The text of `pieces` with `mark` before each line. A piece may end inside a line."""
    starts_line = True
    for piece in pieces:
        checkpoint()
        yield mark * starts_line + piece[:-1].replace("\n", f"\n{mark}") + piece[-1]
        starts_line = piece.endswith("\n")


def _range(start: int, stop: int) -> str:
    return str(stop) if stop - start == 1 else f"{start + (stop > start)},{stop - start}"
