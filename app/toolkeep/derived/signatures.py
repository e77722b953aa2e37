"""A text's signature: a bit set of its case-folded 4-grams. A text that lacks a gram lacks any literal with it.

A large text holds most common grams somewhere, so it also gets a bit set for each block, and a literal's grams must
then meet in one block.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from stringzilla import utf8_uncased_fold

from toolkeep.core.limits import KIB
from toolkeep.core.offload import checkpoint
from toolkeep.text.literals import AllOf, OneOf, Required
from toolkeep.text.secrets import secret_spans

VERSION = 1
"""Raise it whenever the same bytes would get another signature: after a change here, to decoding or to masking."""

Hashes = NDArray[np.uint64]
Positions = NDArray[np.intp]

_GRAM = 4
_LARGE_BYTES = 256 * KIB
_BLOCK_BYTES = 64 * KIB
_BLOCK_WIDTH = _BLOCK_BYTES // 16
_PIECE_BYTES = 32  # A literal is tested in pieces of this length, and blocks overlap by as much.
_MOST_PIECES = 4
_GRAMS_AT_ONCE = 4  # These rule out most files, which the later ones then need not visit.


class Signature(Struct, frozen=True, gc=False):
    bits: bytes
    blocks: bytes
    """The bit sets of a large text's blocks, one after another."""
    has_secrets: bool
    """If so, the bits say nothing of the masked text, and would tell what the masks hide."""
    gap: str | None
    """What the text lacks of its document, as the end of a sentence about the file."""


@dataclass(frozen=True, slots=True)
class Probe:
    """A `Required` in terms of grams. It needs all of its parts, or else one of them."""

    needs_all: bool
    parts: list["Probe | Hashes"]


def sign(text: bytes, gap: str | None = None) -> Signature:
    folded: bytes = utf8_uncased_fold(text)
    is_large = len(folded) > _LARGE_BYTES
    # A short text repeats little, so it needs more bits for each byte.
    width = len(folded) // 40 if is_large else len(folded) // 12 + min(len(folded) // 8, 96) + 1
    whole, blocks = np.zeros(width * 8, np.bool_), []
    step = _BLOCK_BYTES if is_large else _LARGE_BYTES
    for start in range(0, len(folded), step):
        checkpoint()
        hashes = _hashes(folded[start : start + step + _PIECE_BYTES])
        whole[_places(hashes, width)] = True
        if is_large:
            block = np.zeros(_BLOCK_WIDTH * 8, np.bool_)
            block[_places(hashes, _BLOCK_WIDTH)] = True
            blocks.append(_packed(block))
    return Signature(_packed(whole), b"".join(blocks), any(secret_spans(text)), gap)


def probe_for(required: Required) -> Probe | None:
    """None if no signature could rule a text out."""
    if isinstance(required, bytes):
        folded: bytes = utf8_uncased_fold(required)
        starts = range(0, len(folded) - _GRAM + 1, _PIECE_BYTES - _GRAM + 1)[:_MOST_PIECES]
        # Sorting also parts neighbouring grams, which tend to occur together.
        pieces: list[Probe | Hashes] = [np.unique(_hashes(folded[at : at + _PIECE_BYTES])) for at in starts]
        return Probe(True, pieces) if pieces else None
    probes = [probe_for(part) for part in required.parts]
    useful: list[Probe | Hashes] = [probe for probe in probes if probe]
    if not useful or (isinstance(required, OneOf) and len(useful) < len(probes)):
        return None
    return Probe(isinstance(required, AllOf), useful)


class SignatureTable:
    """Many signatures in a few arrays, so that a probe tests them all at once. It never changes."""

    def __init__(self, signatures: Sequence[Signature]) -> None:
        bits = [each.bits for each in signatures]
        self._blocks = [each.blocks for each in signatures]
        self.gaps = [each.gap for each in signatures]
        self._bits = b"".join(bits)
        self._widths = np.fromiter(map(len, bits), np.intp)
        self._starts = np.cumsum(self._widths) - self._widths
        self._is_large = np.fromiter(map(bool, self._blocks), np.bool_)
        self.has_secrets = np.array([each.has_secrets for each in signatures], np.bool_)
        self.has_gap = np.fromiter(map(bool, self.gaps), np.bool_)
        self.size = len(self._bits) + sum(map(len, self._blocks))

    def signatures(self) -> list[Signature]:
        spans = zip(self._starts.tolist(), (self._starts + self._widths).tolist(), strict=True)
        bits = (self._bits[start:end] for start, end in spans)
        return list(map(Signature, bits, self._blocks, self.has_secrets.tolist(), self.gaps))

    def passing(self, probe: Probe | Hashes, among: Positions) -> Positions:
        """The positions, among these, of the texts that may hold what the probe asks for."""
        checkpoint()
        if not len(among):
            return among
        if not isinstance(probe, Probe):
            return self._holding(probe, among)
        if not probe.needs_all and len(probe.parts) > 1:
            return np.unique(np.concatenate([self.passing(part, among) for part in probe.parts]))
        for part in probe.parts:
            among = self.passing(part, among)
        return among

    def _holding(self, hashes: Hashes, among: Positions) -> Positions:
        bits = np.frombuffer(self._bits, np.uint8)
        for some in (hashes[:_GRAMS_AT_ONCE], hashes[_GRAMS_AT_ONCE:]):
            places = _places(some[:, None], self._widths[among].view(np.uint64))
            among = among[(bits[self._starts[among] + (places >> 3)] >> (places & 7) & 1).all(axis=0)]
        if not (large := np.flatnonzero(self._is_large[among])).size:
            return among
        places = _places(hashes, _BLOCK_WIDTH)
        columns, masks = places >> 3, (1 << (places & 7)).astype(np.uint8)

        def meet_in_a_block(blocks: bytes) -> bool:
            rows = np.frombuffer(blocks, np.uint8).reshape(-1, _BLOCK_WIDTH)
            return bool((rows[:, columns] & masks).all(axis=1).any())

        return np.delete(among, [index for index in large if not meet_in_a_block(self._blocks[among[index]])])


def _hashes(folded: bytes) -> Hashes:
    """32 bits for the gram at each position."""
    grams = np.ndarray((max(len(folded) - _GRAM + 1, 0),), "<u4", folded, strides=(1,))
    hashes: Hashes = grams * np.uint64(0x9E3779B97F4A7C15)
    hashes >>= np.uint64(32)
    return hashes


def _places(hashes: Hashes, width: int | Hashes) -> Positions:
    """Spreads hashes evenly over the bits of `width` bytes."""
    places = hashes * width
    places >>= np.uint64(32 - 3)
    return places.view(np.intp)


def _packed(flags: NDArray[np.bool_]) -> bytes:
    return np.packbits(flags, bitorder="little").tobytes()
