"""Reads a tenant's sealed log from its start, in bounded pages, holding no connection between them."""

from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import NamedTuple, Self
from uuid import UUID

from toolkeep.audit.chain import checkpoint_of, last_checkpoint, marks_of, rows_between, start_of
from toolkeep.audit.checkpoints import Checkpoint
from toolkeep.core.errors import StorageUnavailable
from toolkeep.store.database import Database, Row, Statement
from toolkeep.store.tables import audit_checkpoints as checkpoints

PAGE_ROWS = 250
_PAGE_CHECKPOINTS = 100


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
            start, last = await start_of(tx, tenant_id), await last_checkpoint(tx, tenant_id)
        return cls(db, tenant_id, start, checkpoint_of(last) if last else None, last["through_seq"] if last else None)

    async def pages(self) -> AsyncIterator[list[Link | Row]]:
        """Each checkpoint and then the rows in its range, whatever they are. `start` comes first, if there is one."""
        if self.last is None:
            return
        marks = marks_of(self.tenant_id).add_columns(checkpoints.c.entries).order_by(checkpoints.c.position)
        marks = marks.where(checkpoints.c.position <= self.last.position).limit(_PAGE_CHECKPOINTS)
        query, after, covered = marks, None, None
        reached = self.start.position if self.start else 0  # Every row up to here has been read.
        while batch := await self._read(query, reached):
            waiting, through, current = deque(batch), batch[-1]["through_seq"], None
            while True:
                rows = await self._read(rows_between(self.tenant_id, after, through, PAGE_ROWS), reached)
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
            query = marks.where(checkpoints.c.position > reached)

    async def _read(self, query: Statement, reached: int) -> list[Row]:
        async with self.db.transaction(self.tenant_id) as tx:
            rows = await tx.rows(query)
            start = await start_of(tx, self.tenant_id)
        if start and start.position > reached:
            raise Overtaken
        return rows


def _link(row: Row) -> Link:
    return Link(checkpoint_of(row), row["entries"])
