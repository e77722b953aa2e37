"""Which copy of a view a call gets, and which copies go when space runs out.

Calls on the same version share a copy. One that a script has mounted never changes, so a call on another version
gets a second copy, and each is brought up to date by difference from then on.
"""

import asyncio
import itertools
import shutil
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NoReturn

from toolkeep.core.errors import ToolError
from toolkeep.sandbox.messages import unavailable
from toolkeep.sandbox.runner.folder import Folder

_IDLE_SECONDS = 1800


class Folders:
    def __init__(self, parent: Path, most_bytes: int) -> None:
        self._parent = parent
        self._most_bytes = most_bytes
        self._numbers = itertools.count()
        self._copies: dict[tuple[str, str], list[Folder]] = {}
        self._in_use: set[Folder] = set()
        self._idle: dict[Folder, int] = {}
        """Their costs, with the one that has been idle longest first."""
        self._idle_bytes = 0
        self._promised: dict[Folder, int] = {}
        """The cost that each folder in use may grow to."""
        self._condemned: set[Folder] = set()
        """No further call gets these."""
        self._removing: set[Folder] = set()
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def use(self, tenant: str, view: str, version: str) -> AsyncIterator[Folder]:
        """If the folder is `updating`, it is this caller's alone until `publish`."""
        folder, original = await self._choose(tenant, view, version)
        try:
            if original:
                try:
                    await self.make_room(folder, original.cost)
                    await asyncio.to_thread(folder.copy_from, original)
                finally:
                    self._release(original)
            yield folder
        except OSError:
            if folder.updating:  # Its index may no longer match the disk.
                await self._discard(folder)
            raise
        finally:
            if folder in self._in_use:
                self._release(folder)

    def publish(self, folder: Folder, version: str) -> None:
        folder.version, folder.updating, folder.readers = version, False, 1
        self._promised.pop(folder, None)
        self._wake()

    async def make_room(self, folder: Folder, more_bytes: int) -> None:
        """One tenant's folders in use get half of the space at most."""
        limit = f"{self._most_bytes} (TOOLKEEP_SANDBOX_CACHE_BYTES)"
        if folder.cost + more_bytes > self._most_bytes // 2:
            raise ToolError(
                "budget_exhausted",
                f"The workspace is too large for the shell, which can give it half of the limit in bytes, {limit}.",
            )
        if not self._has_room(folder.tenant, folder.cost + more_bytes - self._claim(folder)):
            raise unavailable(f"Running scripts fill its runner's limit in bytes, {limit}. Try again shortly.")
        self._promised[folder] = folder.cost + more_bytes
        while self._idle and self._idle_bytes + sum(map(self._claim, self._in_use)) > self._most_bytes:
            await self._discard(next(iter(self._idle)))

    async def expire(self) -> NoReturn:
        """Runs for good, so that the files of a deleted workspace do not stay."""
        while True:
            await asyncio.sleep(_IDLE_SECONDS / 30)
            while self._idle and (oldest := next(iter(self._idle))).last_used < time.monotonic() - _IDLE_SECONDS:
                await self._discard(oldest)

    async def forget(self, tenant: str) -> None:
        """Returns once the tenant's present folders have left the disk. It waits for the scripts that use them."""
        waiting = {folder for key, copies in self._copies.items() if key[0] == tenant for folder in copies}
        self._condemned |= waiting
        waiting |= self._removing
        while waiting := waiting & (self._condemned | self._removing):
            if idle := next((folder for folder in waiting if folder in self._idle), None):
                await self._discard(idle)
            else:
                await self._changed.wait()

    async def _choose(self, tenant: str, view: str, version: str) -> tuple[Folder, Folder | None]:
        """The second folder, if any, is to be copied into the first."""
        while True:
            copies = [each for each in self._copies.get((tenant, view), []) if each not in self._condemned]
            if same := next((each for each in copies if each.version == version and not each.updating), None):
                return self._take(same, to_update=False), None
            # An update that is under way may well be to this version.
            if not any(each.updating for each in copies):
                if idle := [each for each in copies if each.idle]:
                    return self._take(max(idle, key=lambda each: each.last_used), to_update=True), None
                if not copies or self._has_room(tenant, copies[-1].cost):
                    new = Folder(self._parent / str(next(self._numbers)), tenant, view)
                    original = self._take(copies[-1], to_update=False) if copies else None
                    self._copies.setdefault((tenant, view), []).append(new)
                    return self._take(new, to_update=True), original
            await self._changed.wait()

    def _claim(self, folder: Folder) -> int:
        return max(folder.cost, self._promised.get(folder, 0))

    def _has_room(self, tenant: str, more_bytes: int) -> bool:
        own = sum(self._claim(folder) for folder in self._in_use if folder.tenant == tenant)
        everyones = sum(map(self._claim, self._in_use))
        return own + more_bytes <= self._most_bytes // 2 and everyones + more_bytes <= self._most_bytes

    def _take(self, folder: Folder, *, to_update: bool) -> Folder:
        self._idle_bytes -= self._idle.pop(folder, 0)
        self._in_use.add(folder)
        if to_update:
            folder.updating = True
        else:
            folder.readers += 1
        return folder

    def _release(self, folder: Folder) -> None:
        if folder.updating:
            folder.updating = False
        else:
            folder.readers -= 1
        if folder.idle:
            self._in_use.remove(folder)
            self._promised.pop(folder, None)
            self._idle[folder], folder.last_used = folder.cost, time.monotonic()
            self._idle_bytes += folder.cost
            self._wake()

    async def _discard(self, folder: Folder) -> None:
        self._idle_bytes -= self._idle.pop(folder, 0)
        self._in_use.discard(folder)
        self._promised.pop(folder, None)
        key = folder.tenant, folder.view
        self._copies[key].remove(folder)
        if not self._copies[key]:
            del self._copies[key]
        self._condemned.discard(folder)
        self._removing.add(folder)
        self._wake()
        await asyncio.to_thread(shutil.rmtree, folder.path, ignore_errors=True)
        self._removing.discard(folder)
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
