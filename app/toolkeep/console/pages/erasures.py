"""Erasures: a count first, then a typed confirmation, then the progress.

What is to be erased may be a password, so it travels only in forms, and never in an address that we make.
"""

from starlette.responses import Response

from toolkeep.api import erasures as api
from toolkeep.console.forms import Field, Form
from toolkeep.console.pages.tenants import naming
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.erasure.models import NewErasure

pages = Pages()

_WORKSPACE = Field("workspace", "Workspace", required=True, codes=["workspace_not_found"])
_SELECTORS = {
    "subject": [Field("subject", "Person", help="The subject that their tokens name.", required=True)],
    "label": [Field("label", "Label", help="As NAME:VALUE.", placeholder="user:1042", required=True)],
    "text": [Field("text", "Text", "lines", "Case counts. Of a long key, give one line.", required=True)],
    "path": [_WORKSPACE, Field("path", "File or folder", required=True, codes=["invalid_path"])],
    "workspace": [_WORKSPACE],
}


@pages.at("/erasures")
async def erasures(visit: Visit) -> Response:
    visit.caller.operator(visit.one_tenant())
    return await visit.page("erasures.html", erasures=await api.list_erasures(visit, visit.paging()))


@pages.at("/erasures/new", "GET", "POST")
async def new(visit: Visit) -> Response:
    visit.caller.operator(tenant := visit.one_tenant())
    by = visit.param("by") or ""
    by = by if by in _SELECTORS else "subject"
    form = Form(visit, _SELECTORS[by], {name: visit.param(name) for name in ("subject", "label", "workspace", "path")})
    if visit.posted and visit.field("intent") != "change":
        async with form.attempt():
            asked = {name: form.text(name).strip() for name in form.fields}
            if by == "label" and ":" not in asked["label"]:
                form.refuse("label", "Write it as NAME:VALUE")
            if not visit.field("preview"):
                dry_run = NewErasure.model_validate(asked | {"dry_run": True})
                preview = await api.create_erasure(visit, dry_run, visit.once)
            else:
                preview = await api.get_erasure(visit, visit.field("preview"))
            erases = visit.field("intent") == "erase"
            confirmation = naming(visit, tenant, is_due=erases)
            if erases and preview.status != "done":
                confirmation.blame("confirm", "Nothing is erased until the count has finished")
            elif erases and not confirmation.errors:
                erasure = await api.create_erasure(visit, NewErasure.model_validate(asked), visit.once)
                return visit.go(f"/erasures/{erasure.id}")
            values = {"form": confirmation, "selector": form, "by": by, "erasure": preview}
            return await visit.page("erasure_preview.html", confirmation.status, **values)
    return await visit.page("new_erasure.html", form.status, form=form, by=by)


@pages.at("/erasures/{erasure_id}")
async def erasure(visit: Visit) -> Response:
    visit.caller.operator(visit.one_tenant())
    return await visit.page("erasure.html", erasure=await api.get_erasure(visit, visit.path_params["erasure_id"]))


@pages.at("/erasures/{erasure_id}/progress")
async def progress(visit: Visit) -> Response:
    found = await api.get_erasure(visit, visit.path_params["erasure_id"])
    return await visit.fragment("erasure_progress.html", erasure=found)
