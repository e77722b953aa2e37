"""Times as callers send them."""

import re
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

_LOST_PLUS = re.compile(r"(?<=\d:\d\d)(\.\d+)? (?=\d\d:\d\d$)")


def _with_plus(value: object) -> object:
    """In a query string, the + of an offset arrives as a space unless it was escaped."""
    return _LOST_PLUS.sub(r"\1+", value) if isinstance(value, str) else value


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is out of range") from None


Moment = Annotated[datetime, Field(strict=False), BeforeValidator(_with_plus), AfterValidator(_in_utc)]
"""RFC 3339. A time without an offset is in UTC."""
