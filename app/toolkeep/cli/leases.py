"""`toolkeep leases`."""

from typing import Annotated, Literal

import typer

from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import local_time

app = typer.Typer(no_args_is_help=True, help="List, take and release a workspace's leases.")


@app.command("list")
@remote_command
def list_leases(remote: Remote, workspace: str) -> None:
    """List the leases that are held."""
    remote.show_all(
        remote.client.list_leases(workspace),
        {
            "ID": lambda lease: lease["id"],
            "SESSION": lambda lease: lease["session_id"],
            "ACCESS": lambda lease: lease["access"],
            "EXPIRES": lambda lease: local_time(lease["expires_at"]),
        },
        if_empty="No lease is held.",
    )


@app.command()
@remote_command
def take(
    remote: Remote,
    workspace: str,
    session: Annotated[str, typer.Option(help="The session that is to hold it.")] = "cli",
    access: Annotated[Literal["read", "write"], typer.Option(help="Readers share, and a writer is alone.")] = "write",
    seconds: Annotated[float, typer.Option(help="How long it lasts.")] = 60,
) -> None:
    """Take a lease, or renew the session's own. It does not wait."""
    remote.show(remote.client.take_lease(workspace, session_id=session, access=access, ttl_seconds=seconds))


@app.command()
@remote_command
def release(remote: Remote, workspace: str, id: str) -> None:
    """End a lease, if it has not ended already."""
    remote.client.release_lease(workspace, id)
    remote.show({"released": id})
