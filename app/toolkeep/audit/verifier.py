"""Checks a log, fed in order as checkpoints each followed by its rows. It needs public keys and nothing else."""

import hashlib
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self
from uuid import UUID

from pydantic import BaseModel, Field

from toolkeep.audit.checkpoints import EMPTY_HASH, ENTRY_BYTES, ID_BYTES, Checkpoint, digest_of, extended
from toolkeep.audit.erased import Erased, erased_in
from toolkeep.audit.handovers import LogKeys

ProblemKind = Literal[
    "changed", "removed", "inserted", "moved", "forged", "cut_off", "rewritten", "bad_checkpoint", "unverifiable"
]

_SURPLUS_ROWS = 1000  # How far to look past a checkpoint's last row for the ones that belong there.


class LogProblem(BaseModel):
    kind: ProblemKind
    message: str
    position: int | None = Field(None, description="In the tenant's log, whose first row ever is 1.")
    audit_id: UUID | None = None
    line: int | None = Field(None, description="In an export.")


class Verification(BaseModel):
    ok: bool
    checked: int = Field(description="How many rows were found intact.")
    erased: int = Field(0, description="How many of those the service has erased, each with a signed proof.")
    problem: LogProblem | None = Field(None, description="The first one.")
    start: Checkpoint | None = Field(None, description="Present if retention has removed the oldest rows.")
    last: Checkpoint | None = Field(None, description="The last checkpoint that held. Keep it elsewhere.")
    compared: int = Field(0, description="How many of the checkpoints that were kept elsewhere are in the log.")
    longest_unsealed_seconds: float = Field(
        0, description="The longest that a row waited for its checkpoint. Until then it could be removed unnoticed."
    )


class Broken(Exception):
    def __init__(
        self,
        kind: ProblemKind,
        message: str,
        *,
        position: int | None = None,
        audit_id: UUID | None = None,
        line: int | None = None,
    ) -> None:
        self.problem = LogProblem(kind=kind, message=message, position=position, audit_id=audit_id, line=line)


class Seen(NamedTuple):
    digest: bytes
    """Of the row as it was written."""
    id: UUID | None
    line: int | None = None
    erased: Erased | None = None

    @classmethod
    def of(cls, text: bytes, row_id: UUID | None, line: int | None = None) -> Self:
        """`text` is the row's line in an export."""
        erased = erased_in(text)
        return cls(erased.original_digest if erased else digest_of(text), row_id, line, erased)


