"""What a tenant's tool calls have used, for billing."""

import re
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from toolkeep.audit.models import Since, Until, WorkspaceName
from toolkeep.audit.search import tenant_of
from toolkeep.audit.spreadsheets import csv_header, csv_lines
from toolkeep.core.access import Principal
from toolkeep.core.errors import InvalidRequest, RequestError
from toolkeep.core.ids import Storable
from toolkeep.core.offload import in_thread
from toolkeep.core.pages import Page, name_after, name_cursor
from toolkeep.store.database import Database, Row
from toolkeep.store.usage_counting import GROUPS, NO_GROUP, QUARTER
from toolkeep.store.usage_reading import END_OF_TIME, EPOCH, Span, Whose, snapshot, start_of

_BY_LABEL = re.compile(r"label:[A-Za-z0-9_.-]{1,64}")
_CSV_GROUPS_AT_ONCE = 10_000


def _known(group_by: str) -> str:
    if group_by not in GROUPS and not _BY_LABEL.fullmatch(group_by):
        raise ValueError(f"must be {', '.join(GROUPS)} or label:NAME")
    return group_by


class UsageFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    group_by: Annotated[str, AfterValidator(_known)] = Field(
        "day", description="`day` (in UTC), `workspace`, `tool`, `key`, `subject` or `label:NAME`."
    )
    since: Since = None
    until: Until = None
    workspace: WorkspaceName = None
    subject: Storable | None = None


class UsageItem(BaseModel):
    group: str | None = Field(description="Null for the calls that have no subject, no key or no such label.")
    calls: int = Field(description="Tool calls that ended, with a result or an error.")
    errors: int
    duration_ms: float
    bytes_written: int = Field(description="The sizes, after each call, of the files that it created or changed.")


class Usage:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def page(
        self, principal: Principal, where: UsageFilter, *, limit: int, cursor: str | None
    ) -> Page[UsageItem]:
        """In the order of the groups."""
        rows = await self._groups(principal, where, name_after(cursor), limit + 1)
        items = [dict(zip(UsageItem.model_fields, _values(row), strict=True)) for row in rows[:limit]]
        next_cursor = name_cursor(rows[limit - 1]["name"]) if len(rows) > limit else None
        return Page[UsageItem].model_validate({"items": items, "next_cursor": next_cursor})

    async def csv(self, principal: Principal, where: UsageFilter) -> AsyncIterator[bytes]:
        """Every group. What can refuse the request does so here, before any byte."""

        async def chunks(rows: list[Row]) -> AsyncIterator[bytes]:
            yield csv_header(UsageItem.model_fields)
            while True:
                yield await in_thread(csv_lines, map(_values, rows))
                if len(rows) < _CSV_GROUPS_AT_ONCE:
                    return
                rows = await self._groups(principal, where, rows[-1]["name"], _CSV_GROUPS_AT_ONCE)

        return chunks(await self._groups(principal, where, "", _CSV_GROUPS_AT_ONCE))

    async def _groups(self, principal: Principal, where: UsageFilter, after: str, limit: int) -> list[Row]:
        whose = Whose(
            tenant_id=tenant_of(principal).id,
            workspace_ids=principal.key.workspace_ids if principal.key else None,
            workspace=where.workspace,
            subject=principal.subject if principal.token else where.subject,
        )
        if where.subject not in (None, whose.subject):
            return []
        if where.since and where.until and where.since > where.until:
            raise InvalidRequest("until: is before since.")
        span = Span(*(min(max(end, EPOCH), END_OF_TIME) for end in (where.since or EPOCH, where.until or END_OF_TIME)))
        async with snapshot(self._db, whose) as sums:
            for name, moment in span._asdict().items():
                if not await sums.can_divide_at(moment):
                    raise _detail_expired(name, moment)
            return await sums.by_group(where.group_by, span, after, limit)


def _detail_expired(name: str, moment: datetime) -> RequestError:
    message = (
        f"{name}: the log no longer has the calls around that time, and only sums for each quarter of an hour remain. "
        f"Use the start of one, such as {start_of(moment, QUARTER):%Y-%m-%dT%H:%M:%SZ}."
    )
    return RequestError(422, "usage_detail_expired", message)


def _values(row: Row) -> tuple[str | None, int, int, float, int]:
    name, calls, errors, microseconds, bytes_written = row
    group = None if name == NO_GROUP else name[1:]
    return group, calls, errors, microseconds / 1000, bytes_written
