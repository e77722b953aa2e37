"""Approvals, as those who decide them see them."""

import json
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal
from uuid import UUID

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from toolkeep.approvals.records import STATUS
from toolkeep.core.access import Principal
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import Storable, parse_id
from toolkeep.core.limits import MIB, Limits
from toolkeep.core.offload import offload
from toolkeep.core.pages import BadCursor, Page, name_after, name_cursor
from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import approvals, tenants, workspaces
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.vfs.blobs import Blobs
from toolkeep.vfs.payloads import Payload

ApprovalStatus = Literal["pending", "approved", "denied", "expired", "superseded"]

_PAGE_BYTES = 16 * MIB
_STATUS = sa.literal_column(STATUS, sa.Text)


class ApprovalFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    status: ApprovalStatus | None = None
    workspace: Storable | None = None
    session_id: Storable | None = None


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
    session_id: str
    turn_id: str
    call_id: str
    tool: str
    created_at: datetime
    expires_at: datetime
    decided_at: datetime | None
    decided_by: UUID | None = Field(description="The deciding key. Null for the admin token.")
    reason: str | None


class Approval(ApprovalState):
    arguments: Any
    diff: str = Field(description="The whole change that approving allows. Empty if the call changes no file.")


class Inbox:
    def __init__(self, changes: AdminChanges, blobs: Blobs, limits: Limits) -> None:
        self._changes = changes
        self._db = changes.db
        self._blobs = blobs
        self._limits = limits

    async def page(self, principal: Principal, where: ApprovalFilter, limit: int, cursor: str | None) -> Page[Approval]:
        """Newest first. A page of large previews ends early."""
        query = _matching(principal, where).order_by(approvals.c.approval_id.desc()).limit(limit + 1)
        if cursor:
            if (last := parse_id(name_after(cursor))) is None:
                raise BadCursor
            query = query.where(approvals.c.approval_id < last)
        rows = await self._fetch(principal, query)
        items: list[Approval] = []
        room = _PAGE_BYTES
        while len(items) < min(limit, len(rows)) and room > 0:
            approval, size = await self._with_preview(rows[len(items)])
            items.append(approval)
            room -= size
        return Page(items=items, next_cursor=name_cursor(str(items[-1].id)) if len(rows) > len(items) else None)

    async def count_pending(self, principal: Principal) -> int:
        pending = _matching(principal, ApprovalFilter(status="pending"))
        return int((await self._fetch(principal, pending.with_only_columns(sa.func.count())))[0][0])

    async def get(self, principal: Principal, approval_id: str) -> Approval:
        return (await self._with_preview(await self._row(principal, approval_id)))[0]

    async def decide(self, actor: Actor, approval_id: str, decision: Decision) -> Approval:
        principal = actor.principal
        row = await self._row(principal, approval_id)
        if principal.key and principal.key.id == row["key_id"]:
            raise RequestError(403, "own_call", "A key cannot decide on its own call.")
        the_row = [approvals.c[name] == row[name] for name in ("tenant_id", "approval_id")]
        status = "approved" if decision.decision == "approve" else "denied"
        origin = replace(actor.origin, session_id=row["session_id"], turn_id=row["turn_id"])

        async def change(tx: Transaction) -> Changed[ApprovalState]:
            if (now := await tx.value(sa.select(_STATUS).where(*the_row).with_for_update())) != "pending":
                raise RequestError(409, "already_decided", f"The approval is {now or 'gone'}, and no longer pending.")
            decided = await tx.one(
                approvals.update()
                .where(*the_row)
                .values(
                    status=status,
                    reason=decision.reason,
                    decided_by=principal.key_id,
                    decided_at=sa.func.now(),
                    expires_at=sa.func.now() + timedelta(seconds=self._limits.approval_seconds),
                )
                .returning(approvals)
            )
            state = ApprovalState.model_validate({**dict(row), **dict(decided)})
            logged = {"type": "review", "origin": origin, "approval_id": state.id, "committed": False}
            return Changed(state, row["workspace_id"], row["workspace"], logged | {"call_id": row["call_id"]})

        shown, _ = await self._with_preview(row)  # First, so that a store's outage cannot hide a decision.
        tenant = await self._changes.find_tenant(principal, row["tenant"])
        arguments = {"id": str(row["id"]), **decision.model_dump()}
        state = await self._changes.make(
            actor, tenant, f"approval.{decision.decision}", arguments, ApprovalState, change
        )
        return shown.model_copy(update=dict(state))

    async def _row(self, principal: Principal, approval_id: str) -> Row:
        wanted = parse_id(approval_id)
        query = _matching(principal, ApprovalFilter()).where(approvals.c.approval_id == wanted)
        if wanted and (rows := await self._fetch(principal, query)):
            return rows[0]
        raise RequestError(404, "approval_not_found", "There is no such approval.")

    async def _fetch(self, principal: Principal, query: sa.Select[Any]) -> list[Row]:
        tenant = principal.tenant
        async with self._db.transaction(tenant.id) if tenant else self._db.across_tenants() as tx:
            return await tx.rows(query)

    async def _with_preview(self, row: Row) -> tuple[Approval, int]:
        stored = Payload(row["preview"], row["sha256"])
        body = await stored.load(self._db.of(row["tenant_id"]), self._blobs, row["backend"])
        return Approval.model_validate({**dict(row), **await offload(len(body), json.loads, body)}), len(body)


def _matching(principal: Principal, where: ApprovalFilter) -> sa.Select[Any]:
    own = [column for column in approvals.c if column.name != "status"]
    same_workspace = [approvals.c[name] == workspaces.c[name] for name in ("tenant_id", "workspace_id")]
    query = (
        sa.select(*own, approvals.c.approval_id.label("id"), _STATUS.label("status"))
        .add_columns(tenants.c.slug.label("tenant"), workspaces.c.name.label("workspace"))
        .select_from(approvals.join(workspaces, sa.and_(*same_workspace)).join(tenants))
        .where(workspaces.c.deleted_at.is_(None), tenants.c.deleted_at.is_(None))
    )
    if principal.tenant:
        query = query.where(approvals.c.tenant_id == principal.tenant.id)
    if principal.key and principal.key.workspace_ids is not None:
        query = query.where(approvals.c.workspace_id.in_(principal.key.workspace_ids))
    if where.status == "pending":  # So that the index can serve it.
        query = query.where(approvals.c.status == "pending")
    given = {_STATUS: where.status, workspaces.c.name: where.workspace, approvals.c.session_id: where.session_id}
    return query.where(*(column == value for column, value in given.items() if value is not None))
