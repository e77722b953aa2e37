"""A string field that may be tens of megabytes, such as a diff.

As a `str` it could take four bytes a character, and a response would copy it several times. So it is held once, as
the bytes of its JSON spelling, and those are sent a piece at a time.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from secrets import token_hex
from typing import Any, Self

from pydantic import BaseModel
from pydantic_core import core_schema

from toolkeep.core.json_values import dump_json

_PIECE_BYTES = 256 * 1024
# The first of a run of backslashes starts an escape. The second half of a surrogate pair stays with the first.
_ESCAPE_START = re.compile(rb"(?<!\\)\\(?!u[dD][c-fC-F])")


def escaped(text: str) -> bytes:
    """The text as JSON spells it between its quotes."""
    return dump_json(text)[1:-1]


@dataclass(frozen=True, slots=True)
class LongText:
    spelling: bytes | memoryview = b""
    """As `escaped` returns it."""

    @classmethod
    def of(cls, pieces: Iterable[str]) -> Self:
        spelling = BytesIO()
        spelling.writelines(map(escaped, pieces))
        return cls(spelling.getvalue())

    def __str__(self) -> str:
        return "".join(self.pieces())

    def pieces(self) -> Iterator[str]:
        """The text, in pieces of about 256 KiB. A longer line makes a longer piece."""
        start = 0
        while start < len(self.spelling):
            cut = _ESCAPE_START.search(self.spelling, start + _PIECE_BYTES)
            end = cut.start() if cut else len(self.spelling)
            yield json.loads(b"".join([b'"', self.spelling[start:end], b'"']))
            start = end

    def lines(self) -> Iterator[str]:
        """Each line, without its LF."""
        unfinished: list[str] = []
        for piece in self.pieces():
            *ended, rest = piece.split("\n")
            if ended:
                ended[0], unfinished = "".join([*unfinished, ended[0]]), []
            yield from ended
            unfinished.append(rest)
        if last := "".join(unfinished):
            yield last

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        text = core_schema.str_schema()
        return core_schema.json_or_python_schema(
            json_schema=core_schema.no_info_after_validator_function(lambda given: cls.of([given]), text),
            python_schema=core_schema.is_instance_schema(cls),
            serialization=core_schema.plain_serializer_function_ser_schema(
                _serialize, info_arg=True, return_schema=text
            ),
        )


def json_pieces(model: BaseModel) -> Iterator[memoryview]:
    """The model's JSON, with no copy made of any `LongText` in it."""
    set_aside: list[LongText] = []
    placeholder = token_hex(16)
    frame = model.model_dump_json(by_alias=True, context=(placeholder, set_aside)).encode()
    for around, text in zip(frame.split(placeholder.encode()), [*set_aside, LongText()], strict=True):
        yield memoryview(around)
        spelling = memoryview(text.spelling)
        yield from (spelling[at : at + _PIECE_BYTES] for at in range(0, len(spelling), _PIECE_BYTES))


def _serialize(text: LongText, info: core_schema.SerializationInfo[Any]) -> str:
    if info.context is None or len(text.spelling) < _PIECE_BYTES:
        return str(text)
    placeholder, set_aside = info.context
    set_aside.append(text)
    return str(placeholder)
