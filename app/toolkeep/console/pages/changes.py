"""What a session, a turn or a call changed, and taking it back."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field
from starlette.responses import Response

from toolkeep.api import history
from toolkeep.console import diffs
from toolkeep.console.forms import Field as FormField
from toolkeep.console.forms import Form
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.long_text import json_pieces
from toolkeep.core.pages import name_cursor
from toolkeep.execution.reviews import Reviewed
from toolkeep.execution.route_operations import OperationFailed
from toolkeep.execution.undoing import Undone, UndoRequest
from toolkeep.history.diffs import FileChange
from toolkeep.history.later_changes import MOST_FILES, LaterChange, changes_outside
from toolkeep.history.net import Span

pages = Pages()

_FEWEST_LINES = 12
_PREVIEWED_FILES = 50
_FORCE = FormField(
    "force",
    "Overwrite the later changes, and ignore leases",
    "check",
    "What is overwritten stays in the files' history.",
    codes=["undo_conflict", "workspace_locked"],
)


class Part(BaseModel):
    part: int = Field(1, ge=1)


@dataclass(frozen=True, slots=True)
class File:
    change: FileChange
    diff: diffs.Shown | None
    cursor: str | None
    """It starts a page of changes at this file."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    files: list[File]
    cursor: str | None


async def excerpt(visit: Visit, span: Span, *, files: int = 5, lines: int = 120, part: int = 1) -> Excerpt:
    cursor = visit.param("from")
    query = history.ChangesQuery(**dict(span), limit=files, cursor=cursor)
    page = await history.list_changes(visit, visit.grant("audit").workspace.name, query)
    return Excerpt(await _folded(page.items, lines, part, cursor), page.next_cursor)


async def _folded(changes: Sequence[FileChange], lines: int, part: int = 1, cursor: str | None = None) -> list[File]:
    files, each = [], max(_FEWEST_LINES, lines // max(len(changes), 1))
    for change in changes:
        shown = None if change.diff is None else await diffs.show(change.diff, part=part, lines=each)
        files.append(File(change, shown, cursor))
        cursor = name_cursor(change.path)
    return files


@pages.at("/changes")
async def changes(visit: Visit) -> Response:
    """Twenty files or, with `part`, that part of one file's diff."""
    visit.grant("audit")
    span, part = visit.parsed(Span), visit.parsed(Part).part
    found = await excerpt(visit, span, files=1 if visit.param("part") else 20, lines=diffs.PART_LINES, part=part)
    return await visit.page("changes.html", changes=found, span=span)


@pages.at("/changes/excerpt")
async def changes_excerpt(visit: Visit) -> Response:
    span = visit.parsed(Span)
    return await visit.fragment("excerpt.html", changes=await excerpt(visit, span), span=span)


@pages.at("/undo", "GET", "POST")
async def undo(visit: Visit) -> Response:
    workspace, span = visit.grant("review").workspace.name, visit.parsed(Span)
    form = Form(visit, [_FORCE])
    previewed, conflicts = await _preview(visit, workspace, span)
    seen = fingerprint(previewed, conflicts)
    if visit.posted and previewed and visit.field("seen") != seen:
        form.blame("", "The files have changed since that preview, so nothing was undone. This is the new one")
        form.typed["force"] = []
    elif visit.posted:
        async with form.attempt():
            request = UndoRequest(**dict(span), **form.filled())
            undone = await history.undo_changes(visit, workspace, request, visit.once)
            return visit.go(f"/audit/{undone.audit_id}" if visit.can("audit") else "", done="undone")
    return await visit.page(
        "undo.html",
        form.status,
        form=form,
        span=span,
        previewed=previewed,
        seen=seen,
        conflicts=conflicts,
        others=await _others(visit, span, conflicts),
        **await previewed_files(visit, previewed),
    )


async def _others(visit: Visit, span: Span, conflicts: list[str]) -> dict[str, LaterChange]:
    """Who else changed the first of those files. A token is not told who else works in its workspace."""
    workspace = visit.grant("review").workspace
    if not conflicts or visit.caller.principal.token:
        return {}
    async with visit.services.storage.db.transaction(workspace.tenant.id) as tx:
        return await changes_outside(tx, workspace.tenant.id, workspace.id, conflicts[:MOST_FILES], span)


async def previewed_files(visit: Visit, previewed: Reviewed | None) -> dict[str, Any]:
    """The `files` whose diffs a preview shows, and the `rest`. The address may pick one."""
    listed = previewed.changes if previewed else []
    alone = [each for each in listed if each.path == visit.param("path")]
    return {
        "files": await _folded(alone or listed[:_PREVIEWED_FILES], diffs.PART_LINES, visit.parsed(Part).part),
        "rest": [each for each in listed if each not in alone] if alone else listed[_PREVIEWED_FILES:],
    }


def fingerprint(previewed: Reviewed | None, conflicts: list[str]) -> str:
    digest = hashlib.sha256(json.dumps(conflicts).encode())
    if previewed:
        for piece in json_pieces(previewed.model_copy(update={"audit_id": UUID(int=0)})):  # Each preview has its own.
            digest.update(piece)
    return digest.hexdigest()


async def _preview(visit: Visit, workspace: str, span: Span) -> tuple[Undone | None, list[str]]:
    """What an undo would do if it were forced, or None if it has been done, and the paths that need the force."""
    request = UndoRequest(**dict(span), dry_run=True)
    try:
        return await history.undo_changes(visit, workspace, request), []
    except OperationFailed as failed:
        if failed.error.code == "already_undone":
            return None, []
        if failed.error.code != "undo_conflict":
            raise
        forced = request.model_copy(update={"force": True})
        return await history.undo_changes(visit, workspace, forced), failed.conflicts or []
