"""The stored first result of each call that can have side effects."""

import hashlib
from dataclasses import dataclass

from toolkeep.core.access import Grant
from toolkeep.core.calls import CallResult
from toolkeep.core.errors import ToolError
from toolkeep.core.json_values import canonical_json
from toolkeep.core.limits import KIB
from toolkeep.db.database import TenantDb, Transaction
from toolkeep.vfs.blobs import Blobs, digest

_INLINE_BYTES = 16 * KIB

_FIND = "SELECT key_id, result, sha256 FROM call_records WHERE tenant_id = $1 AND workspace_id = $2 AND digest = $3"
_INSERT = """
    INSERT INTO call_records (tenant_id, workspace_id, digest, key_id, backend, result, sha256)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING true
"""


class AlreadyRecorded(Exception):
    """An identical call committed first."""


@dataclass(frozen=True, slots=True)
class Record:
    digest: bytes
    inline: bytes | None
    sha256: bytes | None


def retry_digest(*identity: str | None) -> bytes:
    return hashlib.sha256(canonical_json(identity)).digest()


async def first_result(db: TenantDb, blobs: Blobs, grant: Grant, call_digest: bytes) -> CallResult | None:
    workspace = grant.workspace
    async with db.transaction() as tx:
        row = await tx.row(_FIND, workspace.tenant.id, workspace.id, call_digest)
    if row is None:
        return None
    if row["key_id"] != grant.principal.key_id:
        raise ToolError("duplicate_call_id", "Another key has sent this call already, in this session and turn.")
    if sha256 := row["sha256"]:
        return CallResult.model_validate_json((await blobs.get(db, workspace.backend, [sha256]))[sha256].data)
    return CallResult.model_validate_json(row["result"])


async def prepare_record(db: TenantDb, blobs: Blobs, grant: Grant, call_digest: bytes, result: CallResult) -> Record:
    """A large result may quote a file, so it is kept where the workspace's files are."""
    body = result.model_dump_json().encode()
    if len(body) <= _INLINE_BYTES:
        return Record(call_digest, body, None)
    sha256 = digest(body)
    await blobs.put(db, grant.workspace.backend, {sha256: body})
    return Record(call_digest, None, sha256)


async def insert_record(tx: Transaction, grant: Grant, record: Record) -> None:
    workspace = grant.workspace
    owner = (workspace.tenant.id, workspace.id, record.digest, grant.principal.key_id, workspace.backend)
    if not await tx.value(_INSERT, *owner, record.inline, record.sha256):
        raise AlreadyRecorded
