"""`toolkeep providers`."""

from typing import Annotated, Any, Literal

import typer

from toolkeep.cli.admin import Yes
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import show_fields, show_json, warn
from toolkeep.cli.values import json_list, json_object, only_given, text_or_file
from toolkeep.client.types import Provider
from toolkeep.remote.names import offered_name

app = typer.Typer(no_args_is_help=True, help="Add, list, change and delete a tenant's webhooks and MCP servers.")

Headers = Annotated[str | None, typer.Option(help="Sent with each request, as a JSON object or @FILE.")]
Tools = Annotated[str | None, typer.Option(help="A webhook's tools, as a JSON list or @FILE.")]
Secret = Annotated[str | None, typer.Option(help="A webhook's signing secret, or @FILE.")]
TrustHints = Annotated[bool | None, typer.Option(help="Believe an MCP server when it calls a tool read-only.")]
Stateful = Annotated[bool | None, typer.Option(help="Keep one session with an MCP server for each agent session.")]


def _fields(url: str | None, headers: str | None, tools: str | None, secret: str | None, **flags: bool | None) -> Any:
    return only_given(
        url=url,
        headers=json_object(headers, "--headers"),
        tools=json_list(tools, "--tools"),
        secret=secret and text_or_file(secret, "--secret"),
        **flags,
    )


def _show(remote: Remote, provider: Provider) -> None:
    if remote.as_json:
        show_json(provider)
        return
    tools = [offered_name(provider["name"], tool["name"]) for tool in provider["tools"]]
    skipped = {each["name"]: each["reason"] for each in provider["skipped"]}
    show_fields({**provider, "tools": tools, "skipped": skipped or None})
    if "secret" in provider:
        warn("Keep the secret: it is not shown again.")


@app.command("list")
@remote_command
def list_providers(remote: Remote) -> None:
    """List the providers."""
    remote.show_all(
        remote.client.list_providers(remote.tenant),
        {
            "NAME": lambda provider: provider["name"],
            "TYPE": lambda provider: provider["type"],
            "URL": lambda provider: provider["url"],
            "TOOLS": lambda provider: len(provider["tools"]),
            "SKIPPED": lambda provider: len(provider["skipped"]),
        },
        if_empty=f"There are no providers. Add one with: toolkeep providers create NAME URL -t {remote.tenant}",
    )


@app.command()
@remote_command
def create(
    remote: Remote,
    name: str,
    endpoint: Annotated[str, typer.Argument(help="The provider's URL.")],
    type: Annotated[
        Literal["mcp", "webhook"] | None, typer.Option(help="By default, webhook with --tools and mcp without.")
    ] = None,
    headers: Headers = None,
    tools: Tools = None,
    secret: Secret = None,
    trust_hints: TrustHints = None,
    stateful: Stateful = None,
) -> None:
    """Add an MCP server or a webhook. A webhook that is given no secret gets one, which is shown once."""
    fields = _fields(endpoint, headers, tools, secret, trust_hints=trust_hints, stateful=stateful)
    kind = type or ("mcp" if tools is None else "webhook")
    _show(remote, remote.client.create_provider(remote.tenant, name, type=kind, **fields))
    if not remote.as_json:
        warn(f'A workspace offers its tools once the policy has "{name}__*" in extra_tools.')


@app.command()
@remote_command
def show(remote: Remote, name: str) -> None:
    """Show a provider's tools, and why any were left out. --json has their schemas."""
    _show(remote, remote.client.get_provider(remote.tenant, name))


@app.command()
@remote_command
def update(
    remote: Remote,
    name: str,
    endpoint: Annotated[str | None, typer.Option(help="The provider's URL.")] = None,
    headers: Headers = None,
    tools: Tools = None,
    secret: Secret = None,
    new_secret: Annotated[bool, typer.Option("--new-secret", help="Generate a webhook's secret anew.")] = False,
    trust_hints: TrustHints = None,
    stateful: Stateful = None,
) -> None:
    """Change what is given. A null header is removed, and --tools replaces the whole list."""
    if new_secret and secret is not None:
        raise typer.BadParameter("give either it or --secret.", param_hint="--new-secret")
    fields = _fields(endpoint, headers, tools, secret, trust_hints=trust_hints, stateful=stateful) | (
        {"secret": None} if new_secret else {}
    )
    _show(remote, remote.client.update_provider(remote.tenant, name, **fields))


@app.command()
@remote_command
def refresh(remote: Remote, name: str) -> None:
    """Ask an MCP server for its tools again."""
    _show(remote, remote.client.refresh_provider(remote.tenant, name))


@app.command()
@remote_command
def delete(remote: Remote, name: str, yes: Yes = False) -> None:
    """Remove a provider and its credentials. Its tools stop being offered at once."""
    if yes or typer.confirm(f"Remove {remote.tenant}'s provider {name}, with its credentials?", abort=True, err=True):
        remote.client.delete_provider(remote.tenant, name)
        remote.show({"deleted": name})
