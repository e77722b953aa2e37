"""`toolkeep ls`, `get`, `archive` and `link`."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Annotated, Literal

import typer

from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import local_time, show_json, warn
from toolkeep.cli.values import At, moment

Output = Annotated[
    Path | None, typer.Option("--output", "-o", dir_okay=False, help="A file, in place of standard output.")
]
Version = Annotated[int | None, typer.Option(min=1, help="An old version, in place of the current.")]


@remote_command
def ls(
    remote: Remote,
    workspace: str,
    folder: Annotated[str | None, typer.Argument(help="Only the files under this folder.")] = None,
    prefix: Annotated[str | None, typer.Option(help="The same as FOLDER.")] = None,
    at: At = None,
    limit: Annotated[int | None, typer.Option("--limit", "-n", min=1, help="How many of the first to list.")] = None,
) -> None:
    """List a workspace's files, in the order of their paths."""
    if folder and prefix:
        raise typer.BadParameter("name the folder once.", param_hint="--prefix")
    remote.show_all(
        islice(remote.client.list_files(workspace, folder or prefix or "", at=moment(at, "--at")), limit),
        {
            "PATH": lambda each: each["path"],
            "BYTES": lambda each: each["size"],
            "VERSION": lambda each: each["version"],
            "CHANGED": lambda each: local_time(each["updated_at"]),
        },
        if_empty="No files match.",
    )


@remote_command
def get(
    remote: Remote,
    workspace: str,
    path: str,
    output: Output = None,
    start: Annotated[int | None, typer.Option(help="The first byte, from 0. With -N, the last N bytes.")] = None,
    stop: Annotated[int | None, typer.Option(min=1, help="The byte before which to stop.")] = None,
    version: Version = None,
    at: At = None,
    head: Annotated[bool, typer.Option("--head", help="Only show its size, type and ETag.")] = False,
) -> None:
    """Download one file, or a range of its bytes."""
    if head:
        remote.show(remote.client.head_file(workspace, path, version=version, at=moment(at, "--at")))
        return
    if stop is not None and not 0 <= (start or 0) < stop:
        raise typer.BadParameter("with --stop, it must be at least 0 and less than that.", param_hint="--start")
    with _delivered(remote, output) as file:
        remote.client.get_file(
            workspace, path, version=version, at=moment(at, "--at"), start=start, stop=stop, into=file
        )


@remote_command
def archive(
    remote: Remote,
    workspace: str,
    output: Output = None,
    prefix: Annotated[str | None, typer.Option(help="Only this folder. Its files keep their whole paths.")] = None,
    format: Annotated[
        Literal["tar.gz", "zip"] | None, typer.Option(help="By default zip if --output ends in .zip, else tar.gz.")
    ] = None,
    at: At = None,
) -> None:
    """Download a workspace or a folder, as it is at one moment, as one archive."""
    if format is None and output and output.suffix.lower() == ".zip":
        format = "zip"
    with _delivered(remote, output) as file:
        remote.client.export_archive(workspace, file, prefix=prefix, format=format, at=moment(at, "--at"))


@remote_command
def link(
    remote: Remote,
    workspace: str,
    path: str,
    put: Annotated[bool, typer.Option("--put", help="A link to upload with, and not to download.")] = False,
    seconds: Annotated[float | None, typer.Option(help="How long it lasts. By default, an hour.")] = None,
    version: Version = None,
) -> None:
    """Print a URL with which anyone can download one file, or upload it, with no key."""
    method: Literal["GET", "PUT"] = "PUT" if put else "GET"
    made = remote.client.create_link(workspace, path, method=method, ttl_seconds=seconds, version=version)
    if remote.as_json:
        show_json(made)
    else:
        typer.echo(made["url"])
        warn(f"It expires at {local_time(made['expires_at'])}.")


@contextmanager
def _delivered(remote: Remote, output: Path | None) -> Iterator[IO[bytes]]:
    """Nothing is written until the download is whole, so one that fails leaves an existing file as it was."""
    if output is None and (remote.as_json or sys.stdout.isatty()):
        raise typer.BadParameter("name a file for the bytes, or pipe them without --json.", param_hint="--output")
    with tempfile.TemporaryFile() as download:
        yield download
        size = download.tell()
        download.seek(0)
        if output is None:
            shutil.copyfileobj(download, sys.stdout.buffer)
            sys.stdout.flush()
            return
        with output.open("wb") as file:
            shutil.copyfileobj(download, file)
    remote.show({"written": str(output), "size": size})
