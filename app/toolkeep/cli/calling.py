"""`toolkeep tools` and `call`."""

import json
import math
import uuid
from contextlib import suppress
from typing import Annotated, Any, Literal

import typer

from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import say, show_json, warn
from toolkeep.cli.values import text_or_file
from toolkeep.client.types import Format, Result

_EXIT_STATUS = {"ok": 0, "pending": 4}


@remote_command
def tools(
    remote: Remote,
    workspace: str,
    format: Annotated[
        Format,
        typer.Option(help="A provider's shape, printed as JSON."),
    ] = "native",
    strict: Annotated[bool, typer.Option("--strict", help="Strict schemas, for OpenAI and Anthropic.")] = False,
    deferred: Annotated[
        Literal["search", "native", "list"],
        typer.Option(help="Deferred tools: behind search_tools, behind the provider's own search, or listed."),
    ] = "search",
) -> None:
    """List the tools that a workspace offers."""
    remote.as_json |= format != "native"
    remote.show_all(
        remote.client.tools(workspace, format=format, strict=strict, deferred=deferred),
        {
            "NAME": lambda tool: tool["name"],
            "ACCESS": lambda tool: tool["access"],
            "ARGUMENTS": lambda tool: list(tool["parameters"].get("properties", ())),
        },
        if_empty="The policy offers no tools.",
    )
    for file in remote.client.skipped_files(workspace):
        warn(f"Skipped {file['path']}: {file['reason']}.")


@remote_command
def call(
    remote: Remote,
    workspace: str,
    tool: str,
    arguments: Annotated[
        list[str] | None, typer.Argument(help="NAME=VALUE pairs, or one JSON object, @FILE or - for standard input.")
    ] = None,
    session: Annotated[str, typer.Option(help="The session to log the call under.")] = "cli",
    turn: Annotated[str | None, typer.Option(help="The turn. By default, a new one.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")] = False,
    wait: Annotated[
        float | None, typer.Option(min=0, help="Seconds to wait for an approval. By default, until it is decided.")
    ] = None,
) -> None:
    """Call one tool. The exit status is 1 if the tool fails, and 4 if the call still waits for approval."""
    words = arguments or []
    sent: str | dict[str, Any]
    if len(words) == 1 and (words[0].lstrip().startswith(("{", "@")) or words[0] == "-"):
        sent = text_or_file(words[0], "ARGUMENTS")
    elif all("=" in word for word in words):
        offered = remote.client.tools(workspace, deferred="list")
        sent = _typed(dict(word.split("=", 1) for word in words), tool, offered)
    else:
        raise typer.BadParameter("give NAME=VALUE pairs, or one JSON object.", param_hint="ARGUMENTS")
    calls, turn_id = [{"id": uuid.uuid4().hex, "name": tool, "arguments": sent}], turn or uuid.uuid4().hex

    def send(wait_seconds: float) -> Result:
        return remote.client.run(
            workspace,
            calls,
            session_id=session,
            turn_id=turn_id,
            dry_run=dry_run,
            render="text",
            wait_seconds=wait_seconds,
        )["results"][0]

    result = send(0)
    if result["status"] == "pending" and wait != 0:
        warn(f"Waiting for a decision. A reviewer can run: toolkeep approvals show {result['approval_id']}")
        result = send(math.inf if wait is None else wait)
    if remote.as_json:
        show_json(result)
    elif result["status"] != "ok":
        warn(result["text"], keep="\n\t")
    else:
        say(result["text"])
    raise typer.Exit(_EXIT_STATUS.get(result["status"], 1))


def _typed(pairs: dict[str, str], name: str, offered: list[Any]) -> dict[str, Any]:
    """A value is read as JSON where the tool's schema wants something other than a string."""
    schemas: dict[str, Any] = next(
        (tool["parameters"].get("properties", {}) for tool in offered if tool["name"] == name), {}
    )
    typed: dict[str, Any] = dict(pairs)
    for argument, text in pairs.items():
        if not _takes_text(schemas.get(argument)):
            with suppress(ValueError):
                typed[argument] = json.loads(text)
    return typed


def _takes_text(schema: Any) -> bool:
    """A provider's schema may be a union, a reference or a bare `true`."""
    if not isinstance(schema, dict):
        return True
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return any(map(_takes_text, branches))
    return "$ref" not in schema and "string" in schema.get("type", "string")
