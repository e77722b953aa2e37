"""The service's side of the workers: it shares them out among tenants, and runs one task in each."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from toolkeep.core.limits import MIB
from toolkeep.core.queues import Queues
from toolkeep.documents.bounds import MOST_TEXT_BYTES, Bounds
from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.wire import LENGTHS, LIMITS, OUT_OF_MEMORY

WORKERS = 4
WORKERS_PER_TENANT = 2
IDLE_SECONDS: float = 300

_START = "import sys; sys.path[:] = sys.argv[2:]; from toolkeep.documents.launcher import main; main(sys.argv[1])"
# glibc would give the memory of each PDF page back and fetch it again, which takes a third of the time.
_ENVIRONMENT = {"MALLOC_TRIM_THRESHOLD_": str(32 * MIB), "MALLOC_MMAP_THRESHOLD_": str(16 * MIB)}
_LAUNCH_SECONDS = 60
_LONGEST_HEAD = 8 * MIB


async def run(tenant: str, task: dict[str, Any], data: bytes, bounds: Bounds) -> tuple[bytes, bytes]:
    """The two pieces of the worker's answer, unchecked. Raises `Unreadable` if it gave none."""
    shares, everyones = _turns(asyncio.get_running_loop())
    # A tenant's further documents wait in its own line, so they are never ahead of another tenant's.
    async with shares.of(tenant), everyones:
        (channel, their_channel), (lifeline, their_lifeline) = socket.socketpair(), socket.socketpair()
        with channel, lifeline:  # Once the lifeline is closed, the launcher kills the worker.
            channel.setblocking(False)
            lifeline.setblocking(False)
            await asyncio.to_thread(LAUNCHER.launch, their_channel, their_lifeline, bounds)
            try:
                async with asyncio.timeout(bounds.seconds):
                    with suppress(ConnectionError, asyncio.IncompleteReadError):
                        return await _exchange(channel, orjson.dumps(task), data)
                    status = await asyncio.get_running_loop().sock_recv(lifeline, 16)
            except TimeoutError:
                raise Unreadable("takes too long to read", is_lasting=False) from None
    raise _cause_of_end(int(status) if status else -signal.SIGKILL, bounds)


async def _exchange(channel: socket.socket, task: bytes, data: bytes) -> tuple[bytes, bytes]:
    loop = asyncio.get_running_loop()
    await loop.sock_sendall(channel, LENGTHS.pack(len(task), len(data)) + task)
    await loop.sock_sendall(channel, data)
    reader, writer = await asyncio.open_unix_connection(sock=channel.dup(), limit=MIB)
    try:
        head_size, body_size = LENGTHS.unpack(await reader.readexactly(LENGTHS.size))
        if head_size > _LONGEST_HEAD or body_size > MOST_TEXT_BYTES:
            raise Unreadable("is too large to read")
        return await reader.readexactly(head_size), await reader.readexactly(body_size)
    finally:
        writer.transport.abort()


def _cause_of_end(status: int, bounds: Bounds) -> Unreadable:
    if status == OUT_OF_MEMORY:
        return Unreadable(bounds.too_much_memory)
    if status == -signal.SIGXCPU:
        return Unreadable(f"takes too long to read: over {bounds.cpu_seconds} seconds of computing")
    if status in (-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGABRT, -signal.SIGILL, -signal.SIGTRAP, -signal.SIGFPE):
        return Unreadable("is damaged or too large: it crashed its parser")
    return Unreadable("could not be read, since its parser was stopped", is_lasting=False)


@lru_cache(16)
def _turns(loop: asyncio.AbstractEventLoop) -> tuple[Queues, asyncio.Semaphore]:
    """The tenants' shares of the workers, and all the workers. A semaphore belongs to one event loop."""
    return Queues(WORKERS_PER_TENANT), asyncio.Semaphore(WORKERS)


class Launcher:
    """The handle on the process of `launcher.py`, which is started on first need and again after it has ended."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None
        self._lock = threading.Lock()

    def launch(self, channel: socket.socket, lifeline: socket.socket, bounds: Bounds) -> None:
        """Blocks until a worker has the two sockets, and closes them here."""
        limits = LIMITS.pack(bounds.memory_bytes, bounds.cpu_seconds)
        with channel, lifeline, self._lock:
            for _ in range(2):
                with suppress(OSError):
                    self._control = self._control or self._start()
                    socket.send_fds(self._control, [limits], [channel.fileno(), lifeline.fileno()])
                    if self._control.recv(1):
                        return
                self.stop()
        raise Unreadable("could not be read, since no parser could be started", is_lasting=False)

    def stop(self) -> None:
        """The launcher ends, with its workers, when this socket closes. That happens however the service ends."""
        if self._control:
            self._control.close()
        self._control = None

    def _start(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-c", _START, str(IDLE_SECONDS), *map(os.path.abspath, sys.path)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=_ENVIRONMENT,
                cwd="/",
                process_group=0,  # Ctrl-C must not end it while the service drains.
            )
        threading.Thread(target=self.process.wait, daemon=True).start()
        ours.settimeout(_LAUNCH_SECONDS)
        return ours


LAUNCHER = Launcher()
