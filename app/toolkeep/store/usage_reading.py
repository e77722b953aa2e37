"""Sums up usage for any span of time, from the coarsest source that is exact for each part of it.

    since                                                                     until
      | log | quarters of an hour |        whole days        | quarters | log |

Those are the rows up to the tenant's watermark. The rows after it come from the log.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from toolkeep.store.database import Database, Row, Transaction
from toolkeep.store.usage_counting import (
    ALL_WORKSPACES,
    AMOUNTS,
    GROUPS,
    NO_GROUP,
    QUARTER,
    SUMS,
    calls_in_log,
    name_of,
    watermark,
)

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
END_OF_TIME = datetime(9999, 1, 1, tzinfo=UTC)

_DAY = timedelta(days=1)


class Span(NamedTuple):
    since: datetime
    until: datetime

    def split(self, period: timedelta) -> tuple["Span | None", list["Span"]]:
        """The whole periods in it, and what is left at either end."""
        first, last = self.since + (EPOCH - self.since) % period, start_of(self.until, period)
        if first > last:
            return None, [self]
        ends = [end for end in (Span(self.since, first), Span(last, self.until)) if end.since < end.until]
        return Span(first, last) if first < last else None, ends


class Whose(NamedTuple):
    """The calls to sum up. None leaves a field open."""

    tenant_id: UUID
    workspace_ids: list[UUID] | None
    workspace: str | None
    subject: str | None


def start_of(moment: datetime, period: timedelta) -> datetime:
    return moment - (moment - EPOCH) % period


@asynccontextmanager
async def snapshot(db: Database, whose: Whose) -> AsyncIterator["Sums"]:
    """All its queries see one moment, so a row that is counted or expires meanwhile is in exactly one source."""
    async with db.transaction(whose.tenant_id) as tx:
        await tx.execute(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL plan_cache_mode = force_custom_plan;"
            "SET LOCAL enable_bitmapscan = off; SET LOCAL max_parallel_workers_per_gather = 0;"
            "SET LOCAL work_mem = '16MB'; SET LOCAL enable_memoize = off"
        )
        yield Sums(tx, whose, await watermark(tx, whose.tenant_id))


class Sums:
    def __init__(self, tx: Transaction, whose: Whose, counted_through: int) -> None:
        self._tx = tx
        self._whose = whose
        self._counted_through = counted_through

    async def by_group(self, group_by: str, span: Span, after: str, limit: int) -> list[Row]:
        """The `name` and the amounts of the first groups whose stored names come after `after`.

        The first groups of all are among the first of each source.
        """
        sql = _Sql(self._whose, self._counted_through)
        quarters, ragged_ends = span.split(QUARTER)
        # A day's sums are not kept for each subject, whose quarters are few.
        days, ends = quarters.split(_DAY) if quarters and self._whose.subject is None else (None, [quarters])
        sources = [sql.uncounted(span), *map(sql.counted_in_log, ragged_ends), *map(sql.quarters, filter(None, ends))]
        parts = [sql.grouped(source, group_by, after, limit) for source in sources]
        if days:
            parts.append(sql.days(days, group_by, after, limit))
        statement = f"""
            SELECT name, {SUMS} FROM ({" UNION ALL ".join(parts)}) parts WHERE name > {sql.value(after, "text")}
            GROUP BY name HAVING sum(calls) > 0 ORDER BY name LIMIT {limit}
        """
        return await self._tx.rows(statement, *sql.values)

    async def can_divide_at(self, moment: datetime) -> bool:
        """Inside a quarter of an hour, that takes the log, which must still add up to that quarter's sums."""
        start = start_of(moment, QUARTER)
        if start == moment:
            return True
        sql, quarter = _Sql(self._whose, self._counted_through), Span(start, start + QUARTER)
        totals = [
            f"(SELECT ARRAY[sum(calls), sum(bytes_written)]::bigint[] FROM {source} source WHERE {sql.is_theirs})"
            for source in (sql.counted_in_log(quarter), sql.quarters(quarter))
        ]
        return bool(await self._tx.value(f"SELECT {' = '.join(totals)}", *sql.values))


