"""The states that one path has had."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field

from toolkeep.core.access import Mount, WorkspaceRef
from toolkeep.core.calls import FileOp
from toolkeep.core.errors import ToolError, quote
from toolkeep.store import versions as version_rows
from toolkeep.store.database import Transaction
from toolkeep.vfs.changes import FileEntry
from toolkeep.vfs.past import past_retention

ABOVE_ALL = 2**63 - 1


class FileVersion(BaseModel):
    version: int
    op: FileOp
    from_path: str | None
    size: int | None = Field(description="Null for a deletion.")
    content_type: str | None
    sha256: str | None
    executable: bool | None = Field(description="Null for a deletion, and as in the list of files.")
    expired: bool = Field(description="Its content is past the tenant's retention, or was erased.")
    by_undo: bool
    audit_id: UUID
    session_id: str | None
    turn_id: str | None
    call_id: str | None
    subject: str | None
    key_id: UUID | None = Field(description="As in its audit row, for as long as the log keeps that.")
    key_name: str | None
    created_at: datetime

    def forget_author(self) -> None:
        """For a token, which is not told who else works in its workspace."""
        self.subject = self.session_id = self.turn_id = self.call_id = self.key_id = self.key_name = None


async def versions(tx: Transaction, workspace: WorkspaceRef, path: str, below: int, limit: int) -> list[FileVersion]:
    """Newest first."""
    rows = await version_rows.page(tx, workspace.tenant.id, workspace.id, path, below, limit)
    return [FileVersion(**row) for row in rows]


async def mounted_versions(tx: Transaction, mount: Mount, path: str, below: int) -> list[FileVersion]:
    """The current one, if there is a file. A mount shares neither its source's past nor who made a change."""
    latest = await versions(tx, mount.source, mount.in_source(path), ABOVE_ALL, 1)
    unnamed = dict.fromkeys(("from_path", "session_id", "turn_id", "call_id", "subject", "key_id", "key_name"))
    if mount.masks:
        unnamed["sha256"] = None
    return [each.model_copy(update=unnamed) for each in latest if each.size is not None and each.version < below]


async def version_entry(tx: Transaction, workspace: WorkspaceRef, path: str, version: int) -> FileEntry:
    row = await version_rows.find(tx, workspace.tenant.id, workspace.id, path, version)
    if row is None:
        raise ToolError("version_not_found", f"{quote(path)} has no version {version}.", kind="not_found")
    if row["size"] is None:
        raise ToolError("version_not_found", f"Version {version} of {quote(path)} is a deletion.", kind="not_found")
    if row["sha256"] is None:
        raise past_retention(path)
    return FileEntry._make(row)
