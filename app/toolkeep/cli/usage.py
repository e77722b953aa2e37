"""`toolkeep usage`."""

from pathlib import Path
from typing import Annotated

import typer

from toolkeep.cli.audit import Since, WorkspaceName, destination
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.values import moment
from toolkeep.client.types import UsageFilter


@remote_command
def usage(
    remote: Remote,
    group_by: Annotated[str, typer.Option(help="day (in UTC), workspace, tool, key, subject or label:NAME.")] = "day",
    workspace: WorkspaceName = None,
    since: Since = None,
    until: Since = None,
    csv: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write CSV to this file, or with - to standard output.")
    ] = None,
) -> None:
    """Sum up tool calls, for billing."""
    where = UsageFilter(workspace=workspace, since=moment(since, "--since"), until=moment(until, "--until"))
    if csv:
        with destination(csv, "--csv") as file:
            remote.client.export_usage(file, group_by, **where)
        return
    remote.show_all(
        remote.client.usage(group_by, **where),
        {
            group_by.upper(): lambda item: item["group"],
            "CALLS": lambda item: item["calls"],
            "ERRORS": lambda item: item["errors"],
            "SECONDS": lambda item: f"{item['duration_ms'] / 1000:.3f}",
            "BYTES WRITTEN": lambda item: item["bytes_written"],
        },
        if_empty="No calls match.",
    )
