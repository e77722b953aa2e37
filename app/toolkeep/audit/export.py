"""Streams the log as JSON Lines or CSV, a page at a time."""

import csv
import io
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import EMPTY_HASH, AuditKeys, Checkpoint, now
from toolkeep.audit.export_file import checkpoint_line
from toolkeep.audit.models import AuditFilter
from toolkeep.audit.records import FIELDS, stored_record
from toolkeep.audit.search import search_for
from toolkeep.audit.walk import PAGE_ROWS, Link, Walk
from toolkeep.core.access import Principal, TenantRef
from toolkeep.core.limits import Limits
from toolkeep.core.offload import in_thread
from toolkeep.store.audit_log import present_end
from toolkeep.store.audit_rows import STORED
from toolkeep.store.audit_search import Search
from toolkeep.store.database import Database, Row

ExportFormat = Literal["jsonl", "csv"]

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# A cell's own apostrophe gets one too, so that taking one off always gives the value back.
_GUARDED_STARTS = ("\t", "\r", "\n", "'")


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
        search = search_for(self._db, principal, where, self._limits)
        return Export(_matching(search, await present_end(self._db), format), verifiable=False)

    async def _whole(self, tenant: TenantRef, walk: Walk) -> AsyncIterator[bytes]:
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
        yield _csv([FIELDS])
    for part in await search.by_tenant():  # Merging them by time would make it ten times slower.
        after = None
        while rows := await part.by_time(STORED, ascending=True, limit=PAGE_ROWS, after=after, through=settled):
            yield await in_thread(render, rows)
            after = rows[-1]["time"], rows[-1]["seq"]


def _json_lines(items: Sequence[Link | Row]) -> bytes:
    lines = [checkpoint_line(*item) if isinstance(item, Link) else stored_record(item) for item in items]
    return b"\n".join([*lines, b""])


def _csv_lines(rows: Sequence[Row]) -> bytes:
    return _csv(map(_cell, row[: len(FIELDS)]) for row in rows)


def _csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        guarded = value.startswith(_GUARDED_STARTS) or value.lstrip().startswith(_FORMULA_STARTS)
        return f"'{value}" if guarded else value
    if isinstance(value, bool):
        return "true" if value else "false"
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, datetime) else value
