"""The inbox of calls that wait for a decision."""

from starlette.responses import Response, StreamingResponse

from toolkeep.api import approvals as api
from toolkeep.api.downloads import as_attachment
from toolkeep.approvals.inbox import Approval, Decision
from toolkeep.console import diffs, wording
from toolkeep.console.forms import Field, Form
from toolkeep.console.pages.changes import Part
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.errors import RequestError
from toolkeep.core.json_values import well_formed

pages = Pages()

_FIELDS = [Field("reason", "Reason", "area", "Optional. With a denial, the model reads it.")]


@pages.at("/approvals")
async def inbox(visit: Visit) -> Response:
    status = visit.param("status") or "pending"
    query = visit.parsed(api.ApprovalsQuery, limit=25, status=None if status == "all" else status)
    return await visit.page("approvals.html", approvals=await api.list_approvals(visit, query), status=status)


@pages.at("/approvals/{approval_id}", "GET", "POST")
async def decide(visit: Visit) -> Response:
    approval_id, form = visit.path_params["approval_id"], Form(visit, _FIELDS)
    if visit.posted:
        async with form.attempt():
            decision = Decision.model_validate(form.filled() | {"decision": visit.field("decision")})
            decided = await api.decide_approval(visit, approval_id, decision, visit.once)
            return visit.go("/approvals", done=decided.status)
    approval = await api.get_approval(visit, approval_id)
    diff = await diffs.show(approval.diff, part=visit.parsed(Part).part)
    return await visit.page("approval.html", form.status, form=form, approval=approval, diff=diff)


@pages.at("/approvals/{approval_id}/diff")
async def whole_diff(visit: Visit) -> Response:
    approval = await _to_download(visit)
    pieces = map(well_formed, approval.diff.pieces())
    return StreamingResponse(pieces, headers=as_attachment(f"{approval.id}.diff", "text/x-diff"))


@pages.at("/approvals/{approval_id}/arguments")
async def whole_arguments(visit: Visit) -> Response:
    approval = await _to_download(visit)
    text = well_formed(wording.as_text(approval.arguments))
    return Response(text, headers=as_attachment(f"{approval.id}.json", "application/json"))


async def _to_download(visit: Visit) -> Approval:
    approval = await api.get_approval(visit, visit.path_params["approval_id"])
    if approval.preview_lost:  # An empty file would say that the call changes nothing.
        raise RequestError(409, "preview_lost", "The store has lost this call's arguments and diff.")
    return approval
