"""Names that people choose, and internal IDs that are never reused."""

import os
import re
import time
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, StringConstraints

NAME_PATTERN = r"[a-z0-9][a-z0-9_-]{0,62}"
_NAME = re.compile(NAME_PATTERN)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_FREE_BITS = ~(0xF << 76 | 0x3 << 62)
_VERSION_AND_VARIANT = 0x7 << 76 | 0x2 << 62


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def require_storable(text: str) -> str:
    """Postgres `text` holds neither NUL nor a lone surrogate."""
    if ("\0" in text or not text.isascii()) and _UNSTORABLE.search(text):
        raise ValueError("must not contain NUL or half of a surrogate pair")
    return text


Name = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$")]
Storable = Annotated[str, AfterValidator(require_storable)]
ShortText = Annotated[str, StringConstraints(max_length=200), AfterValidator(require_storable)]
Subject = Annotated[str, StringConstraints(min_length=1, max_length=255), AfterValidator(require_storable)]
LabelName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]


def new_id() -> UUID:
    """A version 7 UUID: ordered by time, so indexes grow at one end, and silent about other tenants."""
    return UUID(int=_new_number())


def new_hex_id() -> str:
    return f"{_new_number():032x}"


def _new_number() -> int:
    bits = (time.time_ns() // 1_000_000) << 80 | int.from_bytes(os.urandom(10))
    return bits & _FREE_BITS | _VERSION_AND_VARIANT


def first_id_at(seconds: float) -> UUID:
    """Every ID that was made before this Unix time is lower."""
    return UUID(int=max(0, int(seconds * 1000)) << 80)


def parse_id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None
