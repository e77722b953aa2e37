import asyncio
import json
from typing import Any

from pydantic import BaseModel, Field

from toolkeep.core.calls import absent
from toolkeep.core.json_values import dump_json, json_size
from toolkeep.core.offload import offload
from toolkeep.core.paths import refuse_home
from toolkeep.sandbox.pool import Pool, stopped
from toolkeep.sandbox.wire import Message
from toolkeep.text.encoding import as_shown
from toolkeep.text.shrinking import head_and_tail, leading, shrink
from toolkeep.toolkit import Arguments, Context, Tool, ToolError, tool
from toolkeep.tools.results import Notice, joined
from toolkeep.tools.script_output import FRAME_BYTES, ending, some

_CUT = "Part of the value or the output is left out. Return and print less."
_END_THE_PROGRAM = ("storage_unavailable", "budget_exhausted")  # If it caught these, it would commit half its work.
_COPIES_IN_TRANSIT = 4
_TRACEBACK_CHARACTERS = 8000
_OUTPUT_IN_ERROR_BYTES = 4096
_LOGGED_PATH_CHARACTERS = 4096


class Program(Arguments):
    code: str = Field(description="Python source. It may use await at the top level.")


class Finished(BaseModel):
    value: Any
    output: str
    truncated: bool | None = Field(None, exclude_if=absent)
    notice: Notice = None


def program_tool(pool: Pool) -> Tool:
    @tool(access="write", script=True)
    async def program(args: Program, context: Context) -> Finished:
        """Run Python that calls your other tools, to do many steps in one turn. Each tool is an async function with
        keyword arguments that returns its result as a dict: (await glob(pattern="**/*.md"))["paths"]. await
        read_text(path) gives a whole file without line numbers, and await call_tool("a-name", ...) reaches a tool
        whose name is no identifier. asyncio.gather runs calls in parallel. A failed call raises Exception("code:
        message"). You cannot call bash, program, or a tool that has outside effects.

        This is a subset of Python, with json, re, math, datetime, collections, itertools, functools, csv, tomllib,
        base64, hashlib, statistics, decimal, random and dataclasses. It has no open(), network, packages, yield or
        subclasses of built-in types, and nothing lasts between calls.

        Returns the last expression's value and what was printed. File changes are saved together at the end, and an
        uncaught exception or a limit discards them all.
        """
        host, limits = _Host(context), context.workspace.limits
        request = {
            "code": args.code,
            "functions": host.functions,
            "calls": limits.max_program_calls,
            "json_bytes": limits.max_body_bytes,
            "json_depth": limits.max_json_depth,
            "json_values": limits.max_json_values,
        }
        async with pool.lease(context.tenant, limits) as worker:
            reply, calls = await worker.run(request)
            while "calls" in reply:
                reply, calls = await worker.ask({}, await host.answer_all(calls))
        if "failed" in reply:
            printed = ending(reply["output"], _OUTPUT_IN_ERROR_BYTES)
            message = head_and_tail(reply["failed"], _TRACEBACK_CHARACTERS) + "\nNothing was changed."
            raise ToolError("program_failed", f"{message} Its output ended with:\n{printed}" if printed else message)
        notices = await offload(host.staged_bytes, host.review)
        return await offload(json_size(reply), _result, reply, notices, context.policy.max_result_bytes)

    return program


class _Host:
    """Answers one program's calls."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._view = context.workspace
        self._read_converted: set[str] = set()
        self._bytes_in_transit = 0
        tools = [definition.name for definition in context.callable_tools]
        self._may_read = "read_file" in tools  # Or `read_text` would be a way round the policy.
        self.functions = [*filter(str.isidentifier, tools), *(["read_text"] if self._may_read else []), "call_tool"]

    @property
    def staged_bytes(self) -> int:
        return sum(map(len, self._view.staged_contents.values()))

    def review(self) -> list[str]:
        """`read_text` does not give a file's own bytes. Returns notices for what was lost that way."""
        changes, contents = self._view.changes, self._view.staged_contents
        carried = {change.after.sha256 for change in changes.values() if change.after}
        converted = []
        for path, change in changes.items():
            if change.before is None or change.before.sha256 in carried:
                continue
            now = contents.get(change.after.sha256, b"") if change.after else None
            if now and path in self._read_converted and as_shown(now)[0] == now:
                converted.append(path)
        return [f"Now UTF-8 with LF endings: {some(converted)}. edit_file keeps a file's own."] if converted else []

    async def answer_all(self, calls: list[bytes]) -> list[bytes]:
        self._bytes_in_transit = 0
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._answer(call)) for call in calls]
        except BaseExceptionGroup as errors:
            raise errors.exceptions[0] from None
        # What a program stages waits in the service's own memory.
        if self.staged_bytes > self._view.limits.script_memory_bytes:
            raise stopped("memory", self._view.limits)
        return [task.result() for task in tasks]

    async def _answer(self, encoded: bytes) -> bytes:
        call = await offload(len(encoded), json.loads, encoded)
        name, arguments = call["tool"], call["arguments"]
        try:
            if name is None:
                return await self._read_text(arguments["path"])
            return dump_json({"data": await self._context.invoke(name, arguments)})
        except ToolError as error:
            if name is None:
                self._view.note_failed_read("read_text", arguments["path"][:_LOGGED_PATH_CHARACTERS], error)
            if error.info.code in _END_THE_PROGRAM:
                raise
            return dump_json({"error": f"{error.info.code}: {error.info.message}"})

    async def _read_text(self, path: str) -> bytes:
        if not self._may_read:
            raise ToolError("tool_not_allowed", "read_text needs read_file, which this program may not call.")
        refuse_home(path)
        entry = await self._view.stat(path)
        self._bytes_in_transit += entry.size if entry else 0
        if self._bytes_in_transit * _COPIES_IN_TRANSIT > self._view.limits.script_memory_bytes:
            raise stopped("memory", self._view.limits)
        file = await self._view.read(path)
        text = file.require_text()
        shown = await offload(len(text), self._view.redacted, text)
        if text != file.data:
            self._read_converted.add(file.entry.path)
        return await offload(len(shown), lambda: dump_json({"data": shown.decode(errors="replace")}))


def _result(reply: Message, notices: list[str], most_bytes: int) -> Finished:
    value, output = reply["value"], reply["output"]
    notices = leading(notices, most_bytes // 3)
    room = most_bytes - FRAME_BYTES - json_size(notices)
    if not reply["truncated"] and json_size(value) + json_size(output) <= room:
        return Finished(value=value, output=output, notice=joined(notices))
    room -= len(_CUT)
    value = shrink(value, max(room // 2, room - json_size(output)))
    output = ending(output, room - json_size(value))
    return Finished(value=value, output=output, truncated=True, notice=joined([_CUT, *notices]))
