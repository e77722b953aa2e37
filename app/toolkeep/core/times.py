"""Times as callers send them."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

_LOST_PLUS = re.compile(r"(?<=\d:\d\d)(\.\d+)? (?=\d\d:\d\d$)")
_SPAN = re.compile(r"([0-9]{1,9}) ?(s|sec|second|m|min|minute|h|hour|d|day|w|week)(?:(?<=[a-z]{3})s)?(?: ago)?")
SPAN_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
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
            return now - timedelta(**{SPAN_UNITS[span[2][0]]: int(span[1])})
        except OverflowError:
            raise ValueError("is out of range") from None
    return now if words == "now" else named_day(words, now) or value.strip()


def named_day(words: str, now: datetime) -> datetime | None:
    """`today` or `yesterday`, perhaps with a time such as `14:30`, on the clock of `now`. Raises `ValueError`."""
    if not (day := _DAY.fullmatch(words)):
        return None
    today = now.replace(hour=int(day[2] or 0), minute=int(day[3] or 0), second=0, microsecond=0, fold=0)
    return today - timedelta(days=day[1] == "yesterday")


Moment = Annotated[datetime, Field(strict=False), BeforeValidator(_with_plus), AfterValidator(_in_utc)]
"""RFC 3339. A time without an offset is in UTC."""

SearchMoment = Annotated[Moment, BeforeValidator(_from_words), WithJsonSchema({"type": "string"})]
"""Also a span back from now, such as `15m` or `2 days ago`, or `now`, `today`, `yesterday` or `yesterday 14:30`."""
