"""The audit log: its list, its live tail, one row, export and verification."""

from collections.abc import Iterable
from typing import Any, get_args
from urllib.parse import parse_qsl, urlencode

from starlette.responses import Response

from toolkeep.api import audit
from toolkeep.audit.events import EventType
from toolkeep.audit.models import AuditFilter
from toolkeep.console.forms import Field, Form
from toolkeep.console.rendering import link
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit, redirect
from toolkeep.core.errors import ErrorKind

pages = Pages()

_ROWS = 50
_NOT_FILTERS = ("tenant", "cursor", "order", "live", "format", "done")
_TIME = "15m, yesterday or a date"


def _any(values: Iterable[str]) -> dict[str, str]:
    return {"": "Any"} | {value: value for value in values}


_FIELDS = [
    Field("q", "Text", placeholder="Words in any part of a row"),
    Field("status", "Status", "select", options=_any(("ok", "error", "pending"))),
    Field("path", "Path", codes=["invalid_path"]),
    Field("since", "Since (UTC)", placeholder=_TIME),
    Field("until", "Until (UTC)", placeholder=_TIME),
    Field("tool", "Tool"),
    Field("workspace", "Workspace"),
    Field("type", "Type", "select", options=_any(get_args(EventType))),
    Field("error_kind", "Error kind", "select", options=_any(get_args(ErrorKind))),
    Field("error_code", "Error code"),
    Field("committed", "Changed something", "select", options={"": "Any", "true": "yes", "false": "no"}),
    Field("session_id", "Session"),
    Field("turn_id", "Turn"),
    Field("key_id", "Key ID"),
    Field("subject", "Subject"),
    Field("label", "Label", placeholder="NAME:VALUE"),
]


def _filters(visit: Visit) -> dict[str, Any]:
    """An unknown name stays in, so that it is refused, and does not seem to have filtered anything."""
    given = visit.query_params
    return {name: given.getlist(name) if name == "label" else given[name] for name in given if name not in _NOT_FILTERS}


@pages.at("/audit")
async def log(visit: Visit) -> Response:
    principal = visit.caller.require("audit")
    given = visit.query_params.multi_items()
    if "kept" in visit.query_params or not all(value.strip() for _, value in given):
        return _tidied([*parse_qsl(visit.param("kept") or ""), *given])
    filters, live = _filters(visit), visit.param("live") is not None
    active = [(name, value) for name, value in given if name not in _NOT_FILTERS]
    # A field holds one value and drops line breaks, so what does not fit in one travels beside the form.
    names = {field.name for field in _FIELDS}
    typed = {name: value for name, value in active if name in names and value.isprintable()}
    kept = urlencode([(name, value) for name, value in active if typed.get(name) != value])
    form, rows, feed = Form(visit, _FIELDS, typed), None, None
    async with form.attempt():
        place = {} if live else {"order": visit.param("order") or "desc", "cursor": visit.param("cursor")}
        query = audit.AuditQuery.model_validate(filters | place | {"limit": _ROWS})
        if live:  # Before the list, so that no row falls between the two.
            feed = await audit.follow_audit(visit, audit.FeedQuery(cursor="now"))
        rows = await audit.list_audit_rows(visit, query)
    chain = await audit.get_audit_chain(visit) if visit.sees_whole_log and visit.tenant else None
    undos = await visit.services.audit.undos(principal, rows.items if rows else [])
    return await visit.page(
        "audit.html", form.status, form=form, rows=rows, undos=undos, feed=feed, chain=chain, active=active, kept=kept
    )


def _tidied(given: list[tuple[str, str]]) -> Response:
    """The form sends every field, and an address that is shared should have only the filters."""
    values: dict[str, list[str]] = {}
    for name, value in given:
        if value.strip() and name != "kept":
            values[name] = [*values.get(name, []), value] if name == "label" else [value]
    return redirect(link("/audit", **values))


@pages.at("/audit/tail")
async def tail(visit: Visit) -> Response:
    query = visit.parsed(audit.FeedQuery, **_filters(visit) | {"limit": 200})
    feed = await audit.follow_audit(visit, query)
    return await visit.fragment("audit_tail.html", feed=feed, is_behind=len(feed.items) == query.limit)


@pages.at("/audit/export")
async def export(visit: Visit) -> Response:
    return await audit.export_audit(visit, visit.parsed(audit.ExportQuery, **_filters(visit)))


@pages.at("/audit/verify", "POST")
async def verify(visit: Visit) -> Response:
    return await visit.page("verified.html", outcome=await audit.verify_audit(visit))


@pages.at("/audit/{audit_id}")
async def one_row(visit: Visit) -> Response:
    row = await audit.get_audit_row(visit, visit.path_params["audit_id"])
    children = None
    if row.type == "call" and row.parent_id is None:
        inside = AuditFilter(parent_id=row.id, session_id=row.session_id).model_dump()
        children = await audit.list_audit_rows(visit, audit.AuditQuery(**inside, order="asc", limit=_ROWS))
    undos = await visit.services.audit.undos(visit.caller.require("audit"), [row])
    return await visit.page("audit_row.html", row=row, undo=undos.get(row.id), children=children)
