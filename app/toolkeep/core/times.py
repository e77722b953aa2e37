"""Times as callers send them."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

_LOST_PLUS = re.compile(r"(?<=\d:\d\d)(\.\d+)? (?=\d\d:\d\d$)")
_SPAN = re.compile(r"([0-9]{1,9}) ?(s|sec|second|m|min|minute|h|hour|d|day|w|week)(?:(?<=[a-z]{3})s)?(?: ago)?")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DAY = re.compile(r"(today|yesterday)(?: ([0-9]{1,2}):([0-9]{2}))?")


def _with_plus(value: object) -> object:
    """In a query string, the + of an offset arrives as a space unless it was escaped."""
    return _LOST_PLUS.sub(r"\1+", value) if isinstance(value, str) else value


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is out of range") from None


def _from_words(value: object) -> object:
    if not isinstance(value, str):
        return value
    words, now = " ".join(value.lower().split()), datetime.now(UTC)
    if span := _SPAN.fullmatch(words):
        try:
            return now - timedelta(**{_UNITS[span[2][0]]: int(span[1])})
        except OverflowError:
            raise ValueError("is out of range") from None
    if day := _DAY.fullmatch(words):
        today = now.replace(hour=int(day[2] or 0), minute=int(day[3] or 0), second=0, microsecond=0)
        return today - timedelta(days=day[1] == "yesterday")
    return now if words == "now" else value.strip()


Moment = Annotated[datetime, Field(strict=False), BeforeValidator(_with_plus), AfterValidator(_in_utc)]
"""RFC 3339. A time without an offset is in UTC."""

SearchMoment = Annotated[Moment, BeforeValidator(_from_words), WithJsonSchema({"type": "string"})]
"""Also a span back from now, such as `15m` or `2 days ago`, or `now`, `today`, `yesterday` or `yesterday 14:30`."""
