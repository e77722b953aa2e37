"""Starts a workspace with another's files. Only metadata is copied, since blobs are shared within a tenant."""

from toolkeep.store.database import Row, Transaction
from toolkeep.store.merges import add_fork
from toolkeep.store.past import files_after

_FILE = "path, sha256, size, content_type, is_binary, executable_bit, has_shebang"
_COPY = f"""
    WITH history AS (
        INSERT INTO file_versions (tenant_id, workspace_id, {_FILE}, version,
                                   change_number, op, backend, audit_id, created_at)
        SELECT $1, $3, {_FILE}, 1, 1, 'create', $4, $5, $6 FROM {{source}}
        RETURNING {_FILE}, version, created_at
    )
    INSERT INTO files (tenant_id, workspace_id, {_FILE}, version, updated_at)
    SELECT $1, $3, * FROM history
"""
_COPY_PRESENT = _COPY.format(source="files WHERE tenant_id = $1 AND workspace_id = $2")
_COPY_PAST = _COPY.format(source=f"({files_after('$7')}) AS past")


async def copy_files(tx: Transaction, source: Row, fork: Row, number: int) -> None:
    """The source's files after its change set `number` become the fork's first, and the base of their first merge."""
    tenant_id, source_id, fork_id = source["tenant_id"], source["workspace_id"], fork["workspace_id"]
    arguments = tenant_id, source_id, fork_id, fork["backend"], fork["head_id"], fork["created_at"]
    if number == source["head"]:
        await tx.execute(_COPY_PRESENT, *arguments)
    else:
        await tx.execute(_COPY_PAST, *arguments, number)
    await add_fork(tx, tenant_id, fork_id, source_id, number, fork["head_id"])
