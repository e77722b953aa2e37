"""Finds a page of audit rows by a filter, within what a principal may see."""

import time
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from toolkeep.core.access import Principal, TenantRef
from toolkeep.store.audit_rows import Column, reading, visible_to
from toolkeep.store.database import Database, Row, Transaction
from toolkeep.store.tables import audit_events as events
from toolkeep.store.tables import audit_terms, workspaces

Place = tuple[datetime, int]
"""A row's time and sequence number."""

_COMMON = 3000
_FEW_LANES = 8
_SIFT_SECONDS = 1.0
_MOST_SIFTED_AT_ONCE = 2000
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
# The feed cannot wait for an import to end, since its cursor would pass the rows meanwhile.
_TENANTS_THAT_HAVE_ARRIVED = f"{_TENANTS_IN_THE_LOG} AND lane NOT IN (SELECT tenant_id FROM imports)"


class RowFilter(NamedTuple):
    equal: Mapping[str, Any]
    """Values that columns must have."""
    terms: Sequence[bytes]
    """Entries of `audit_terms` that a row must all have."""
    since: datetime | None
    until: datetime | None
    sifts: Sequence[Column] = ()
    """From `audit_sifts`."""


class Found(NamedTuple):
    rows: list[Row]
    stopped_at: Row | None = None
    """The last row that was looked at, if the time for sifting ran out before the page was full."""


class Search:
    def __init__(self, db: Database, principal: Principal, where: RowFilter) -> None:
        self._db = db
        self._principal = principal
        self._where = where
        self._terms = where.terms
        self._equal = [events.c[name] == value for name, value in where.equal.items()]

    async def by_tenant(self) -> list["Search"]:
        """The same search, once for each tenant that it covers."""
        if self._principal.tenant:
            return [self]
        async with reading(self._db, self._principal) as tx:
            tenant_ids = [row[0] for row in await tx.rows(_TENANTS_THAT_HAVE_ARRIVED)]
        searches = [copy(self) for _ in tenant_ids]
        for search, tenant_id in zip(searches, tenant_ids, strict=True):
            search._principal = Principal(TenantRef(tenant_id, ""), None)
        return searches

    async def by_time(
        self, columns: Sequence[Column], *, ascending: bool, limit: int, after: Place | None, through: int | None = None
    ) -> Found:
        def keys(query: sa.Select[Any], ordered: sa.FromClause, most: int, passed: Row | None) -> _Keys:
            order: list[Column] = [ordered.c.time, ordered.c.seq]
            if through is not None:
                query = query.where(ordered.c.seq + 0 <= through)  # As a sum, it draws Postgres to no other index.
            if place := (passed["time"], passed["seq"]) if passed else after:
                last = sa.tuple_(sa.literal(place[0], events.c.time.type), sa.literal(place[1], sa.BigInteger))
                query = query.where(sa.tuple_(*order) > last if ascending else sa.tuple_(*order) < last)
            return _Keys(query, order, ascending, most)

        return await self._find(columns, keys, limit, by_time=True)

    async def by_sequence(
        self, columns: Sequence[Column], *, ascending: bool, limit: int, after: int, through: int
    ) -> Found:
        def keys(query: sa.Select[Any], ordered: sa.FromClause, most: int, passed: Row | None) -> _Keys:
            query = query.where(ordered.c.seq > after, ordered.c.seq <= through)
            if passed:
                query = query.where(ordered.c.seq > passed["seq"] if ascending else ordered.c.seq < passed["seq"])
            return _Keys(query, [ordered.c.seq], ascending, most)

        return await self._find(columns, keys, limit, by_time=False)

    async def _find(self, columns: Sequence[Column], keys_of: "_KeysOf", limit: int, *, by_time: bool) -> Found:
        """With sifts, it goes through ever longer runs of rows until the page is full, the rows end or time is up."""
        deadline = time.monotonic() + _SIFT_SECONDS
        async with reading(self._db, self._principal) as tx:
            names = await self._workspace_names(tx)
            if names == []:
                return Found([])
            query, ordered = await self._matching(tx, names, by_time)

            def run_of(most: int, passed: Row | None) -> tuple[_Keys, sa.Subquery]:
                keys = keys_of(query, ordered, most, passed)
                if self._principal.tenant is None:
                    tenants = _TENANTS_THAT_HAVE_ARRIVED if by_time else _TENANTS_IN_THE_LOG
                    found = keys.merged(ordered.c.tenant_id, _lanes(tenants))
                else:
                    found = keys.united(events.c.workspace, names) if names and ordered is events else keys.query
                return keys, found.limit(most).subquery()

            if not self._where.sifts:
                return Found(await tx.rows(_whole_rows(columns, *run_of(limit, None))))
            rows: list[Row] = []
            most, passed = min(2 * limit, _MOST_SIFTED_AT_ONCE), None
            while True:
                sifted = _sifted_rows(columns, self._where.sifts, *run_of(most, passed), most)
                run = await tx.rows(sifted.limit(limit - len(rows)))
                rows += [row for row in run if row["matches"]]
                if len(rows) == limit or not (run and run[-1]["ends_run"]):
                    return Found(rows)
                if time.monotonic() > deadline:
                    return Found(rows, run[-1])
                most, passed = min(4 * most, _MOST_SIFTED_AT_ONCE), run[-1]

    async def _matching(
        self, tx: Transaction, names: list[str] | None, by_time: bool
    ) -> tuple[sa.Select[Any], sa.FromClause]:
        """The keys of the matching rows, and the table whose index is walked. The rest is probed row by row.

        Postgres knows little of how common a term is, and a join that it planned on a bad guess was quadratic.
        """
        conditions = [*self._equal, *visible_to(self._principal)]
        by_event = self._within(events).where(*conditions)
        narrowed = bool(self._equal) or self._principal.sees_part
        walks = [(each := audit_terms.alias(), self._within(each).where(each.c.term == term)) for term in self._terms]
        chosen = None
        if walks:
            queries = [query for _, query in walks]
            queries += [by_event.where(events.c.workspace.in_(names)) if names else by_event] if narrowed else []
            sizes = [await self._size(tx, query) for query in queries] if queries[1:] or not by_time else [0]
            rarest = sizes.index(min(sizes))
            # A term's index is in order of time. For any other order, all its rows would have to be sorted.
            chosen = rarest if rarest < len(walks) and (by_time or sizes[rarest] < _COMMON) else None
        ordered, query = (events, by_event) if chosen is None else walks[chosen]
        for number, term in enumerate(self._terms):
            if number != chosen:
                other = audit_terms.alias()
                same = [other.c[name] == ordered.c[name] for name in ("tenant_id", "time", "seq")]
                query = query.where(_probe(other.c.term == term, *same).correlate(ordered).scalar_subquery())
        if chosen is not None and narrowed:
            # Only the key is in the WHERE, so that no other index is tried.
            row = _probe(events.c.tenant_id == ordered.c.tenant_id, events.c.seq == ordered.c.seq)
            query = query.where(row.with_only_columns(sa.and_(*conditions)).correlate(ordered).scalar_subquery())
        return query, ordered

    def _within(self, table: sa.FromClause) -> sa.Select[Any]:
        tenant, where = self._principal.tenant, self._where
        return sa.select(table.c.tenant_id, table.c.seq).where(
            *([table.c.tenant_id == tenant.id] if tenant else []),
            *([table.c.time >= where.since] if where.since else []),
            *([table.c.time < where.until] if where.until else []),
        )

    async def _size(self, tx: Transaction, query: sa.Select[Any]) -> int:
        """How many rows it has, up to a number at which it counts as common."""
        if self._principal.tenant is None:
            lanes = _lanes(_TENANTS_IN_THE_LOG)
            each = (
                query.where(query.selected_columns.tenant_id == lanes.c.lane).limit(_COMMON).correlate(lanes).lateral()
            )
            query = sa.select(each).join_from(lanes, each, sa.true())
        return int(await tx.value(sa.select(sa.func.count()).select_from(query.limit(_COMMON).subquery())))

    async def _workspace_names(self, tx: Transaction) -> list[str] | None:
        """For a key that has only some workspaces, the names under which the index has the rows that it may find."""
        tenant, key = self._principal.tenant, self._principal.key
        if not (tenant and key and key.workspace_ids):
            return None
        ours = workspaces.c.tenant_id == tenant.id, workspaces.c.workspace_id.in_(key.workspace_ids)
        names = [row[0] for row in await tx.rows(sa.select(workspaces.c.name).where(*ours))]
        if len(names) < len(key.workspace_ids):  # The name of a purged workspace is known only to its rows.
            return None
        return sorted({name for name in names if self._where.equal.get("workspace") in (None, name)})


