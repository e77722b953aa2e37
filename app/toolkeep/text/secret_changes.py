"""Compares two versions of a text, to find a change that would lose a masked secret or bring one into view."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from toolkeep.core.offload import checkpoint
from toolkeep.text.secrets import MASK, cover, covered, secret_spans

_MASK_LIKE = re.compile(re.escape(MASK) + rb"\**|\*+")
_PIECE_BYTES = 12  # A piece of a secret that is this long does not turn up by chance.


class Version:
    """The UTF-8 text of a file at one moment, and the secrets in it."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self._spans = [(start, end) for start, end in secret_spans(text) if text[start:end] != cover(end - start)]
        self.secrets = Counter(text[start:end] for start, end in self._spans)

    @cached_property
    def masked_lines(self) -> set[bytes]:
        """The lines that hold secrets, as a reader sees them."""
        return set(covered(self.text, self._spans).splitlines()).difference(self.text.splitlines())

    def lines(self) -> Counter[tuple[bytes, bytes]]:
        """Each line, beside a copy of it that has NUL in place of every masked byte."""
        blanked = covered(self.text, self._spans, bytes)
        return Counter(zip(self.text.splitlines(), blanked.splitlines(), strict=True))


def stores_mask(old: Version, new: Version) -> bool:
    """Whether `new` has a mask where `old` had a secret, or repeats a line of `old` in its masked form."""
    if not old.secrets:
        return False
    gained = Counter(_MASK_LIKE.findall(new.text)) - Counter(_MASK_LIKE.findall(old.text))
    if not gained:
        return False
    lost_masks = {cover(len(secret)) for secret in old.secrets - new.secrets}
    # A model that copies a long mask seldom gets the number of stars right.
    if lost_masks and any(mask.startswith(MASK) or mask in lost_masks for mask in gained):
        return True
    return not old.masked_lines.isdisjoint(new.text.splitlines())


def unmasks(old: Version, new: Version) -> bool:
    """Whether a reader of `new` would see a secret of `old`, or a part of one."""
    pieces = {piece for secret in old.secrets - new.secrets for piece in _pieces(secret)}
    if not pieces:
        return False
    before, after = old.lines(), new.lines()
    shown = _count_visible(pieces, after - before)
    return bool(shown and shown - _count_visible(pieces, before - after))


def _pieces(secret: bytes) -> list[bytes]:
    starts = range(0, len(secret) - _PIECE_BYTES, _PIECE_BYTES)
    return [*(secret[start : start + _PIECE_BYTES] for start in starts), secret[-_PIECE_BYTES:]]


def _count_visible(pieces: Collection[bytes], lines: Counter[tuple[bytes, bytes]]) -> Counter[bytes]:
    """How often each piece occurs with at least one of its bytes unmasked."""
    found: Counter[bytes] = Counter()
    lengths = set(map(len, pieces))
    for (line, blanked), times in lines.items():
        checkpoint()
        for length in lengths:
            for at in range(len(line) - length + 1):
                if line[at : at + length] in pieces and any(blanked[at : at + length]):
                    found[line[at : at + length]] += times
    return found
