"""Decides what an erasure takes: which calls are its own, which names go, and which payloads hold what it erases."""

import json
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from toolkeep.audit.events import label_term, path_term
from toolkeep.core.json_values import dump_json
from toolkeep.erasure.models import NewErasure
from toolkeep.erasure.places import Places, paths_named_by
from toolkeep.erasure.spellings import Spellings
from toolkeep.store.database import Row

ERASED = "[erased]"
"""Stands for a message, a command, a tool's name or a path in an erased row."""

_RECORDS_OF_TRUST = ("erasure.", "tenant.import")  # They hold no content, and an auditor needs them.


class Selection:
    def __init__(self, request: NewErasure) -> None:
        self.request = request
        self.kind = request.kind
        self.spellings = Spellings(request.text) if request.text else None
        self.places = Places()
        self.makers: set[UUID] = set()
        """For a text, the audit rows that wrote it to a file. They have its hash, even where they do not quote it."""
        self.reasons: set[UUID] = set()
        """The approvals whose reasons go."""
        self.path_terms = {path_term(request.path)} if request.path else set()
        self.label_terms = {label_term(request.label)} if request.label else set()
        self._in_requests = _as_fields(request)

    def owns(self, workspace: str | None, subject: str | None, labels: Mapping[str, str]) -> bool:
        """Whether a call was made by the subject, under the label or in the workspace."""
        if self.kind == "subject":
            return subject == self.request.subject
        if self.kind == "label":
            return any(f"{name}:{value}" == self.request.label for name, value in labels.items())
        return self.kind == "workspace" and workspace == self.request.workspace

    def covers(self, workspace: str | None, path: str) -> bool:
        """Whether this is the path to erase, or lies under it."""
        wanted = self.request.path
        return wanted is not None and workspace == self.request.workspace and f"{path}/".startswith(f"{wanted}/")

    def holds(self, text: str | None) -> bool:
        return bool(text and self.spellings and self.spellings.are_in_text(text))

    def hides(self, name: str | None) -> bool:
        """Whether a subject or a label's value must go, wherever it stands."""
        return name is not None and (name == self.request.subject or self.holds(name))

    def names_left(
        self, workspace: str | None, subject: str | None, labels: Mapping[str, str]
    ) -> tuple[str | None, dict[str, str]]:
        """The subject and the labels that a call keeps."""
        if self.owns(workspace, subject, labels):
            return None, {}
        kept = {
            name: value for name, value in labels.items() if not (self.hides(value) or self.holds(f"{name}:{value}"))
        }
        return None if self.hides(subject) else subject, kept

    def owns_row(self, row: Row) -> bool:
        """A workspace's admin rows hold its settings, and stay."""
        if self.kind == "workspace" and row["type"] == "admin":
            return False
        # The row's own copy of a label may be masked.
        has_label = not self.label_terms.isdisjoint(row["terms"])
        return has_label or self.owns(row["workspace"], row["subject"], json.loads(row["labels"]))

    def takes_payload(self, row: Row, *, has_diff: bool = False) -> bool:
        """`has_diff` asks about a held call's preview, which quotes what the call would replace."""
        if row["type"] == "admin" and row["tool"].startswith(_RECORDS_OF_TRUST):
            return False
        if self.owns_row(row):
            return True
        if row["approval_id"] in self.reasons and (row["type"] == "review" or row["status"] == "error"):
            return True
        payloads = [row[name] for name in ("arguments", "result", "error", "effects") if row[name]]
        if self.spellings:
            is_maker = row["id"] in self.makers and row["type"] != "admin"
            return is_maker or self.holds(row["tool"]) or any(map(self.spellings.are_in_json, payloads))
        if row["type"] not in ("call", "file") and self._is_named_in(row, payloads):
            return True
        if self.kind == "path" and row["workspace"] == self.request.workspace and self._names_path(row):
            return True
        return self.places.may_be_quoted_by(row, has_diff=has_diff)

    def _names_path(self, row: Row) -> bool:
        """A call that was refused, held or only tried has its content too, though no version came of it."""
        if not self.path_terms.isdisjoint(row["terms"]):
            return True
        named = paths_named_by(row) if row["type"] in ("call", "request") else ()
        return any(self.covers(row["workspace"], path) for path in named)

    def _is_named_in(self, row: Row, payloads: list[str]) -> bool:
        """As in the making of a token, a lease, a decision or a refused request."""
        if any(field in payload for field in self._in_requests for payload in payloads):
            return True
        arguments = json.loads(row["arguments"] or "null")
        labels = arguments.get("labels") if isinstance(arguments, dict) else None
        return isinstance(labels, dict) and any(map(self.hides, labels.values()))


def _as_fields(request: NewErasure) -> list[str]:
    """The subject or the label as the log spells a field, and as it does in a payload that was cut to a string."""
    if request.subject:
        field = f'subject":{_spelt(request.subject)}'
    elif request.label:
        field = ":".join(map(_spelt, request.label.split(":", 1)))
    else:
        return []
    return [field, _spelt(field)[1:-1]]


def _spelt(value: Any) -> str:
    return dump_json(value).decode()
