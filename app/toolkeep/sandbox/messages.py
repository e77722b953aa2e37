"""What the service and the runner say to each other: WebSocket messages of JSON, with raw byte strings attached.

A call stays on one connection, so it stays with one runner behind any load balancer. Closing it stops the script.

    1. service: the job, and the version of its tree      runner: the version that its folder has
    2. service: stamps, of all files or of the changes    runner: the paths that it wants
    3. service: those files, in batches                   runner: a go-ahead after each but the last
    4. service: the command and its input                 runner: the result, then new contents in batches

Steps 2 and 3 are left out if the versions match. In place of any answer, the runner may send an error.
In place of a job, the service may name a tenant to forget. The runner answers once it has none of its earlier files.
"""

import struct
from collections.abc import Sequence
from typing import Any

import orjson
from websockets.asyncio.connection import Connection
from websockets.typing import Subprotocol

from toolkeep.core.errors import ToolError
from toolkeep.core.limits import MIB

Message = dict[str, Any]

PROTOCOL = Subprotocol("toolkeep-sandbox-1")
BATCH_BYTES = MIB
BATCH_FILES = 500
CONNECTION_OPTIONS: dict[str, Any] = {
    "subprotocols": [PROTOCOL],
    "compression": None,
    "max_size": None,
    "max_queue": 1,  # A sender waits for a slow receiver, which bounds the memory of both.
    "ping_timeout": 60,
}
SCRIPT_LIMITS = {
    "script_memory_bytes": "bytes of memory",
    "script_cpu_seconds": "seconds of computing",
    "shell_processes": "processes and threads",
    "shell_disk_bytes": "bytes written to files",
    "shell_disk_files": "files and folders written",
    "shell_output_bytes": "bytes of output",
}
"""The service's limits that travel with each job, and their units."""
NO_PROGRAMS = (
    "Its runner does not find its programs. If they are being installed, try again in a few minutes. Otherwise the "
    "operator can run `toolkeep sandbox prepare`, with a TOOLKEEP_PROGRAMS_DIR that every user may read."
)

_LENGTH = struct.Struct("!I")


async def send(connection: Connection, message: Message, attached: Sequence[bytes] = ()) -> None:
    head = orjson.dumps([message, [len(each) for each in attached]])
    await connection.send(b"".join([_LENGTH.pack(len(head)), head, *attached]))


async def receive(connection: Connection) -> tuple[Message, list[bytes]]:
    data = await connection.recv(decode=False)
    position = _LENGTH.size + _LENGTH.unpack_from(data)[0]
    message, sizes = orjson.loads(data[_LENGTH.size : position])
    if error := message.get("error"):
        raise ToolError(error["code"], error["message"])
    return message, [data[position : (position := position + size)] for size in sizes]


def unavailable(cause_and_remedy: str) -> ToolError:
    return ToolError("sandbox_unavailable", f"The shell is unavailable. {cause_and_remedy} Nothing was changed.")
