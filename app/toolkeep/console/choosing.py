"""Asks which tenant or workspace a page is to be about."""

from starlette.responses import Response

from toolkeep.api import admin, audit
from toolkeep.console.visit import Visit, redirect


async def choose(visit: Visit) -> Response:
    if visit.tenant is None:
        tenants = await admin.list_tenants(visit, visit.paging())
        names, cursor, what = [tenant.id for tenant in tenants.items], tenants.next_cursor, "tenant"
    elif visit.can("manage"):
        spaces = await admin.list_workspaces(visit, visit.tenant, visit.paging())
        names, cursor, what = [space.name for space in spaces.items], spaces.next_cursor, "workspace"
    else:  # The API lists workspaces to no other key, but the log names those that were in use.
        recent = (await audit.list_sessions(visit, audit.SessionsQuery())).items if visit.can("audit") else []
        names, cursor, what = sorted({session.workspace for session in recent}), None, "workspace"
    if len(names) == 1 and visit.can("manage") and not (visit.param("cursor") or visit.posted):
        return redirect(visit.here(**{what: names[0]}))
    return await visit.page("choose.html", what=what, names=names, cursor=cursor)
