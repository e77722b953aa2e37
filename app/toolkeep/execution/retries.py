"""The stored first result of each call that can have side effects."""

import asyncio
import hashlib
from dataclasses import dataclass
from datetime import timedelta

from toolkeep.core.access import Grant
from toolkeep.core.calls import CallResult
from toolkeep.core.errors import RunAgain, ToolError
from toolkeep.core.json_values import canonical_json
from toolkeep.db.database import TenantDb, Transaction
from toolkeep.vfs.blobs import Blobs
from toolkeep.vfs.payloads import Payload

SIGN_OF_LIFE = timedelta(seconds=6)
"""A call with outside effects counts as running for this long after its process last said so."""

_THE_RECORD = "tenant_id = $1 AND workspace_id = $2 AND digest = $3"
_FIND = f"""
    SELECT key_id, result, sha256, running_until > clock_timestamp() AS running FROM call_records WHERE {_THE_RECORD}
"""
_INSERT = """
    INSERT INTO call_records (tenant_id, workspace_id, digest, key_id, backend, result, sha256, running_until)
    VALUES ($1, $2, $3, $4, $5, $6, $7, clock_timestamp() + $8::interval) ON CONFLICT DO NOTHING RETURNING true
"""
_STILL_RUNNING = f"""
    UPDATE call_records SET running_until = clock_timestamp() + $4::interval
    WHERE {_THE_RECORD} AND running_until IS NOT NULL
"""
_SETTLE = f"UPDATE call_records SET result = $4, sha256 = $5, running_until = NULL WHERE {_THE_RECORD}"
_FORGET = f"DELETE FROM call_records WHERE {_THE_RECORD}"
_POLL_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class Record:
    digest: bytes
    result: Payload
    running: bool = False


def retry_digest(*identity: str | None) -> bytes:
    return hashlib.sha256(canonical_json(identity)).digest()


async def first_result(db: TenantDb, blobs: Blobs, grant: Grant, digest: bytes) -> CallResult | None:
    """Waits for a call with outside effects that is still running, on whichever replica."""
    while True:
        async with db.transaction() as tx:
            row = await tx.row(_FIND, *_identity(grant, digest))
        if row is None:
            return None
        if row["key_id"] != grant.principal.key_id:
            raise ToolError("duplicate_call_id", "Another key has sent this call already, in this session and turn.")
        if not row["running"]:
            body = await Payload(row["result"], row["sha256"]).load(db, blobs, grant.workspace.backend)
            return CallResult.model_validate_json(body)
        await asyncio.sleep(_POLL_SECONDS)


async def prepare_record(db: TenantDb, blobs: Blobs, grant: Grant, digest: bytes, result: CallResult) -> Record:
    return Record(digest, await Payload.store(db, blobs, grant.workspace.backend, result.model_dump_json().encode()))


async def insert_record(tx: Transaction, grant: Grant, record: Record) -> None:
    owner = (*_identity(grant, record.digest), grant.principal.key_id, grant.workspace.backend)
    if not await tx.value(_INSERT, *owner, *record.result, SIGN_OF_LIFE if record.running else None):
        raise RunAgain


async def still_running(tx: Transaction, grant: Grant, digest: bytes) -> None:
    await tx.execute(_STILL_RUNNING, *_identity(grant, digest), SIGN_OF_LIFE)


async def settle_record(tx: Transaction, grant: Grant, digest: bytes, record: Record | None) -> None:
    """Replaces a running call's record with its real one. With none, a retry runs the call again."""
    if record:
        await tx.execute(_SETTLE, *_identity(grant, digest), *record.result)
    else:
        await tx.execute(_FORGET, *_identity(grant, digest))


def _identity(grant: Grant, digest: bytes) -> tuple[object, ...]:
    return grant.workspace.tenant.id, grant.workspace.id, digest
