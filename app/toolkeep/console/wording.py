"""Values as people read them."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup, escape

SIZE_UNITS = {"TiB": 1024**4, "GiB": 1024**3, "MiB": 1024**2, "KiB": 1024}

# Scripts and emoji need one or two of these in a row. A longer run can only hide a message.
_JOINER = "[\u200c\u200d\ufe0e\ufe0f]"
# What would be invisible or would reorder its neighbours.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u200e\u200f\u2028-\u202e"
    "\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0d\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    f"\U000e0000-\U000e0fff]|{_JOINER}(?<={_JOINER}{{3}})"
)
_DURATION_UNITS = {"h": 3_600_000, "min": 60_000, "s": 1000}
_SPANS = ((86400, "d"), (3600, "h"), (60, "min"))


def plain(value: Any) -> Any:
    """Every value that a template prints passes through here, before it is escaped."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return _UNSEEN.sub(lambda found: "⟨CR⟩" if found[0] == "\r" else f"⟨U+{ord(found[0]):04X}⟩", value)
    return "" if value is None else value


def verbatim(text: str) -> Markup:
    """For a form's field, which must send back what it was given."""
    return escape(text.encode(errors="replace").decode())


def line(text: str | None, most: int = 300) -> str:
    text = text or ""
    return (text[:most] + "…" * (len(text) > most)).replace("\n", "↵").replace("\t", "⇥")


def prose(text: str | None) -> Markup:
    """Our own descriptions, whose only markup is `code`."""
    parts = (text or "").split("`")
    return Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)


def gist(arguments: Any) -> str:
    """The arguments that best tell one call from the next."""
    if not isinstance(arguments, dict):
        return line(as_text(arguments), 120) if arguments else ""
    if "session_id" in arguments and isinstance(calls := arguments.get("calls"), list):  # A batch, refused whole.
        gists = (gist(each.get("arguments")) for each in calls[:5] if isinstance(each, dict))
        return line(", ".join(filter(None, gists)), 120)
    telling = ("pattern", "query", "path", "source", "destination", "prefix", "url", "command", "name", "id")
    found = [arguments[name] for name in telling if isinstance(arguments.get(name), str)]
    return line("  ".join(found or [each for each in arguments.values() if isinstance(each, str)][:1]), 120)


def number(value: float) -> str:
    return f"{value:,.0f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def size(count: float) -> str:
    for unit, length in SIZE_UNITS.items():
        if count >= length:
            return f"{count / length:,.1f}".removesuffix(".0") + f" {unit}"
    return f"{count:.0f} B"


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return "–"
    for unit, length in _DURATION_UNITS.items():
        if milliseconds >= length:
            return f"{milliseconds / length:,.1f}".removesuffix(".0") + f" {unit}"
    return f"{milliseconds:.{int(milliseconds < 10)}f}".removesuffix(".0") + " ms"


def moment(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S")


def relative(time: datetime) -> str:
    seconds = (datetime.now(UTC) - time).total_seconds()
    if abs(seconds) > 30 * 86400:
        return moment(time)[:10]
    span = next((f"{abs(seconds) // length:.0f} {unit}" for length, unit in _SPANS if abs(seconds) >= length), None)
    if span is None:
        return "just now" if seconds > -5 else "in under a minute"
    return f"{span} ago" if seconds > 0 else f"in {span}"


FILTERS = (verbatim, line, prose, as_text, gist, number, counted, size, duration, moment, relative)
