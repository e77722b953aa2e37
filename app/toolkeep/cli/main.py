"""The `toolkeep` command. Each subcommand imports what it needs, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from toolkeep import __version__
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


def main() -> None:
    try:
        app(prog_name="toolkeep")
    except SetupError as error:
        typer.echo(f"toolkeep: {error}", err=True)
        sys.exit(1)
