"""Makes each piece of work one transaction: its changes, history, retry record and audit row, or none."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext

from toolkeep.audit import log as audit_log
from toolkeep.core.calls import CallResult
from toolkeep.core.errors import AccessEnded, ErrorInfo, StorageUnavailable, ToolError
from toolkeep.db.database import ReferenceBroken, Transaction
from toolkeep.execution.retries import AlreadyRecorded, first_result, insert_record
from toolkeep.execution.staging import Staged, Stager, WorkFailed
from toolkeep.execution.work import Work
from toolkeep.tenants.access import PolicyChanged, confirm, confirm_tenant
from toolkeep.vfs.commit import Conflict, Usage, read_usage
from toolkeep.vfs.index import remember_reads

_ATTEMPTS = 6
_READS_AT_ONCE = 8
_SECONDS_UNDER_LOCK = 20
_BUSY = ToolError("workspace_busy", "The workspace kept changing during the call, so nothing was done. Try again.")


class Transactor:
    """Raises `StorageUnavailable` when it cannot write a row, or cannot tell whether a commit went through.

    No result has been given out then, and sending the same work again is safe.
    """

    def __init__(self, stager: Stager) -> None:
        self._stager = stager
        self._storage = stager.storage
        self._db = stager.storage.db.of(stager.grant.workspace.tenant.id)
        self._ended: ErrorInfo | None = None

    async def run_together(self, works: Sequence[Work]) -> list[CallResult]:
        """For work that changes nothing. It runs side by side, and shares one commit."""
        started = time.monotonic()
        slots = asyncio.Semaphore(_READS_AT_ONCE)

        async def stage(work: Work) -> Staged:
            async with slots:
                began = time.monotonic()
                try:
                    return await self._stager.stage(work, self._db, began)
                except WorkFailed as failed:
                    return await self._failure(work, began, failed)

        for _ in range(_ATTEMPTS):
            if self._ended:
                break
            staged = await asyncio.gather(*map(stage, works)) if len(works) > 1 else [await stage(works[0])]
            try:
                return await self._record(staged)
            except (PolicyChanged, AccessEnded) as news:
                self._take(news)
        return await self._give_up(works, started)

    async def run_alone(self, work: Work) -> CallResult:
        started = time.monotonic()
        async with (
            self._storage.locks.of((self._stager.grant.workspace.id, work.retry_digest))
            if work.retry_digest
            else nullcontext()
        ):
            contended = False
            for _ in range(_ATTEMPTS):
                if self._ended:
                    break
                try:
                    return await self._replay(work, started) or await self._attempt(work, started, contended)
                except Conflict:
                    contended = True
                except (AlreadyRecorded, ReferenceBroken):
                    pass  # The next attempt finds the record, or stores again the blob that a purge took.
                except (PolicyChanged, AccessEnded) as news:
                    self._take(news)
        return (await self._give_up([work], started))[0]

    async def _replay(self, work: Work, started: float) -> CallResult | None:
        if work.retry_digest is None:
            return None
        try:
            first = await first_result(self._db, self._storage.blobs, self._stager.grant, work.retry_digest)
        except ToolError as error:
            staged = await self._stager.failure(work, self._db, started, error.info, final=False)
        else:
            if first is None:
                return None
            staged = await self._stager.replay(work, started, first)
        return (await self._record([staged]))[0]

    async def _attempt(self, work: Work, started: float, contended: bool) -> CallResult:
        """A first attempt runs outside the lock. After a conflict it runs inside, where it cannot lose again."""
        try:
            await self._stager.prepare(work, self._db)
            if contended:
                async with self._locked() as (tx, usage):
                    inside = self._db.within(tx)
                    staged = await self._stager.stage(work, inside, started, most_seconds=_SECONDS_UNDER_LOCK)
                    await self._write(tx, usage, work, staged)
                return staged.result
            staged = await self._stager.stage(work, self._db, started)
            if staged.changes:
                async with self._locked() as (tx, usage):
                    await self._write(tx, usage, work, staged)
                return staged.result
        except WorkFailed as failed:
            staged = await self._failure(work, started, failed)
        return (await self._record([staged]))[0]

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[tuple[Transaction, Usage]]:
        """Waiters queue in the process first, so that a busy workspace cannot tie up the connection pool."""
        workspace = self._stager.grant.workspace
        async with self._storage.locks.of(workspace.id), self._db.transaction() as tx:
            yield tx, await read_usage(tx, workspace, lock=True)

    async def _write(self, tx: Transaction, usage: Usage, work: Work, staged: Staged) -> None:
        if staged.record:
            await insert_record(tx, self._stager.grant, staged.record)
        if staged.changes:
            try:
                await staged.changes.verify(tx, usage)
            except StorageUnavailable:
                raise
            except ToolError as error:
                raise WorkFailed(error.info) from None
            origin = self._stager.origin
            work.stored = await staged.changes.apply(tx, origin, staged.result.audit_id, work.call_id or None)
        await self._log(tx, [staged])

    async def _record(self, staged: Sequence[Staged]) -> list[CallResult]:
        """Commits results that change no file."""
        async with self._db.transaction() as tx:
            for record in (each.record for each in staged if each.record):
                await insert_record(tx, self._stager.grant, record)
            await self._log(tx, staged)
        for previewed in (each.previewed for each in staged if each.previewed):
            self._stager.earlier = self._stager.earlier.followed_by(previewed)
        return [each.result for each in staged]

    async def _log(self, tx: Transaction, staged: Sequence[Staged]) -> None:
        grant = self._stager.grant
        if session_id := self._stager.origin.session_id:
            await remember_reads(tx, grant.workspace, session_id, (entry for each in staged for entry in each.reads))
        await audit_log.append(tx, [each.audit_row for each in staged])
        await confirm(tx, grant)

    async def _failure(self, work: Work, started: float, failed: WorkFailed) -> Staged:
        staged = await self._stager.failure(work, self._db, started, failed.error)
        staged.reads = failed.reads
        return staged

    def _take(self, news: PolicyChanged | AccessEnded) -> None:
        if isinstance(news, PolicyChanged):
            self._stager.grant = news.grant
        else:
            self._ended = ToolError("access_revoked", str(news)).info

    async def _give_up(self, works: Sequence[Work], started: float) -> list[CallResult]:
        error = self._ended or _BUSY.info
        staged = [await self._stager.failure(work, self._db, started, error, final=False) for work in works]
        async with self._db.transaction() as tx:
            await audit_log.append(tx, [each.audit_row for each in staged])
            await confirm_tenant(tx, self._stager.grant.principal)
        return [each.result for each in staged]
