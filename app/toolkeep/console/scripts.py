"""A script's audit row, taken apart into its command, its output and its files."""

from typing import Any, NamedTuple

from toolkeep.audit.models import AuditRow
from toolkeep.core.calls import AnyEffect, ProcessEffect

_SOURCE_FIELDS = {"bash": "command", "program": "code"}
_SHOWN_RESULTS = ("output", "exit_code", "truncated")


class Script(NamedTuple):
    command: str
    process: ProcessEffect | None
    output: str | None
    """None if the log does not have it."""
    other_arguments: dict[str, Any]
    other_results: Any


def script_of(row: AuditRow) -> Script | None:
    """None if the row is not a script's, or if the log has kept none of its arguments."""
    if row.type != "call" or not isinstance(row.arguments, dict):
        return None
    arguments = dict(row.arguments)
    process = next((each for each in row.effects if isinstance(each, ProcessEffect)), None)
    if isinstance(arguments.get(source := _SOURCE_FIELDS.get(row.tool)), str):
        command, process = arguments.pop(source), None if row.tool == "program" else process
    elif process:  # A tool that the workspace defines, whose arguments are not its command.
        command = process.command
    else:
        return None
    if not (isinstance(row.result, dict) and isinstance(output := row.result.get("output"), str)):
        return Script(command, process, None, arguments, row.result)
    others = {name: value for name, value in row.result.items() if name not in _SHOWN_RESULTS and value is not None}
    return Script(command, process, output, arguments, others)


def changed_files(row: AuditRow) -> list[AnyEffect]:
    return [each for each in row.effects if isinstance(each, dict) and each["op"] != "read"]
