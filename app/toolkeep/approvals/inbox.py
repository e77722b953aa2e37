"""Approvals, as those who decide them see them."""

from contextlib import AbstractAsyncContextManager
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal
from uuid import UUID

import structlog
from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from toolkeep.approvals import circumstances
from toolkeep.approvals.circumstances import Denial
from toolkeep.core.access import Principal
from toolkeep.core.calls import absent
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import Storable, parse_id
from toolkeep.core.limits import MIB, Limits
from toolkeep.core.long_text import LongText
from toolkeep.core.pages import Page, id_after, name_cursor
from toolkeep.derived.preview import Preview, read_preview
from toolkeep.history.later_changes import LaterChange
from toolkeep.store import approvals as approval_rows
from toolkeep.store.database import Row, Transaction
from toolkeep.telemetry.metrics import STORAGE_FAILURES
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.vfs.blobs import Blobs

ApprovalStatus = Literal["pending", "approved", "denied", "expired", "superseded"]

_PAGE_BYTES = 16 * MIB

log = structlog.get_logger()


class ApprovalFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    status: ApprovalStatus | None = None
    workspace: Storable | None = None
    session_id: Storable | None = None
    subject: Storable | None = None


class Decision(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, json_schema_extra={"examples": [{"decision": "approve"}]})

    decision: Literal["approve", "deny"]
    reason: Annotated[Storable, StringConstraints(max_length=2000)] | None = Field(
        None, description="With a denial, the model reads this."
    )


class ApprovalState(BaseModel):
    id: UUID
    status: ApprovalStatus = Field(description="`superseded` means that the call would now do something else.")
    tenant: str
    workspace: str
    key_id: UUID | None
    key_name: str | None = None
    subject: str | None = None
    session_id: str
    turn_id: str
    call_id: str
    tool: str
    created_at: datetime
    expires_at: datetime
    decided_at: datetime | None
    decided_by: UUID | None = Field(description="The deciding key. Null for the admin token and for single sign-on.")
    decided_by_key_name: str | None = None
    decided_by_subject: str | None = Field(None, description="The person who decided, where one is known.")
    reason: str | None


class Approval(ApprovalState):
    arguments: Any
    diff: LongText = Field(description="The whole change that approving allows. Empty if the call changes no file.")
    preview_lost: bool = Field(
        description="The store has lost `arguments` and `diff`, which are empty. The call can be denied, not approved."
    )
    changed_since: list[LaterChange] | None = Field(
        None,
        exclude_if=absent,
        description="Up to 20 of its files that have changed while it waits to run. Only when it is read by its ID.",
    )
    denied_before: list[Denial] | None = Field(
        None, exclude_if=absent, description="Up to 5 of its session's earlier denials. Only when it is read by its ID."
    )


