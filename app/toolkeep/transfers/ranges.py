"""Reads a `Range` header (RFC 9110, section 14)."""

import re

from toolkeep.core.errors import ToolError

_RANGE = re.compile(r"([0-9]*)-([0-9]*)")
_MOST_RANGES = 32
_MOST_DIGITS = 19  # No file is this large, and Python refuses to convert a very long number.


def wanted_ranges(header: str, size: int) -> list[range] | None:
    """The parts of a file to send, in the order asked for. None stands for all of it.

    A header that is malformed, has too many ranges or has another unit is ignored, as the RFC allows.
    """
    unit, _, listed = header.partition("=")
    written = [each for item in listed.split(",") if (each := item.strip(" \t"))]
    if unit.lower() != "bytes" or not 0 < len(written) <= _MOST_RANGES:
        return None
    parts = []
    for each in written:
        if not (found := _RANGE.fullmatch(each)) or each == "-":
            return None
        first, last = (_number(digits) if digits else None for digits in found.groups())
        if first is not None:
            if last is not None and last < first:
                return None
            parts.append(range(first, size if last is None else min(last + 1, size)))
        elif last:
            if size == 0:  # The end of an empty file can be had, but no Content-Range can name it.
                return None
            parts.append(range(max(size - last, 0), size))
    if not any(parts):
        message = f"The range selects none of the file's {size} bytes."
        raise ToolError("range_not_satisfiable", message, kind="validation")
    return _merged([part for part in parts if part])


def _number(digits: str) -> int:
    return int(digits.lstrip("0")[:_MOST_DIGITS] or 0)


def _merged(parts: list[range]) -> list[range]:
    """Joins those that touch, so that no byte is sent twice."""
    joined: list[range] = []
    for part in sorted(parts, key=lambda each: each.start):
        if joined and part.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, part.stop))
        else:
            joined.append(part)
    return list(dict.fromkeys(whole for part in parts for whole in joined if part.start in whole))
