"""Reads the log, showing each principal only its own part."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

import sqlalchemy as sa

from toolkeep.audit.events import label_term, path_term
from toolkeep.audit.log import settled_position
from toolkeep.audit.models import AuditFilter, AuditRow, FeedPage, SessionFilter, SessionSummary
from toolkeep.core.access import Principal
from toolkeep.core.errors import RequestError, StorageUnavailable, ToolError
from toolkeep.core.ids import parse_id
from toolkeep.core.limits import Limits
from toolkeep.core.pages import BadCursor, Page
from toolkeep.core.paths import folder_path
from toolkeep.core.sealing import Sealer
from toolkeep.db.database import Database, Row
from toolkeep.db.tables import audit_events as events
from toolkeep.db.tables import audit_terms

T = TypeVar("T")
Condition = sa.ColumnElement[bool]

_EQUAL_COLUMNS = ("workspace", "session_id", "turn_id", "tool", "status", "error_kind", "type", "key_id")


class AuditReader:
    """Cursors are sealed, since the sequence numbers in them would show how busy other tenants are."""

    def __init__(self, db: Database, sealer: Sealer, limits: Limits) -> None:
        self._db = db
        self._sealer = sealer
        self._limits = limits

    async def row(self, principal: Principal, audit_id: str) -> AuditRow:
        wanted = parse_id(audit_id)
        rows = await self._fetch(principal, sa.select(events).where(events.c.id == wanted)) if wanted else []
        if not rows:
            raise RequestError(404, "audit_row_not_found", "There is no such audit row.")
        return _audit_row(rows[0])

    async def page(
        self, principal: Principal, where: AuditFilter, *, ascending: bool, limit: int, cursor: str | None
    ) -> Page[AuditRow]:
        query, order = self._matching(where)
        purpose = f"audit list {ascending}"
        if cursor:
            last = sa.tuple_(*self._position(purpose, cursor))
            query = query.where(sa.tuple_(*order) > last if ascending else sa.tuple_(*order) < last)
        query = query.order_by(*(column.asc() if ascending else column.desc() for column in order))
        return self._page(await self._fetch(principal, query.limit(limit + 1)), limit, purpose, _audit_row)

    async def feed(self, principal: Principal, where: AuditFilter, *, limit: int, cursor: str | None) -> FeedPage:
        """Rows in the order of their sequence numbers, as far as that order is final."""
        if cursor == "now":
            return FeedPage(items=[], next_cursor=self._seal("audit feed", await self._present_end(principal)))
        position = self._open("audit feed", cursor) if cursor else 0
        rows: list[Row] = []
        if (settled := await settled_position(self._db)) is not None:
            query = self._matching(where)[0].where(events.c.seq > position, events.c.seq <= settled)
            rows = await self._fetch(principal, query.order_by(events.c.seq).limit(limit))
        # The cursor rests on a committed row: after a crash, Postgres may draw uncommitted numbers again.
        position = rows[-1]["seq"] if rows else position
        return FeedPage(items=[_audit_row(row) for row in rows], next_cursor=self._seal("audit feed", position))

    async def sessions(
        self, principal: Principal, where: SessionFilter, *, limit: int, cursor: str | None
    ) -> Page[SessionSummary]:
        """Most recently active first. Each session is found by its latest row, and then added up."""
        other = events.alias("other")
        same_session = [other.c[name] == events.c[name] for name in ("tenant_id", "session_id", "workspace_id")]
        later = sa.select(other.c.seq).where(
            *same_session, sa.tuple_(other.c.time, other.c.seq) > sa.tuple_(events.c.time, events.c.seq)
        )
        totals = sa.select(
            sa.func.count(other.c.turn_id.distinct()).label("turns"),
            sa.func.count().label("calls"),
            sa.func.count().filter(other.c.status == "error").label("errors"),
            sa.func.count().filter(other.c.committed).label("changes"),
            sa.func.min(other.c.time).label("started_at"),
        ).where(*same_session)
        lateral = totals.lateral()
        query = (
            sa.select(*events.c["tenant", "workspace", "session_id", "time", "seq"], lateral)
            .select_from(events.join(lateral, sa.true()))
            .where(*_equal(where), *_within(where, events.c.time))
            .where(events.c.session_id.is_not(None), events.c.workspace_id.is_not(None))
            .where(later.limit(1).scalar_subquery().is_(None))
            .order_by(events.c.time.desc(), events.c.seq.desc())
            .limit(limit + 1)
        )
        if cursor:
            last = sa.tuple_(*self._position("sessions", cursor))
            query = query.where(sa.tuple_(events.c.time, events.c.seq) < last)
        return self._page(await self._fetch(principal, query), limit, "sessions", _summary)

    async def _present_end(self, principal: Principal) -> int:
        if (settled := await settled_position(self._db)) is None:
            raise StorageUnavailable("end of the log")
        last = sa.select(events.c.seq).where(events.c.seq <= settled).order_by(events.c.seq.desc()).limit(1)
        return next((int(row["seq"]) for row in await self._fetch(principal, last)), 0)

    def _matching(self, where: AuditFilter) -> tuple[sa.Select[Any], list[sa.ColumnElement[Any]]]:
        """The query, and the time and sequence columns by which an index can order it."""
        query: sa.Select[Any] = sa.select(events).where(*_equal(where))
        if where.error_kind or where.status not in (None, "ok"):
            query = query.where(sa.text("audit_events.status <> 'ok'"))  # As the partial index spells it.
        ordered: sa.FromClause = events
        terms = [label_term(label) for label in where.label]
        if where.path is not None:
            terms.append(path_term(self._canonical(where.path)))
        for term in terms:
            ordered = audit_terms.alias()
            link = [ordered.c[name] == events.c[name] for name in ("tenant_id", "time", "seq")]
            query = query.join(ordered, sa.and_(ordered.c.term == term, *link))
        return query.where(*_within(where, ordered.c.time)), [ordered.c.time, ordered.c.seq]

    def _canonical(self, path: str) -> str:
        try:
            return folder_path(path, self._limits)
        except ToolError as error:
            raise RequestError(422, error.info.code, error.info.message) from None

    async def _fetch(self, principal: Principal, query: sa.Select[Any]) -> list[Row]:
        tenant, key = principal.tenant, principal.key
        if tenant:
            query = query.where(events.c.tenant_id == tenant.id)
        if key and key.workspace_ids is not None:
            query = query.where(events.c.workspace_id.in_(key.workspace_ids))
        async with self._db.transaction(tenant.id) if tenant else self._db.across_tenants() as tx:
            # Which index is best depends on the filter's values, so a cached general plan will not do.
            await tx.execute("SET LOCAL plan_cache_mode = force_custom_plan")
            return await tx.rows(query)

    def _page(self, rows: list[Row], limit: int, purpose: str, to_item: Callable[[Row], T]) -> Page[T]:
        cursor = None
        if len(rows) > limit:
            cursor = self._seal(purpose, [rows[limit - 1]["time"].isoformat(), rows[limit - 1]["seq"]])
        return Page(items=[to_item(row) for row in rows[:limit]], next_cursor=cursor)

    def _position(self, purpose: str, cursor: str) -> tuple[sa.BindParameter[Any], sa.BindParameter[Any]]:
        time, seq = self._open(purpose, cursor)
        return sa.literal(datetime.fromisoformat(time), events.c.time.type), sa.literal(seq, sa.BigInteger)

    def _seal(self, purpose: str, value: Any) -> str:
        return self._sealer.seal(purpose, json.dumps(value).encode().ljust(64))

    def _open(self, purpose: str, cursor: str) -> Any:
        if (opened := self._sealer.open(purpose, cursor)) is None:
            raise BadCursor
        return json.loads(opened)


def _equal(where: SessionFilter) -> list[Condition]:
    values: dict[str, str | UUID | None] = {name: getattr(where, name, None) for name in _EQUAL_COLUMNS}
    return [events.c[name] == value for name, value in values.items() if value is not None]


def _within(where: SessionFilter, time: sa.ColumnElement[datetime]) -> list[Condition]:
    return [*([time >= where.since] if where.since else []), *([time < where.until] if where.until else [])]


def _audit_row(row: Row) -> AuditRow:
    return AuditRow.model_validate(dict(row))


def _summary(row: Row) -> SessionSummary:
    return SessionSummary.model_validate({**dict(row), "last_at": row["time"]})
