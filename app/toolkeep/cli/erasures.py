"""`toolkeep erasures`."""

import sys
import time
from typing import Annotated

import typer

from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import harmless, local_time, say, show_fields, show_json, warn
from toolkeep.cli.values import only_given
from toolkeep.client.types import Erasure

app = typer.Typer(help="Erase a person, a label, a text, a path or a workspace from the past.", no_args_is_help=True)

_POLL_SECONDS = 0.5


@app.command()
@remote_command
def create(
    remote: Remote,
    subject: Annotated[str | None, typer.Option(help="What this person's calls left, and the name.")] = None,
    label: Annotated[str | None, typer.Option(help="NAME:VALUE. What the calls with this label left.")] = None,
    text: Annotated[
        bool, typer.Option("--text", help="Whatever holds a text, which is asked for or read from standard input.")
    ] = False,
    path: Annotated[str | None, typer.Option(help="The past of this file or folder of --workspace.")] = None,
    workspace: Annotated[str | None, typer.Option(help="Alone, the past of this workspace, deleted or not.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Start an erasure, and wait for its end. Live files are only listed."""
    selector = only_given(subject=subject, label=label, path=path, workspace=workspace, text=_text() if text else None)
    if not (yes or dry_run):
        typer.confirm(f"Erase this from {remote.tenant}'s past? It cannot be undone.", abort=True, err=True)
    erasure, problem = remote.client.erase(dry_run=dry_run, **selector), None
    warn(f"Erasure {erasure['id']} has begun. It goes on if this command is stopped.")
    while erasure["status"] == "running":
        time.sleep(_POLL_SECONDS)
        erasure = remote.client.get_erasure(erasure["id"])
        if erasure["status"] == "running" and erasure["problem"] not in (None, problem):
            warn(f"Waiting: {(problem := erasure['problem'])}")
    _show(remote, erasure)
    raise typer.Exit(1 if erasure["status"] == "failed" else 0)


@app.command()
@remote_command
def show(remote: Remote, erasure_id: str) -> None:
    """Show an erasure's counts, and the live files that still hold the content."""
    _show(remote, remote.client.get_erasure(erasure_id))


@app.command("list")
@remote_command
def list_erasures(remote: Remote) -> None:
    """List the tenant's erasures, newest first."""
    remote.show_all(
        remote.client.list_erasures(),
        {
            "ID": lambda each: each["id"],
            "STARTED": lambda each: local_time(each["created_at"]),
            "BY": lambda each: each["selector"] + " (dry run)" * each["dry_run"],
            "STATUS": lambda each: each["status"],
            "VERSIONS": lambda each: each["counts"]["versions"],
            "AUDIT ROWS": lambda each: each["counts"]["audit_rows"],
            "LIVE FILES": lambda each: each["counts"]["live_files"],
        },
        if_empty="There are no erasures.",
    )


def _text() -> str:
    """Never an argument, which the shell's history and the list of processes would show."""
    return str(typer.prompt("Text", hide_input=True, err=True)) if sys.stdin.isatty() else sys.stdin.read()


def _show(remote: Remote, erasure: Erasure) -> None:
    if remote.as_json:
        show_json(erasure)
        return
    state = only_given(status=erasure["status"], problem=erasure["problem"], dry_run=erasure["dry_run"])
    show_fields({"id": erasure["id"], **state, **erasure["counts"]})
    if erasure["live_paths"]:
        say("These live files still hold the content. Change or delete them, and erase again:")
    for workspace, paths in erasure["live_paths_by_workspace"].items():
        for path in paths:
            say(harmless(f"  {workspace}: {path}"))
