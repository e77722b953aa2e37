"""Writes what has been staged: changes, history, retry records, approvals, budgets and audit rows, or none."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from toolkeep.approvals import records as approvals
from toolkeep.audit import log as audit_log
from toolkeep.core.access import LeaseAccess
from toolkeep.core.errors import StorageUnavailable, ToolError
from toolkeep.db.database import Transaction
from toolkeep.execution import budgets
from toolkeep.execution.outcomes import Staged
from toolkeep.execution.retries import insert_record, settle_record
from toolkeep.execution.serving import Serving
from toolkeep.execution.staging import WorkFailed
from toolkeep.tenants.access import confirm, confirm_tenant
from toolkeep.vfs.commit import Usage, read_usage
from toolkeep.vfs.index import remember_reads


@asynccontextmanager
async def locked(serving: Serving) -> AsyncIterator[tuple[Transaction, Usage]]:
    """Waiters queue in the process first, so that a busy workspace cannot tie up the connection pool."""
    workspace = serving.grant.workspace
    async with serving.storage.locks.of(workspace.id), serving.db.transaction() as tx:
        yield tx, await read_usage(tx, workspace, lock=True)


async def write(tx: Transaction, usage: Usage, serving: Serving, staged: Staged) -> None:
    """Under the workspace's lock."""
    await _keep_books(tx, serving, [staged])
    if staged.changes:
        try:
            await staged.changes.verify(tx, usage)
        except StorageUnavailable:
            raise
        except ToolError as error:
            raise WorkFailed(error.info) from None
        work = staged.work
        work.stored = await staged.changes.apply(tx, serving.origin, staged.result.audit_id, work.call_id or None)
    await _log(tx, serving, [staged])


async def record(serving: Serving, staged: Sequence[Staged]) -> None:
    """Commits results that change no file."""
    async with serving.db.transaction() as tx:
        await _keep_books(tx, serving, staged)
        await _log(tx, serving, staged)
    for previewed in (each.previewed for each in staged if each.previewed):
        serving.earlier = serving.earlier.followed_by(previewed)


async def record_regardless(serving: Serving, staged: Sequence[Staged]) -> None:
    """For a refusal, or for what has happened outside: neither depends on the key or the policy still standing."""
    grant = serving.grant
    async with serving.db.transaction() as tx:
        for each in (each for each in staged if each.work.attempt.sent):
            assert each.work.retry_digest
            await settle_record(tx, grant, each.work.retry_digest, each.record)
            await budgets.spend(tx, serving, [each])
            if (approval_id := each.result.approval_id) and not each.final:
                await approvals.give_back(tx, grant.workspace, approval_id)
        await audit_log.append(tx, [row for each in staged for row in each.audit_rows])
        await confirm_tenant(tx, grant.principal)


async def _keep_books(tx: Transaction, serving: Serving, staged: Sequence[Staged]) -> None:
    grant = serving.grant
    for each in staged:
        if each.record:
            await insert_record(tx, grant, each.record)
        if each.new_approval:
            await approvals.ask(tx, grant, serving.origin, each.new_approval, serving.storage.limits.approval_seconds)
        if each.final and (approval_id := each.work.attempt.approval_id):
            expired = bool(each.result.error and each.result.error.code == "approval_expired")
            await approvals.use_up(tx, grant.workspace, approval_id, expired=expired)
    await budgets.spend(tx, serving, staged)
    if session_id := serving.origin.session_id:
        await remember_reads(tx, grant.workspace, session_id, (entry for each in staged for entry in each.reads))


async def _log(tx: Transaction, serving: Serving, staged: Sequence[Staged]) -> None:
    await audit_log.append(tx, [row for each in staged for row in each.audit_rows])
    await confirm(tx, serving.grant, serving.origin.session_id, _lease_access(serving, staged))


def _lease_access(serving: Serving, staged: Sequence[Staged]) -> LeaseAccess | None:
    """A script counts as a writer only if it changed something."""
    bound = [each for each in staged if each.ran and each.work.respects_leases and not each.work.attempt.refusal]
    if any(each.changes or (each.work.writes and not (each.work.script or serving.dry_run)) for each in bound):
        return "write"
    return "read" if bound else None
