"""Finds a page of rows by a filter, within what a principal may see."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from toolkeep.audit.events import label_term, path_term
from toolkeep.audit.models import AuditFilter
from toolkeep.core.access import Principal, TenantRef
from toolkeep.core.errors import RequestError, ToolError
from toolkeep.core.limits import Limits
from toolkeep.core.paths import folder_path
from toolkeep.db.database import Database, Row, Transaction
from toolkeep.db.tables import audit_events as events
from toolkeep.db.tables import audit_terms, workspaces

Column = sa.ColumnElement[Any]
Place = tuple[datetime, int]
"""A row's time and sequence number."""

_EQUAL = ("workspace", "session_id", "turn_id", "tool", "status", "error_kind", "type", "key_id", "parent_id")
# By skipping through the key, and not from `tenants`, since a purged tenant leaves a row.
_TENANTS_IN_THE_LOG = """
    WITH RECURSIVE found (lane) AS (
        (SELECT tenant_id FROM audit_events ORDER BY 1 LIMIT 1)
        UNION ALL
        SELECT (SELECT tenant_id FROM audit_events WHERE tenant_id > lane ORDER BY 1 LIMIT 1)
        FROM found WHERE lane IS NOT NULL
    )
    SELECT lane FROM found WHERE lane IS NOT NULL
"""


@asynccontextmanager
async def reading(db: Database, principal: Principal) -> AsyncIterator[Transaction]:
    async with db.transaction(principal.tenant.id) if principal.tenant else db.across_tenants() as tx:
        # Which index is best depends on the filter's values, so a cached general plan will not do. And row-level
        # security makes Postgres expect so few rows that it would gather and sort them all to return one page.
        await tx.execute("SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_bitmapscan = off")
        yield tx


def visible_to(principal: Principal) -> list[Column]:
    conditions: list[Column] = [events.c.tenant_id == principal.tenant.id] if principal.tenant else []
    if principal.key and principal.key.workspace_ids is not None:
        conditions.append(events.c.workspace_id.in_(principal.key.workspace_ids))
    return conditions


def require_all_workspaces(principal: Principal) -> None:
    if principal.key and principal.key.workspace_ids is not None:
        raise RequestError(403, "missing_scope", "This covers the whole log, so it needs a key for all workspaces.")


def whole_log_of(principal: Principal) -> TenantRef:
    require_all_workspaces(principal)
    if principal.tenant is None:
        raise RequestError(422, "tenant_required", "With the admin token, name a tenant in Toolkeep-Tenant.")
    return principal.tenant


