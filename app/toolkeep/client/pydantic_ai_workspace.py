"""A workspace as the `ctx.workspace` of a pydantic-ai run, for the host's own tools. It needs the `pydantic-ai` extra.

Toolkeep has no empty folders, and pydantic-ai expects them. A backend remembers those that it made or emptied, until
the tool call ends.
"""

import errno
import os
import posixpath
import shlex
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_ai import RunContext, ToolCallPart, ToolDefinition, ToolReturnPart
from pydantic_ai import workspaces as w
from pydantic_ai.workspaces.protocol import validate_timeout

from toolkeep.client.asynchronous import AsyncToolkeep
from toolkeep.client.bridge import Bridge, Call, Client, stable_id
from toolkeep.client.errors import ApiError
from toolkeep.client.pydantic_ai import TurnsAndDenials, call_in, send_within
from toolkeep.client.types import Attribution, Json

_ROOT = "/workspace"
_LARGEST_WRITE_CALL = 1 << 20
_LARGEST_OUTPUT = 50 << 10
_END_OF_STDOUT = "\n--- toolkeep: the folders that remain, then stderr ---\n"
_ERRNOS = {
    "file_not_found": errno.ENOENT,
    "path_conflict": errno.ENOTDIR,
    "file_exists": errno.EEXIST,
    "file_too_large": errno.EFBIG,
    "quota_exceeded": errno.EDQUOT,
    "invalid_path": errno.EINVAL,
} | dict.fromkeys(
    ("path_not_allowed", "tool_not_allowed", "missing_scope", "approval_required", "approval_denied"), errno.EACCES
)


@dataclass
class _ToolCall:
    """A call of one of the host's tools. What it does to the workspace gets the same IDs whenever it is run."""

    ctx: RunContext[Any]
    made: Counter[str] = field(default_factory=Counter)
    folders: set[str] = field(default_factory=set)

    def next_call(self, name: str, arguments: Json) -> Call:
        kind = stable_id(name, arguments)[:12]
        self.made[kind] += 1
        call = call_in(self.ctx, self.ctx.tool_call_id or "", name, arguments)
        return replace(call, call_id=f"{call.call_id}/{kind}/{self.made[kind]}")


_running: ContextVar[_ToolCall | None] = ContextVar("toolkeep_tool_call", default=None)


class ToolkeepWorkspace(TurnsAndDenials):
    """A capability that makes a Toolkeep workspace the run's workspace."""

    def __init__(self, client: AsyncToolkeep, workspace: str, *, reviewer: Client | None = None) -> None:
        super().__init__(Bridge(client, workspace, reviewer=reviewer))
        self._client = client

    def get_workspace(self, ctx: RunContext[Any], *, ref: w.WorkspaceRef | None) -> "ToolkeepBackend | None":
        backend = ToolkeepBackend(
            self._client, self.bridge.workspace, session_id=str(ctx.conversation_id), reviewer=self.bridge.reviewer
        )
        return backend if ref in (None, backend.ref) else None

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: Json,
        handler: Callable[[Json], Awaitable[Any]],
    ) -> Any:
        token = _running.set(_ToolCall(ctx))
        try:
            return await handler(args)
        finally:
            _running.reset(token)

    async def deny(self, ctx: RunContext[Any], result: ToolReturnPart) -> None:
        """Denies what the tool's call was held for."""
        await self.bridge.adeny_within(call_in(ctx, result.tool_call_id, result.tool_name, None), str(result.content))


