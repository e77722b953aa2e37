"""`toolkeep diff`, `undo` and `versions`."""

import base64
import json
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, TextIO

import typer

from toolkeep.cli.admin import Yes
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import counted, local_time, say, show_diff, show_json, warn, who
from toolkeep.client import ApiError
from toolkeep.client.types import FileChange, Span, Undone

Session = Annotated[str | None, typer.Option(help="A session.")]
Turn = Annotated[str | None, typer.Option(help="Only this turn of the session.")]
Subject = Annotated[str | None, typer.Option(help="Only this person's changes.")]
AuditId = Annotated[str | None, typer.Option("--id", help="One call, upload or undo, by its audit row's ID.")]

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")]

_LISTED_CONFLICTS = 50


def _span(session: str | None, turn: str | None, audit_id: str | None, subject: str | None) -> Span:
    if (session is None) == (audit_id is None) or (turn is not None and session is None):
        raise typer.BadParameter("give --session, with or without --turn, or else --id. `toolkeep audit` shows them.")
    return Span(session_id=session, turn_id=turn, audit_id=audit_id, subject=subject)


@remote_command
def diff(
    remote: Remote,
    workspace: str,
    session: Session = None,
    turn: Turn = None,
    audit_id: AuditId = None,
    subject: Subject = None,
) -> None:
    """Show the net change of a session, a turn or a call. In a pipe or a file, it is a patch for `git apply`."""
    for_reading = sys.stdout.isatty() and not remote.as_json
    changes = remote.client.changes(workspace, binary=not for_reading, **_span(session, turn, audit_id, subject))
    if remote.as_json:
        show_json(list(changes))
    elif for_reading:
        for patch in _patches(changes):
            show_diff(patch, sys.stdout)
    else:
        # All or nothing: git would apply the first pages of a patch whose last could not be fetched.
        with tempfile.TemporaryFile() as whole:
            whole.writelines(patch.encode() for patch in _patches(changes))
            whole.seek(0)
            shutil.copyfileobj(whole, sys.stdout.buffer)
        sys.stdout.flush()


def _patches(changes: Iterable[FileChange]) -> Iterator[str]:
    change = None
    for change in changes:
        if change.get("interleaved"):
            warn(f"Something else changed {change['path']} in between, and its diff includes that.")
        yield change["diff"]
    if change is None:
        warn("No file was left changed under that ID.")


@remote_command
def undo(
    remote: Remote,
    workspace: str,
    session: Session = None,
    turn: Turn = None,
    audit_id: AuditId = None,
    subject: Subject = None,
    dry_run: DryRun = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite later work by others, and ignore leases.")] = False,
    yes: Yes = False,
) -> None:
    """Take back a session, a turn or a call, after showing what that would change."""
    span = _span(session, turn, audit_id, subject)
    if dry_run or not yes:
        confirm_preview(remote, workspace, _preview(remote, workspace, span, force), ask=not dry_run)
    if dry_run:
        return
    try:
        undone = remote.client.undo(workspace, force=force, **span)
    except ApiError as error:
        _name_conflicts(error, "Changed by others")
        raise
    show_made(remote, workspace, undone)


def confirm_preview(remote: Remote, workspace: str, preview: Undone, *, ask: bool) -> None:
    """Without `ask`, the preview is the command's output."""
    if remote.as_json and not ask:
        show_json(preview)
    else:
        _show_preview(preview, sys.stderr if ask else sys.stdout)
    if ask:
        typer.confirm(f"Change {counted(preview['changes_total'], 'file')} in {workspace}?", abort=True, err=True)


def show_made(remote: Remote, workspace: str, undone: Undone) -> None:
    if remote.as_json:
        show_json(undone)
        return
    for change in undone["changes"]:
        say(f"{change['op']} {' -> '.join(filter(None, [change.get('from_path'), change['path']]))}")
    command = f"toolkeep undo {workspace} --id {undone['audit_id']}"
    way_back = f" To take this back: {command}" if undone["changes_total"] else ""
    say(f"Changed {counted(undone['changes_total'], 'file')}.{way_back}")


def _preview(remote: Remote, workspace: str, span: Span, force: bool) -> Undone:
    """It is asked for without force first, since only a refusal names the work that force would overwrite."""
    try:
        return remote.client.undo(workspace, dry_run=True, **span)
    except ApiError as error:
        _name_conflicts(error, "Overwrites others' work" if force else "Changed by others")
        if not (force and error.code == "undo_conflict"):
            raise
    return remote.client.undo(workspace, dry_run=True, force=True, **span)


def _name_conflicts(error: ApiError, label: str) -> None:
    paths = error.conflicts if error.code == "undo_conflict" else []
    for path in paths[:_LISTED_CONFLICTS]:
        warn(f"{label}: {path}")
    if rest := paths[_LISTED_CONFLICTS:]:
        warn(f"{label}: {counted(len(rest), 'more file')}")


def _show_preview(preview: Undone, stream: TextIO) -> None:
    diffs = [change["diff"] for change in preview["changes"] if "diff" in change]
    show_diff("".join(diffs), stream)
    if rest := preview["changes_total"] - len(diffs):
        warn(f"The preview is too large to show whole, and leaves out {counted(rest, 'file')}.")


@remote_command
def versions(
    remote: Remote,
    workspace: str,
    path: str,
    get: Annotated[int | None, typer.Option(min=1, help="Print this version's bytes, in place of the list.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="With --get: write them to this file.")
    ] = None,
    limit: Annotated[int | None, typer.Option("--limit", "-n", min=1, help="How many of the latest to list.")] = None,
) -> None:
    """List a file's versions, newest first, or fetch one."""
    if get is not None:
        _fetch(remote, workspace, path, get, output)
        return
    if output:
        raise typer.BadParameter("name the version to write with --get.", param_hint="--output")
    remote.show_all(
        islice(remote.client.versions(workspace, path), limit),
        {
            "VERSION": lambda each: each["version"],
            "TIME": lambda each: local_time(each["created_at"]),
            "CHANGE": lambda each: each["op"] + " (undo)" * each["by_undo"] + " (expired)" * each["expired"],
            "BYTES": lambda each: each["size"],
            "WHO": who,
            "SESSION": lambda each: each["session_id"],
            "TURN": lambda each: each["turn_id"],
            "AUDIT ID": lambda each: each["audit_id"],
        },
        if_empty="That path has no versions.",
    )


def _fetch(remote: Remote, workspace: str, path: str, version: int, output: Path | None) -> None:
    download = remote.client.get_file(workspace, path, version=version)
    content = download["content"] or b""
    about = {"path": path, "version": version, "size": len(content), "content_type": download["content_type"]}
    if output:
        output.write_bytes(content)
        remote.show(about | {"written": str(output)})
    elif remote.as_json:
        show_json(about | {"base64": base64.b64encode(content).decode()})
    elif not sys.stdout.isatty():
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    elif "\0" in (text := content.decode(json.detect_encoding(content), "backslashreplace")):
        raise typer.BadParameter("that version is binary, so name a file for it.", param_hint="--output")
    else:
        say(text.replace("\r\n", "\n").removesuffix("\n"))
