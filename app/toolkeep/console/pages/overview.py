"""The first page: activity, recent sessions and storage."""

from datetime import timedelta
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

from pydantic import BaseModel
from starlette.responses import Response

from toolkeep.api import admin, audit
from toolkeep.api.routing import Paging
from toolkeep.audit.statistics import Step
from toolkeep.console import wording
from toolkeep.console.charts import chart, period_links
from toolkeep.console.forms import Form
from toolkeep.console.pages import person
from toolkeep.console.pages.entrance import destination, sign_in_form
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit, redirect
from toolkeep.core.errors import ErrorKind
from toolkeep.tenants.models import Workspace

pages = Pages()

_RANGES: dict[str, tuple[Step, int]] = {"24h": ("hour", 24), "7d": ("day", 7), "30d": ("day", 30)}
_TENANTS_SURVEYED = 10
_WORKSPACES_SURVEYED = 200


class _Query(BaseModel):
    range: Literal["24h", "7d", "30d"] = "24h"


class _Stored(NamedTuple):
    tenant: str
    workspace: Workspace

    @property
    def share(self) -> float:
        usage, quota = self.workspace.usage, self.workspace.quota
        return max(usage.bytes / max(quota.max_bytes, 1), usage.files / max(quota.max_files, 1))


@pages.at("", signed_out=sign_in_form)
async def overview(visit: Visit) -> Response:
    if visit.param("next"):
        return redirect(destination(visit))
    chosen = visit.parsed(_Query).range
    return await visit.page(
        "overview.html",
        range=chosen,
        search=Form(visit, person.FIELDS),
        activity=await _activity(visit, *_RANGES[chosen]) if visit.sees_whole_log else None,
        sessions=await audit.list_sessions(visit, audit.SessionsQuery(limit=6)) if visit.can("audit") else None,
        storage=await _storage(visit) if visit.can("manage") else None,
    )


async def _activity(visit: Visit, step: Step, count: int) -> dict[str, Any]:
    counts = await visit.services.audit_statistics.overview(visit.caller.require("audit"), step=step, periods=count)
    periods = counts.periods
    failed = [sum(period.errors.values()) for period in periods]
    calls = [{"ok": period.calls - errors, "failed": errors} for period, errors in zip(periods, failed, strict=True)]
    kinds = [{kind: period.errors.get(kind) for kind in get_args(ErrorKind)} for period in periods]
    latency = [{"p50": period.p50_ms, "p95": period.p95_ms} for period in periods]
    refused = [sum(period.refusals.values()) for period in periods]
    links = partial(period_links, visit, [period.start for period in periods], timedelta(**{f"{step}s": 1}))
    return {
        "counts": counts,
        # The last period may have only just begun.
        "is_mostly_refused": sum(refused[-2:]) > sum(period.calls for period in periods[-2:]),
        "call_links": links(counted_as="call"),
        "error_links": links(counted_as="call", status="error"),
        "refusal_links": links(counted_as="refusal"),
        "refusals": chart([{"refused": each} for each in refused], wording.number, stacked=True),
        "labels": [
            period.start.strftime("%H:%M" if step == "hour" else "%d %b").removeprefix("0" * (step == "day"))
            for period in periods
        ],
        "calls": chart(calls, wording.number, stacked=True),
        "errors": chart(kinds, wording.number, stacked=True),
        "latency": chart(latency, wording.duration, stacked=False),
    }


async def _storage(visit: Visit) -> dict[str, Any]:
    """The fullest workspaces among a bounded number of them."""
    names, is_partial = [visit.tenant] if visit.tenant else [], False
    if not names:
        tenants = await admin.list_tenants(visit, Paging(limit=_TENANTS_SURVEYED))
        names, is_partial = [tenant.id for tenant in tenants.items], tenants.next_cursor is not None
    found: list[_Stored] = []
    for name in names:
        spaces = await admin.list_workspaces(visit, name, Paging(limit=_WORKSPACES_SURVEYED // len(names)))
        found += [_Stored(name, space) for space in spaces.items]
        is_partial |= spaces.next_cursor is not None
    tenant = visit.caller.principal.tenant
    return {
        "fullest": sorted(found, key=lambda each: -each.share)[:6],
        "surveyed": len(found),
        "partial": is_partial,
        "bytes": sum(each.workspace.usage.bytes + each.workspace.usage.history_bytes for each in found),
        "limit": tenant.settings.max_stored_bytes if tenant else None,
    }
