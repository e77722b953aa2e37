"""A tenant's usage, as a table and as CSV."""

from starlette.responses import Response

from toolkeep.api import usage
from toolkeep.console.forms import Field, Form
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.store.usage_counting import GROUPS

pages = Pages()

_FIELDS = [
    Field("group_by", "Group by", "select", options={name: name for name in GROUPS}),
    Field("label", "Label", placeholder="NAME"),
    Field("workspace", "Workspace"),
    Field("since", "Since (UTC)", placeholder="7d, today or a date"),
    Field("until", "Before (UTC)", placeholder="7d, today or a date"),
]


def _query(visit: Visit, **fixed: str) -> usage.UsageQuery:
    visit.caller.require("audit")
    visit.one_tenant()
    if label := visit.param("label"):
        fixed["group_by"] = f"label:{label}"
    return visit.parsed(usage.UsageQuery, **fixed)


@pages.at("/usage")
async def table(visit: Visit) -> Response:
    visit.caller.require("audit")
    form, query, found = Form(visit, _FIELDS, {each.name: visit.param(each.name) for each in _FIELDS}), None, None
    async with form.attempt():
        query = _query(visit, format="json")
        found = await usage.get_usage(visit, query)
    return await visit.page("usage.html", form.status, form=form, query=query, usage=found)


@pages.at("/usage/export")
async def export(visit: Visit) -> Response:
    file = await usage.get_usage(visit, _query(visit, format="csv"))
    assert isinstance(file, Response)
    return file
