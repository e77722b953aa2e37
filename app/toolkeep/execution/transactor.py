"""Sees each piece of work through to one commit, running it again where another request got there first."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress

from toolkeep.core.calls import CallResult
from toolkeep.core.errors import AccessEnded, ErrorInfo, RunAgain, StorageUnavailable, ToolError
from toolkeep.execution import committing, outcomes
from toolkeep.execution.budgets import refuse_overspending
from toolkeep.execution.committing import Entry
from toolkeep.execution.grouping import commit
from toolkeep.execution.outcomes import Staged
from toolkeep.execution.retries import SIGN_OF_LIFE, first_result, still_running
from toolkeep.execution.serving import Serving
from toolkeep.execution.staging import WorkFailed, prepare, stage, staged_failure
from toolkeep.execution.work import Attempt, Work
from toolkeep.store.database import ReferenceBroken
from toolkeep.tenants.standing import Leased, PolicyChanged
from toolkeep.vfs.commit import Conflict

_ATTEMPTS = 8
_RUNS_OF_A_SCRIPT = 4
_READS_AT_ONCE = 16
_SECONDS_UNDER_LOCK = 20
_BUSY = ToolError("workspace_busy", "The workspace kept changing during the call, so nothing was done. Try again.")
_OUTRUN = ToolError("file_changed", "Others kept changing its files while the script ran, so none of it was kept.")
_SETBACKS = (RunAgain, ReferenceBroken, PolicyChanged, AccessEnded, Leased)


class Transactor:
    """Raises `StorageUnavailable` when it cannot write a row, or cannot tell whether a commit went through.

    No result has been given out then, and sending the same work again is safe.
    """

    def __init__(self, serving: Serving) -> None:
        self._serving = serving
        self._ended: ErrorInfo | None = None

    async def run_together(self, works: Sequence[Work]) -> list[CallResult]:
        """For work that changes nothing. It runs side by side, and shares one commit."""
        slots = asyncio.Semaphore(_READS_AT_ONCE)

        async def one(work: Work) -> Staged:
            async with slots:
                work.started = time.monotonic()
                return await self._staged(work)

        setback: Exception | None = None
        for _ in range(_ATTEMPTS):
            if self._ended:
                break
            try:
                await self._begin(works, setback)
                staged = await asyncio.gather(*map(one, works)) if len(works) > 1 else [await one(works[0])]
                await self._commit(staged)
                return [each.result for each in staged]
            except _SETBACKS as error:
                setback = self._take(error)
        return await self._give_up(works)

    async def run_alone(self, work: Work) -> CallResult:
        serving = self._serving
        work.started = time.monotonic()
        twins = (serving.grant.workspace.id, work.retry_digest)
        async with serving.storage.locks.of(twins) if work.retry_digest else nullcontext():
            setback: Exception | None = None
            conflicts = 0
            for _ in range(_ATTEMPTS):
                if self._ended:
                    break
                try:
                    await self._begin([work], setback)
                    staged = await self._replay(work) or await self._attempt(work, conflicts)
                except Conflict:
                    conflicts += 1
                except _SETBACKS as error:
                    setback = self._take(error)
                else:
                    return await self._send(work) if staged.record and staged.record.running else staged.result
        return (await self._give_up([work]))[0]

    async def hold(self, works: Sequence[Work], behind: CallResult) -> list[CallResult]:
        """Records, without running them, the calls that follow one that waits for approval."""
        staged = [await outcomes.pending(self._serving, work, behind.approval_id) for work in works]
        await committing.record_regardless(self._serving, staged)
        return [each.result for each in staged]

    async def _begin(self, works: Sequence[Work], setback: Exception | None) -> None:
        for work in works:
            locked_out = isinstance(setback, Leased) and work.respects_leases
            work.attempt = Attempt(refusal=ToolError("workspace_locked", str(setback)) if locked_out else None)
        await refuse_overspending(self._serving, works)

    async def _staged(self, work: Work) -> Staged:
        try:
            return await stage(self._serving, work, self._serving.db)
        except WorkFailed as failed:
            return await staged_failure(self._serving, work, failed)

    async def _replay(self, work: Work) -> Staged | None:
        serving = self._serving
        if work.retry_digest is None:
            return None
        try:
            first = await first_result(serving.db, serving.storage.blobs, serving.grant, work.retry_digest)
        except ToolError as error:
            staged = await outcomes.failure(serving, work, error.info, final=False)
        else:
            if first is None:
                return None
            staged = await outcomes.replay(serving, work, first)
        await self._commit([staged])
        return staged

    async def _attempt(self, work: Work, conflicts: int) -> Staged:
        """A first attempt runs outside the lock. After a conflict it runs inside, where it cannot lose again.

        A script may run for long, so it never gets the lock.
        """
        serving = self._serving
        try:
            if work.script and conflicts >= _RUNS_OF_A_SCRIPT:
                raise WorkFailed(_OUTRUN.info)
            await prepare(serving, work)
            if conflicts and not work.script:
                queue = serving.storage.locks.of(serving.grant.workspace.id)
                async with queue, committing.locked(serving) as (tx, usage):
                    staged = await stage(serving, work, serving.db.within(tx), most_seconds=_SECONDS_UNDER_LOCK)
                    await committing.write_alone(tx, usage, Entry(serving, [staged]))
            else:
                staged = await stage(serving, work, serving.db)
                await self._commit([staged])
        except WorkFailed as failed:
            staged = await staged_failure(serving, work, failed)
            await self._commit([staged])
        return staged

    async def _commit(self, staged: Sequence[Staged]) -> None:
        serving = self._serving
        await commit(Entry(serving, staged))
        for each in staged:
            if each.previewed:
                serving.earlier = serving.earlier.followed_by(each.previewed)

    async def _send(self, work: Work) -> CallResult:
        """Runs a call with outside effects, now that it is on record. Nothing here is ever tried again."""
        work.attempt = Attempt(approval_id=work.attempt.approval_id, sent=True)
        heart = asyncio.create_task(self._show_life(work))
        try:
            staged = await self._staged(work)
            await committing.record_regardless(self._serving, [staged])
        except ReferenceBroken:
            raise StorageUnavailable("database") from None
        finally:
            heart.cancel()
        return staged.result

    async def _show_life(self, work: Work) -> None:
        assert work.retry_digest
        while True:
            await asyncio.sleep(SIGN_OF_LIFE.total_seconds() / 4)
            with suppress(StorageUnavailable):
                async with self._serving.db.transaction(durable=False) as tx:
                    await still_running(tx, self._serving.grant, work.retry_digest)

    def _take(self, setback: Exception) -> Exception:
        """After any other setback, the next attempt finds the record, or stores again the blob that was collected."""
        if isinstance(setback, PolicyChanged):
            self._serving.grant = setback.grant
        elif isinstance(setback, AccessEnded):
            self._ended = ToolError("access_revoked", str(setback)).info
        return setback

    async def _give_up(self, works: Sequence[Work]) -> list[CallResult]:
        staged = []
        for work in works:
            work.attempt = Attempt()
            staged.append(await outcomes.failure(self._serving, work, self._ended or _BUSY.info, final=False))
        await committing.record_regardless(self._serving, staged)
        return [each.result for each in staged]
