"""What the service can ask about a document. To cancel a request is to kill its worker.

A document may have taken control of its parser, so an answer is checked like any input from outside.
"""

import codecs
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from toolkeep.core.limits import MIB
from toolkeep.core.offload import offload
from toolkeep.documents import workers
from toolkeep.documents.bounds import Bounds
from toolkeep.documents.extraction import Extraction, Picture, Unreadable
from toolkeep.documents.kinds import Kind
from toolkeep.text.images import MOST_BYTES

_USUAL = Bounds()
_NONSENSE = "is damaged: its parser's answer makes no sense"
_PICTURE_TYPES = {b"\x89PN": "image/png", b"\xff\xd8\xff": "image/jpeg"}


class _Answer(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    flaw: str | None = Field(None, pattern="^[ -~]{1,200}$")
    parts: tuple[PositiveInt, ...] = ()
    scans: tuple[PositiveInt, ...] = ()
    sizes: tuple[PositiveInt, ...] = ()
    pages: int = Field(0, ge=0, lt=2**31)
    is_encrypted: bool = False


async def extract(tenant: str, kind: Kind, data: bytes, bounds: Bounds = _USUAL) -> Extraction:
    """A file that cannot be read gives a flaw and no text."""
    try:
        answer, text = await _ask(tenant, {"do": "extract", "kind": kind.name}, data, bounds)
        return await offload(len(text), _checked, answer, text)
    except Unreadable as error:
        return Extraction(flaw=error.flaw)


async def draw_pages(tenant: str, data: bytes, pages: Sequence[int], bounds: Bounds = _USUAL) -> list[Picture]:
    """A PDF's pages, counting from 1, as pictures that any model takes. Raises `Unreadable`."""
    answer, body = await _ask(tenant, {"do": "draw", "pages": list(pages)}, data, bounds)
    if len(answer.sizes) != len(pages) or sum(answer.sizes) != len(body):
        raise Unreadable(_NONSENSE)
    pictures = [body[start:end] for start, end in pairwise(accumulate(answer.sizes, initial=0))]
    if any(len(each) > MOST_BYTES or each[:3] not in _PICTURE_TYPES for each in pictures):
        raise Unreadable(_NONSENSE)
    return [Picture(page, _PICTURE_TYPES[each[:3]], each) for page, each in zip(pages, pictures, strict=True)]


async def inspect_pdf(tenant: str, data: bytes, bounds: Bounds = _USUAL) -> tuple[int, bool]:
    """Opens every page. Returns their number, and whether the PDF is encrypted. Raises `Unreadable`."""
    answer, _ = await _ask(tenant, {"do": "inspect"}, data, bounds)
    return answer.pages, answer.is_encrypted


async def _ask(tenant: str, task: dict[str, Any], data: bytes, bounds: Bounds) -> tuple[_Answer, bytes]:
    if not data:
        raise Unreadable("is empty")
    head, body = await workers.run(tenant, task, data, bounds)
    try:
        answer = _Answer.model_validate_json(head)
    except ValidationError:
        raise Unreadable(_NONSENSE) from None
    if answer.flaw:
        raise Unreadable(answer.flaw)
    return answer, body


def _checked(answer: _Answer, text: bytes) -> Extraction:
    is_sound = (
        text[-1:] in (b"", b"\n")
        and b"\0" not in text
        and b"\r" not in text
        and _is_utf8(text)
        and _rise_to(answer.parts, text.count(b"\n"))
        and _rise_to(answer.scans, len(answer.parts))
    )
    if not is_sound:
        raise Unreadable(_NONSENSE)
    return Extraction(text, answer.parts, answer.scans)


def _rise_to(numbers: Sequence[int], most: int) -> bool:
    return all(first < second for first, second in pairwise([*numbers, most + 1]))


def _is_utf8(text: bytes) -> bool:
    """In pieces, since as one `str` it could take four times its size."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(text), MIB):
            decoder.decode(text[start : start + MIB])
    except UnicodeDecodeError:
        return False
    return True
