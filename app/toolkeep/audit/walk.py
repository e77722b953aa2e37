"""Reads a tenant's sealed log from its start, in bounded pages, holding no connection between them."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, Self
from uuid import UUID

from toolkeep.audit.chain import checkpoint_of, start_of
from toolkeep.audit.checkpoints import Checkpoint
from toolkeep.core.errors import StorageUnavailable
from toolkeep.store import audit_checkpoints, audit_rows
from toolkeep.store.database import Database, Row, Transaction

PAGE_ROWS = 250
_PAGE_CHECKPOINTS = 100

_ReadRange = Callable[[Transaction, UUID, int | None, int, int], Awaitable[list[Row]]]


class Link(NamedTuple):
    checkpoint: Checkpoint
    entries: bytes


class Overtaken(StorageUnavailable):
    """Retention removed rows that were still to be read. A new walk starts after them."""

    def __init__(self) -> None:
        super().__init__("start of the log")


@dataclass(frozen=True, slots=True)
class Walk:
    db: Database
    tenant_id: UUID
    start: Checkpoint | None
    last: Checkpoint | None
    through_seq: int | None

    @classmethod
    async def begin(cls, db: Database, tenant_id: UUID) -> Self:
        async with db.transaction(tenant_id) as tx:
            start, last = await start_of(tx, tenant_id), await audit_checkpoints.last(tx, tenant_id)
        return cls(db, tenant_id, start, checkpoint_of(last) if last else None, last["through_seq"] if last else None)

    async def pages(self) -> AsyncIterator[list[Link | Row]]:
        """Each checkpoint and then the rows in its range, whatever they are. `start` comes first, if there is one."""
        if self.last is None:
            return
        after_position, after, covered = None, None, None
        reached = self.start.position if self.start else 0  # Every row up to here has been read.
        while batch := await self._read(
            audit_checkpoints.with_entries_between, after_position, self.last.position, _PAGE_CHECKPOINTS, reached
        ):
            waiting, through, current = deque(batch), batch[-1]["through_seq"], None
            while True:
                rows = await self._read(audit_rows.between, after, through, PAGE_ROWS, reached)
                page: list[Link | Row] = []
                for row in rows:
                    while waiting and (covered is None or row["seq"] > covered):
                        reached = current["position"] if current else reached
                        current = waiting.popleft()
                        covered = current["through_seq"]
                        page.append(_link(current))
                    page.append(row)
                    after = row["seq"]
                if len(rows) < PAGE_ROWS:
                    yield [*page, *map(_link, waiting)]
                    break
                yield page
            reached, covered = batch[-1]["position"], through
            after_position = reached

    async def _read(self, read: _ReadRange, after: int | None, through: int, limit: int, reached: int) -> list[Row]:
        """Raises `Overtaken` if retention has gone beyond the position `reached`."""
        async with self.db.transaction(self.tenant_id) as tx:
            rows = await read(tx, self.tenant_id, after, through, limit)
            start = await start_of(tx, self.tenant_id)
        if start and start.position > reached:
            raise Overtaken
        return rows


def _link(row: Row) -> Link:
    return Link(checkpoint_of(row), row["entries"])
