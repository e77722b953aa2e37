"""Unified diffs in git's format."""

import base64
import hashlib
import string
import zlib
from collections.abc import Iterator

from rapidfuzz.distance import Indel, Levenshtein

from toolkeep.core.json_values import well_formed
from toolkeep.text.encoding import decode, is_binary
from toolkeep.text.secrets import mask_text

_CONTEXT = 3
_LENGTHS = string.ascii_uppercase + string.ascii_lowercase  # How a line of a binary patch says its 1 to 52 bytes.
_EXACT_CELLS = 100_000_000  # The shortest diff costs a bit of memory for each pair of lines.
_MOST_CHANGED_LINES = 5000

Block = tuple[int, int, int, int]
"""Lines `[a, b)` of the old text become lines `[c, d)` of the new."""


def file_diff(old_path: str, old: bytes | None, new_path: str, new: bytes | None, *, redact: bool = False) -> str:
    """For reading. None stands for a file that does not exist on that side."""
    if old == new and old_path == new_path:
        return ""
    header = _header(old_path, old, new_path, new)
    before = "/dev/null" if old is None else _name("a/", old_path)
    after = "/dev/null" if new is None else _name("b/", new_path)
    old, new = old or b"", new or b""
    if old == new:
        return header
    if is_binary(old) or is_binary(new):
        return f"{header}Binary files {before} and {after} differ\n"
    # A tab closes a name that has spaces, or patch programs would take part of it for a date.
    names = [f"{mark} {name}{chr(9) * (' ' in name)}\n" for mark, name in (("---", before), ("+++", after))]
    return "".join([header, *names, *_hunks(_lines(old, redact), _lines(new, redact))])


def file_patch(old_path: str, old: bytes | None, new_path: str, new: bytes | None, *, binary: bool) -> str:
    """For `git apply`, which with `binary` can also remake a binary file.

    A diff in UTF-8 cannot match text in another encoding. That gets git's binary form, under its diff as a comment.
    """
    readable = file_diff(old_path, old, new_path, new)
    sides = (old or b"", new or b"")
    if sides[0] == sides[1]:
        return readable
    if any(map(is_binary, sides)):
        return _binary_patch(old_path, old, new_path, new) if binary else readable
    if all(map(_is_utf8, sides)):
        return readable
    comment = "".join(f"# {line}\n" for line in readable.removesuffix("\n").split("\n"))
    return comment + _binary_patch(old_path, old, new_path, new)


def _header(old_path: str, old: bytes | None, new_path: str, new: bytes | None) -> str:
    first = f"diff --git {_name('a/', old_path)} {_name('b/', new_path)}\n"
    if old is None or new is None:
        return f"{first}{'new' if old is None else 'deleted'} file mode 100644\n"
    if old_path == new_path:
        return first
    return f"{first}rename from {_name('', old_path)}\nrename to {_name('', new_path)}\n"


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _binary_patch(old_path: str, old: bytes | None, new_path: str, new: bytes | None) -> str:
    packed = zlib.compress(new or b"")
    chunks = (packed[start : start + len(_LENGTHS)] for start in range(0, len(packed), len(_LENGTHS)))
    lines = "".join(f"{_LENGTHS[len(chunk) - 1]}{base64.b85encode(chunk, pad=True).decode()}\n" for chunk in chunks)
    index = f"index {_git_name(old)}..{_git_name(new)}\n"
    return f"{_header(old_path, old, new_path, new)}{index}GIT binary patch\nliteral {len(new or b'')}\n{lines}\n"


def _git_name(data: bytes | None) -> str:
    if data is None:
        return "0" * 40
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _name(side: str, path: str) -> str:
    return '"' + side + path.replace('"', '\\"') + '"' if '"' in path else side + path


def _lines(data: bytes, redact: bool) -> list[str]:
    text, encoding = decode(data)
    text = "\ufeff" * (encoding.name == "utf-8" and bool(encoding.bom)) + well_formed(
        mask_text(text) if redact else text
    )
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + ([f"{last}\n\\ No newline at end of file\n"] if last else [])


def _changed_blocks(old: list[str], new: list[str]) -> list[Block]:
    numbers: dict[str, int] = {}
    a, b = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in (old, new))
    if len(a) * len(b) <= _EXACT_CELLS:
        steps = Indel.opcodes(a, b)
    elif (distance := Levenshtein.distance(a, b, score_cutoff=_MOST_CHANGED_LINES)) <= _MOST_CHANGED_LINES:
        steps = Levenshtein.opcodes(a, b, score_hint=distance)
    else:
        return [(0, len(a), 0, len(b))]
    blocks: list[Block] = []
    for step in (step for step in steps if step.tag != "equal"):
        old_start, new_start = step.src_start, step.dest_start
        if blocks and blocks[-1][1] == old_start:
            old_start, _, new_start, _ = blocks.pop()
        blocks.append((old_start, step.src_end, new_start, step.dest_end))
    return blocks


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    groups: list[list[Block]] = []
    for block in _changed_blocks(old, new):
        if groups and block[0] - groups[-1][-1][1] <= 2 * _CONTEXT:
            groups[-1].append(block)
        else:
            groups.append([block])
    for group in groups:
        lead = min(_CONTEXT, group[0][0])
        trail = min(_CONTEXT, len(old) - group[-1][1])
        done, stop = group[0][0] - lead, group[-1][1] + trail
        yield f"@@ -{_range(done, stop)} +{_range(group[0][2] - lead, group[-1][3] + trail)} @@\n"
        for old_start, old_end, new_start, new_end in group:
            yield from (f" {line}" for line in old[done:old_start])
            yield from (f"-{line}" for line in old[old_start:old_end])
            yield from (f"+{line}" for line in new[new_start:new_end])
            done = old_end
        yield from (f" {line}" for line in old[done:stop])


def _range(start: int, stop: int) -> str:
    return str(stop) if stop - start == 1 else f"{start + (stop > start)},{stop - start}"
