"""Where and when erased content could be read, and so which other calls may have quoted it."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any
from uuid import UUID

from toolkeep.audit.events import path_term
from toolkeep.store.database import Row

# Neither the arguments nor the results of these hold what a file held before.
_NEVER_QUOTE = frozenset(
    ("write_file", "append_file", "delete_file", "move_file", "copy_file", "list_files", "glob", "link.create")
)
_WORD = re.compile(r"""(?<=")[^"\n]+(?=")|(?<=')[^'\n]+(?=')|[^\s"'<>|;&()=,]+""")
_GREPPED = re.compile(r"^[^:\n]{1,1024}(?=:)", re.MULTILINE)
_ROOT = re.compile(r"^(?:/workspace/|\./|/)")
_NEVER = datetime.max.replace(tzinfo=UTC)


class Places:
    def __init__(self) -> None:
        self._spans: dict[UUID, dict[bytes, list[tuple[datetime, datetime]]]] = defaultdict(dict)
        self._replacers: set[UUID] = set()

    def add(self, workspace_id: UUID, path: str, version: Row) -> None:
        """Each path's versions must come oldest first."""
        span = version["created_at"], version["replaced_at"] or _NEVER
        self._spans[workspace_id].setdefault(path_term(path), []).append(span)
        if version["replaced_by"]:
            self._replacers.add(version["replaced_by"])

    def may_be_quoted_by(self, row: Row, *, has_diff: bool) -> bool:
        """Whether the call read, changed or mentioned a path while that held the content."""
        spans = self._spans.get(row["workspace_id"])
        if not spans or row["type"] != "call" or (row["tool"] in _NEVER_QUOTE and not has_diff):
            return False
        if row["id"] in self._replacers:
            return True
        for term in filter(spans.__contains__, [*row["terms"], *map(path_term, _mentioned(row))]):
            started = bisect_right(spans[term], row["time"], key=itemgetter(0))
            if started and row["time"] <= spans[term][started - 1][1]:
                return True
        return False


def _mentioned(row: Row) -> set[str]:
    """The words of a script, the paths of a search's hits, and the starts of lines such as grep prints."""
    found: list[str] = []
    for name, text in _fields(json.loads(row["arguments"] or "null")):
        found += _WORD.findall(text) if name in ("command", "code") else []
    for name, text in _fields(json.loads(row["result"] or "null")):
        found += [text] if name in ("path", "paths") else _GREPPED.findall(text)
    return {_ROOT.sub("", each) for each in found}


def _fields(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else ((name, each) for each in value):
            yield from _fields(child, key)
