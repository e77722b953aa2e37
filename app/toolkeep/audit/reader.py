"""Reads the log, showing each principal only its own part."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from toolkeep.audit.models import AuditFilter, AuditRow, FeedPage, SearchPage, SessionFilter, SessionSummary
from toolkeep.audit.search import row_filter, search_for, trimmed
from toolkeep.audit.undos import undos_in_force
from toolkeep.core.access import Principal
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import parse_id
from toolkeep.core.limits import Limits
from toolkeep.core.pages import BadCursor
from toolkeep.core.sealing import Sealer
from toolkeep.store import audit_rows, audit_sessions, audit_sifts
from toolkeep.store.audit_log import present_end, settled_position
from toolkeep.store.audit_rows import PARSED, PLACE, reading
from toolkeep.store.audit_search import Found, Place, RowFilter, Search
from toolkeep.store.database import Database, Row

T = TypeVar("T")

_MOST_UNDOS = 200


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
    ) -> SearchPage[AuditRow]:
        purpose = f"audit list {ascending}"
        search = await search_for(self._db, principal, where, self._limits)
        found = await search.by_time(PARSED, ascending=ascending, limit=limit + 1, after=self._place(purpose, cursor))
        return self._page(found, limit, purpose, [_audit_row(row) for row in found.rows[:limit]])

    async def undos(self, principal: Principal, rows: Sequence[AuditRow]) -> dict[UUID, AuditRow]:
        """By the ID of each row whose change has been taken back, the undo's row."""

        async def find(hashes: set[str], since: datetime) -> list[AuditRow]:
            sifts = [audit_sifts.is_committed(True), audit_sifts.has_arguments(hashes)]
            search = Search(self._db, principal, RowFilter({"tool": "undo", "type": "review"}, [], since, None, sifts))
            found = await search.by_time(PARSED, ascending=True, limit=_MOST_UNDOS, after=None)
            return [_audit_row(row) for row in found.rows]

        return await undos_in_force(rows, find)

    async def feed(self, principal: Principal, where: AuditFilter, *, limit: int, cursor: str | None) -> FeedPage:
        """Rows in the order of their sequence numbers, as far as that order is final."""
        if cursor == "now":
            return FeedPage(items=[], next_cursor=self._seal("audit feed", await self._present_end(principal)))
        position = self._open("audit feed", cursor) if cursor else 0
        search = await search_for(self._db, principal, where, self._limits)
        rows, stop = Found([])
        if (settled := await settled_position(self._db)) is not None:
            rows, stop = await search.by_sequence(PARSED, ascending=True, limit=limit, after=position, through=settled)
        # The cursor rests on a committed row: after a crash, Postgres may draw uncommitted numbers again.
        position = stop["seq"] if stop else rows[-1]["seq"] if rows else position
        return FeedPage(items=[_audit_row(row) for row in rows], next_cursor=self._seal("audit feed", position))

    async def sessions(
        self, principal: Principal, where: SessionFilter, *, limit: int, cursor: str | None
    ) -> SearchPage[SessionSummary]:
        """Most recently active first."""
        where, before = await trimmed(self._db, principal, where, self._limits), self._place("sessions", cursor)
        if where.label:
            return await self._labelled_sessions(principal, where, limit, before)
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
        return self._page(Found(rows), limit, "sessions", [SessionSummary(**row) for row in rows[:limit]])

    async def _labelled_sessions(
        self, principal: Principal, where: SessionFilter, limit: int, before: Place | None
    ) -> SearchPage[SessionSummary]:
        """Walks the labels' rows, and takes each session at the last that it has."""
        wanted = row_filter(
            AuditFilter(**{name: getattr(where, name) for name in SessionFilter.model_fields}), self._limits
        )
        subject = principal.subject if principal.token else where.subject
        wanted = wanted._replace(sifts=[audit_sifts.is_last_of_its_session(wanted.terms, subject)])
        found = await Search(self._db, principal, wanted).by_time(
            PARSED, ascending=False, limit=limit + 1, after=before
        )
        rows = found.rows[:limit]
        async with reading(self._db, principal) as tx:
            sums = await audit_sessions.latest(tx, principal, subject=where.subject, of_rows=rows, limit=limit)
        by_key = {(each["session_id"], each["workspace_id"]): each for each in sums}
        sessions = [
            SessionSummary(**{**its_sums, "labels": row["labels"]})
            for row in rows
            if (its_sums := by_key.get((row["session_id"], row["workspace_id"])))
        ]
        return self._page(found, limit, "sessions", sessions)

    async def _present_end(self, principal: Principal) -> int:
        settled = await present_end(self._db)
        search = await search_for(self._db, Principal(principal.tenant, None), AuditFilter(), self._limits)
        rows, _ = await search.by_sequence(PLACE, ascending=False, limit=1, after=0, through=settled)
        return int(rows[0]["seq"]) if rows else 0

    def _page(self, found: Found, limit: int, purpose: str, items: list[T]) -> SearchPage[T]:
        """`found` had room for one row more than `limit`, which shows whether a page follows."""
        last = found.rows[limit - 1] if len(found.rows) > limit else found.stopped_at
        cursor = self._seal(purpose, [last["time"].isoformat(), last["seq"]]) if last else None
        searched_to = found.stopped_at["time"] if found.stopped_at else None
        return SearchPage(items=items, next_cursor=cursor, searched_to=searched_to)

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
