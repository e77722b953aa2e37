"""Who has changed a file since a call was held, or since the work that is to be undone."""

from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID

from toolkeep.history.net import Span
from toolkeep.history.versions import ABOVE_ALL, FileVersion
from toolkeep.store import versions as version_rows
from toolkeep.store.database import Transaction

MOST_FILES = 20

_VERSIONS_LOOKED_AT = 50


class LaterChange(FileVersion):
    path: str


async def changes_since(
    tx: Transaction, tenant_id: UUID, workspace_id: UUID, paths: Collection[str], since: datetime
) -> list[LaterChange]:
    """The latest version of the first `MOST_FILES` of the paths that have one after that time."""
    found = []
    for path in await version_rows.changed_since(tx, tenant_id, workspace_id, paths, since, MOST_FILES):
        rows = await version_rows.page(tx, tenant_id, workspace_id, path, ABOVE_ALL, 1)
        found += [LaterChange(path=path, **row) for row in rows]
    return found


async def changes_outside(
    tx: Transaction, tenant_id: UUID, workspace_id: UUID, paths: Iterable[str], span: Span
) -> dict[str, LaterChange]:
    """For each path, the latest version that the span did not make."""
    its_own = span.model_dump(exclude_none=True).items()
    found = {}
    for path in paths:
        for row in await version_rows.page(tx, tenant_id, workspace_id, path, ABOVE_ALL, _VERSIONS_LOOKED_AT):
            if any(row[name] != value for name, value in its_own):
                found[path] = LaterChange(path=path, **row)
                break
    return found
