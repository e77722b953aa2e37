"""One page of a list, and cursors that name the last item seen."""

import base64
from collections.abc import Callable, Sequence
from typing import Generic, Self, TypeVar
from uuid import UUID

from pydantic import BaseModel, Field

from toolkeep.core.errors import RequestError
from toolkeep.core.ids import parse_id, require_storable

T = TypeVar("T")

_MARK = "after:"


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_cursor: str | None = Field(description="Send it as `cursor` for the next page. Null on the last.")

    @classmethod
    def of(cls, items: Sequence[T], limit: int, cursor_after: Callable[[T], str]) -> Self:
        """`items` was fetched with room for one more than `limit`, which shows whether a page follows."""
        return cls(
            items=list(items[:limit]), next_cursor=cursor_after(items[limit - 1]) if len(items) > limit else None
        )


class BadCursor(RequestError):
    def __init__(self) -> None:
        super().__init__(422, "invalid_cursor", "cursor: send the next_cursor of an earlier page, unchanged.")


def name_cursor(name: str) -> str:
    return base64.urlsafe_b64encode((_MARK + name).encode()).decode().rstrip("=")


def name_after(cursor: str | None) -> str:
    """The name in a `name_cursor`, or the empty string, which sorts before every name."""
    if not cursor:
        return ""
    try:
        text = require_storable(base64.urlsafe_b64decode(cursor + "==").decode())
    except ValueError:
        raise BadCursor from None
    if not text.startswith(_MARK):
        raise BadCursor
    return text.removeprefix(_MARK)


def id_after(cursor: str | None) -> UUID | None:
    """The ID in a `name_cursor`, or None for the first page."""
    if not cursor:
        return None
    if (found := parse_id(name_after(cursor))) is None:
        raise BadCursor
    return found
