"""Joins two sets of changes to one text, by line. The result keeps the encoding, the BOM and the line endings.

The merge libraries that report conflicts are copyleft (`merge3`, libgit2), so the step that joins two alignments is
ours. A test holds it against `git merge-file`.
"""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from typing import Literal, NamedTuple, TypeVar

from toolkeep.core.offload import checkpoint
from toolkeep.text.differing_lines import Block
from toolkeep.text.encoding import Encoding, decode
from toolkeep.text.landmarks import aligned_blocks

T = TypeVar("T")

Side = Literal["ours", "theirs"]

_SAMPLED_LINES = 10_000


class MergedText(NamedTuple):
    data: bytes
    is_clean: bool
    """If false, both sides changed the same or neighbouring lines, and the favoured side's were taken."""


def pick(base: T, ours: T, theirs: T) -> T:
    """The value of the side that changed it, or ours if both did."""
    return theirs if ours == base else ours


def all_differ(base: object, ours: object, theirs: object) -> bool:
    return base != ours != theirs != base


def merge_text(base: bytes, ours: bytes, theirs: bytes, favoured: Side) -> MergedText | None:
    """None if no encoding can be trusted to hold both sides' text."""
    files = base, ours, theirs
    encodings = [decode(data)[1] for data in files]
    names = [
        "ascii" if each == Encoding() and data.isascii() else each.name
        for data, each in zip(files, encodings, strict=True)
    ]
    bodies = [data.removeprefix(each.bom) for data, each in zip(files, encodings, strict=True)]
    if not _was_converted(bodies, names):
        merged = _with_any_endings(bodies, favoured)
        return merged._replace(data=pick(*(each.bom for each in encodings)) + merged.data)
    # ASCII that gains an accent in UTF-8 changes its name, but not its encoding.
    if all_differ(*names) and (all_differ(*encodings) or not all(each.is_unicode for each in encodings)):
        return None
    target = pick(*encodings)
    try:
        texts = [each.decode(data) for data, each in zip(files, encodings, strict=True)]
        if tuple(each.bom + each.encode_part(text) for text, each in zip(texts, encodings, strict=True)) != files:
            return None
        merged = _with_any_endings([text.encode() for text in texts], favoured)
    except UnicodeError:
        return None
    text = merged.data.decode()
    return merged._replace(data=target.bom + target.encode_part(text)) if target.holds(text) else None


def _was_converted(bodies: list[bytes], names: list[str]) -> bool:
    """A legacy encoding's name is a guess, which an edit can change: one stray byte makes UTF-8 look like one."""
    if set(names) <= {"ascii", "utf-8"} or not any(name.startswith("utf-") for name in names):
        return False
    if any(name.startswith("utf-16") for name in names):
        return True
    base, *sides = (set(islice((x for x in BytesIO(body) if not x.isascii()), _SAMPLED_LINES)) for body in bodies)
    return any(
        name not in ("ascii", names[0]) and base.isdisjoint(side) for name, side in zip(names[1:], sides, strict=True)
    )


def _with_any_endings(texts: list[bytes], favoured: Side) -> MergedText:
    """If one side converted all line endings, that counts as one change, and not as a change to each line."""
    base, ours, theirs = texts
    used = [_endings(text) for text in texts]
    if any(len(each) > 1 for each in used):
        return _merge_lines(base, ours, theirs, favoured)
    usual = next((each[0] for each in used if each), b"\n")
    endings = [each[0] if each else usual for each in used]
    base, ours, theirs = (text.replace(ending, b"\n") for text, ending in zip(texts, endings, strict=True))
    merged = _merge_lines(base, ours, theirs, favoured)
    return merged._replace(data=merged.data.replace(b"\n", pick(*endings)))


def _endings(text: bytes) -> list[bytes]:
    pairs = text.count(b"\r\n")
    counts = {b"\r\n": pairs, b"\n": text.count(b"\n") - pairs, b"\r": text.count(b"\r") - pairs}
    return [ending for ending, count in counts.items() if count]


def _merge_lines(base: bytes, ours: bytes, theirs: bytes, favoured: Side) -> MergedText:
    texts: dict[Side, bytes] = {"ours": ours, "theirs": theirs}
    blocks = sorted((block, side) for side, text in texts.items() for block in _aligned(base, text))
    pieces, done, is_clean = [], 0, True
    for start, end, group in _touching(blocks):
        versions = {
            side: texts[side][own[0].new_start - (own[0].old_start - start) : own[-1].new_end + (end - own[-1].old_end)]
            for side, own in group.items()
        }
        changed = set(versions.values()) - {base[start:end]}
        is_clean &= len(changed) < 2
        pieces += [base[done:start], versions[favoured] if len(changed) == 2 else next(iter(changed), base[start:end])]
        done = end
    return MergedText(b"".join([*pieces, base[done:]]), is_clean)


def _touching(blocks: Iterable[tuple[Block, Side]]) -> Iterator[tuple[int, int, dict[Side, list[Block]]]]:
    """Runs of blocks with no unchanged line between them, each with its start and end in the base."""
    start = end = 0
    group: dict[Side, list[Block]] = {}
    for block, side in blocks:
        if group and block.old_start > end:
            yield start, end, group
            group = {}
        if not group:
            start = block.old_start
        end = max(end, block.old_end)
        group.setdefault(side, []).append(block)
    if group:
        yield start, end, group


def _aligned(old: bytes, new: bytes) -> list[Block]:
    """Among repeated lines, an insertion or a deletion could be at several places.

    Each joins a neighbouring change if it can reach one, and otherwise takes the last place, as in git. So a change
    that both sides made is found at the same place in both, and is not applied twice.
    """
    waiting = aligned_blocks(old, new)[::-1]
    placed: list[Block] = []
    while waiting:
        checkpoint()
        block = _slid_up(old, new, waiting.pop(), placed[-1].old_end if placed else 0)
        if placed and placed[-1].old_end == block.old_start:
            earlier = placed.pop()
            waiting.append(block._replace(old_start=earlier.old_start, new_start=earlier.new_start))
            continue
        block = _slid_down(old, new, block, waiting[-1].old_start if waiting else len(old))
        if waiting and waiting[-1].old_start == block.old_end:
            waiting[-1] = waiting[-1]._replace(old_start=block.old_start, new_start=block.new_start)
        else:
            placed.append(block)
    return placed


def _one_sided(old: bytes, new: bytes, block: Block) -> tuple[bytes, int, int] | None:
    """For a plain insertion or deletion, the text that has the lines, and where."""
    if block.old_start == block.old_end:
        return new, block.new_start, block.new_end
    return (old, block.old_start, block.old_end) if block.new_start == block.new_end else None


def _slid_up(old: bytes, new: bytes, block: Block, limit: int) -> Block:
    if (found := _one_sided(old, new, block)) is None:
        return block
    (text, start, end), by = found, 0
    while block.old_start - by > limit:
        line = text[text.rfind(b"\n", 0, end - by - 1) + 1 : end - by]
        if line != text[text.rfind(b"\n", 0, start - by - 1) + 1 : start - by]:
            break
        by += len(line)
    return Block(*(offset - by for offset in block))


def _slid_down(old: bytes, new: bytes, block: Block, limit: int) -> Block:
    if (found := _one_sided(old, new, block)) is None:
        return block
    (text, start, end), by = found, 0
    while block.old_end + by < limit:
        line = text[start + by : text.find(b"\n", start + by) + 1]
        if not (line and text.startswith(line, end + by)):
            break
        by += len(line)
    return Block(*(offset + by for offset in block))
