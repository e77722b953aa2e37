"""`toolkeep token`."""

from typing import Annotated

import typer

from toolkeep.cli.admin import PolicyJson
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import local_time, show_json, warn
from toolkeep.cli.values import json_object, only_given


@remote_command
def token(
    remote: Remote,
    subject: str,
    seconds: Annotated[float | None, typer.Option(help="How long it lasts. By default, an hour.")] = None,
    scope: Annotated[list[str] | None, typer.Option(help="Only this scope of the key. Repeatable.")] = None,
    workspace: Annotated[list[str] | None, typer.Option(help="Only this workspace. Repeatable.")] = None,
    policy: PolicyJson = None,
    label: Annotated[list[str] | None, typer.Option(help="NAME:VALUE, for its audit rows. Repeatable.")] = None,
    session: Annotated[str | None, typer.Option(help="Only this session.")] = None,
) -> None:
    """With a key, print a short-lived token for one person."""
    if not all(":" in each for each in label or ()):
        raise typer.BadParameter("give it as NAME:VALUE.", param_hint="--label")
    fields = only_given(
        ttl_seconds=seconds,
        scopes=scope or None,
        workspaces=workspace or None,
        policy=json_object(policy, "--policy"),
        labels=dict(each.split(":", 1) for each in label) if label else None,
        session_id=session,
    )
    made = remote.client.create_token(subject, **fields)
    if remote.as_json:
        show_json(made)
    else:
        typer.echo(made["token"])
        warn(f"It expires at {local_time(made['expires_at'])}.")
