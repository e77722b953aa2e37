"""Group commit: a tenant's small calls that end together share one transaction, and so one wait for the disk.

It only saves effort. A call that meets anything out of the ordinary here commits alone, and finds out there.
"""

from contextlib import nullcontext
from uuid import UUID

from toolkeep.core.errors import StorageUnavailable, ToolError
from toolkeep.execution import committing
from toolkeep.execution.committing import Entry
from toolkeep.store.database import Transaction
from toolkeep.store.sharing import Answer
from toolkeep.vfs.commit import Conflict, PreparedChanges, lock_if_free

_FEW_ROWS = 32


async def commit(entry: Entry) -> None:
    serving, changes = entry.serving, entry.changes
    workspace = serving.grant.workspace
    # Writers queue in the process first, so that a busy workspace cannot tie up the connection pool.
    async with serving.storage.locks.of(workspace.id) if changes else nullcontext():
        if _can_share(entry) and await serving.storage.commits(workspace.tenant.id, entry, _commit_together):
            return
        if changes:
            async with committing.locked(serving) as (tx, usage):
                await committing.write_alone(tx, usage, entry)
        else:
            async with serving.db.transaction() as tx:
                await committing.write_alone(tx, None, entry)


def _can_share(entry: Entry) -> bool:
    if entry.changes and not (entry.changes.is_small and entry.staged[0].work.type == "call"):
        return False
    return sum(len(each.audit_rows) for each in entry.staged) <= _FEW_ROWS and not committing.has_counters(entry)


async def _commit_together(tenant_id: UUID, entries: list[Entry], answer: Answer[bool]) -> None:
    """Answers whether each entry has committed."""
    try:
        async with entries[0].serving.storage.db.shared_transaction(tenant_id) as tx:
            writers = await _verified(tx, tenant_id, [entry for entry in entries if entry.changes])
            taken = [entry for entry in entries if not entry.changes] + writers
            if taken:
                await committing.keep_books(tx, taken)
                if writers:
                    await PreparedChanges.apply_many(
                        tx, [(each.changes, each.cause) for each in writers if each.changes]
                    )
                await committing.log_and_confirm(tx, taken)
    except StorageUnavailable:  # The commit may have gone through, so nobody may try again here.
        raise
    except Exception:
        taken = []
    committed = set(map(id, taken))
    answer([id(entry) in committed for entry in entries])


async def _verified(tx: Transaction, tenant_id: UUID, writers: list[Entry]) -> list[Entry]:
    """Those whose workspace is free and whose changes hold. It locks their workspaces, and writes nothing."""
    if not writers:
        return []
    by_workspace = {entry.serving.grant.workspace.id: entry for entry in writers}
    usages = await lock_if_free(tx, tenant_id, list(by_workspace))
    free = [
        (entry, entry.changes, usages[name]) for name, entry in by_workspace.items() if name in usages and entry.changes
    ]
    if not free:
        return []
    stored = await PreparedChanges.stored_versions(tx, [changes for _, changes, _ in free])
    verified = []
    for (entry, changes, usage), versions in zip(free, stored, strict=True):
        try:
            await changes.verify(tx, usage, versions)
        except StorageUnavailable:
            raise
        except (Conflict, ToolError):
            continue
        verified.append(entry)
    return verified
