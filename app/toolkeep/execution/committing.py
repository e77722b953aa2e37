"""Writes what has been staged: changes, history, retry records, approvals, budgets and audit rows, or none."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from toolkeep.approvals import records as approvals
from toolkeep.audit import log as audit_log
from toolkeep.core.access import LeaseAccess
from toolkeep.core.errors import StorageUnavailable, ToolError
from toolkeep.execution import budgets
from toolkeep.execution.outcomes import Staged
from toolkeep.execution.retries import insert_records, require_no_record, settle_record
from toolkeep.execution.serving import Serving
from toolkeep.execution.staging import WorkFailed
from toolkeep.store.database import Transaction
from toolkeep.tenants.standing import Use, confirm, confirm_tenant
from toolkeep.vfs.commit import Cause, PreparedChanges, Usage, read_usage
from toolkeep.vfs.index import remember_reads


class Entry(NamedTuple):
    """One request's part of a commit: one change set, or any number of results that change no file."""

    serving: Serving
    staged: Sequence[Staged]

    @property
    def changes(self) -> PreparedChanges | None:
        return self.staged[0].changes

    @property
    def cause(self) -> Cause:
        origin, (staged,) = self.serving.origin, self.staged
        return Cause(staged.result.audit_id, origin.session_id, origin.turn_id, staged.work.call_id or None)


@asynccontextmanager
async def locked(serving: Serving) -> AsyncIterator[tuple[Transaction, Usage]]:
    async with serving.db.transaction() as tx:
        yield tx, await read_usage(tx, serving.grant.workspace, lock=True)


async def write_alone(tx: Transaction, usage: Usage | None, entry: Entry) -> None:
    """With changes, under the workspace's lock."""
    await keep_books(tx, [entry])
    if (changes := entry.changes) and usage:
        try:
            await changes.verify(tx, usage)
        except StorageUnavailable:
            raise
        except ToolError as error:
            raise WorkFailed(error.info) from None
        entry.staged[0].work.stored = await changes.apply(tx, entry.cause)
    await log_and_confirm(tx, [entry])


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


async def keep_books(tx: Transaction, entries: Sequence[Entry]) -> None:
    """All that a commit writes but the files and the log. The entries belong to one tenant."""
    contents = {sha256: data for entry in entries for sha256, data in (entry.staged[0].contents or {}).items()}
    if contents:
        first = entries[0].serving
        await first.storage.blobs.put(first.db.within(tx), "postgres", contents)
    if records := [(serving.grant, each.record) for serving, staged in entries for each in staged if each.record]:
        await insert_records(tx, records)
    for serving, staged in filter(has_counters, entries):
        grant = serving.grant
        for each in staged:
            if new := each.new_approval:
                if each.work.retry_digest:  # A twin may have just used the approval that this call missed.
                    await require_no_record(serving.db.within(tx), grant, each.work.retry_digest)
                await approvals.ask(tx, grant, serving.origin, new, serving.storage.limits.approval_seconds)
            if each.final and (approval_id := each.work.attempt.approval_id):
                expired = bool(each.result.error and each.result.error.code == "approval_expired")
                await approvals.use_up(tx, grant.workspace, approval_id, expired=expired)
        await budgets.spend(tx, serving, staged)
        if session_id := serving.origin.session_id:
            await remember_reads(tx, grant.workspace, session_id, (read for each in staged for read in each.reads))


def has_counters(entry: Entry) -> bool:
    """Whether it writes rows that other calls write too: an approval's, a budget's or a session's reads."""
    return entry.serving.policy.has_budgets or any(each.result.approval_id or each.reads for each in entry.staged)


async def log_and_confirm(tx: Transaction, entries: Sequence[Entry]) -> None:
    await audit_log.append(tx, [row for entry in entries for each in entry.staged for row in each.audit_rows])
    await confirm(tx, [Use(each.serving.grant, each.serving.origin.session_id, _access(*each)) for each in entries])


def _access(serving: Serving, staged: Sequence[Staged]) -> LeaseAccess | None:
    """What a lease must allow. A script counts as a writer only if it changed something."""
    access: LeaseAccess | None = None
    for each in staged:
        work = each.work
        if each.ran and work.respects_leases and not work.attempt.refusal:
            if each.changes or (work.writes and not (work.script or serving.dry_run)):
                return "write"
            access = "read"
    return access