class ToolkeepBackend:
    """A `WorkspaceBackend` with files and commands. The key needs the `files` scope, and commands need `bash`."""

    def __init__(
        self, client: AsyncToolkeep, workspace: str, *, session_id: str, reviewer: Client | None = None
    ) -> None:
        self._client = client
        self._workspace = workspace
        self._session_id = session_id
        self._bridge = Bridge(client, workspace, reviewer=reviewer)
        self._folders_outside_calls: set[str] = set()
        self._is_attached = False

    @property
    def ref(self) -> w.WorkspaceRef:
        return w.WorkspaceRef(provider="toolkeep", id=self._workspace)

    async def working_dir(self) -> str:
        if not self._is_attached:
            with _as_builtin_errors(_ROOT):
                await self._client.tools(self._workspace)
            self._is_attached = True
        return _ROOT

    async def realpath(self, path: str) -> str:
        """No link is ever stored."""
        return posixpath.normpath(path)

    async def exists(self, path: str) -> bool:
        return await self._entry(path) is not None

    async def stat(self, path: str) -> w.FileEntry:
        if entry := await self._entry(path):
            return entry
        raise _os_error(errno.ENOENT, path)

    async def list_dir(self, path: str) -> list[w.FileEntry]:
        folder = await self.stat(path)
        if not folder.is_dir:
            raise _os_error(errno.ENOTDIR, path)
        inside: list[tuple[str, int | None]] = [(each, None) for each in self._folders_in(folder.path)]
        inside += [file async for file in self._files(folder.path)]
        entries = {}
        for inner, size in inside:
            name, is_deeper, _ = inner.removeprefix(f"{folder.path}/").partition("/")
            entries[name] = _file_entry(f"{folder.path}/{name}", None if is_deeper else size)
        return [entries[name] for name in sorted(entries)]

    async def read_bytes(self, path: str) -> bytes:
        if (await self.stat(path)).is_dir:
            raise _os_error(errno.EISDIR, path)
        with _as_builtin_errors(path):
            download = await self._client.get_file(self._workspace, _inside(path), **self._attribution())
        return download["content"] or b""

    async def write_bytes(self, path: str, data: bytes) -> None:
        """Text is written by a tool call, which can be held and is never done twice. The rest is uploaded."""
        if (entry := await self._entry(path)) and entry.is_dir:
            raise _os_error(errno.EISDIR, path)
        if (text := _as_text(data)) is not None:
            await self._data("write_file", {"path": _inside(path), "content": text}, path)
            return
        with _as_builtin_errors(path):
            await self._client.put_file(self._workspace, _inside(path), data, **self._attribution())

    async def make_dir(self, path: str) -> None:
        path = nearest = _inside(path)
        while not (entry := await self._entry(nearest)):
            nearest = posixpath.dirname(nearest)
        if not entry.is_dir:
            raise _os_error(errno.EEXIST if nearest == path else errno.ENOTDIR, path)
        self._keep_folder(path)

    async def remove(self, path: str) -> None:
        """A folder is deleted file by file."""
        if f"{_ROOT}/".startswith(f"{posixpath.normpath(path).rstrip('/')}/"):
            raise ValueError("The workspace's root cannot be removed.")
        entry = await self.stat(path)
        for file in await self._files_of(entry):
            await self._data("delete_file", {"path": file}, file)
        self._forget_folders(entry.path)

    async def move(self, src: str, dst: str) -> None:
        """A folder is moved file by file."""
        entry = await self.stat(src)
        dst = _inside(dst)
        for file in await self._files_of(entry):
            moved = dst + file.removeprefix(entry.path)
            await self._data("move_file", {"source": file, "destination": moved, "overwrite": True}, file)
        for folder in self._forget_folders(entry.path):
            self._keep_folder(dst + folder.removeprefix(entry.path))

    async def run(
        self,
        command: w.WorkspaceCommand,
        *,
        shell: bool = False,
        env: Mapping[str, str] | None = None,
        timeout: float | None = None,  # noqa: ASYNC109
    ) -> w.CommandResult:
        validate_timeout(timeout)
        if isinstance(command, str) != shell:
            raise TypeError("Give a string with shell=True, or a sequence of arguments without it.")
        folders = sorted(self._folders)
        script = _script(["sh", "-c", command] if isinstance(command, str) else list(command), env or {}, folders)
        ran = await self._data("bash", {"command": script, "timeout": timeout}, _ROOT)
        stdout, is_whole, rest = ran["output"].rpartition(_END_OF_STDOUT)
        if ran["truncated"]:
            message = "The command printed more than a result can hold. Send its output to a file."
            raise w.WorkspaceOutputLimitError(message, limit=_LARGEST_OUTPUT)
        if not is_whole:  # The command killed the shell around it.
            return w.CommandResult(exit_code=ran["exit_code"], stdout=rest, stderr="")
        remain, _, stderr = rest.partition("\n")
        self._folders.difference_update(folder for folder, flag in zip(folders, remain, strict=False) if flag == "0")
        return w.CommandResult(exit_code=ran["exit_code"], stdout=stdout, stderr=stderr)

    def _attribution(self) -> Attribution:
        if not (running := _running.get()):
            return Attribution(session_id=self._session_id, turn_id=uuid.uuid4().hex)
        call = call_in(running.ctx, "", "", None)
        return Attribution(session_id=call.session_id, turn_id=call.turn_id)

    async def _data(self, name: str, arguments: Json, path: str) -> Any:
        with _as_builtin_errors(path):
            if running := _running.get():
                outcome = await send_within(self._bridge, running.ctx, running.next_call(name, arguments))
            else:
                outcome = await self._bridge.acall(Call(self._session_id, uuid.uuid4().hex, "1", name, arguments))
        if outcome.approval_id:
            raise _error("approval_required", f"A person must approve this first: {outcome.approval_id}", path)
        if error := outcome.result["error"]:
            raise _error(error["code"], error["message"], path)
        return outcome.result["data"]

    async def _entry(self, path: str) -> w.FileEntry | None:
        path = posixpath.normpath(path)
        if path == _ROOT:
            return _file_entry(await self.working_dir(), None)
        if not path.startswith(f"{_ROOT}/"):
            return None
        with suppress(FileNotFoundError), _as_builtin_errors(path):
            head = await self._client.head_file(self._workspace, _inside(path), **self._attribution())
            return _file_entry(path, head["size"])
        is_folder = await anext(self._files(path), None) or path in self._folders
        return _file_entry(path, None) if is_folder else None

    async def _files(self, folder: str) -> AsyncIterator[tuple[str, int]]:
        """The path and size of each file in a folder, at any depth."""
        with _as_builtin_errors(folder):
            async for file in self._client.list_files(self._workspace, _inside(folder), **self._attribution()):
                yield f"{_ROOT}/{file['path']}", file["size"]

    async def _files_of(self, entry: w.FileEntry) -> list[str]:
        return [path async for path, _ in self._files(entry.path)] if entry.is_dir else [entry.path]

    @property
    def _folders(self) -> set[str]:
        """They are part of each command, so a tool call must not depend on what an earlier process remembered."""
        return running.folders if (running := _running.get()) else self._folders_outside_calls

    def _folders_in(self, folder: str) -> set[str]:
        return {each for each in self._folders if each.startswith(f"{folder}/")}

    def _keep_folder(self, folder: str) -> None:
        while folder != _ROOT:
            self._folders.add(folder)
            folder = posixpath.dirname(folder)

    def _forget_folders(self, path: str) -> set[str]:
        """Forgets those at and under a path that has gone, and returns them. The folder around it stays."""
        gone = self._folders_in(path) | (self._folders & {path})
        self._folders.difference_update(gone)
        self._keep_folder(posixpath.dirname(path))
        return gone


