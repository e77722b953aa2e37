"""Sends commit plans to Postgres: small ones of all tenants together, and the others alone."""

from contextlib import nullcontext
from datetime import UTC, datetime
from typing import Any

from toolkeep.core.queues import Queues
from toolkeep.store import plans
from toolkeep.store.batching import Batcher
from toolkeep.store.database import Database, RolledBack
from toolkeep.store.plans import CommitPlan, Verdict

_COMMIT = "SELECT commit_plans_v1($2, $1, $3, $4)"
_SHARED_LOCK_TIMEOUT_MS = 50
_MOST_SHARED_ROWS = 32
_MOST_SHARED_BYTES = 256 * 1024
# A unique or foreign key, a serialization failure or a deadlock: another transaction came between check and write.
_LOST_A_RACE = ("23505", "23503", "40001", "40P01")
_COMMITTED, _BUSY = plans.Committed(), plans.Busy()


class Commits:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._shared = Batcher(self._send_together)
        self._writers = Queues(1)

    async def commit(self, plan: CommitPlan) -> Verdict:
        """Raises `StorageUnavailable` if Postgres cannot write the plan, or if it is not known whether it did."""
        if _is_small(plan) and (verdict := await self._shared(plan)) is not _BUSY:
            return verdict
        # A workspace's writers queue here first, so that one that is locked cannot tie up the connection pool.
        async with self._writers.of(plan.workspace_id) if plan.applies_changes or plan.turn else nullcontext():
            return await self._send_alone(plan)

    async def _send_together(self, many: list[CommitPlan]) -> list[Verdict]:
        try:
            ((verdicts,),) = await self._db.call(_COMMIT, many, False, _SHARED_LOCK_TIMEOUT_MS)
        except RolledBack:  # Nothing was written. Sent alone, the plan that caused it finds that out.
            return [_BUSY] * len(many)
        return [_verdict(*each) if each else _COMMITTED for each in verdicts]

    async def _send_alone(self, plan: CommitPlan) -> Verdict:
        try:
            (((verdict,),),) = await self._db.call(_COMMIT, [plan], True, int(self._db.timeout * 1000))
        except RolledBack as error:
            if error.sqlstate in _LOST_A_RACE:
                return plans.Stale()
            raise error.for_caller() from None
        return _verdict(*verdict) if verdict else _COMMITTED


def _is_small(plan: CommitPlan) -> bool:
    """Whether it would add little to the time that the others in its round wait."""
    rows = max(
        len(plan.files), len(plan.audit_rows), len(plan.seen) // 2, len(plan.changes.versions if plan.changes else ())
    )
    return rows <= _MOST_SHARED_ROWS and sum(len(blob.content) for blob in plan.blobs) <= _MOST_SHARED_BYTES


def _verdict(kind: str, detail: Any) -> Verdict:
    match kind:
        case "committed":
            return plans.Committed(datetime.fromisoformat(detail[0]).astimezone(UTC), detail[1])
        case "replay":
            return plans.Replay()
        case "stale":
            return plans.Stale(detail)
        case "grant_changed":
            return plans.GrantChanged()
        case "access_ended":
            return plans.AccessEnded(detail)
        case "leased":
            return plans.Leased(int(detail))
        case "over_budget":
            return plans.OverBudget()
        case "over_quota":
            return plans.OverQuota(*detail)
        case "path_clash":
            return plans.PathClash(detail)
        case "busy":
            return _BUSY
    raise ValueError(f"commit_plans_v1 gave the unknown verdict {kind}")
