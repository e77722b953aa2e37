"""Monty, with the service answering its tool calls. This runs in a worker."""

import datetime
import json
import math
import sys
import time
from typing import Any, Literal

from pydantic_monty import (
    ExternalResult,
    ExternalSettledResult,
    FunctionSnapshot,
    FutureSnapshot,
    Monty,
    MontyClassProxy,
    MontyComplete,
    MontyCrashedError,
    MontyRuntimeError,
    MontySession,
    MontySyntaxError,
    ResourceLimits,
    SyncSnapshot,
)

from toolkeep.sandbox.output import FLOOD_BYTES, last_part
from toolkeep.sandbox.wire import LONGER_THAN_ANY_CALL, Channel, Message, Reason

_AT_ONCE = 16
_MOST_SUSPENSIONS = 10**9  # Calls are counted here, where the message can name the setting.
_LIMITS: dict[str, Reason] = {
    "MemoryError: memory limit exceeded": "memory",
    "MemoryError: the worker exceeded": "memory",
    "TimeoutError: feed time limit exceeded": "cpu",
    "RecursionError: maximum recursion depth exceeded": "interpreter",
}


def run_program(channel: Channel, request: Message) -> None:
    limits = ResourceLimits(
        max_memory=request["memory_bytes"],
        max_feed_duration_secs=request["cpu_seconds"],
        max_suspensions=_MOST_SUSPENSIONS,
    )
    clock: Literal["cpu", "wall"] = "cpu" if sys.platform == "linux" else "wall"
    program = _Program(channel, request)
    with (
        Monty(max_processes=1, execution_clock=clock, request_timeout=LONGER_THAN_ANY_CALL) as pool,
        pool.checkout(limits=limits, os_policy={"sleep_system_max": math.inf}) as session,
    ):
        try:
            outcome = program.run(session)
        except MontyCrashedError as error:
            channel.stop("cpu" if error.timed_out else "killed")
        except (MontyRuntimeError, MontySyntaxError) as error:
            summary = error.display("type-msg")
            if reason := next((reason for start, reason in _LIMITS.items() if summary.startswith(start)), None):
                channel.stop(reason, summary)
            outcome = {"failed": error.display().replace("<python-input-0>", "program")[-FLOOD_BYTES:]}
            if summary.startswith("PermissionError: Permission denied"):
                outcome["failed"] += "\nFiles are reached only through tools, as in await read_text(path)."
    output = "".join(program.printed)
    kept = last_part(output)
    channel.send(outcome | {"output": kept, "truncated": kept != output})


