"""Checks what a provider answered, and makes a tool's output of it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from toolkeep.core.json_values import first_fault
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


def to_output(reply: Reply, credentials: Credentials) -> Output:
    """Raises `Fault`. A bad part costs only itself, since the call has run."""
    data = reply.data if isinstance(reply.data, dict) else {} if reply.data is None else {"result": reply.data}
    if fault := first_fault(data):
        raise Fault(f"answered with unsound JSON: {fault}")
    data = credentials.hidden_in(data)
    maker, parts, flaws = PartMaker(), [], []
    for media_type, encoded in reply.parts[:MOST_PARTS]:
        try:
            content = base64.b64decode("".join(encoded.split()).rstrip("=") + "==", altchars=b"-_")
        except ValueError:
            continue
        if content:
            part, flaw = maker.make(content, media_type)
            parts.append(part)
            if flaw:
                flaws.append(f"Part {len(parts)}: {flaw}")
    if flaws:
        data = data | {"parts_not_shown": flaws}
    if lost := len(reply.parts) - len(parts):
        data = data | {"parts_left_out": f"{lost}: not base64, or past the first {MOST_PARTS}"}
    return Output(data, parts=parts, terminate=reply.terminate)
