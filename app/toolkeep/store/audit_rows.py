"""Reads audit rows by their ID or their place in a tenant's log. `audit_search` finds them by a filter."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.core.access import Principal
from toolkeep.store import keys
from toolkeep.store.database import Database, Row, Transaction
from toolkeep.store.tables import audit_events as events

Column = sa.ColumnElement[Any]

ADDED_FIELDS = ("subject",)
"""A row's record leaves these out where they are null, so a row from before they existed keeps its digest."""
ROW_FORMAT = 2
"""Stored with each checkpoint. A migration that adds a field must refuse checkpoints of the formats before it."""

# The columns that are hashed, in order. Logs outlive releases: a change here makes every earlier row fail verification.
FIELDS = (
    *("id", "time", "type", "tenant", "tenant_id", "workspace", "workspace_id", "key_id"),
    *("session_id", "turn_id", "call_id", "parent_id", "tool"),
    *("arguments", "arguments_bytes", "arguments_sha256", "arguments_truncated"),
    *("result", "result_bytes", "result_sha256", "result_truncated"),
    *("call_hash", "status", "error_kind", "error", "effects", "effects_total"),
    *("committed", "dry_run", "replayed", "replay_of", "approval_id", "request_id", "labels", "duration_ms"),
    *ADDED_FIELDS,
)
JSON_FIELDS = ("arguments", "result", "error", "effects", "labels")

PLACE: list[Column] = [*events.c["time", "seq"]]
_OWN: list[Column] = [*events.c[FIELDS], events.c.seq, events.c.erased]
PARSED: list[Column] = [*_OWN, keys.name_of(events.c.tenant_id, events.c.key_id).label("key_name")]
"""A row's fields, with JSON as Python values, its sequence number, its proofs of erasure and its key's name."""
STORED: list[Column] = [
    sa.cast(column, sa.Text).label(column.name) if isinstance(column.type, sa.JSON) else column for column in _OWN
]
"""Without the name, and with the JSON fields as the text that Postgres keeps, which is what is hashed."""

_same_id = events.alias("same_id")
_FIRST_WITH_THIS_ID = sa.select(sa.func.min(_same_id.c.seq + 0)).where(_same_id.c.id == events.c.id).scalar_subquery()


@asynccontextmanager
async def reading(db: Database, principal: Principal) -> AsyncIterator[Transaction]:
    """A transaction for filtered reads of the principal's tenant, or of all tenants."""
    async with db.transaction(principal.tenant.id) if principal.tenant else db.across_tenants() as tx:
        # Which index is best depends on the filter's values, so a cached general plan will not do. And row-level
        # security makes Postgres expect so few rows that it would gather and sort them all to return one page.
        await tx.execute("SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_bitmapscan = off")
        yield tx


def visible_to(principal: Principal) -> list[Column]:
    conditions: list[Column] = [events.c.tenant_id == principal.tenant.id] if principal.tenant else []
    if principal.key and principal.key.workspace_ids is not None:
        conditions.append(events.c.workspace_id.in_(principal.key.workspace_ids))
    if principal.token:
        # A row with no key is of someone who signed in to the console, who may only share the subject's name.
        conditions += [events.c.subject == principal.subject, events.c.key_id.is_not(None)]
    return conditions


async def find(tx: Transaction, principal: Principal, audit_id: UUID | None) -> Row | None:
    """With the columns of `PARSED`."""
    return await tx.row(sa.select(*PARSED).where(events.c.id == audit_id, *visible_to(principal)))


async def between(tx: Transaction, tenant_id: UUID, after_seq: int | None, through_seq: int, limit: int) -> list[Row]:
    """In sequence, with the columns of `STORED`."""
    return await tx.rows(_between(tenant_id, after_seq, through_seq, limit))


async def with_macs_between(
    tx: Transaction, tenant_id: UUID, after_seq: int | None, through_seq: int, limit: int
) -> list[Row]:
    """As `between`, with `mac`, and `is_copy`, which says that an earlier row has the same ID."""
    is_copy = (events.c.seq > _FIRST_WITH_THIS_ID).label("is_copy")
    return await tx.rows(_between(tenant_id, after_seq, through_seq, limit).add_columns(events.c.mac, is_copy))


async def count_after(tx: Transaction, tenant_id: UUID, seq: int) -> int:
    return int(await tx.value(sa.select(sa.func.count()).where(events.c.tenant_id == tenant_id, events.c.seq > seq)))


async def last_seq(tx: Transaction, tenant_id: UUID) -> int | None:
    seq: int | None = await tx.value(sa.select(sa.func.max(events.c.seq)).where(events.c.tenant_id == tenant_id))
    return seq


def _between(tenant_id: UUID, after_seq: int | None, through_seq: int, limit: int) -> sa.Select[Any]:
    query = sa.select(*STORED).where(events.c.tenant_id == tenant_id, events.c.seq <= through_seq)
    return (query if after_seq is None else query.where(events.c.seq > after_seq)).order_by(events.c.seq).limit(limit)
