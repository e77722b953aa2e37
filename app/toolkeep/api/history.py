"""Versions, diffs, undo, merge and restore."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from toolkeep.api.files import WorkspaceFiles
from toolkeep.api.routing import ApiRequest, IdempotencyKey, Paging, api_router
from toolkeep.api.streaming import streamed
from toolkeep.core.pages import Page
from toolkeep.execution.merging import Merged, MergeRequest, merge
from toolkeep.execution.restoring import Restored, RestoreRequest, restore
from toolkeep.execution.undoing import Undone, UndoRequest, undo
from toolkeep.history.diffs import FileChange
from toolkeep.history.net import Span
from toolkeep.history.versions import FileVersion

router = api_router("/v1/workspaces/{workspace}", "History", 409, 413)


class ChangesQuery(Paging, Span):
    binary: bool = Field(False, description="Give binary files a patch that `git apply` can use.")


@router.get("/versions/{path:any_path}")
async def list_versions(files: WorkspaceFiles, path: str, paging: Annotated[Paging, Query()]) -> Page[FileVersion]:
    """Newest first, deletions included, each with the call that made it."""
    return await files.versions(path, paging.limit, paging.cursor)


@streamed(router.get("/changes"))
async def list_changes(
    request: ApiRequest, workspace: str, query: Annotated[ChangesQuery, Query()]
) -> Page[FileChange]:
    """The net change of a session, a turn or one audit row, in path order."""
    grant = request.caller.grant("audit")
    return await request.services.diffs.page(grant, query, binary=query.binary, limit=query.limit, cursor=query.cursor)


@streamed(router.post("/undo"))
async def undo_changes(
    request: ApiRequest, workspace: str, body: UndoRequest, idempotency_key: IdempotencyKey = None
) -> Undone:
    """A new, audited change. Where others have changed the same files, it is 409 with `conflicts`."""
    return await undo(request.services.storage, request.caller.grant("review"), request.origin(), body, idempotency_key)


@streamed(router.post("/merge"))
async def merge_workspace(
    request: ApiRequest, workspace: str, body: MergeRequest, idempotency_key: IdempotencyKey = None
) -> Merged:
    """Brings in what changed there since the fork or the last merge. A conflict is 409, and changes nothing."""
    grant = request.caller.grant("review")
    return await merge(request.services.storage, grant, request.origin(), body, idempotency_key)


@streamed(router.post("/restore"))
async def restore_files(
    request: ApiRequest, workspace: str, body: RestoreRequest, idempotency_key: IdempotencyKey = None
) -> Restored:
    """Makes the files as they were at that time, as one new, audited change.

    It leaves mounted folders alone. Leases, quotas, `tool_paths` and expired versions refuse it as they do an undo.
    """
    grant = request.caller.grant("review")
    return await restore(request.services.storage, grant, request.origin(), body, idempotency_key)
