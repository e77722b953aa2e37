"""Tenants."""

from starlette.responses import Response

from toolkeep.api import admin
from toolkeep.console.forms import NAME_HELP, Field, Form, unless_gone
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.tenants.models import NewTenant, TenantPatch

pages = Pages()

_NAME = Field("name", "Display name", placeholder="Acme Ltd")
_NEW = [Field("id", "ID", help=NAME_HELP, placeholder="acme", required=True, codes=["tenant_exists"]), _NAME]
_SETTINGS = [
    _NAME,
    Field("limits.calls_per_second", "Calls per second", "number", "Over all replicas.", placeholder="No limit"),
    Field("limits.concurrent_calls", "Requests at once", "number", "In each process.", placeholder="No limit"),
    Field("limits.max_stored_bytes", "Stored bytes", "size", "Files and history together.", placeholder="No limit"),
    Field("retention.audit_days", "Days to keep audit rows", "number", placeholder="For ever"),
    Field("retention.version_days", "Days to keep old versions", "number", placeholder="For ever"),
    Field(
        "audit_payloads",
        "Arguments and results in the log",
        "select",
        options={"excerpt": "An excerpt", "hash": "Only their size and hash"},
    ),
    Field("suspended", "Suspended", "check", "While this is ticked, the tenant's keys are refused."),
]
_ERASING = Field("erase", "Yes, erase what is older than this", "check")


@pages.at("/tenants")
async def tenants(visit: Visit) -> Response:
    return await visit.page("tenants.html", tenants=await admin.list_tenants(visit, visit.paging()))


@pages.at("/tenants/new", "GET", "POST")
async def new(visit: Visit) -> Response:
    visit.caller.operator()
    form = Form(visit, _NEW)
    if visit.posted:
        async with form.attempt():
            tenant = await admin.create_tenant(visit, NewTenant.model_validate(form.filled()), visit.once)
            return visit.go("/workspaces/new", tenant=tenant.id, done="tenant")
    return await visit.page("new_tenant.html", form.status, form=form)


@pages.at("/tenant", "GET", "POST")
async def settings(visit: Visit) -> Response:
    tenant = await admin.get_tenant(visit, visit.one_tenant())
    form = Form(visit, [*_SETTINGS, _ERASING], tenant.model_dump())
    if visit.posted:
        async with form.attempt():
            changes = form.changes()
            confirmed, patch = changes.pop("erase", False), TenantPatch.model_validate(changes)
            before = dict(tenant.retention)
            if confirmed or not any(days and days < (before[name] or days + 1) for name, days in patch.retention or ()):
                await admin.update_tenant(visit, tenant.id, patch)
                return visit.go("/tenant", done="saved")
            form.blame("erase", "A shorter retention erases older data for good. Tick this and save again")
    return await visit.page("tenant.html", form.status, form=form, tenant=tenant)


@pages.at("/tenant/delete", "GET", "POST")
async def delete(visit: Visit) -> Response:
    """The form is sent to an address with `name` in place of `tenant`, which a second click would no longer find."""
    visit.caller.operator()
    name = visit.param("name") or visit.one_tenant()
    form = naming(visit, name)
    if visit.posted and not form.errors:
        with unless_gone("tenant_not_found"):
            await admin.delete_tenant(visit, name)
        return visit.go("/tenants", tenant=None, done="deleted")
    return await visit.page(
        "confirm.html",
        form.status,
        form=form,
        section="tenants",
        action="Delete tenant",
        name=name,
        consequence="Access ends at once. All its workspaces, files, keys and its audit log are erased for good.",
        back=visit.link("/tenant", tenant=name),
        address=visit.link("/tenant/delete", tenant=None, name=name),
    )


def naming(visit: Visit, name: str, *, is_due: bool = True) -> Form:
    """What cannot be taken back is confirmed by typing its name."""
    form = Form(visit, [Field("confirm", f"Type {name} to confirm", required=True)])
    if visit.posted and is_due and form.text("confirm").strip() != name:
        form.blame("confirm", f"This is not {name}")
    return form