class Inbox:
    def __init__(self, changes: AdminChanges, blobs: Blobs, limits: Limits) -> None:
        self._changes = changes
        self._db = changes.db
        self._blobs = blobs
        self._limits = limits

    async def page(self, principal: Principal, where: ApprovalFilter, limit: int, cursor: str | None) -> Page[Approval]:
        """Newest first. A page of large previews ends early."""
        async with self._reading(principal) as tx:
            rows = await approval_rows.page(
                tx,
                principal,
                status=where.status,
                workspace=where.workspace,
                session_id=where.session_id,
                subject=where.subject,
                before_id=id_after(cursor),
                limit=limit + 1,
            )
        items: list[Approval] = []
        room = _PAGE_BYTES
        while len(items) < min(limit, len(rows)) and room > 0:
            approval, size = await self._with_preview(rows[len(items)])
            items.append(approval)
            room -= size
        return Page(items=items, next_cursor=name_cursor(str(items[-1].id)) if len(rows) > len(items) else None)

    async def count_pending(self, principal: Principal) -> int:
        async with self._reading(principal) as tx:
            return await approval_rows.count_pending(tx, principal)

    async def get(self, principal: Principal, approval_id: str) -> Approval:
        row = await self._row(principal, approval_id)
        approval, _ = await self._with_preview(row)
        may_still_run = row["is_open"] and row["status"] in ("pending", "approved")
        paths = await circumstances.paths_in(approval.diff) if may_still_run else set()
        async with self._db.transaction(row["tenant_id"]) as tx:
            approval.changed_since = await circumstances.changed_since(tx, principal, row, paths)
            approval.denied_before = await circumstances.denied_before(tx, principal, row)
        return approval

    async def decide(self, actor: Actor, approval_id: str, decision: Decision) -> Approval:
        principal = actor.principal
        row = await self._row(principal, approval_id)
        _refuse_own_call(principal, row["key_id"])
        status = "approved" if decision.decision == "approve" else "denied"
        origin = replace(actor.origin, session_id=row["session_id"], turn_id=row["turn_id"])
        # The preview is read first, so that a decision is never stored and then answered with the store's outage.
        shown, _ = await self._with_preview(row)

        async def change(tx: Transaction) -> Changed[ApprovalState]:
            if (now := await approval_rows.lock_status(tx, row["tenant_id"], row["id"])) != "pending":
                raise RequestError(409, "already_decided", f"The approval is {now or 'gone'}, and no longer pending.")
            if shown.preview_lost and status == "approved":
                message = "The store has lost what this call would do, so it cannot be approved. It can be denied."
                raise RequestError(409, "preview_lost", message)
            decided = await approval_rows.decide(
                tx,
                row["tenant_id"],
                row["id"],
                status=status,
                reason=decision.reason,
                decided_by=principal,
                valid_for=timedelta(seconds=self._limits.approval_seconds),
            )
            state = ApprovalState.model_validate({**dict(row), **dict(decided)})
            logged = {"type": "review", "origin": origin, "approval_id": state.id, "committed": False}
            return Changed(state, row["workspace_id"], row["workspace"], logged | {"call_id": row["call_id"]})

        tenant = await self._changes.find_tenant(principal, row["tenant"])
        arguments = {"id": str(row["id"]), **decision.model_dump()}
        state = await self._changes.make(
            actor, tenant, f"approval.{decision.decision}", arguments, ApprovalState, change
        )
        return shown.model_copy(update=dict(state))

    async def _row(self, principal: Principal, approval_id: str) -> Row:
        if wanted := parse_id(approval_id):
            async with self._reading(principal) as tx:
                if row := await approval_rows.find(tx, principal, wanted):
                    return row
        raise RequestError(404, "approval_not_found", "There is no such approval.")

    def _reading(self, principal: Principal) -> AbstractAsyncContextManager[Transaction]:
        return self._db.transaction(principal.tenant.id) if principal.tenant else self._db.across_tenants()

    async def _with_preview(self, row: Row) -> tuple[Approval, int]:
        """The approval, and the size of its preview."""
        body = row["preview"] if row["sha256"] is None else await self._large_preview(row)
        preview = await read_preview(body) if body else Preview(None, LongText(), 0)
        shown = {"arguments": preview.arguments, "diff": preview.diff, "preview_lost": not body}
        return Approval.model_validate(dict(row) | shown), preview.size

    async def _large_preview(self, row: Row) -> bytes | None:
        """None if the store answers and does not have it intact. It skips the cache, so that all replicas agree."""
        found = await self._blobs.store(row["backend"]).get(self._db.of(row["tenant_id"]), [row["sha256"]])
        if not found:
            STORAGE_FAILURES.labels("damaged_blob").inc()
            log.warning("an approval's preview is missing or damaged", approval_id=str(row["id"]))
        return found.get(row["sha256"])


def _refuse_own_call(principal: Principal, key_id: UUID | None) -> None:
    """What an agent holds must not approve what it does. A person may, with a token that cannot call."""
    if not principal.key:
        return
    if principal.token and "call" in principal.key.scopes:
        raise RequestError(403, "own_call", "A token with the call scope cannot decide. Make one with review alone.")
    if not principal.token and key_id and principal.key.id == key_id:
        raise RequestError(403, "own_call", "A key cannot decide on its own call, or on one that its token made.")
