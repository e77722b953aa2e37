"""Aligns two texts for a merge, by their landmarks: the lines that each has exactly once.

The shortest diff can pair one record's repeated lines with another record's. That is harmless in a patch, but a merge
would put the other side's edit in the wrong record.
"""

from bisect import bisect_left
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from zlib import crc32

from toolkeep.core.offload import checkpoint
from toolkeep.text.differing_lines import MOST_BLOCKS, Block, changed_blocks

_MOST_LANDMARKS = 50_000
_LINES_PER_CHECKPOINT = 100_000
_REPEATED = -1


def aligned_blocks(old: bytes, new: bytes) -> list[Block]:
    """In order. Past `MOST_BLOCKS`, the last one takes in all that follow."""
    blocks = list(islice(_between_landmarks(old, new), MOST_BLOCKS))
    if len(blocks) == MOST_BLOCKS:
        blocks[-1] = blocks[-1]._replace(old_end=len(old), new_end=len(new))
    return blocks


def _between_landmarks(old: bytes, new: bytes, *, may_look_closer: bool = True) -> Iterator[Block]:
    """A long text is first cut at a sample of its landmarks, and then each part that differs at its own."""
    one_in = 1 + max(old.count(b"\n"), new.count(b"\n")) // _MOST_LANDMARKS
    in_old, in_new = _places(old, one_in), _places(new, one_in)
    pairs = [(at, in_new[line], len(line)) for line, at in in_old.items() if line in in_new]
    i = j = 0
    for old_at, new_at, size in [*_most_in_order(pairs), (len(old), len(new), 0)]:
        if (before := old[i:old_at]) != (after := new[j:new_at]):
            if one_in > 1 and may_look_closer:
                blocks = _between_landmarks(before, after, may_look_closer=False)
            else:
                blocks = changed_blocks(before, after)
            yield from (Block(i + a, i + b, j + c, j + d) for a, b, c, d in blocks)
        i, j = old_at + size, new_at + size


def _places(text: bytes, one_in: int) -> dict[bytes, int]:
    """The offset of each line that occurs once. The sample goes by content, so it is the same in both texts."""
    found: dict[bytes, int] = {}
    stream, at = BytesIO(text), 0
    while at < len(text):
        checkpoint()
        for line in islice(stream, _LINES_PER_CHECKPOINT):
            if not crc32(line) % one_in:
                found[line] = _REPEATED if line in found else at
            at += len(line)
    return {line: at for line, at in found.items() if at != _REPEATED}


def _most_in_order(pairs: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """`pairs` are in the old text's order. This leaves out the fewest so that they are in the new text's too."""
    ends: list[int] = []  # For each length, the earliest place in the new text at which such a chain ends.
    lengths = []
    for _, new_at, _ in pairs:
        lengths.append(length := bisect_left(ends, new_at))
        ends[length : length + 1] = [new_at]
    chain: list[tuple[int, int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]
