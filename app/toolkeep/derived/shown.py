"""A file's text as tools show it, and the form in which a document's text is stored."""

import json
from dataclasses import dataclass
from typing import Self

from toolkeep.documents.extraction import Extraction, Flaw
from toolkeep.documents.kinds import Kind
from toolkeep.vfs.cache import Blob, Item

_OVERHEAD_BYTES = 600
_BYTES_PER_NUMBER = 40


@dataclass(slots=True)
class Shown(Item):
    text: bytes | None
    """UTF-8 with LF endings, and not masked. None for a binary file, and for a document that cannot be read."""
    kind: Kind | None = None
    """Set if the text was extracted, and so is not the file's own."""
    parts: tuple[int, ...] = ()
    """The line at which each page, slide or sheet starts."""
    scans: tuple[int, ...] = ()
    """The pages that are pictures, whose words are not in the text."""
    flaw: Flaw | None = None
    """Why nothing was extracted. If the flaw lasts and the document is text itself, `text` is its source."""
    has_source: bool = False
    """Whether the text was extracted from a file that is text itself, and so can be read raw and edited."""
    expires: float | None = None
    """When to try again after a flaw that may pass, by the monotonic clock."""

    @classmethod
    def of(cls, kind: Kind, extraction: Extraction, source: Blob | None) -> Self:
        """`source` is needed only for a document that is text."""
        text = source.text if source else None
        if flaw := extraction.flaw:
            return cls(text if flaw.is_lasting else None, flaw=flaw)
        return cls(extraction.text, kind, extraction.parts, extraction.scans, has_source=text is not None)

    @property
    def weight(self) -> int:
        return _OVERHEAD_BYTES + len(self.text or b"") + _BYTES_PER_NUMBER * (len(self.parts) + len(self.scans))

    @property
    def extraction(self) -> Extraction:
        return Extraction(flaw=self.flaw) if self.flaw else Extraction(self.text or b"", self.parts, self.scans)


def pack(extraction: Extraction, source_sha256: bytes, kind: Kind) -> bytes:
    """A line of JSON, and then the text. The line names its source, so no two documents share a blob."""
    head = {
        "source": [source_sha256.hex(), kind.name, kind.version],
        "parts": extraction.parts,
        "scans": extraction.scans,
        "flaw": extraction.flaw and extraction.flaw.cause,
    }
    return json.dumps(head).encode() + b"\n" + extraction.text


def unpack(data: bytes) -> Extraction:
    line, _, text = data.partition(b"\n")
    head = json.loads(line)
    return Extraction(text, tuple(head["parts"]), tuple(head["scans"]), Flaw(head["flaw"]) if head["flaw"] else None)
