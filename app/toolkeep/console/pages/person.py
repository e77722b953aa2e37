"""One person: the changes that agents made for them, their sessions, and their usage."""

from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel
from starlette.responses import Response

from toolkeep.api import audit, usage
from toolkeep.audit.usage import UsageItem
from toolkeep.console import wording
from toolkeep.console.charts import chart, period_links
from toolkeep.console.forms import Field, Form
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit, redirect
from toolkeep.core.pages import Page

pages = Pages()

FIELDS = [
    Field("subject", "Person", placeholder="Their subject, in full", required=True),
    Field("q", "File or text", placeholder="Any"),
    Field("since", "Since (UTC)", placeholder="yesterday, 2h or a date"),
]

_CHANGES = 15
_SESSIONS = 10
_TOOLS = 1000


class _Query(BaseModel):
    range: Literal["7d", "30d", "90d"] = "30d"


@pages.at("/person")
async def person(visit: Visit) -> Response:
    principal, chosen = visit.caller.require("audit"), visit.parsed(_Query).range
    typed = {each.name: visit.param(each.name) for each in FIELDS}
    form, found = Form(visit, FIELDS, typed), None
    async with form.attempt():
        if typed["subject"]:
            sessions = await audit.list_sessions(visit, audit.SessionsQuery(subject=typed["subject"], limit=_SESSIONS))
            tenants = sorted({each.tenant for each in sessions.items})
            if visit.tenant is None and len(tenants) == 1 and not sessions.next_cursor:
                return redirect(visit.here(tenant=tenants[0]))
            wanted = typed | {"committed": True, "limit": _CHANGES, "cursor": visit.param("cursor")}
            changes = await audit.list_audit_rows(visit, audit.AuditQuery.model_validate(wanted))
            # As the log spells it, without the spaces that were pasted with it.
            subjects = [each.subject for each in sessions.items] + [each.subject for each in changes.items]
            subject = next(filter(None, subjects), typed["subject"])
            found = {
                "subject": subject,
                "sessions": sessions,
                "tenants": tenants,
                "changes": changes,
                "undos": await visit.services.audit.undos(principal, changes.items),
                "usage": await _usage(visit, subject, int(chosen[:-1])) if visit.tenant else None,
            }
    return await visit.page("person.html", form.status, form=form, found=found, range=chosen)


async def _usage(visit: Visit, subject: str, count: int) -> dict[str, Any]:
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    starts = [today - timedelta(days=back) for back in reversed(range(count))]

    async def summed(group_by: str, limit: int) -> list[UsageItem]:
        query = usage.UsageQuery(subject=subject, since=starts[0], group_by=group_by, limit=limit)
        page = await usage.get_usage(visit, query)
        assert isinstance(page, Page)
        return page.items

    by_day = {item.group: item for item in await summed("day", count)}
    idle = UsageItem(group=None, calls=0, errors=0, duration_ms=0, bytes_written=0)
    days = [by_day.get(f"{start:%Y-%m-%d}", idle) for start in starts]
    calls = [{"ok": day.calls - day.errors, "failed": day.errors} for day in days]
    return {
        "since": starts[0],
        "days": days,
        "links": period_links(visit, starts, timedelta(days=1), subject=subject, counted_as="call"),
        "labels": [f"{start.day} {start:%b}" for start in starts],
        "tools": sorted(await summed("tool", _TOOLS), key=lambda item: -item.calls),
        "calls": chart(calls, wording.number, stacked=True),
        "time": chart([{"time": day.duration_ms} for day in days], wording.duration, stacked=True),
        "written": chart([{"written": day.bytes_written} for day in days], wording.size, stacked=True, unit=1024),
    }
