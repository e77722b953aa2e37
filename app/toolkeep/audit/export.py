"""Streams the log as JSON Lines or CSV, a page at a time."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from toolkeep.audit.chain import Chain, log_keys
from toolkeep.audit.checkpoints import EMPTY_HASH, AuditKeys, Checkpoint, now
from toolkeep.audit.export_file import checkpoint_line, handover_line
from toolkeep.audit.models import AuditFilter
from toolkeep.audit.records import FIELDS, exported_line
from toolkeep.audit.search import search_for
from toolkeep.audit.spreadsheets import csv_header, csv_lines
from toolkeep.audit.walk import PAGE_ROWS, Link, Walk
from toolkeep.core.access import Principal, TenantRef
from toolkeep.core.limits import Limits
from toolkeep.core.offload import in_thread
from toolkeep.store.audit_log import present_end
from toolkeep.store.audit_rows import STORED
from toolkeep.store.audit_search import Search
from toolkeep.store.database import Database, Row

ExportFormat = Literal["jsonl", "csv"]


@dataclass(frozen=True, slots=True)
class Export:
    chunks: AsyncIterator[bytes]
    verifiable: bool


class AuditExports:
    def __init__(self, db: Database, chain: Chain, keys: AuditKeys, limits: Limits) -> None:
        self._db = db
        self._chain = chain
        self._keys = keys
        self._limits = limits

    async def open(self, principal: Principal, where: AuditFilter, format: ExportFormat) -> Export:
        """Every matching row that had committed by now. What can refuse the request does so here, before any byte."""
        tenant = principal.tenant
        filtered = any(getattr(where, name) not in (None, []) for name in AuditFilter.model_fields)
        if format == "jsonl" and tenant and not filtered and not principal.sees_part:
            await self._chain.seal_all(tenant)
            return Export(self._whole(tenant, await Walk.begin(self._db, tenant.id)), verifiable=True)
        search = await search_for(self._db, principal, where, self._limits)
        return Export(_matching(search, await present_end(self._db), format), verifiable=False)

    async def _whole(self, tenant: TenantRef, walk: Walk) -> AsyncIterator[bytes]:
        async with self._db.transaction(tenant.id) as tx:
            handovers = (await log_keys(tx, self._keys, tenant.id)).handovers
        for handover in handovers:
            yield handover_line(handover) + b"\n"
        start = walk.start or self._keys.sign(
            Checkpoint(
                kind="start", tenant=tenant.name, tenant_id=tenant.id, position=0, hash=EMPTY_HASH.hex(), time=now()
            )
        )
        if walk.start is None:
            yield _json_lines([Link(start, b"")])
        async for page in walk.pages():
            yield await in_thread(_json_lines, page)
        last = walk.last or start
        end = Checkpoint.model_construct(
            kind="end",
            tenant=tenant.name,
            tenant_id=tenant.id,
            position=last.position,
            rows=last.position - start.position,
            hash=last.hash,
            time=now(),
        )
        yield _json_lines([Link(self._keys.sign(end), b"")])


async def _matching(search: Search, settled: int, format: ExportFormat) -> AsyncIterator[bytes]:
    render: Callable[[Sequence[Row]], bytes] = _csv_lines if format == "csv" else _json_lines
    if format == "csv":
        yield csv_header(FIELDS)
    for part in await search.by_tenant():  # Merging them by time would make it ten times slower.
        after = None
        while True:
            rows, stop = await part.by_time(STORED, ascending=True, limit=PAGE_ROWS, after=after, through=settled)
            if rows:
                yield await in_thread(render, rows)
            elif stop is None:
                break
            last = stop or rows[-1]
            after = last["time"], last["seq"]


def _json_lines(items: Sequence[Link | Row]) -> bytes:
    lines = [checkpoint_line(*item) if isinstance(item, Link) else exported_line(item) for item in items]
    return b"\n".join([*lines, b""])


def _csv_lines(rows: Sequence[Row]) -> bytes:
    return csv_lines(row[: len(FIELDS)] for row in rows)
