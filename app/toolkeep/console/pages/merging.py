"""Merging a fork and restoring to a time. The address says what to do, and the page previews it."""

from collections.abc import Awaitable, Callable, Iterable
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
_LISTED_FORKS = 20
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
    source, forks = await visit.services.workspaces.relatives(visit.grant("review"), _LISTED_FORKS)

    async def send(fields: dict[str, Any]) -> Reviewed:
        return await history.merge_workspace(visit, workspace, MergeRequest(**fields), visit.once)

    return await _review(visit, "merge.html", _MERGE, send, done="merged", source=source, forks=forks)


@pages.at("/restore", "GET", "POST")
async def restore(visit: Visit) -> Response:
    workspace = visit.grant("review").workspace.name

    async def send(fields: dict[str, Any]) -> Reviewed:
        return await history.restore_files(visit, workspace, RestoreRequest(**fields), visit.once)

    return await _review(visit, "restore.html", _RESTORE, send, done="restored")


async def _review(
    visit: Visit,
    template: str,
    fields: Iterable[Field],
    send: Callable[[dict[str, Any]], Awaitable[Reviewed]],
    *,
    done: str,
    **values: Any,
) -> Response:
    form = Form(visit, fields).from_address()
    previewed, seen, sides, paths = None, "", list[ConflictSides](), list[str]()
    async with form.attempt():
        try:
            asked = form.filled()
            if all(each.name in asked for each in form.fields.values() if each.required):
                previewed = await send(asked | {"dry_run": True})
        except OperationFailed as failed:
            sides, paths = failed.sides or [], failed.conflicts or []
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
    values |= {
        "form": form,
        "previewed": previewed,
        "seen": seen,
        "conflicts": conflicts,
        "conflicts_total": len(paths),
    }
    return await visit.page(template, form.status, **values, **await previewed_files(visit, previewed))


async def _shown(side: ConflictSide | None) -> diffs.Shown | None:
    return await diffs.show(LongText.of([side.diff]), part=1, lines=_LINES_OF_A_SIDE) if side and side.diff else None
