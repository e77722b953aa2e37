"""`toolkeep audit`."""

import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Annotated, Any, Literal

import typer

from toolkeep.cli import audit_proofs
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import cell, local_time, say, show_json, warn, who
from toolkeep.cli.values import moment
from toolkeep.client import ApiError, Toolkeep, Unreachable
from toolkeep.client.types import AuditFilter, AuditRow

app = typer.Typer()

Since = Annotated[str | None, typer.Option(help="A span back from now, such as 15m or 7d, yesterday, or a time.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="How many of the latest to show.")]
WorkspaceName = Annotated[str | None, typer.Option("--workspace", "-w")]
Status = Annotated[str | None, typer.Option(help="ok, error or pending.")]
ErrorKind = Annotated[str | None, typer.Option(help="Such as permission or validation.")]
ErrorCode = Annotated[str | None, typer.Option(help="Such as path_not_allowed.")]
RowType = Annotated[str | None, typer.Option(help="call, file, admin, review or request.")]
NamedPath = Annotated[str | None, typer.Option(help="A path that was named, read or changed.")]
KeyId = Annotated[str | None, typer.Option(help="A key's ID.")]
Labels = Annotated[list[str] | None, typer.Option(help="NAME:VALUE. Repeatable.")]
Text = Annotated[str | None, typer.Option(help='Words and "quoted phrases" that a row must all have.')]

_POLL_SECONDS = 0.5
_PAGE_ROWS = 500
_LONGEST_DETAIL = 60


def _detail(row: AuditRow) -> str:
    arguments = row["arguments"] if isinstance(row["arguments"], dict) else {}
    named = [
        str(arguments[name]) for name in ("pattern", "query", "path", "source", "destination") if name in arguments
    ]
    touched = [effect["path"] for effect in row["effects"] if effect["kind"] == "file"]
    detail = " ".join(named or touched) or (
        json.dumps(row["arguments"], ensure_ascii=False) if row["arguments"] else ""
    )
    return detail[:_LONGEST_DETAIL] + "…" * (len(detail) > _LONGEST_DETAIL)


def _outcome(row: AuditRow) -> str:
    remarks = " (replayed)" * row["replayed"] + " (dry run)" * row["dry_run"]
    return (row["error"]["code"] if row["error"] else row["status"]) + remarks


COLUMNS: dict[str, Callable[[AuditRow], Any]] = {
    "TIME": lambda row: local_time(row["time"]),
    "WHERE": lambda row: "/".join(filter(None, [row["tenant"], row["workspace"]])),
    "WHO": who,
    "SESSION": lambda row: row["session_id"],
    "TOOL": lambda row: row["tool"],
    "OUTCOME": _outcome,
    "DETAIL": _detail,
}


def _filter(options: dict[str, Any]) -> AuditFilter:
    return AuditFilter(
        workspace=options["workspace"],
        session_id=options["session"],
        turn_id=options["turn"],
        tool=options["tool"],
        status=options["status"],
        error_kind=options["error_kind"],
        error_code=options["error_code"],
        type=options["type"],
        path=options["path"],
        key_id=options["key"],
        subject=options["subject"],
        label=list(options["label"] or ()) or None,
        q=options["text"],
        since=moment(options["since"], "--since"),
        until=moment(options["until"], "--until"),
    )


@app.callback(invoke_without_command=True)
@remote_command
def audit(
    remote: Remote,
    context: typer.Context,
    workspace: WorkspaceName = None,
    session: str | None = None,
    turn: str | None = None,
    tool: str | None = None,
    status: Status = None,
    error_kind: ErrorKind = None,
    error_code: ErrorCode = None,
    type: RowType = None,
    path: NamedPath = None,
    key: KeyId = None,
    subject: str | None = None,
    label: Labels = None,
    text: Text = None,
    since: Since = None,
    until: Since = None,
    limit: Limit = 50,
    ids: Annotated[bool, typer.Option("--ids", help="Show each row's ID, for `audit show`.")] = False,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Go on with new rows. --json prints one a line.")
    ] = False,
) -> None:
    """Show the latest rows of the audit log, oldest first."""
    if context.invoked_subcommand:
        if any(
            (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE" for name in context.params
        ):
            raise typer.BadParameter(f"put the options after `{context.invoked_subcommand}`.")
        return
    where = _filter(context.params)
    # The feed's place is taken first, so that no row can fall between the list and the feed.
    cursor = remote.client.audit_feed("now", page_size=1, **where)["next_cursor"] if follow else None
    latest = list(islice(remote.client.audit(page_size=min(max(limit, 1), _PAGE_ROWS), **where), limit))[::-1]
    columns = COLUMNS | ({"ID": lambda row: row["id"]} if ids else {})
    if cursor is None:
        remote.show_all(latest, columns, if_empty="No rows match.")
        return
    for row in _following(remote.client, latest, cursor, where):
        if remote.as_json:
            show_json(row, indent=None)
        else:
            say("  ".join(cell(value(row)) for value in columns.values()))


def _following(client: Toolkeep, latest: list[AuditRow], cursor: str, where: AuditFilter) -> Iterator[AuditRow]:
    yield from latest
    shown = {row["id"] for row in latest}
    while True:
        try:
            page = client.audit_feed(cursor, page_size=_PAGE_ROWS, **where)
        except (Unreachable, ApiError) as error:
            if isinstance(error, ApiError) and error.status < 500:
                raise
            warn(f"{error} Still trying.")
            continue
        yield from (row for row in page["items"] if row["id"] not in shown)
        cursor = page["next_cursor"]
        if len(page["items"]) < _PAGE_ROWS:
            time.sleep(_POLL_SECONDS)


@app.command()
@remote_command
def show(remote: Remote, id: str) -> None:
    """Show one row in full."""
    remote.show(remote.client.audit_row(id))


@app.command()
@remote_command
def sessions(
    remote: Remote, workspace: WorkspaceName = None, subject: str | None = None, since: Since = None, limit: Limit = 50
) -> None:
    """Sum up the most recently active sessions."""
    remote.show_all(
        islice(remote.client.sessions(workspace=workspace, subject=subject, since=moment(since, "--since")), limit),
        {
            "LAST CALL": lambda each: local_time(each["last_at"]),
            "WHERE": lambda each: f"{each['tenant']}/{each['workspace']}",
            "SESSION": lambda each: each["session_id"],
            "TURNS": lambda each: each["turns"],
            "CALLS": lambda each: each["calls"],
            "ERRORS": lambda each: each["errors"],
            "CHANGES": lambda each: each["changes"],
        },
        if_empty="No sessions match.",
    )


@app.command()
@remote_command
def export(
    remote: Remote,
    context: typer.Context,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="A file, in place of standard output.")
    ] = None,
    format: Annotated[Literal["jsonl", "csv"] | None, typer.Option(help="By default, as the file's name ends.")] = None,
    workspace: WorkspaceName = None,
    session: str | None = None,
    turn: str | None = None,
    tool: str | None = None,
    status: Status = None,
    error_kind: ErrorKind = None,
    error_code: ErrorCode = None,
    type: RowType = None,
    path: NamedPath = None,
    key: KeyId = None,
    subject: str | None = None,
    label: Labels = None,
    text: Text = None,
    since: Since = None,
    until: Since = None,
) -> None:
    """Write rows as JSON Lines or CSV, oldest first. One tenant's whole log as JSON Lines can be verified."""
    format = format or ("csv" if output and output.suffix.lower() == ".csv" else "jsonl")
    where = _filter(context.params)
    with destination(output, "--output") as file:
        verifiable = remote.client.export_audit(file, format=format, **where)
    if output and remote.as_json:
        show_json({"file": str(output), "verifiable": verifiable})
    elif not verifiable:
        warn("This export cannot be verified. That takes one tenant's whole log, unfiltered, as JSON Lines.")


@contextmanager
def destination(output: Path | None, option: str) -> Iterator[IO[bytes]]:
    """Nothing arrives until the download is complete, so a failure replaces no file and a retry repeats no row."""
    if output and str(output) != "-" and (output.is_file() or not output.exists()):
        output = output.resolve()
        if not output.parent.is_dir():
            raise typer.BadParameter(f"there is no folder {output.parent}.", param_hint=option)
        with tempfile.TemporaryDirectory(dir=output.parent, prefix=".toolkeep-") as folder:
            with Path(folder, "export").open("wb") as file:
                yield file
            if output.exists():
                shutil.copymode(output, file.name)
            Path(file.name).replace(output)
        return
    with tempfile.TemporaryFile() as spool:
        yield spool
        spool.seek(0)
        if output and str(output) != "-":  # A pipe or a device.
            with output.open("wb") as file:
                shutil.copyfileobj(spool, file)
        elif sys.stdout.isatty():
            for line in spool:
                say(line.decode().rstrip("\r\n"))
        else:
            shutil.copyfileobj(spool, sys.stdout.buffer)


for command in (audit_proofs.verify, audit_proofs.checkpoints, audit_proofs.public_key):
    app.command()(command)
