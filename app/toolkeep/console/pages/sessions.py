"""Sessions, and one session as a timeline of turns."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from starlette.responses import Response

from toolkeep.api import audit
from toolkeep.audit.models import AuditRow
from toolkeep.console.forms import Field, Form
from toolkeep.console.pages.changes import Excerpt, excerpt
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.errors import InvalidRequest, RequestError, ToolError
from toolkeep.core.limits import KIB
from toolkeep.history.net import Span

pages = Pages()

_FIELDS = [
    Field("subject", "Person"),
    Field("label", "Label", placeholder="NAME:VALUE"),
    Field("since", "Active since (UTC)", placeholder="15m or yesterday"),
    Field("workspace", "Workspace"),
    Field("session_id", "Session ID"),
]
_ROWS = 60
# Other turns' diffs are fetched as they scroll into view.
_DIFFS_AT_ONCE = 4
_SMALL_CHANGE_BYTES = 128 * KIB


@dataclass(slots=True)
class Step:
    row: AuditRow
    undo: AuditRow | None = None
    inner: list[AuditRow] = field(default_factory=list)
    earlier: list[AuditRow] = field(default_factory=list)
    """The same call's pending rows: it was held for approval, or recorded before it was sent."""
    decides: AuditRow | None = None
    """For a reviewer's decision, the call that was held."""


@dataclass(slots=True)
class Turn:
    id: str | None
    steps: list[Step]
    changes: Excerpt | None = None

    @property
    def changing_steps(self) -> int:
        return sum(step.row.committed for step in self.steps)

    @property
    def undos(self) -> list[AuditRow]:
        return list({step.undo.id: step.undo for step in self.steps if step.undo}.values())

    @property
    def is_undone(self) -> bool:
        return self.changing_steps > 0 and all(step.undo for step in self.steps if step.row.committed)

    @property
    def is_small(self) -> bool:
        effects = [each for step in self.steps if step.row.committed for each in step.row.effects]
        sizes = [each.get("bytes_after", 0) for each in effects if isinstance(each, dict)]
        return KIB * len(sizes) + sum(sizes) < _SMALL_CHANGE_BYTES


@pages.at("/sessions")
async def sessions(visit: Visit) -> Response:
    visit.caller.require("audit")
    typed = {each.name: visit.param(each.name) for each in _FIELDS}
    form, found = Form(visit, _FIELDS, typed), None
    async with form.attempt():
        labels = [each for each in visit.query_params.getlist("label") if each]
        found = await audit.list_sessions(visit, visit.parsed(audit.SessionsQuery, label=labels, limit=50))
    return await visit.page("sessions.html", form.status, form=form, sessions=found, is_filtered=any(typed.values()))


@pages.at("/session")
async def timeline(visit: Visit) -> Response:
    principal = visit.caller.require("audit")
    if not (visit.tenant and visit.workspace and visit.param("session_id")):
        raise InvalidRequest("A session's address needs its tenant, workspace and session_id.")
    query = visit.parsed(audit.AuditQuery, limit=_ROWS, order=visit.param("order") or "asc")
    rows = await audit.list_audit_rows(visit, query)
    whole = audit.SessionsQuery(workspace=query.workspace, session_id=query.session_id, subject=query.subject, limit=1)
    if not (summaries := (await audit.list_sessions(visit, whole)).items):
        raise RequestError(404, "session_not_found", "The log has no such session.")
    newest_first = query.order == "desc"
    steps = _steps(rows.items[::-1] if newest_first else rows.items)
    undos = await visit.services.audit.undos(principal, rows.items)
    for step in steps:
        step.undo = undos.get(step.row.id)
    turns = [Turn(turn_id, list(group)) for turn_id, group in groupby(steps, lambda step: step.row.turn_id)]
    turns = turns[::-1] if newest_first else turns
    if visit.caller.workspace:
        for turn in [each for each in turns if each.id and each.changing_steps and each.is_small][:_DIFFS_AT_ONCE]:
            with suppress(ToolError):  # The page's own request for this diff will show why.
                span = Span(session_id=query.session_id, turn_id=turn.id, subject=query.subject)
                turn.changes = await excerpt(visit, span)
    shows_all = not (rows.next_cursor or query.cursor or query.turn_id)
    is_undone = shows_all and all(turn.is_undone for turn in turns if turn.changing_steps)
    return await visit.page(
        "session.html", summary=summaries[0], turns=turns, cursor=rows.next_cursor, is_undone=is_undone
    )


def _steps(rows: list[AuditRow]) -> list[Step]:
    """A row whose parent or outcome is on another page is a step of its own."""
    steps = {row.id: Step(row) for row in rows}
    undecided: dict[tuple[str | None, ...], Step] = {}
    held = {row.approval_id: row for row in rows if row.approval_id and row.type == "call"}
    for row in rows:
        if row.type == "review":
            steps[row.id].decides = held.get(row.approval_id) if row.approval_id else None
        if row.parent_id in steps:
            steps[row.parent_id].inner.append(row)
            del steps[row.id]
        elif row.type == "call":
            step, call = steps[row.id], (row.turn_id, row.call_id, row.call_hash)
            if not (row.dry_run or row.replayed) and (before := undecided.pop(call, None)):
                step.earlier = [*before.earlier, before.row]
                del steps[before.row.id]
            if row.status == "pending":
                undecided[call] = step
    return list(steps.values())
