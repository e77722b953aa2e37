"""Checks what a provider answered, and makes a tool's output of it."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from toolkeep.core.json_values import first_fault
from toolkeep.core.offload import in_thread
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.faults import Fault
from toolkeep.toolkit import Output
from toolkeep.toolkit.parts import PartMaker

MOST_PARTS = 20


@dataclass(frozen=True, slots=True)
class Reply:
    data: Any
    parts: Sequence[tuple[str, str]] = ()
    """The media type and the base64 of each."""
    terminate: bool = False


async def to_output(tenant: str, reply: Reply, credentials: Credentials) -> Output:
    """Raises `Fault`. A bad part costs only itself, since the call has run."""
    data, contents = await in_thread(_unpacked, reply, credentials)
    maker, parts, flaws = PartMaker(tenant), [], []
    for content, media_type in contents:
        part, flaw = await maker.make(content, media_type)
        parts.append(part)
        if flaw:
            flaws.append(f"Part {len(parts)}: {flaw}")
    if flaws:
        data = data | {"parts_not_shown": flaws}
    if lost := len(reply.parts) - len(parts):
        data = data | {"parts_left_out": f"{lost}: not base64, or past the first {MOST_PARTS}"}
    return Output(data, parts=parts, terminate=reply.terminate)


def _unpacked(reply: Reply, credentials: Credentials) -> tuple[dict[str, Any], list[tuple[bytes, str]]]:
    """The data without the credentials, and each part's bytes and media type."""
    data = reply.data if isinstance(reply.data, dict) else {} if reply.data is None else {"result": reply.data}
    if fault := first_fault(data):
        raise Fault(f"answered with unsound JSON: {fault}")
    contents = []
    for media_type, encoded in reply.parts[:MOST_PARTS]:
        with suppress(ValueError):
            if content := base64.b64decode("".join(encoded.split()).rstrip("=") + "==", altchars=b"-_"):
                contents.append((content, media_type))
    return credentials.hidden_in(data), contents
