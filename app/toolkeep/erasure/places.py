"""Where and when erased content could be read, and so which other calls may have quoted it."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any
from uuid import UUID

from toolkeep.audit.events import path_term
from toolkeep.erasure.mentions import named_in, shown_in
from toolkeep.store.database import Row

# Neither the arguments nor the results of these hold what a file held before.
_NEVER_QUOTE = frozenset(
    ("write_file", "append_file", "delete_file", "move_file", "copy_file", "list_files", "glob", "link.create")
)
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
        if row["workspace_id"] not in self._spans or row["type"] != "call":
            return False
        if row["tool"] in _NEVER_QUOTE and not has_diff:
            return False
        if row["id"] in self._replacers:
            return True
        mentioned = paths_named_by(row) | shown_in(json.loads(row["result"] or "null"))
        return self._held(row["workspace_id"], row["time"], [*row["terms"], *map(path_term, mentioned)])

    def may_be_quoted_in(self, record: Row, result: dict[str, Any]) -> bool:
        """For a retry record, which has the whole result even where the log has an excerpt or a hash."""
        if record["workspace_id"] not in self._spans or result["name"] in _NEVER_QUOTE:
            return False
        commands = [effect for effect in result["effects"] if "command" in effect]
        mentioned = named_in(commands) | shown_in(result["data"] if commands else None)
        return self._held(record["workspace_id"], record["created_at"], map(path_term, mentioned))

    def _held(self, workspace_id: UUID, time: datetime, terms: Iterable[bytes]) -> bool:
        spans = self._spans[workspace_id]
        for term in filter(spans.__contains__, terms):
            started = bisect_right(spans[term], time, key=itemgetter(0))
            if started and time <= spans[term][started - 1][1]:
                return True
        return False


def paths_named_by(row: Row) -> set[str]:
    return named_in(json.loads(row["arguments"] or "null"), json.loads(row["effects"]))