class Verifier:
    """Its methods raise `Broken` at the first problem. `kept` are checkpoints that were kept elsewhere."""

    def __init__(self, keys: LogKeys, tenant_id: UUID | None, kept: Sequence[Checkpoint]) -> None:
        self._keys = keys
        self._tenant_id = tenant_id
        self._kept = sorted(kept, key=lambda each: -each.position)
        self._any_kept = bool(kept)
        self._hash = EMPTY_HASH
        self._open: Checkpoint | None = None
        self._entries: list[bytes] = []
        self._seen: list[Seen] = []
        self._outcome = Verification(ok=True, checked=0)
        self._begun = False
        self.position = 0

    def checkpoint(self, mark: Checkpoint, entries: bytes, line: int | None = None) -> None:
        self.close_rows(line)
        self._tenant_id = self._tenant_id or mark.tenant_id
        self._require_genuine(mark, f"The checkpoint at position {mark.position}", line)
        if not self._begun:
            self._begin(mark)
            if mark.kind == "start":
                return
        first = mark.position - (mark.rows if mark.kind == "rows" else 0)
        if mark.kind == "start" or first < self.position:
            raise Broken("bad_checkpoint", "A checkpoint is out of place.", position=mark.position, line=line)
        if first > self.position:
            message = f"The rows from position {self.position + 1} to {first} were removed, or their checkpoint was."
            raise Broken("removed", message, position=self.position + 1, line=line)
        if mark.kind == "end":
            if (mark.hash, mark.rows) != (self._hash.hex(), self._outcome.checked):
                raise Broken("bad_checkpoint", "The end mark belongs to another export.", line=line)
        elif hashlib.sha256(entries).hexdigest() != mark.entries_sha256:
            message = f"The list of rows in the checkpoint at position {mark.position} was changed."
            raise Broken("bad_checkpoint", message, position=mark.position, line=line)
        else:
            self._open = mark
            self._entries = [entries[at : at + ENTRY_BYTES] for at in range(0, len(entries), ENTRY_BYTES)]

    def row(self, seen: Seen) -> None:
        self._seen.append(seen)
        if len(self._seen) > len(self._entries) + _SURPLUS_ROWS:
            self.close_rows(seen.line)

    def close_rows(self, line: int | None = None) -> None:
        """Settles the rows since the last checkpoint. `line` is the one that follows them."""
        mark, entries, rows = self._open, self._entries, self._seen
        self._open, self._entries, self._seen = None, [], []
        for index in range(max(len(entries), len(rows))):
            position = self.position + 1
            if index >= min(len(entries), len(rows)) or not rows[index].digest.startswith(entries[index][ID_BYTES:]):
                raise _diagnose(entries[index:], rows[index:], position, line)
            if mark and mark.forged == position:
                raise forged(rows[index], position)
            self._require_signed_erasures(rows[index], position)
            self._hash = extended(self._hash, rows[index].digest)
            self.position = position
            self._outcome.checked += 1
            self._compare_kept(rows[index].line)
        if mark:
            if self._hash.hex() != mark.hash:
                message = f"The rows up to position {mark.position} do not have the hash that was signed."
                raise Broken("rewritten", message, position=mark.position, line=rows[-1].line if rows else line)
            waited = (mark.time - (mark.oldest or mark.time)).total_seconds()
            self._outcome.longest_unsealed_seconds = max(self._outcome.longest_unsealed_seconds, round(waited, 3))
            self._outcome.last = mark

    def finish(self, line: int | None = None) -> None:
        self.close_rows(line)
        if not self._begun:
            self._begin(None)
        if self._kept:
            message = (
                f"The log ends at position {self.position}, but a kept checkpoint shows that it had reached "
                f"{self._kept[0].position}."
            )
            raise Broken("cut_off", message, position=self.position + 1, line=line)
        if not self.position:
            raise Broken("removed", "The log is empty, though a tenant's creation is its first row.", position=1)
        if self._any_kept and not self._outcome.compared:
            raise Broken("unverifiable", "Retention has removed the rows of every kept checkpoint. Give a later one.")

    def outcome(self, problem: LogProblem | None = None) -> Verification:
        return self._outcome.model_copy(update={"ok": problem is None, "problem": problem})

    def _begin(self, first: Checkpoint | None) -> None:
        self._begun = True
        for kept in self._kept:
            self._require_genuine(kept, f"The kept checkpoint for position {kept.position}", None)
        if first and first.kind == "start" and first.position:
            self.position, self._hash = first.position, bytes.fromhex(first.hash)
            self._outcome.start = self._outcome.last = first
        self._compare_kept(None)

    def _require_genuine(self, mark: Checkpoint, subject: str, line: int | None) -> None:
        public_keys = self._keys.for_checkpoint(mark)
        if mark.public_key not in public_keys:
            fault = self._keys.why_not(mark.public_key)
        elif not mark.is_signed_by(public_keys):
            fault = "does not match its signature"
        elif mark.tenant_id != self._tenant_id:
            fault = "belongs to another tenant's log"
        else:
            return
        raise Broken("bad_checkpoint", f"{subject} {fault}.", position=mark.position, line=line)

    def _require_signed_erasures(self, row: Seen, position: int) -> None:
        if row.erased is None:
            return
        if not row.erased.is_signed_by(self._keys.at(self._tenant_id, position)):
            message = f"Row {row.id} was changed, at position {position}: no known key signed its erasure as it stands."
            raise Broken("changed", message, position=position, audit_id=row.id, line=row.line)
        self._outcome.erased += 1

    def _compare_kept(self, line: int | None) -> None:
        while self._kept and self._kept[-1].position <= self.position:
            kept = self._kept.pop()
            if kept.position == self.position:
                if kept.hash != self._hash.hex():
                    message = f"The rows up to position {kept.position} are not those that a kept checkpoint signed."
                    raise Broken("rewritten", message, position=kept.position, line=line)
                self._outcome.compared += 1


def forged(row: Seen, position: int | None = None) -> Broken:
    message = f"Row {row.id} was changed, copied or inserted before it was sealed."
    return Broken("forged", message, position=position, audit_id=row.id, line=row.line)


def _diagnose(entries: list[bytes], rows: list[Seen], position: int, next_line: int | None) -> Broken:
    """Both lists start where they first differ."""
    wanted = UUID(bytes=entries[0][:ID_BYTES]) if entries else None
    found = rows[0] if rows else None
    comes_later = bool(entries) and any(
        row.digest.startswith(entries[0][ID_BYTES:]) or (row.id == wanted and row.id != rows[0].id) for row in rows[1:]
    )
    belongs_later = found is not None and any(
        found.digest.startswith(entry[ID_BYTES:]) or (found.id and entry.startswith(found.id.bytes))
        for entry in entries[1:]
    )
    kind: ProblemKind
    if found and (not entries or (comes_later and not belongs_later)):
        kind, subject = "inserted", found.id
    elif comes_later:
        kind, subject = "moved", wanted
    else:
        kind, subject = "removed" if belongs_later or not found else "changed", wanted
    message = f"{f'Row {subject}' if subject else 'Something'} was {kind}, at position {position}."
    return Broken(kind, message, position=position, audit_id=subject, line=found.line if found else next_line)
