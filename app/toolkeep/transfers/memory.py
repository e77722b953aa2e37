"""Bounds the content that transfers have in memory at once.

The stores take and give a blob whole. A transfer holds it only while it moves between the store and a temporary file,
and never while it waits for its client.
"""

import asyncio
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Literal
from weakref import WeakValueDictionary

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import KIB, MIB

PIECE_BYTES = 256 * KIB
"""What a transfer may hold while it waits for its client."""

_TENANT_BYTES = 32 * MIB
_PROCESS_BYTES = 96 * MIB

Kind = Literal["download", "archive", "upload"]


class _Allowance:
    """First come, first served. What is larger than the whole allowance gets it alone."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._used = 0
        self._turn = asyncio.Lock()
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def taken(self, size: int) -> AsyncIterator[None]:
        size = min(size, self._most)
        async with self._turn:
            while self._used + size > self._most:
                self._freed.clear()
                await self._freed.wait()
            self._used += size
        try:
            yield
        finally:
            self._used -= size
            self._freed.set()


class Memory:
    """Each kind of transfer has its own allowance on each backend, so a stalled store or a lock holds up no others."""

    def __init__(self) -> None:
        self._allowances: WeakValueDictionary[Hashable, _Allowance] = WeakValueDictionary()

    @asynccontextmanager
    async def room_for(self, size: int, kind: Kind, workspace: WorkspaceRef) -> AsyncIterator[None]:
        if size <= PIECE_BYTES:
            yield
            return
        tenants = self._allowances.setdefault((kind, workspace.backend, workspace.tenant.id), _Allowance(_TENANT_BYTES))
        everyones = self._allowances.setdefault((kind, workspace.backend), _Allowance(_PROCESS_BYTES))
        # A tenant counts for no more than its share, so that one huge file does not make all other tenants wait.
        async with tenants.taken(size), everyones.taken(min(size, _TENANT_BYTES)):
            yield


@contextmanager
def using_temporary_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The service cannot hold the transfer in its temporary folder: {error.strerror}."
        raise ToolError("storage_unavailable", message) from error
