"""Keeps one upstream MCP session for each Toolkeep session of a stateful provider.

No process holds a connection. The session's ID is in Postgres, so any replica can make the next call. When a session
has ended, its row stays, so that the model is told before a new one takes its place.
"""

import asyncio
import time
from collections import Counter
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

import structlog

from toolkeep.core.errors import ToolError
from toolkeep.core.hashing import sha256
from toolkeep.core.json_values import canonical_json
from toolkeep.core.sealing import Sealer
from toolkeep.egress.guard import Guard
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.faults import Fault
from toolkeep.remote.mcp_handles import Handle, Lasting, close_session, open_session
from toolkeep.remote.mcp_tools import call_through
from toolkeep.remote.models import ToolSpec
from toolkeep.remote.outputs import Reply
from toolkeep.store import approvals
from toolkeep.store import upstream_sessions as rows
from toolkeep.store.database import Database, Row, Transaction
from toolkeep.store.upstream_sessions import Key
from toolkeep.toolkit import Context

LOOK_SECONDS = 5
"""How often each process looks for sessions to close."""

_UNKNOWN_SESSION = (400, 404, 410)
_CLOSED_AT_ONCE = 16

log = structlog.get_logger()


class UpstreamSessions:
    def __init__(self, db: Database, sealer: Sealer, guard: Guard) -> None:
        self._db = db
        self._sealer = sealer
        self._guard = guard
        self._closing: dict[asyncio.Task[None], UUID] = {}

    async def call(
        self,
        provider: str,
        guard: Guard,
        credentials: Credentials,
        tool: ToolSpec,
        arguments: dict[str, Any],
        context: Context,
    ) -> Reply:
        """As `call_mcp`, within the session that is kept for the caller's."""
        if not context.has_own_session:
            raise ToolError(
                "session_required",
                f"The provider {provider} keeps state for each session, and this request names none. The MCP client "
                "must send a Toolkeep-Session-Id header, or have ?session_id= in its URL. Nothing was changed.",
            )
        ends = time.monotonic() + context.policy.call_timeout_seconds
        owner = sha256(canonical_json([str(context.ref.id), context.subject, context.session_id]))
        key, turn = Key(context.ref.tenant.id, provider, owner), sha256(canonical_json(context.turn_id))
        row = await self._found_or_opened(key, turn, credentials, context)
        handle = self._opened(key, row["handle"])
        if handle and not row["is_due"] and handle.is_at(credentials):
            connect = partial(Lasting, guard, credentials, handle=handle)
            try:
                return await call_through(connect, credentials, tool, arguments, context, ends - time.monotonic())
            except Fault as fault:
                if fault.may_have_acted or fault.status not in _UNKNOWN_SESSION:
                    raise
        async with self._db.transaction(key.tenant_id) as tx:
            await rows.mark_told(tx, key, row["handle"], turn)
        if handle:
            self._close_later(key.tenant_id, context.tenant, handle, credentials)
        raise _lost(provider)

    async def close_due(self) -> None:
        """A tenant whose server is slow to answer is passed over, so that it holds up no other's sessions."""
        while True:
            busy = [each for each, count in Counter(self._closing.values()).items() if count >= _CLOSED_AT_ONCE]
            async with self._db.across_tenants() as tx:
                due = await rows.take_due(tx, _CLOSED_AT_ONCE, busy)
            for row in due:
                key = Key(row["tenant_id"], row["provider"], row["owner"])
                if handle := self._opened(key, row["handle"]):
                    present = Credentials.opened(self._sealer, key.tenant_id, key.provider, row["credentials"] or "")
                    self._close_later(key.tenant_id, row["tenant"], handle, present)
            if not due:
                return
            await asyncio.sleep(0.1)  # A quick server has answered by then, so its tenant is not passed over.

    async def finish(self) -> None:
        await asyncio.gather(*self._closing, return_exceptions=True)

    async def _found_or_opened(self, key: Key, turn: bytes, credentials: Credentials, context: Context) -> Row:
        seconds = context.policy.call_timeout_seconds
        keep_for = timedelta(seconds=seconds + self._guard.limits.provider_idle_seconds)
        async with self._db.transaction(key.tenant_id) as tx:
            row = await rows.use(tx, key, keep_for)
            is_stale = row is not None and await _is_for_a_lost_session(tx, row, turn, context)
        if is_stale:
            raise _lost(key.provider)
        if row and not row["is_told"]:
            return row
        handle = await open_session(self._guard, credentials, context.tenant, seconds)
        is_kept = False
        try:
            sealed = self._sealer.seal(_purpose(key), handle.model_dump_json().encode())
            async with self._db.transaction(key.tenant_id) as tx:
                is_added = await rows.add(tx, key, sealed, keep_for, turn)
                row = await rows.use(tx, key, keep_for)
            is_kept = is_added
        finally:
            if not is_kept:  # Most likely, a call beside this one was quicker, and this one uses that session.
                self._close_later(key.tenant_id, context.tenant, handle, credentials)
        assert row
        return row

    def _opened(self, key: Key, sealed: str | None) -> Handle | None:
        data = self._sealer.open(_purpose(key), sealed or "")
        return Handle.model_validate_json(data) if data else None

    def _close_later(self, tenant_id: UUID, tenant: str, handle: Handle, credentials: Credentials | None) -> None:
        async def close() -> None:
            if not await close_session(self._guard, tenant, handle, credentials):
                log.warning("an upstream session could not be closed", tenant=tenant)

        task = asyncio.create_task(close())
        self._closing[task] = tenant_id
        task.add_done_callback(self._closing.pop)


async def _is_for_a_lost_session(tx: Transaction, row: Row, turn: bytes, context: Context) -> bool:
    """Whether the model wrote this call before it knew of the last loss.

    That holds for the turn in which it was told, and for calls that were by then held, or waiting behind a held one.
    """
    if row["told_at"] is None:
        return False
    return row["told_in"] == turn or await approvals.was_held_before(
        tx,
        context.ref,
        row["told_at"],
        subject=context.subject,
        session_id=context.session_id,
        turn_id=context.turn_id,
        approval_id=context.approval_id,
    )


def _lost(provider: str) -> ToolError:
    return ToolError(
        "provider_session_lost",
        f"The session with the provider {provider} has ended, because it was idle or the provider was restarted or "
        "changed. Whatever it held, such as open pages or a login, is gone, and this call did not run. Calls in "
        "later turns go to a new session, which starts empty: redo the steps that you need.",
    )


def _purpose(key: Key) -> str:
    return f"upstream session {key.tenant_id} {key.provider} {key.owner.hex()}"
