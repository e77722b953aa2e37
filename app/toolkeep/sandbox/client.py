"""The service's side of the runner: `await sandbox.run(job, source)`."""

import asyncio
import hashlib
from collections.abc import Mapping, Sequence

import structlog
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from toolkeep.core.errors import ToolError
from toolkeep.core.offload import offload
from toolkeep.sandbox.child import parent_folder
from toolkeep.sandbox.jobs import File, Job, Result, Source, Written
from toolkeep.sandbox.local import LocalRunner
from toolkeep.sandbox.messages import (
    BATCH_BYTES,
    BATCH_FILES,
    CONNECTION_OPTIONS,
    SCRIPT_LIMITS,
    Message,
    receive,
    send,
    unavailable,
)
from toolkeep.sandbox.options import SandboxOptions
from toolkeep.sandbox.runner.abandoned import remove_abandoned

log = structlog.get_logger()

_REFUSALS = {
    400: "Its runner speaks another protocol. The operator must run the same release in both.",
    401: "Its runner refused the token. The operator must give both the same TOOLKEEP_SANDBOX_TOKEN.",
}


class Sandbox:
    """Starts and installs nothing until it is used."""

    def __init__(self, options: SandboxOptions) -> None:
        self._options = options
        self._local = None if options.sandbox_url else LocalRunner(options)
        self._idle: list[ClientConnection] = []

    def prepare(self) -> None:
        """Starts installing the programs in the background, if this machine needs them and lacks them."""
        if self._local:
            self._local.installer.ensure()

    async def run(self, job: Job, source: Source) -> Result:
        """Cancelling this stops the script. It raises `ToolError`, or whatever `source` raises."""
        if "\0" in job.command:
            raise ToolError("invalid_arguments", r"A command cannot hold a NUL character. Use printf '\0' for one.")
        opening = {
            "tenant": job.tenant,
            "view": job.view,
            "version": source.version,
            "timeout": job.timeout,
            "max_file_bytes": job.max_file_bytes,
            "folder": job.folder,
            "environment": dict(job.environment),
            "limits": {name: getattr(self._options, name) for name in SCRIPT_LIMITS},
        }
        for is_last_try in (False, True):
            connection, started = self._take_idle() or await self._connect(), False
            try:
                await send(connection, opening)
                await _bring_up_to_date(connection, source)
                started = True
                await send(connection, {}, [job.command.encode(errors="replace"), job.stdin])
                result = await _receive_result(connection)
            except ConnectionClosed:
                if started or is_last_try:
                    break
            except BaseException:
                connection.transport.abort()
                raise
            else:
                self._keep(connection)
                return result
        raise unavailable("Its runner stopped during the call. Try again.")

    async def forget(self, tenant: str) -> None:
        """Has each runner that this process is connected to delete its copies of the tenant's files."""
        if self._local and not self._local.has_started:
            await asyncio.to_thread(remove_abandoned, parent_folder(self._options))
            return
        idle = [each for each in self._idle if not each.transport.is_closing()]
        self._idle.clear()
        await asyncio.gather(*(self._forget_on(connection, tenant) for connection in idle))
        if not await self._forget_on(await self._connect(), tenant):
            raise unavailable("Its runner stopped before it had deleted a tenant's files.")

    async def _forget_on(self, connection: ClientConnection, tenant: str) -> bool:
        try:
            await send(connection, {"forget": tenant})
            await receive(connection)
        except ConnectionClosed:
            return False
        except BaseException:
            connection.transport.abort()
            raise
        self._keep(connection)
        return True

    async def close(self) -> None:
        while self._idle:
            self._idle.pop().transport.abort()
        if self._local:
            await self._local.close()

    def _take_idle(self) -> ClientConnection | None:
        """The latest one, whose runner is the likeliest to have the files."""
        while self._idle:
            if not (connection := self._idle.pop()).transport.is_closing():
                return connection
        return None

    def _keep(self, connection: ClientConnection) -> None:
        self._idle.append(connection)
        if len(self._idle) > self._options.script_workers:
            self._idle.pop(0).transport.abort()

    async def _connect(self) -> ClientConnection:
        url, secret = self._options.sandbox_url, self._options.sandbox_token
        token = self._local.token if self._local else secret and secret.get_secret_value()
        try:
            return await connect(
                url.replace("http", "ws", 1) if url else "ws://runner",
                sock=self._local.connect() if self._local else None,
                additional_headers={"Authorization": f"Bearer {token}"},
                proxy=None,
                open_timeout=60 if self._local else 5,
                **CONNECTION_OPTIONS,
            )
        except (OSError, ValueError, WebSocketException) as error:
            log.warning("sandbox_unreachable", cause=f"{type(error).__name__}: {error}")
            if isinstance(error, InvalidStatus) and error.response.status_code in _REFUSALS:
                raise unavailable(_REFUSALS[error.response.status_code]) from None
            remedy = "check TOOLKEEP_SANDBOX_URL" if url else "run `toolkeep sandbox prepare` to see why"
            raise unavailable(f"Its runner does not answer. If this lasts, the operator can {remedy}.") from None


async def _bring_up_to_date(connection: ClientConnection, source: Source) -> None:
    held = (await receive(connection))[0]["version"]
    if held == source.version:
        return
    changes = None if held is None else await source.changes_since(held)
    stamps: Mapping[str, str | None] = await source.listing() if changes is None else changes
    await send(connection, {"stamps": dict(stamps), "whole": changes is None})
    wanted = (await receive(connection))[0]["wanted"]
    batch: list[File] = []
    size = 0
    if wanted:
        async for file in source.read(wanted):
            batch.append(file)
            size += len(file.content)
            if size >= BATCH_BYTES or len(batch) >= BATCH_FILES:
                await _send_files(connection, batch, more=True)
                await receive(connection)
                batch, size = [], 0
    await _send_files(connection, batch, more=False)


async def _send_files(connection: ClientConnection, files: Sequence[File], *, more: bool) -> None:
    described = [(file.path, file.mtime, file.executable) for file in files]
    await send(connection, {"files": described, "more": more}, [file.content for file in files])


async def _receive_result(connection: ClientConnection) -> Result:
    reply, (output,) = await receive(connection)
    contents: dict[bytes, bytes] = {}
    more = reply["more"]
    while more:
        batch, attached = await receive(connection)
        contents |= await offload(sum(map(len, attached)), _by_hash, attached)
        more = batch["more"]
    return await offload(100 * (len(reply["written"]) + len(reply["deleted"])), _result, reply, output, contents)


def _by_hash(contents: Sequence[bytes]) -> dict[bytes, bytes]:
    """Hashed here, so that not even a runner that a script took over can store bytes under another's hash."""
    return {hashlib.sha256(content).digest(): content for content in contents}


def _result(reply: Message, output: bytes, contents: dict[bytes, bytes]) -> Result:
    digest = bytes.fromhex
    return Result(
        exit_code=reply["exit_code"],
        output=output,
        output_bytes=reply["output_bytes"],
        written=[
            Written(path, digest(sha256), size, mtime, executable, previous and digest(previous))
            for path, sha256, size, mtime, executable, previous in reply["written"]
        ],
        deleted={path: digest(sha256) for path, sha256 in reply["deleted"].items()},
        contents=contents,
        origins={digest(sha256): paths for sha256, paths in reply["origins"].items()},
        unsupported=[(path, what) for path, what in reply["unsupported"]],
        empty_folders=reply["empty_folders"],
        scratch=reply["scratch"],
        stopped=reply["stopped"],
        left_out=reply["left_out"],
    )
