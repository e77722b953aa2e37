"""Sends commit plans to Postgres: small ones of all tenants together, and the others alone.

In Python a round trip costs more than the statements in it, which is why plans share one.
"""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from msgspec.structs import astuple

from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.limits import KIB
from toolkeep.core.offload import offload
from toolkeep.core.queues import Queues
from toolkeep.store import plans
from toolkeep.store.batching import Batcher
from toolkeep.store.database import Database, RolledBack
from toolkeep.store.plans import CommitPlan, Verdict

_COMMIT = "SELECT commit_plans_v1($2, $3, $1, $4, $5)"
_SHARED_LOCK_TIMEOUT_MS = 50
_MOST_SHARED_ROWS = 32
_MOST_SHARED_BLOB_BYTES = 256 * KIB
_MOST_SHARED_LOG_BYTES = 64 * KIB
_TIMEOUTS_IN_THE_QUEUE = 3
_SIZE = attrgetter("size")
# A unique or foreign key, a serialization failure or a deadlock: another transaction came between check and write.
_LOST_A_RACE = ("23505", "23503", "40001", "40P01")
_COMMITTED, _BUSY = plans.Committed(), plans.Busy()


class Commits:
    def __init__(self, db: Database, to_rows: Callable[[Sequence[Any]], list[tuple[Any, ...]]]) -> None:
        """`to_rows` makes audit events into rows."""
        self._db = db
        self._to_rows = to_rows
        self._shared = Batcher(self._send_together)
        self._writers = Queues(1)

    async def commit(self, plan: CommitPlan) -> Verdict:
        """Raises `StorageUnavailable` if Postgres cannot write the plan, or if it is not known whether it did."""
        log_bytes = sum(map(_SIZE, plan.audit_events))
        if _is_small(plan, log_bytes) and (verdict := await self._shared(plan)) is not _BUSY:
            return verdict
        rows = await offload(log_bytes, self._to_rows, plan.audit_events)
        if not (plan.applies_changes or plan.reservation):
            return await self._send_alone(plan, rows)
        # A workspace's writers queue here first, so that one that is locked cannot tie up the connection pool.
        queue = self._writers.of(plan.workspace_id)
        try:
            await asyncio.wait_for(queue.acquire(), _TIMEOUTS_IN_THE_QUEUE * self._db.timeout)
        except TimeoutError:
            raise StorageUnavailable("database") from None
        try:
            return await self._send_alone(plan, rows)
        finally:
            queue.release()

    async def _send_together(self, many: list[CommitPlan]) -> list[Verdict]:
        """If anything fails and nothing was written, each plan goes again alone, and the one at fault finds out."""
        try:  # All at once, since the same code runs faster many times in a row.
            rows = self._to_rows([event for plan in many for event in plan.audit_events])
        except Exception:
            return [_BUSY] * len(many)
        try:
            ((verdicts,),) = await self._db.call(_COMMIT, [*map(_fields, many)], rows, False, _SHARED_LOCK_TIMEOUT_MS)
        except RolledBack:
            return [_BUSY] * len(many)
        return [_verdict(*each) if each else _COMMITTED for each in verdicts]

    async def _send_alone(self, plan: CommitPlan, rows: list[tuple[Any, ...]]) -> Verdict:
        try:
            (((verdict,),),) = await self._db.call(_COMMIT, [_fields(plan)], rows, True, int(self._db.timeout * 1000))
        except RolledBack as error:
            if error.sqlstate in _LOST_A_RACE:
                return plans.Overtaken()
            raise error.for_caller() from None
        return _verdict(*verdict) if verdict else _COMMITTED


def _fields(plan: CommitPlan) -> tuple[Any, ...]:
    """As `commit_plan_v1` has them, with the number of the audit events in their place."""
    return *astuple(plan)[:-1], len(plan.audit_events)


def _is_small(plan: CommitPlan, log_bytes: int) -> bool:
    """Whether it would add little to the time that the others in its round wait."""
    if plan.merge:
        return False
    changes = len(plan.changes.versions) if plan.changes else 0
    if max(changes, len(plan.files), len(plan.seen), len(plan.audit_events)) > _MOST_SHARED_ROWS:
        return False
    return log_bytes <= _MOST_SHARED_LOG_BYTES and (not plan.blobs or plan.blob_bytes <= _MOST_SHARED_BLOB_BYTES)


def _verdict(kind: str, detail: Any) -> Verdict:
    match kind:
        case "committed":
            return plans.Committed(datetime.fromisoformat(detail[0]).astimezone(UTC), detail[1])
        case "replay":
            return plans.Replay()
        case "file_changed":
            return plans.FileChanged(detail)
        case "grant_changed":
            return plans.GrantChanged()
        case "access_ended":
            return plans.AccessEnded(detail)
        case "leased":
            return plans.Leased(int(detail))
        case "overtaken":
            return plans.Overtaken()
        case "over_quota":
            return plans.OverQuota(*detail)
        case "path_clash":
            return plans.PathClash(detail)
        case "busy":
            return _BUSY
    raise ValueError(f"commit_plans_v1 gave the unknown verdict {kind}")