def _script(argv: list[str], env: Mapping[str, str], folders: list[str]) -> str:
    """`bash` returns one stream, so stderr is put after stdout. Before it goes a 1 or a 0 for each of the folders."""
    if any(not name or "=" in name for name in env):
        raise ValueError("The name of an environment variable must not be empty or hold '='.")
    variables = [f"{name}={value}" for name, value in env.items()]
    command = shlex.join(["env", "--", *variables, *argv] if variables else argv)
    lines = [
        f"folders=({shlex.join(folders)})",
        'mkdir -p "${folders[@]}" 2>/dev/null',
        f"(exec -- {command}) 2>/tmp/.stderr",
        "status=$?",
        f"printf %s {shlex.quote(_END_OF_STDOUT)}",
        'for folder in "${folders[@]}"; do [ -d "$folder" ] && printf 1 || printf 0; done; echo',
        "cat /tmp/.stderr 2>/dev/null; rm -f /tmp/.stderr; exit $status",
    ]
    return "\n".join(lines)


def _inside(path: str) -> str:
    """The service takes `/etc/hosts` for a file in the workspace. Here, as in a command, it is outside."""
    path = posixpath.normpath(path)
    if not f"{path}/".startswith(f"{_ROOT}/"):
        raise OSError(errno.EACCES, f"Only {_ROOT} is stored", path)
    return path


def _as_text(data: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        if len(data) <= _LARGEST_WRITE_CALL and b"\0" not in data:
            return data.decode()
    return None


def _file_entry(path: str, size: int | None) -> w.FileEntry:
    return w.FileEntry(name=posixpath.basename(path), path=path, is_dir=size is None, size=size)


def _os_error(number: int, path: str) -> OSError:
    return OSError(number, os.strerror(number), path)


def _error(code: str, message: str, path: str) -> Exception:
    if code in _ERRNOS:
        return OSError(_ERRNOS[code], message, path)
    if code == "timeout":
        return w.WorkspaceTimeoutError(message)
    return w.WorkspaceUnavailableError(message) if code == "access_revoked" else w.WorkspaceError(message)


@contextmanager
def _as_builtin_errors(path: str) -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.code == "workspace_not_found":
            raise w.WorkspaceUnavailableError(error.detail) from error
        # The answer to a HEAD request has a status and no code.
        code = (
            error.code if error.code in _ERRNOS else {403: "path_not_allowed", 404: "file_not_found"}.get(error.status)
        )
        if code:
            raise _error(code, error.detail, path) from error
        raise
