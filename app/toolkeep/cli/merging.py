"""`toolkeep merge` and `restore`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import typer

from toolkeep.cli.admin import Yes
from toolkeep.cli.history import DryRun, confirm_preview, show_made
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import counted, show_diff, warn
from toolkeep.cli.values import moment
from toolkeep.client import ApiError
from toolkeep.client.types import Merged


@remote_command
def merge(
    remote: Remote,
    workspace: str,
    from_workspace: Annotated[str, typer.Option("--from", help="A fork of the workspace, or its source.")],
    on_conflict: Annotated[
        Literal["fail", "ours", "theirs"], typer.Option(help="Whose change stands. Theirs is that of --from.")
    ] = "fail",
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Bring in what changed in a fork or its source, after showing what that would change."""
    send = partial(remote.client.merge, workspace, from_workspace, on_conflict=on_conflict)
    if dry_run or not yes:
        confirm_preview(remote, workspace, _with_conflicts(partial(send, dry_run=True), on_conflict), ask=not dry_run)
    if not dry_run:
        show_made(remote, workspace, _with_conflicts(send, on_conflict))


def _with_conflicts(send: Callable[[], Merged], favoured: str) -> Merged:
    try:
        merged = send()
    except ApiError as error:
        for conflict in error.sides:
            warn(f"Conflict ({conflict['reason'].replace('_', ' ')}): {conflict['path']}")
            for name, side in (("Ours", conflict["ours"]), ("Theirs", conflict["theirs"])):
                warn(f"{name}: version {side['version']} of {side['path']}" if side else f"{name}: deleted")
                show_diff(side["diff"] or "" if side else "", sys.stderr)
        if (rest := len(error.conflicts) - len(error.sides)) > 0:
            warn(f"Conflicts in {counted(rest, 'more file')}.")
        raise
    for path in merged["settled"]:
        warn(f"Conflict, settled for {favoured}: {path}")
    return merged


@remote_command
def restore(
    remote: Remote,
    workspace: str,
    at: Annotated[str, typer.Option(help="A time like 2026-01-31T09:00, or a span like 2h back from now.")],
    prefix: Annotated[str, typer.Option(help="Only this folder or file.")] = "",
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Make the files as they were at a time, after showing what that would change."""
    send = partial(remote.client.restore, workspace, moment(at, "--at") or at, prefix=prefix)
    if dry_run or not yes:
        confirm_preview(remote, workspace, send(dry_run=True), ask=not dry_run)
    if not dry_run:
        show_made(remote, workspace, send())
