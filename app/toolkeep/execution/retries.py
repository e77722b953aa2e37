"""The stored first result of each call that can have side effects."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from toolkeep.core.access import Grant
from toolkeep.core.calls import CallResult
from toolkeep.core.errors import RunAgain, ToolError
from toolkeep.core.json_values import canonical_json
from toolkeep.store.database import TenantDb, Transaction
from toolkeep.vfs.blobs import Blobs
from toolkeep.vfs.payloads import Payload

SIGN_OF_LIFE = timedelta(seconds=6)
"""A call with outside effects counts as running for this long after its process last said so."""

_THE_RECORD = "tenant_id = $1 AND workspace_id = $2 AND digest = $3"
_FIND = """
    SELECT n, record.*
    FROM unnest($2::uuid[], $3::bytea[]) WITH ORDINALITY AS wanted (workspace_id, digest, n), LATERAL (
        SELECT key_id, result, sha256, running_until > clock_timestamp() AS running FROM call_records
        WHERE tenant_id = $1 AND workspace_id = wanted.workspace_id AND digest = wanted.digest LIMIT 1
    ) AS record
"""
_INSERT = """
    INSERT INTO call_records (tenant_id, workspace_id, digest, key_id, backend, result, sha256, running_until)
    SELECT $1, workspace_id, digest, key_id, backend, result, sha256,
           CASE WHEN running THEN clock_timestamp() + $2::interval END
    FROM unnest($3::uuid[], $4::bytea[], $5::uuid[], $6::text[], $7::bytea[], $8::bytea[], $9::bool[])
        AS new (workspace_id, digest, key_id, backend, result, sha256, running)
    ORDER BY workspace_id, digest ON CONFLICT DO NOTHING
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
        row = await db.find(_FIND, grant.workspace.id, digest)
        if row is None:
            return None
        if row["key_id"] != grant.principal.key_id:
            raise ToolError("duplicate_call_id", "Another key has sent this call already, in this session and turn.")
        if not row["running"]:
            body = await Payload(row["result"], row["sha256"]).load(db, blobs, grant.workspace.backend)
            return CallResult.model_validate_json(body)
        await asyncio.sleep(_POLL_SECONDS)


async def require_no_record(db: TenantDb, grant: Grant, digest: bytes) -> None:
    if await db.find(_FIND, grant.workspace.id, digest):
        raise RunAgain


async def prepare_record(db: TenantDb, blobs: Blobs, grant: Grant, digest: bytes, result: CallResult) -> Record:
    return Record(digest, await Payload.store(db, blobs, grant.workspace.backend, result.model_dump_json().encode()))


async def insert_records(tx: Transaction, records: Sequence[tuple[Grant, Record]]) -> None:
    """They belong to one tenant. Raises `RunAgain` if an identical call committed first."""
    rows = [
        (grant.workspace.id, new.digest, grant.principal.key_id, grant.workspace.backend, *new.result, new.running)
        for grant, new in records
    ]
    status = await tx.execute(_INSERT, records[0][0].workspace.tenant.id, SIGN_OF_LIFE, *zip(*rows, strict=True))
    if status != f"INSERT 0 {len(rows)}":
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
