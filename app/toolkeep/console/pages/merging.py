"""Merging a fork and restoring to a time. The address says what to do, and the page previews it."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.responses import Response

from toolkeep.api import history
from toolkeep.console import diffs
from toolkeep.console.forms import Field, Form
from toolkeep.console.pages.changes import fingerprint, previewed_files
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.long_text import LongText
from toolkeep.execution.merging import Merged, MergeRequest
from toolkeep.execution.restoring import RestoreRequest
from toolkeep.execution.reviews import Reviewed
from toolkeep.execution.route_operations import OperationFailed
from toolkeep.history.conflicts import ConflictSide, ConflictSides

pages = Pages()

_LINES_OF_A_SIDE = 40
_MERGE = (
    Field(
        "from_workspace",
        "From",
        help="A fork of this workspace, or its source.",
        required=True,
        codes=["unrelated_workspaces"],
    ),
    Field(
        "on_conflict",
        "Where both sides disagree",
        "select",
        options={"fail": "Stop, and show both", "ours": "Keep this workspace's", "theirs": "Take the other's"},
        codes=["merge_conflict"],
    ),
)
_RESTORE = (
    Field("at", "Time", help="In UTC, unless it has an offset.", placeholder="2026-12-28 09:00", required=True),
    Field("prefix", "Only this folder or file"),
)


@pages.at("/merge", "GET", "POST")
async def merge(visit: Visit) -> Response:
    workspace = visit.grant("review").workspace.name

    async def send(fields: dict[str, Any]) -> Reviewed:
        return await history.merge_workspace(visit, workspace, MergeRequest(**fields), visit.once)

    return await _review(visit, "Merge", Form(visit, _MERGE), send, done="merged")


@pages.at("/restore", "GET", "POST")
async def restore(visit: Visit) -> Response:
    workspace = visit.grant("review").workspace.name

    async def send(fields: dict[str, Any]) -> Reviewed:
        return await history.restore_files(visit, workspace, RestoreRequest(**fields), visit.once)

    return await _review(visit, "Restore", Form(visit, _RESTORE), send, done="restored")


async def _review(
    visit: Visit, action: str, form: Form, send: Callable[[dict[str, Any]], Awaitable[Reviewed]], *, done: str
) -> Response:
    form.typed = {name: visit.query_params.getlist(name) for name in form.fields}
    previewed, seen, sides = None, "", list[ConflictSides]()
    async with form.attempt():
        try:
            previewed = await send(asked | {"dry_run": True}) if (asked := form.filled()) else None
        except OperationFailed as failed:
            sides = failed.sides or []
            raise
        seen = fingerprint(previewed, [])
        if visit.posted and previewed:
            # After a second click there is nothing left to do, and its Idempotency-Key gets the first result.
            is_idle = not (previewed.changes or (isinstance(previewed, Merged) and previewed.settled))
            if visit.field("seen") == seen or is_idle:
                made = await send(asked)
                return visit.go(f"/audit/{made.audit_id}" if visit.can("audit") else "", done=done)
            form.blame("", "The files have changed since that preview, so nothing was done. This is the new one")
    conflicts = [(each, [await _shown(side) for side in (each.ours, each.theirs)]) for each in sides]
    values = {"action": action, "form": form, "previewed": previewed, "seen": seen, "conflicts": conflicts}
    return await visit.page("review.html", form.status, **values, **await previewed_files(visit, previewed))


async def _shown(side: ConflictSide | None) -> diffs.Shown | None:
    return await diffs.show(LongText.of([side.diff]), part=1, lines=_LINES_OF_A_SIDE) if side and side.diff else None
