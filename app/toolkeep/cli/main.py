"""The `toolkeep` command. Only `serve`, `migrate`, `take-over-bucket` and `sandbox` load the server's code."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from toolkeep import __version__
from toolkeep.cli import (
    admin,
    approvals,
    audit,
    calling,
    checking,
    demo,
    erasures,
    files,
    folders,
    history,
    leases,
    merging,
    moving,
    providers,
    sandbox,
    tokens,
    usage,
    webhooks,
)
from toolkeep.cli.terminal import warn
from toolkeep.client import ApiError, ToolkeepError, Unreachable
from toolkeep.core.errors import SetupError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

DataDir = Annotated[
    Path | None, typer.Option(help="Holds the embedded Postgres and the generated secrets.", show_default=False)
]


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"toolkeep {__version__}")
        raise typer.Exit


@app.callback()
def toolkeep(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Runs the tool calls of hosted LLM agents as audited transactions."""


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8080,
    data_dir: DataDir = None,
    workers: Annotated[int, typer.Option(min=1, help="Processes that serve requests.")] = 1,
) -> None:
    """Start the service, on its embedded Postgres unless TOOLKEEP_DATABASE_URL is set."""
    from toolkeep.cli.serving import run_service

    run_service(host, port, data_dir, workers)


@app.command()
def migrate(data_dir: DataDir = None) -> None:
    """Bring the database to the current schema, and stop."""
    from toolkeep.cli.serving import run_migration

    typer.echo(f"The database is at revision {run_migration(data_dir)}.")


@app.command()
def take_over_bucket(data_dir: DataDir = None) -> None:
    """Make this database the only user of its bucket and prefix, after a restore or once a copy has gone.

    From then on it deletes the objects that it does not need, whichever copy wrote them. Run it with the service's
    settings. The service may be running, unless it is on the embedded Postgres.
    """
    from toolkeep.cli.serving import run_take_over

    run_take_over(data_dir)
    typer.echo("This database now has the bucket and prefix to itself.")


for command in (
    demo.demo,
    calling.tools,
    calling.call,
    folders.push,
    folders.pull,
    files.ls,
    files.get,
    files.archive,
    files.link,
    tokens.token,
    history.diff,
    history.undo,
    merging.merge,
    merging.restore,
    history.versions,
    admin.fork,
    checking.check,
    usage.usage,
):
    app.command()(command)
admin.tenants.command("export")(moving.export_tenant)
admin.tenants.command("import")(moving.import_tenant)
app.add_typer(admin.tenants, name="tenants")
app.add_typer(admin.workspaces, name="workspaces")
app.add_typer(admin.keys, name="keys")
app.add_typer(providers.app, name="providers")
app.add_typer(webhooks.app, name="webhooks")
app.add_typer(approvals.app, name="approvals")
app.add_typer(leases.app, name="leases")
app.add_typer(audit.app, name="audit")
app.add_typer(erasures.app, name="erasures")
app.add_typer(sandbox.app, name="sandbox")


def main() -> None:
    """Exits with 1 for a refusal, 2 for a mistake in the command, and 3 if the service is not available."""
    try:
        app(prog_name="toolkeep")
    except Unreachable as error:
        _fail(f"{error} Is `toolkeep serve` running there?", 3)
    except ApiError as error:
        message = "Name a tenant with --tenant." if error.code == "tenant_required" else str(error)
        of_a_provider = error.status == 502 and error.code != "http_error"
        _fail(message, 3 if error.status >= 500 and not of_a_provider else 1)
    except UnicodeEncodeError as error:
        _fail(f"{error.object} is not valid text.", 2)
    except (SetupError, ToolkeepError, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    for line in f"toolkeep: {message}".split("\n"):
        warn(line)
    sys.exit(status)
