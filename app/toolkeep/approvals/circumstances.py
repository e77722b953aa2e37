"""What a reviewer should know beyond the call itself: what has changed under it, and what was denied before."""

import re
from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field

from toolkeep.core.access import Principal
from toolkeep.core.long_text import LongText
from toolkeep.core.offload import offload
from toolkeep.history.later_changes import LaterChange, changes_since
from toolkeep.store import approvals as approval_rows
from toolkeep.store.database import Row, Transaction

_MOST_DENIALS = 5
_HEADER = re.compile(r'diff --git ("?)a/(.*)\1 \1b/\2\1|rename (?:from|to) ("?)(.*)\3')


class Denial(BaseModel):
    id: UUID
    tool: str
    is_same_call: bool = Field(description="It had the same caller, tool and arguments.")
    decided_at: datetime
    decided_by: UUID | None
    decided_by_key_name: str | None
    decided_by_subject: str | None
    reason: str | None


async def denied_before(tx: Transaction, principal: Principal, approval: Row) -> list[Denial]:
    return [Denial(**row) for row in await approval_rows.denied_before(tx, principal, approval, _MOST_DENIALS)]


async def paths_in(diff: LongText) -> set[str]:
    """Content cannot pass for a header, since each of its lines starts with a mark."""

    def find() -> set[str]:
        headers = filter(None, map(_HEADER.fullmatch, diff.lines()))
        return {(each[2] or each[4]).replace('\\"', '"') for each in headers}

    return await offload(len(diff.spelling), find)


async def changed_since(tx: Transaction, principal: Principal, approval: Row, paths: set[str]) -> list[LaterChange]:
    changes = await changes_since(tx, approval["tenant_id"], approval["workspace_id"], paths, approval["created_at"])
    for change in changes if principal.token else ():
        change.from_path = None  # It may be a path that the token cannot see.
        if change.subject != principal.subject:
            change.forget_author()
    return changes
