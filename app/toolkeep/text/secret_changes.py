"""Compares two versions of a text, to find a change that would lose a masked secret or bring one into view."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from toolkeep.core.offload import checkpoint
from toolkeep.text.secrets import MASK, cover, covered, secret_spans

_MASK_LIKE = re.compile(re.escape(MASK) + rb"\**|\*+")
_LINE = re.compile(rb"[^\r\n]+")
_PIECE_BYTES = 8  # A piece of a secret that is this long does not turn up by chance.
_VENDOR_PREFIX_BYTES = 13  # A long token starts with text such as `sk-ant-api03-`, which is no secret.
_FEW_PIECES = 1000  # Up to here, a search for each piece is quicker than one pass in Python.


class Version:
    """The UTF-8 text of a file at one moment, and the secrets in it."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self._spans = [(start, end) for start, end in secret_spans(text) if text[start:end] != cover(end - start)]
        self.secrets = Counter(text[start:end] for start, end in self._spans)

    def masked_lines(self) -> set[bytes]:
        """The lines that hold secrets, as a reader sees them."""
        pairs = zip(lines_of(self.text), lines_of(covered(self.text, self._spans)), strict=True)
        return {shown for line, shown in pairs if shown != line}

    def blanked(self) -> bytes:
        """The text with NUL in place of every masked byte."""
        return covered(self.text, self._spans, bytes)


def lines_of(text: bytes) -> Iterator[bytes]:
    """Those that are not empty, one at a time."""
    return (line[0] for line in _LINE.finditer(text))


def stores_mask(old: Version, new: Version) -> bool:
    """Whether `new` has a mask where `old` had a secret, or repeats a line of `old` in its masked form."""
    gained = Counter(_MASK_LIKE.findall(new.text)) - Counter(_MASK_LIKE.findall(old.text))
    if not gained:
        return False
    lost_masks = {cover(len(secret)) for secret in old.secrets - new.secrets}
    # A model that copies a long mask seldom gets the number of stars right.
    if lost_masks and any(mask.startswith(MASK) or mask in lost_masks for mask in gained):
        return True
    return not old.masked_lines().isdisjoint(lines_of(new.text))


def unmasks(old: Version, new: Version) -> bool:
    """Whether a reader of `new` would see a secret of `old`, or a part of one."""
    pieces = {piece for secret in old.secrets - new.secrets for piece in _pieces(secret)}
    if not pieces:
        return False
    shown = _count_visible(pieces, new)
    return bool(shown and shown - _count_visible(shown, old))


def _pieces(secret: bytes) -> list[bytes]:
    """Overlapping, so that an edit inside the secret leaves some of them whole."""
    first = _VENDOR_PREFIX_BYTES if len(secret) > 3 * _VENDOR_PREFIX_BYTES else 0
    starts = range(first, len(secret) - _PIECE_BYTES, _PIECE_BYTES // 2)
    return [*(secret[start : start + _PIECE_BYTES] for start in starts), secret[-_PIECE_BYTES:]]


def _count_visible(pieces: Collection[bytes], version: Version) -> Counter[bytes]:
    """How often each piece occurs with at least one of its bytes unmasked."""
    text, found = version.text, Counter[bytes]()
    blanked = version.blanked()
    for at, piece in _occurrences(pieces, text):
        if any(blanked[at : at + len(piece)]):
            found[piece] += 1
    return found


def _occurrences(pieces: Collection[bytes], text: bytes) -> Iterator[tuple[int, bytes]]:
    if len(pieces) <= _FEW_PIECES:
        for piece in pieces:
            checkpoint()
            at = -1
            while (at := text.find(piece, at + 1)) != -1:
                yield at, piece
        return
    lengths = set(map(len, pieces))
    for at in range(len(text)):
        checkpoint()
        yield from ((at, piece) for length in lengths if (piece := text[at : at + length]) in pieces)
