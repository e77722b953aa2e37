"""Reads the values of options."""

import json
import math
import re
import sys
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from toolkeep.core.times import SPAN_UNITS, named_day

At = Annotated[str | None, typer.Option(help="The files as of a time like 2026-01-31T09:00, or a span like 2h ago.")]

_SPAN = re.compile(r"(\d{1,6}) ?([smhdw])")


def moment(text: str | None, option: str, *, ahead: bool = False) -> datetime | None:
    """A span such as `15m`, back from now or `ahead` of it, or a date or time, local unless it has an offset."""
    if text is None:
        return None
    try:
        if span := _SPAN.fullmatch(text.strip()):
            return datetime.now().astimezone() + timedelta(**{SPAN_UNITS[span[2]]: int(span[1]) * (1 if ahead else -1)})
        return (named_day(text.strip().lower(), datetime.now()) or datetime.fromisoformat(text.strip())).astimezone()
    except (ValueError, OverflowError):
        raise typer.BadParameter(
            "give a span like 30s, 15m, 2h, 7d or 4w, or a time like yesterday or 2026-01-31T09:00.", param_hint=option
        ) from None


def text_or_file(given: str, option: str) -> str:
    """`@FILE` stands for the file's text, and `-` for standard input."""
    if given != "-" and not given.startswith("@"):
        return given
    try:
        data = sys.stdin.buffer.read() if given == "-" else Path(given[1:]).read_bytes()
        return data.decode(json.detect_encoding(data))
    except (OSError, UnicodeError) as error:
        raise typer.BadParameter(f"cannot read {given}: {error}", param_hint=option) from None


def _json(given: str, option: str) -> Any:
    try:
        return json.loads(text_or_file(given, option))
    except ValueError as error:
        raise typer.BadParameter(f"it is not JSON: {error}", param_hint=option) from None


def json_object(given: str | None, option: str) -> dict[str, Any] | None:
    if given is None:
        return None
    if not isinstance(value := _json(given, option), dict):
        raise typer.BadParameter("it must be a JSON object.", param_hint=option)
    return value


def json_list(given: str | None, option: str) -> list[Any] | None:
    if given is None:
        return None
    if not isinstance(value := _json(given, option), list):
        raise typer.BadParameter("it must be a JSON list.", param_hint=option)
    return value


def mount_list(given: list[str] | None) -> list[dict[str, str]] | None:
    """Each is `FOLDER=WORKSPACE`, or the only one is `none`."""
    if not given:
        return None
    if given == ["none"]:
        return []
    parts = [each.rpartition("=") for each in given]
    if not all(map(all, parts)):
        raise typer.BadParameter("give FOLDER=WORKSPACE, or none on its own.", param_hint="--mount")
    return [{"at": at, "workspace": workspace} for at, _, workspace in parts]


def bounds(**options: str | None) -> dict[str, float | None] | None:
    """The options that were given, each a number or `none`."""
    return {name: _bound(text, f"--{name.replace('_', '-')}") for name, text in only_given(**options).items()} or None


def _bound(text: str, option: str) -> float | None:
    if text.strip().lower() == "none":
        return None
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return int(number) if number.is_integer() else number
    raise typer.BadParameter("give a number, or none.", param_hint=option)


def only_given(**fields: Any) -> Any:
    return {name: value for name, value in fields.items() if value is not None}
