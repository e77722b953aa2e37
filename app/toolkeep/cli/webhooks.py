"""`toolkeep webhooks`."""

from itertools import islice
from typing import Annotated, Any, Literal

import typer

from toolkeep.cli.admin import Yes
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import local_time, warn
from toolkeep.cli.values import only_given, text_or_file
from toolkeep.client.types import ChangedWebhook

app = typer.Typer(no_args_is_help=True, help="Add, test, change and delete the webhooks that get a tenant's events.")

_EVENT = typer.Option("--event", "-e", help="approval.pending, approval.decided, files.changed or call.refused.")
Secret = Annotated[str | None, typer.Option(help="The signing secret, or @FILE.")]


def _fields(url: str | None, events: list[str] | None, secret: str | None) -> Any:
    return only_given(url=url, events=events or None, secret=secret and text_or_file(secret, "--secret"))


def _show(remote: Remote, webhook: ChangedWebhook) -> None:
    remote.show(webhook)
    if "secret" in webhook and not remote.as_json:
        warn("Keep the secret: it is not shown again.")


@app.command("list")
@remote_command
def list_webhooks(remote: Remote) -> None:
    """List the webhooks."""
    remote.show_all(
        remote.client.list_webhooks(remote.tenant),
        {"ID": lambda each: each["id"], "URL": lambda each: each["url"], "EVENTS": lambda each: each["events"]},
        if_empty=f"There are no webhooks. Add one with: toolkeep webhooks create URL -e TYPE -t {remote.tenant}",
    )


@app.command()
@remote_command
def create(
    remote: Remote,
    endpoint: Annotated[str, typer.Argument(help="The receiver's URL.")],
    events: Annotated[list[str], _EVENT],
    secret: Secret = None,
) -> None:
    """Add a webhook, with --event for each type. If it is given no secret it gets one, which is shown once."""
    _show(remote, remote.client.create_webhook(remote.tenant, **_fields(endpoint, events, secret)))


@app.command()
@remote_command
def show(remote: Remote, id: str) -> None:
    """Show a webhook."""
    remote.show(remote.client.get_webhook(remote.tenant, id))


@app.command()
@remote_command
def update(
    remote: Remote,
    id: str,
    endpoint: Annotated[str | None, typer.Option(help="The receiver's URL.")] = None,
    events: Annotated[list[str] | None, _EVENT] = None,
    secret: Secret = None,
    new_secret: Annotated[bool, typer.Option("--new-secret", help="Generate the secret anew.")] = False,
) -> None:
    """Change what is given, and seal it under the current secret key. --event replaces the whole list."""
    if new_secret and secret is not None:
        raise typer.BadParameter("give either it or --secret.", param_hint="--new-secret")
    fields = _fields(endpoint, events, secret) | ({"secret": None} if new_secret else {})
    _show(remote, remote.client.update_webhook(remote.tenant, id, **fields))


@app.command()
@remote_command
def test(remote: Remote, id: str) -> None:
    """Send a test event. The exit status is 1 unless the receiver takes it."""
    delivery = remote.client.test_webhook(remote.tenant, id)
    remote.show(delivery)
    if delivery["status"] != "delivered":
        raise typer.Exit(1)


@app.command()
@remote_command
def deliveries(
    remote: Remote,
    id: str,
    status: Annotated[Literal["pending", "delivered", "failed"] | None, typer.Option(help="Only these.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many.")] = 50,
) -> None:
    """List a webhook's latest deliveries."""
    remote.show_all(
        islice(remote.client.list_deliveries(remote.tenant, id, status=status), limit),
        {
            "ID": lambda each: each["id"],
            "QUEUED": lambda each: local_time(each["created_at"]),
            "TYPE": lambda each: each["type"],
            "STATUS": lambda each: each["status"],
            "ATTEMPTS": lambda each: each["attempts"],
            "ERROR": lambda each: each["error"],
        },
        if_empty="There are no deliveries.",
    )


@app.command()
@remote_command
def delete(remote: Remote, id: str, yes: Yes = False) -> None:
    """Remove a webhook. Events that it has not yet taken are dropped."""
    if yes or typer.confirm(f"Remove {remote.tenant}'s webhook {id}, with its deliveries?", abort=True, err=True):
        remote.client.delete_webhook(remote.tenant, id)
        remote.show({"deleted": id})