def _whole_rows(columns: Sequence[Column], keys: "_Keys", page: sa.Subquery) -> sa.Select[Any]:
    same = events.c.tenant_id == page.c.tenant_id, events.c.seq == page.c.seq
    whole = sa.select(*columns).where(*same).limit(1).correlate(page).lateral()
    return sa.select(whole).select_from(page.join(whole, sa.true())).order_by(*keys.order(page))


def _sifted_rows(
    columns: Sequence[Column], sifts: Sequence[Column], keys: "_Keys", run: sa.Subquery, length: int
) -> sa.Select[Any]:
    """The rows that match and, if the run has its full length, its last row, where the next run starts."""
    ends_run = sa.func.row_number().over(order_by=keys.order(run)) == length
    marked = sa.select(run, ends_run.label("ends_run")).subquery()
    rows = _whole_rows([*columns, sa.and_(*sifts).label("matches")], keys, marked)
    return rows.add_columns(marked.c.ends_run).where(rows.selected_columns.matches | marked.c.ends_run)


def _lanes(query: str) -> sa.Subquery:
    return sa.text(query).columns(sa.column("lane", sa.Uuid)).subquery()


def _probe(*conditions: Column) -> sa.Select[Any]:
    return sa.select(sa.true()).where(*conditions).limit(1)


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

    def united(self, column: Column, names: list[str]) -> sa.Select[Any]:
        """Like `merged`. A few lanes get a query each, which Postgres plans for that very value."""
        if len(names) > _FEW_LANES:
            listed = sa.func.unnest(sa.literal(names, sa.ARRAY(sa.Text)))
            return self.merged(column, sa.select(listed.label("lane")).subquery())
        each = sa.union_all(*(self.query.where(column == name).limit(self._limit) for name in names)).subquery()
        return sa.select(each).order_by(*self.order(each))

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


_KeysOf = Callable[[sa.Select[Any], sa.FromClause, int, Row | None], _Keys]
"""Takes the matching keys, the table whose index is walked, how many are wanted, and the last row passed so far."""
