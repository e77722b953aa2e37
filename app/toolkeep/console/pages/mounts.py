"""A workspace's mounts. Each button changes one, in the list as it is at that moment."""

import re

from starlette.responses import Response

from toolkeep.api import admin
from toolkeep.console.forms import Field, Form
from toolkeep.console.pages.workspaces import managed_workspace
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.paths import segments_of
from toolkeep.tenants.models import MountSetting, WorkspacePatch

pages = Pages()

_FIELDS = [
    Field("workspace", "Workspace", help="The one whose files are to show here.", required=True),
    Field("at", "Folder", help="It must hold no files.", placeholder="shared", required=True, codes=["mount_conflict"]),
]


class _MountForm(Form):
    def blame(self, place: str, message: str) -> None:
        """The API names a place in the whole list, and the form has only the new entry."""
        super().blame(re.sub(r"^mounts(\[\d+\]\.)?", lambda found: "" if found[1] else "at", place), message)


@pages.at("/workspace/mounts", "GET", "POST")
async def mounts(visit: Visit) -> Response:
    workspace, form = await managed_workspace(visit), _MountForm(visit, _FIELDS)
    if visit.posted:
        async with form.attempt():
            if removed := visit.field("remove"):
                wanted = [each for each in workspace.mounts if each.at != removed]
            else:
                new = MountSetting.model_validate(form.filled())
                same = MountSetting(at="/".join(segments_of(new.at)), workspace=new.workspace)
                wanted = [*(each for each in workspace.mounts if each != same), new]
            await admin.update_workspace(visit, visit.one_tenant(), workspace.name, WorkspacePatch(mounts=wanted))
            return visit.go("/workspace/mounts", workspace=workspace.name, done="unmounted" if removed else "mounted")
    return await visit.page("mounts.html", form.status, form=form, workspace=workspace)