class Search:
    def __init__(self, db: Database, principal: Principal, where: AuditFilter, limits: Limits) -> None:
        self._db = db
        self._principal = principal
        self._where = where
        paths = [] if where.path is None else [path_term(_canonical(where.path, limits))]
        self._terms = [*paths, *map(label_term, where.label)]

    async def by_time(
        self, columns: Sequence[Column], *, ascending: bool, limit: int, after: Place | None, through: int | None = None
    ) -> list[Row]:
        query, ordered = self._matching()
        order: list[Column] = [ordered.c.time, ordered.c.seq]
        if through is not None:
            query = query.where(ordered.c.seq + 0 <= through)  # As a sum, it draws Postgres to no other index.
        if after:
            last = sa.tuple_(sa.literal(after[0], events.c.time.type), sa.literal(after[1], sa.BigInteger))
            query = query.where(sa.tuple_(*order) > last if ascending else sa.tuple_(*order) < last)
        return await self._fetch(query, columns, order, ascending, limit)

    async def by_sequence(
        self, columns: Sequence[Column], *, ascending: bool, limit: int, after: int, through: int
    ) -> list[Row]:
        query, ordered = self._matching()
        query = query.where(ordered.c.seq > after, ordered.c.seq <= through)
        return await self._fetch(query, columns, [ordered.c.seq], ascending, limit)

    def _matching(self) -> tuple[sa.Select[Any], sa.FromClause]:
        """The keys of the matching rows, and the table whose index has them in order of time."""
        where = self._where
        equal = [events.c[name] == value for name in _EQUAL if (value := getattr(where, name)) is not None]
        query: sa.Select[Any] = sa.select(events.c.tenant_id, events.c.seq).where(*visible_to(self._principal), *equal)
        ordered: sa.FromClause = events
        terms, tenant, key = self._terms, self._principal.tenant, self._principal.key
        if terms and not equal and not (key and key.workspace_ids is not None):  # The terms' own index is enough.
            ordered, terms = audit_terms.alias(), terms[1:]
            query = sa.select(ordered.c.tenant_id, ordered.c.seq).where(ordered.c.term == self._terms[0])
            query = query.where(ordered.c.tenant_id == tenant.id) if tenant else query
        for term in terms:
            joined = audit_terms.alias()
            # The first is not joined by time, so that only a term's own index can give that order.
            shared = ("tenant_id", "seq") if ordered is events else ("tenant_id", "time", "seq")
            link = [joined.c[name] == ordered.c[name] for name in shared]
            query = query.join_from(ordered, joined, sa.and_(joined.c.term == term, *link))
            ordered = joined
        if where.since:
            query = query.where(ordered.c.time >= where.since)
        if where.until:
            query = query.where(ordered.c.time < where.until)
        return query, ordered

    async def _fetch(
        self, query: sa.Select[Any], columns: Sequence[Column], order: Sequence[Column], ascending: bool, limit: int
    ) -> list[Row]:
        keys = _Keys(query, order, ascending, limit)
        async with reading(self._db, self._principal) as tx:
            lanes = await self._lanes(tx, query.selected_columns.tenant_id)
            page = (keys.merged(*lanes) if lanes else keys.query).limit(limit).subquery()
            same = events.c.tenant_id == page.c.tenant_id, events.c.seq == page.c.seq
            whole = sa.select(*columns).where(*same).limit(1).correlate(page).lateral()
            return await tx.rows(sa.select(whole).select_from(page.join(whole, sa.true())).order_by(*keys.order(page)))

    async def _lanes(self, tx: Transaction, tenant_id: Column) -> tuple[Column, sa.Subquery] | None:
        tenant, key = self._principal.tenant, self._principal.key
        if tenant is None:
            return tenant_id, sa.text(_TENANTS_IN_THE_LOG).columns(sa.column("lane", sa.Uuid)).subquery()
        if key and key.workspace_ids and self._where.workspace is None:
            ours = workspaces.c.tenant_id == tenant.id, workspaces.c.workspace_id.in_(key.workspace_ids)
            names = [row[0] for row in await tx.rows(sa.select(workspaces.c.name).where(*ours))]
            if len(names) == len(key.workspace_ids):  # The name of a purged workspace is known only to its rows.
                listed = sa.func.unnest(sa.literal(sorted(set(names)), sa.ARRAY(sa.Text)))
                return events.c.workspace, sa.select(listed.label("lane")).subquery()
        return None


class _Keys:
    """A query for a page's keys, in order."""

    def __init__(self, query: sa.Select[Any], order: Sequence[Column], ascending: bool, limit: int) -> None:
        self._leading = order[0]
        self._ascending = ascending
        self._direction = sa.asc if ascending else sa.desc
        self._limit = limit
        self._labels = [column.label(f"order_{number}") for number, column in enumerate(order)]
        self.query = query.add_columns(*self._labels).order_by(*map(self._direction, order))

    def order(self, source: sa.FromClause) -> list[Column]:
        return [self._direction(source.c[label.name]) for label in self._labels]

    def merged(self, column: Column, lanes: sa.Subquery) -> sa.Select[Any]:
        """An index is in order only within one lane, such as a tenant, so a search over several merges them.

        Only the lanes whose first match is among the first can reach the page. If there is a page of those, no
        row beyond the last of them can either.
        """
        first = self.query.where(column == lanes.c.lane).limit(1).correlate(lanes).lateral()
        heads = sa.select(lanes.c.lane, first.c.order_0).join_from(lanes, first, sa.true()).order_by(*self.order(first))
        best = heads.limit(self._limit).subquery()
        last = (sa.func.max if self._ascending else sa.func.min)(best.c.order_0).over()
        ends = ("'-infinity'", "'infinity'") if isinstance(self._leading.type, sa.DateTime) else ("0", f"{2**63 - 1}")
        bound = sa.case((sa.func.count().over() == self._limit, last), else_=sa.literal_column(ends[self._ascending]))
        bounded = sa.select(best.c.lane, bound.label("bound")).subquery()
        within = self._leading <= bounded.c.bound if self._ascending else self._leading >= bounded.c.bound
        each = self.query.where(column == bounded.c.lane, within).limit(self._limit).correlate(bounded).lateral()
        return sa.select(each).join_from(bounded, each, sa.true()).order_by(*self.order(each))


def _canonical(path: str, limits: Limits) -> str:
    try:
        return folder_path(path, limits)
    except ToolError as error:
        raise RequestError(422, error.info.code, error.info.message) from None
