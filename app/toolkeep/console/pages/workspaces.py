"""Workspaces, their policies, and the tools that a model gets."""

from dataclasses import replace
from typing import Any

from starlette.responses import Response

from toolkeep.api import admin
from toolkeep.console.forms import NAME_HELP, Field, Form, unless_gone
from toolkeep.console.offering import offer_of
from toolkeep.console.pages.tenants import naming
from toolkeep.console.policy_form import PolicyForm
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Unchosen, Visit
from toolkeep.core.policy import Policy
from toolkeep.tenants import policies
from toolkeep.tenants.models import NewWorkspace, Workspace, WorkspacePatch
from toolkeep.toolkit import Registry

pages = Pages()

_NEW = [
    Field("name", "Name", help=NAME_HELP, placeholder="main", required=True, codes=["workspace_exists"]),
    Field(
        "backend",
        "Where file content lives",
        "select",
        "This never changes.",
        {"": "Postgres, or as the forked workspace", "s3": "S3"},
    ),
    Field("from_workspace", "Fork of", help="Optional. A workspace whose files, policy and quota to start with."),
    Field("at", "As it was at", help="Optional. A time in UTC.", placeholder="Now"),
]


@pages.at("/workspaces")
async def workspaces(visit: Visit) -> Response:
    found = await admin.list_workspaces(visit, visit.one_tenant(), visit.paging())
    return await visit.page("workspaces.html", workspaces=found)


@pages.at("/workspaces/new", "GET", "POST")
async def new(visit: Visit) -> Response:
    visit.caller.managing(tenant := visit.one_tenant())
    form = Form(visit, _NEW, {"from_workspace": visit.param("from"), "at": visit.param("at")})
    if visit.posted:
        async with form.attempt():
            made = await admin.create_workspace(visit, tenant, NewWorkspace.model_validate(form.filled()), visit.once)
            return visit.go("/workspace", workspace=made.name, done="workspace")
    return await visit.page("new_workspace.html", form.status, form=form)


@pages.at("/workspace", "GET", "POST")
async def settings(visit: Visit) -> Response:
    workspace, registry = await managed_workspace(visit), await _registry(visit)
    form, policy = PolicyForm(visit, workspace, registry), workspace.policy
    if visit.posted:
        async with form.attempt():
            patch = WorkspacePatch.model_validate(form.patch())
            if visit.field("intent") == "save":
                await admin.update_workspace(visit, visit.one_tenant(), workspace.name, patch)
                return visit.go("/workspace", workspace=workspace.name, done="saved")
            policy = policies.patched(policy.model_dump(exclude_unset=True), patch.policy or {})
            policies.to_store(policy, registry, workspace.policy)
    values = {"form": form, "workspace": workspace, **await _offer(visit, policy)}
    if visit.field("intent") == "refresh":
        return await visit.fragment("offer.html", **values)
    return await visit.page("workspace.html", form.status, **values)


@pages.at("/workspace/delete", "GET", "POST")
async def delete(visit: Visit) -> Response:
    visit.caller.managing(tenant := visit.one_tenant())
    name = visit.workspace if visit.posted and visit.workspace else (await managed_workspace(visit)).name
    form = naming(visit, name)
    if visit.posted and not form.errors:
        async with form.attempt():
            with unless_gone("workspace_not_found"):
                await admin.delete_workspace(visit, tenant, name)
            return visit.go("/workspaces", done="deleted")
    return await visit.page(
        "confirm.html",
        form.status,
        form=form,
        section="workspaces",
        action="Delete workspace",
        name=name,
        consequence="Access ends at once. Its files and their history are erased for good. Its audit rows stay.",
        back=visit.here("/workspace"),
    )


async def managed_workspace(visit: Visit) -> Workspace:
    visit.caller.managing(tenant := visit.one_tenant())
    if visit.workspace is None:
        raise Unchosen
    return await admin.get_workspace(visit, tenant, visit.workspace)


async def _registry(visit: Visit) -> Registry:
    return await visit.services.catalog(visit.caller.grant("manage").workspace.tenant)


async def _offer(visit: Visit, policy: Policy) -> dict[str, Any]:
    registry = await visit.services.executor.registry(replace(visit.caller.grant("manage"), workspace_policy=policy))
    withheld = {tool.name: why for tool in registry if (why := tool.why_not_offered(policy))}
    return {"offer": offer_of(registry, policy), "withheld": withheld, "skipped": registry.skipped}
