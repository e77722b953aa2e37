"""The retry record: the stored first result of each operation that can have side effects."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import timedelta

from pydantic import TypeAdapter

from toolkeep.core.calls import CallResult
from toolkeep.core.errors import StorageUnavailable, ToolError
from toolkeep.core.hashing import sha256
from toolkeep.core.json_values import canonical_json, dump_json
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Operation, Outcome
from toolkeep.store import call_records

HEARTBEAT_TIMEOUT = timedelta(seconds=6)
"""A call with outside effects counts as running for this long after its process last said so."""

_POLL_SECONDS = 0.2
_RESULT = TypeAdapter(CallResult)
_ANOTHER_KEY = ToolError("duplicate_call_id", "Another key has sent this call already, in this session and turn.")


def retry_digest(*identity: str | None) -> bytes:
    return sha256(canonical_json(identity))


def outcome_unknown(operation: Operation, what: str) -> ToolError:
    return ToolError(
        "outcome_unknown",
        f"{operation.name} {what}. It may or may not have taken effect: find out before you call it again.",
    )


def recorded_result(outcome: Outcome) -> bytes:
    """A call that is about to act outside is recorded as lost. That stands for good if its process dies."""
    result = outcome.result
    if outcome.state == "sending":
        lost = outcome_unknown(outcome.operation, "was started, but its result was lost")
        result = replace(result, status="error", error=lost.info)
    fields = result.sent_fields()
    if outcome.log_as:  # The audit row of a repeat must be masked as the first one was.
        fields["log_as"] = outcome.log_as
    return dump_json(fields)


async def replay(context: RequestContext, operation: Operation) -> list[Outcome]:
    """Empty if the record has gone. It waits for a call that is still acting outside, on whichever replica."""
    assert operation.retry_digest
    attempt, storage, workspace = Attempt.start(context, operation), context.storage, context.grant.workspace
    while row := await call_records.find(storage.db, workspace, operation.retry_digest):
        if row["key_id"] != context.grant.principal.key_id:
            return [attempt.failed(_ANOTHER_KEY.info, "repeated")]
        if row["running"]:
            await asyncio.sleep(_POLL_SECONDS)
            continue
        body, sha256 = row["result"], row["sha256"]
        try:
            body = body or (await storage.blobs.get(context.db, workspace.backend, [sha256]))[sha256].data
        except StorageUnavailable as error:
            return [attempt.failed(error.info, "repeated")]
        recorded = json.loads(body)
        result = _RESULT.validate_python(recorded | {"replayed": True})
        return [Outcome(operation, "repeated", result, attempt.started, log_as=recorded.get("log_as"))]
    return []


@asynccontextmanager
async def heartbeat(context: RequestContext, operation: Operation) -> AsyncIterator[None]:
    """Keeps the operation's record marked as running, so that a repeat waits for its result."""

    async def beat(digest: bytes) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_TIMEOUT.total_seconds() / 4)
            with suppress(StorageUnavailable):
                await call_records.renew(context.storage.db, context.grant.workspace, digest, HEARTBEAT_TIMEOUT)

    assert operation.retry_digest
    beating = asyncio.create_task(beat(operation.retry_digest))
    try:
        yield
    finally:
        beating.cancel()
