"""Output for people and for scripts. Stored text was written by models and strangers, so none of it goes out raw."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, TextIO, TypeVar

import typer
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn
from rich.table import Table
from rich.text import Text

T = TypeVar("T")

# Controls, the characters that reorder or break lines, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNBOUNDED_WIDTH = 10_000
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def harmless(text: str, keep: str = "") -> str:
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def say(text: str) -> None:
    print(harmless(text, keep="\n\t"), flush=True)


def warn(text: str, *, keep: str = "") -> None:
    print(harmless(text, keep=keep), file=sys.stderr)


def show_diff(diff: str, stream: TextIO) -> None:
    """For reading, and in colour on a terminal."""
    coloured = stream.isatty() and not os.environ.get("NO_COLOR")
    in_hunks = False
    for line in harmless(diff, keep="\n\t").splitlines():
        row = line.removeprefix("# ")  # The diff of a document's text is a comment.
        in_hunks = row.startswith("@@") or (in_hunks and not row.startswith("diff --git"))
        style = typer.style(line, fg=_DIFF_COLOURS.get(row[:1])) if in_hunks else typer.style(line, bold=True)
        print(style if coloured else line, file=stream)
    stream.flush()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def show_json(value: Any, *, indent: int | None = 2) -> None:
    print(json.dumps(value, indent=indent).replace("\x7f", "\\u007f"), flush=True)


def cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    return (
        "-"
        if value in (None, "")
        else harmless(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    )


def local_time(moment: str | None) -> str | None:
    return moment and f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S}"


def who(record: Mapping[str, Any]) -> str | None:
    """Who acted: the person, or else the key, by its name if it has one."""
    name: str | None = record["subject"] or record["key_name"] or record["key_id"]
    return name


def show_table(items: Iterable[T], columns: Mapping[str, Callable[[T], Any]], *, if_empty: str) -> None:
    table = Table(box=None, pad_edge=False)
    for name in columns:
        table.add_column(name, overflow="fold")
    for item in items:
        table.add_row(*(Text(cell(value(item))) for value in columns.values()))
    if table.rows:
        Console(width=None if sys.stdout.isatty() else _UNBOUNDED_WIDTH).print(table)
    else:
        warn(if_empty)


def show_fields(record: Mapping[str, Any], indent: str = "") -> None:
    for name, value in record.items():
        if isinstance(value, dict) and value:
            say(f"{indent}{cell(name)}:")
            show_fields(value, indent + "  ")
        else:
            say(f"{indent}{cell(name)}: {cell(value)}")


def progress_bar() -> Progress:
    """On standard error, and only on a terminal."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
