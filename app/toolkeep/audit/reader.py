"""Reads the log, showing each principal only its own part."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from toolkeep.audit.models import AuditFilter, AuditRow, FeedPage, SessionFilter, SessionSummary
from toolkeep.audit.search import search_for
from toolkeep.core.access import Principal
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import parse_id
from toolkeep.core.limits import Limits
from toolkeep.core.pages import BadCursor, Page
from toolkeep.core.sealing import Sealer
from toolkeep.store import audit_rows, audit_sessions
from toolkeep.store.audit_log import present_end, settled_position
from toolkeep.store.audit_rows import PARSED, reading
from toolkeep.store.audit_search import Place
from toolkeep.store.database import Database, Row

T = TypeVar("T")


class AuditReader:
    """Cursors are sealed, since the sequence numbers in them would show how busy other tenants are."""

    def __init__(self, db: Database, sealer: Sealer, limits: Limits) -> None:
        self._db = db
        self._sealer = sealer
        self._limits = limits

    async def row(self, principal: Principal, audit_id: str) -> AuditRow:
        async with reading(self._db, principal) as tx:
            if row := await audit_rows.find(tx, principal, parse_id(audit_id)):
                return _audit_row(row)
        raise RequestError(404, "audit_row_not_found", "There is no such audit row.")

    async def page(
        self, principal: Principal, where: AuditFilter, *, ascending: bool, limit: int, cursor: str | None
    ) -> Page[AuditRow]:
        purpose = f"audit list {ascending}"
        rows = await search_for(self._db, principal, where, self._limits).by_time(
            PARSED, ascending=ascending, limit=limit + 1, after=self._place(purpose, cursor)
        )
        return self._page(rows, limit, purpose, _audit_row)

    async def feed(self, principal: Principal, where: AuditFilter, *, limit: int, cursor: str | None) -> FeedPage:
        """Rows in the order of their sequence numbers, as far as that order is final."""
        if cursor == "now":
            return FeedPage(items=[], next_cursor=self._seal("audit feed", await self._present_end(principal)))
        position = self._open("audit feed", cursor) if cursor else 0
        search = search_for(self._db, principal, where, self._limits)
        rows: list[Row] = []
        if (settled := await settled_position(self._db)) is not None:
            rows = await search.by_sequence(PARSED, ascending=True, limit=limit, after=position, through=settled)
        # The cursor rests on a committed row: after a crash, Postgres may draw uncommitted numbers again.
        position = rows[-1]["seq"] if rows else position
        return FeedPage(items=[_audit_row(row) for row in rows], next_cursor=self._seal("audit feed", position))

    async def sessions(
        self, principal: Principal, where: SessionFilter, *, limit: int, cursor: str | None
    ) -> Page[SessionSummary]:
        """Most recently active first."""
        before = self._place("sessions", cursor)
        async with reading(self._db, principal) as tx:
            rows = await audit_sessions.latest(
                tx,
                principal,
                workspace=where.workspace,
                session_id=where.session_id,
                subject=where.subject,
                since=where.since,
                until=where.until,
                before=before,
                limit=limit + 1,
            )
        return self._page(rows, limit, "sessions", lambda row: SessionSummary.model_validate(dict(row)))

    async def _present_end(self, principal: Principal) -> int:
        settled = await present_end(self._db)
        search = search_for(self._db, Principal(principal.tenant, None), AuditFilter(), self._limits)
        rows = await search.by_sequence(PARSED, ascending=False, limit=1, after=0, through=settled)
        return int(rows[0]["seq"]) if rows else 0

    def _page(self, rows: list[Row], limit: int, purpose: str, to_item: Callable[[Row], T]) -> Page[T]:
        cursor = None
        if len(rows) > limit:
            cursor = self._seal(purpose, [rows[limit - 1]["time"].isoformat(), rows[limit - 1]["seq"]])
        return Page(items=[to_item(row) for row in rows[:limit]], next_cursor=cursor)

    def _place(self, purpose: str, cursor: str | None) -> Place | None:
        if not cursor:
            return None
        time, seq = self._open(purpose, cursor)
        return datetime.fromisoformat(time), seq

    def _seal(self, purpose: str, value: Any) -> str:
        return self._sealer.seal(purpose, json.dumps(value).encode().ljust(64))

    def _open(self, purpose: str, cursor: str) -> Any:
        if (opened := self._sealer.open(purpose, cursor)) is None:
            raise BadCursor
        return json.loads(opened)


def _audit_row(row: Row) -> AuditRow:
    return AuditRow.model_validate(dict(row) | {"erased": row["erased"] is not None or None})
