"""Serves calls: waits for a turn, brings a folder up to date, runs the script, and sends back what it changed."""

import asyncio
import errno
import hmac
import itertools
import logging
import os
import socket
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from http import HTTPStatus
from pathlib import Path
from typing import NoReturn

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from toolkeep import conda
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import KIB, Limits
from toolkeep.core.offload import offload
from toolkeep.core.queues import Queues
from toolkeep.sandbox.messages import (
    BATCH_BYTES,
    BATCH_FILES,
    CONNECTION_OPTIONS,
    NO_PROGRAMS,
    Message,
    receive,
    send,
    unavailable,
)
from toolkeep.sandbox.runner.changes import Changes
from toolkeep.sandbox.runner.folder import Folder, cost_of
from toolkeep.sandbox.runner.folders import Folders
from toolkeep.sandbox.runner.scratch import Scratch
from toolkeep.sandbox.runner.script import Abandoned, Script

log = logging.getLogger("toolkeep.runner")


class Server:
    """No task here is ever cancelled, so none leaves a thread behind that still writes to a folder."""

    def __init__(
        self, token: str, root: Path, mounts: Path, folders: Folders, slots: int, obstacle: str | None
    ) -> None:
        self._authorization = f"Bearer {token}".encode()
        self._root, self._mounts, self._folders, self._obstacle = root, mounts, folders, obstacle
        self._slot_count = slots
        self._slots = asyncio.Semaphore(slots)
        self._shares = Queues(slots // 2)
        self._numbers = itertools.count()
        self._calls = 0
        self._draining = False
        self._trying, self._has_worked = asyncio.Lock(), False

    async def serve(self, listener: socket.socket) -> NoReturn:
        """Ends at once when standard input closes, and after the last call if something arrives there."""
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(self._slot_count + 2))
        logging.getLogger("websockets").setLevel(logging.CRITICAL)  # It would log each probe of the port.
        server = await serve(
            self._converse, sock=listener, process_request=self._admit, backlog=1024, **CONNECTION_OPTIONS
        )

        def on_input() -> None:
            if not os.read(sys.stdin.fileno(), 100) or not self._calls:
                os._exit(0)
            self._draining = True
            server.server.close()

        loop.add_reader(sys.stdin.fileno(), on_input)
        await self._folders.expire()

    def _why_unavailable(self) -> str | None:
        return self._obstacle or (None if conda.is_installed(self._root) else NO_PROGRAMS)

    async def _why_not_ready(self) -> str | None:
        """Until one has worked, it tries an empty script: a container may block only what bubblewrap does."""
        async with self._trying:
            if (cause := self._why_unavailable()) or self._has_worked:
                return cause
            scratch = self._new_scratch(limits := Limits())
            try:
                await asyncio.to_thread(Script(root=self._root, files=scratch.tmp, scratch=scratch, limits=limits).run)
            except ToolError as error:
                return error.info.message
            finally:
                scratch.remove()
            self._has_worked = True
            return None

    def _new_scratch(self, limits: Limits) -> Scratch:
        return Scratch(self._mounts / f"call-{next(self._numbers)}", self._root, limits)

    async def _admit(self, connection: ServerConnection, request: Request) -> Response | None:
        if request.path == "/readyz" and (cause := await self._why_not_ready()):
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, f"{cause}\n")
        if request.path in ("/healthz", "/readyz"):
            return connection.respond(HTTPStatus.OK, "ok\n")
        given = "".join(request.headers.get_all("Authorization")).encode(errors="replace")
        if not hmac.compare_digest(given, self._authorization):
            return connection.respond(HTTPStatus.UNAUTHORIZED, "This needs TOOLKEEP_SANDBOX_TOKEN.\n")
        return None

    async def _converse(self, connection: ServerConnection) -> None:
        abandoned = threading.Event()
        connection.connection_lost_waiter.add_done_callback(lambda _: abandoned.set())
        with suppress(ConnectionClosed):
            while True:
                job, _ = await receive(connection)
                if self._draining:  # The service then tries another runner.
                    return
                self._calls += 1
                try:
                    if not await self._answer(connection, job, abandoned):
                        return
                finally:
                    self._calls -= 1
                    if self._draining and not self._calls:
                        asyncio.get_running_loop().call_later(0.5, os._exit, 0)  # The last answer is on its way.

    async def _answer(self, connection: ServerConnection, job: Message, abandoned: threading.Event) -> bool:
        """Returns whether the connection can take another call."""
        try:
            if "forget" in job:
                await self._folders.forget(job["forget"])
                await send(connection, {})
                return True
            if cause := self._why_unavailable():
                raise unavailable(cause)
            # One tenant gets half of the slots at most, and has no more than that in the queue for them.
            async with self._shares.of(job["tenant"]), self._slots:
                if abandoned.is_set():
                    return False
                await self._call(connection, job, abandoned)
            return True
        except (Abandoned, ConnectionClosed):
            return False
        except ToolError as error:
            failure = error
        except Exception as error:
            log.exception("A call failed in the runner.")
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                failure = unavailable("Its runner's disk is full. The operator can lower TOOLKEEP_SANDBOX_CACHE_BYTES.")
            else:
                failure = unavailable("Its runner failed. The operator finds the cause in its log.")
        await send(connection, {"error": {"code": failure.info.code, "message": failure.info.message}})
        async for _ in connection:  # The service may still be sending, and reads the error only after that.
            pass
        return False

    async def _call(self, connection: ServerConnection, job: Message, abandoned: threading.Event) -> None:
        limits = Limits(**job["limits"])
        async with AsyncExitStack() as stack:
            async with self._folders.use(job["tenant"], job["view"], job["version"]) as folder:
                await send(connection, {"version": folder.version})
                if folder.version != job["version"]:
                    await self._update(connection, folder)
                if folder.updating:
                    self._folders.publish(folder, job["version"])
                _, (command, stdin) = await receive(connection)
                scratch = self._new_scratch(limits)
                stack.push_async_callback(asyncio.to_thread, scratch.remove)
                script = Script(
                    root=self._root,
                    files=folder.path,
                    scratch=scratch,
                    command=command,
                    stdin=stdin,
                    limits=limits,
                    abandoned=abandoned,
                    **{name: job[name] for name in ("folder", "environment", "timeout")},
                )
                changes = Changes(folder, scratch, limits, job["max_file_bytes"])
                reply = await asyncio.to_thread(lambda: {"exit_code": script.run()} | changes.read())
            batches = list(_batches(changes.new_contents.values()))
            reply |= {"output_bytes": script.output_bytes, "stopped": script.stopped, "more": bool(batches)}
            await send(connection, reply, [script.output])
            for batch in batches:
                contents = await offload(sum(size + KIB for _, size in batch), _read_all, batch)
                await send(connection, {"more": batch is not batches[-1]}, contents)

    async def _update(self, connection: ServerConnection, folder: Folder) -> None:
        message, _ = await receive(connection)
        stamps, whole = message["stamps"], message["whole"]
        folder.version = None
        size = 4 * KIB * (len(stamps) + whole * len(folder.files))
        wanted = await offload(size, folder.remove_outdated, stamps, whole)
        await send(connection, {"wanted": list(wanted)})

        def add_all(files: list[tuple[tuple[str, float, bool], bytes]]) -> None:
            for (path, mtime, executable), content in files:
                folder.add(path, wanted.pop(path), content, mtime, executable)

        more = True
        while more:
            message, contents = await receive(connection)
            files, more = list(zip(message["files"], contents, strict=True)), message["more"]
            cost = sum(cost_of(len(content)) for content in contents)
            await self._folders.make_room(folder, cost)
            if more:  # The service reads the next batch while this one is written.
                await send(connection, {})
            await offload(cost, add_all, files)
        if wanted:
            raise ValueError(f"The service did not send {len(wanted)} of the files that it listed.")


def _batches(files: Iterable[tuple[str, int]]) -> Iterator[list[tuple[str, int]]]:
    batch: list[tuple[str, int]] = []
    total = 0
    for place, size in files:
        batch.append((place, size))
        total += size
        if total >= BATCH_BYTES or len(batch) >= BATCH_FILES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _read_all(files: list[tuple[str, int]]) -> list[bytes]:
    return [Path(place).read_bytes() for place, _ in files]