class _Program:
    """Calls collect until the program has to wait. They then go to the service together."""

    def __init__(self, channel: Channel, request: Message) -> None:
        self.printed: list[str] = []
        self._channel = channel
        self._request = request
        self._functions: list[str] = request["functions"]
        self._printed_bytes = 0
        self._calls_made = 0
        self._calls: dict[int, tuple[str, bytes]] = {}
        self._wakings: dict[int, float] = {}

    def run(self, session: MontySession) -> Message:
        lookup = {name: _placeholder(name) for name in self._functions}
        step: SyncSnapshot = session.feed_start(
            self._request["code"], external_lookup=lookup, print_callback=self._print
        )
        while not isinstance(step, MontyComplete):
            if isinstance(step, FutureSnapshot):
                step = step.resume(self._settle())
            elif isinstance(step, FunctionSnapshot) and (answer := self._answer(step)):
                step = step.resume(answer)
            else:
                step = step.resume_auto()
        if self._calls:
            names = ", ".join(dict.fromkeys(name for name, _ in self._calls.values()))
            return {"failed": f"The program ended without awaiting its call of {names}. Put await before each call."}
        try:
            return {"value": json.loads(self._as_json(step.output, lenient=True))}
        except ValueError as error:  # An integer with too many digits to write out.
            return {"failed": f"The program's value cannot be returned: {error}"}

    def _print(self, _stream: str, text: str) -> None:
        self.printed.append(text)
        self._printed_bytes += len(text.encode())
        if self._printed_bytes >= FLOOD_BYTES:
            self._channel.stop("output")

    def _answer(self, call: FunctionSnapshot) -> ExternalResult | None:
        """None leaves the call to Monty, which refuses all access to the system."""
        name = call.function_name
        if call.is_os_function:
            return self._sleep(call) if name in ("system.sleep", "system.async_sleep") else None
        if name not in self._functions:
            known = ", ".join(self._functions)
            return {"exception": NameError(f"name '{name}' is not defined. The functions for tools are: {known}")}
        try:
            tool, arguments = _bind(name, call.args, call.kwargs)
            encoded = self._as_json({"tool": tool, "arguments": arguments}, lenient=False)
        except (TypeError, ValueError) as error:
            return {"exception": error}
        self._calls_made += 1
        if self._calls_made > self._request["calls"]:
            self._channel.stop("calls")
        self._calls[call.call_id] = (name, encoded)
        return {"future": ...}

    def _sleep(self, call: FunctionSnapshot) -> ExternalResult:
        seconds = min(call.args[0], LONGER_THAN_ANY_CALL)
        if call.function_name == "system.sleep":
            time.sleep(seconds)
            return {"return_value": None}
        self._wakings[call.call_id] = time.monotonic() + seconds
        return {"future": ...}

    def _settle(self) -> dict[int, ExternalSettledResult]:
        """Makes the waiting calls or, if there are none, sees out the shortest sleep."""
        if not self._calls:
            first = min(self._wakings, key=self._wakings.__getitem__)
            time.sleep(max(0, self._wakings.pop(first) - time.monotonic()))
            return {first: {"return_value": None}}
        ids = list(self._calls)[:_AT_ONCE]
        self._channel.send({"calls": True}, [self._calls.pop(each)[1] for each in ids])
        settled: dict[int, ExternalSettledResult] = {}
        for each, answer in zip(ids, map(json.loads, self._channel.receive()[1]), strict=True):
            if "error" in answer:
                settled[each] = {"exception": Exception(answer["error"])}
            else:
                settled[each] = {"return_value": answer["data"]}
        return settled

    def _as_json(self, whole: Any, *, lenient: bool) -> bytes:
        """With `lenient`, what JSON cannot hold becomes text."""
        values_left = self._request["json_values"]

        def plain(value: Any, depth: int) -> Any:
            nonlocal values_left
            values_left -= 1
            if values_left < 0 or depth > self._request["json_depth"]:
                self._channel.stop("json", "max_json_values" if values_left < 0 else "max_json_depth")
            if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
                return value
            if isinstance(value, MontyClassProxy):
                value = value.attributes
            if isinstance(value, dict):
                return {str(key): plain(child, depth + 1) for key, child in value.items()}
            if isinstance(value, list | tuple | set | frozenset):
                return [plain(child, depth + 1) for child in value]
            if isinstance(value, datetime.date | datetime.time):
                return value.isoformat()
            if lenient:
                return str(value)
            raise TypeError(f"A tool's arguments are JSON, which cannot hold {repr(value)[:60]}")

        encoded = json.dumps(plain(whole, 0), ensure_ascii=False).encode(errors="replace")
        if len(encoded) > self._request["json_bytes"]:
            self._channel.stop("json", "max_body_bytes")
        return encoded


def _bind(function: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[str | None, dict[str, Any]]:
    """The tool and its arguments. `read_text` is no tool, and has None."""
    if function == "read_text":
        given = [*args, *kwargs.values()]
        if len(given) != 1 or not isinstance(given[0], str) or kwargs.keys() - {"path"}:
            raise TypeError("read_text() takes one argument, the path as a string")
        return None, {"path": given[0]}
    if function == "call_tool":
        if len(args) != 1 or not isinstance(args[0], str):
            raise TypeError("call_tool() takes the tool's name, and then keyword arguments")
        return args[0], kwargs
    if args:
        raise TypeError(f"{function}() takes keyword arguments only, named as in the tool's parameters")
    return function, kwargs


def _placeholder(name: str) -> Any:
    """Tells Monty that a name is a function. Its calls come back as snapshots, under that name."""

    def function() -> None: ...

    function.__name__ = name
    return function