class _Sql:
    """Writes the parts of one statement, and gathers its parameters."""

    def __init__(self, whose: Whose, counted_through: int) -> None:
        self.values: list[Any] = [whose.tenant_id, counted_through]
        self._whose = whose
        conditions = ["true"]
        if whose.workspace_ids is not None:
            conditions.append(f"workspace_id = ANY({self.value(whose.workspace_ids, 'uuid[]')})")
        for column, wanted in (("workspace", whose.workspace), ("subject", whose.subject)):
            if wanted is not None:
                conditions.append(f"{column} = {self.value(wanted, 'text')}")
        self.is_theirs = " AND ".join(conditions)

    def value(self, value: Any, type_: str) -> str:
        self.values.append(value)
        return f"${len(self.values)}::{type_}"

    def uncounted(self, span: Span) -> str:
        return f"(SELECT * FROM {calls_in_log('seq > $2', 'seq')} log WHERE {self._within(span)})"

    def counted_in_log(self, span: Span) -> str:
        # As a sum, `seq` draws Postgres to no other index than that of the times.
        return calls_in_log(f"{self._within(span, 'time')} AND seq + 0 <= $2", "time")

    def quarters(self, span: Span) -> str:
        return f"(SELECT * FROM audit_usage_quarters WHERE tenant_id = $1 AND {self._within(span)})"

    def grouped(self, source: str, group_by: str, after: str, limit: int) -> str:
        group = GROUPS.get(group_by) or f"labels ->> {self.value(group_by.removeprefix('label:'), 'text')}"
        return f"""(
            SELECT * FROM (
                SELECT {name_of(group_by, "found")} AS name, {AMOUNTS} FROM (
                    SELECT {group} AS found, {SUMS} FROM {source} source WHERE {self.is_theirs} GROUP BY 1 OFFSET 0
                ) summed
            ) named WHERE name > {self.value(after, "text")} ORDER BY name LIMIT {limit}
        )"""

    def days(self, span: Span, group_by: str, after: str, limit: int) -> str:
        """Each day gives only its first groups, so a page costs the same however many follow."""
        totals, wanted = self._totals_of_days(span), self.value(group_by, "text")
        that_day = "audit_usage_days WHERE tenant_id = $1 AND workspace_id = total.workspace_id AND start = total.start"
        groups = f"""
            SELECT its.* FROM {totals} total, LATERAL (
                SELECT name, {AMOUNTS} FROM {that_day} AND group_by = {wanted} AND name > {self.value(after, "text")}
                ORDER BY name LIMIT {limit}
            ) its
        """
        if group_by in GROUPS:
            return groups
        return f"""
            {groups}
            UNION ALL SELECT '{NO_GROUP}', {AMOUNTS} FROM {totals} total
            UNION ALL SELECT '{NO_GROUP}', its.* FROM {totals} total, LATERAL (
                SELECT -calls, -errors, -microseconds, -bytes_written
                FROM {that_day} AND group_by = 'labelled' AND name = {wanted} LIMIT 1
            ) its
        """

    def _totals_of_days(self, span: Span) -> str:
        """A row for each day that had calls: the tenant's, or else one for each of the workspaces."""
        ids, name = self._whose.workspace_ids, self._whose.workspace
        if ids is None and name is None:
            which = f"workspace_id = '{ALL_WORKSPACES}' AND group_by = 'day'"
        else:
            which = f"workspace_id <> '{ALL_WORKSPACES}' AND group_by = 'workspace'"
            if ids is not None:
                which += f" AND workspace_id = ANY({self.value(ids, 'uuid[]')})"
            if name is not None:
                which += f" AND name = {self.value(f'={name}', 'text')}"
        return f"(SELECT * FROM audit_usage_days WHERE tenant_id = $1 AND {which} AND {self._within(span)})"

    def _within(self, span: Span, column: str = "start") -> str:
        since, until = (self.value(moment, "timestamptz") for moment in span)
        return f"{column} >= {since} AND {column} < {until}"
