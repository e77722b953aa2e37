"""`toolkeep tenants export` and `import`."""

import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Annotated, Any, Literal, cast

import typer
from rich.filesize import decimal

from toolkeep.cli.audit import destination
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import counted, local_time, progress_bar, say, show_json, warn
from toolkeep.client import Unreachable
from toolkeep.client.types import ImportedTenant


class _Metered:
    """A file that reports how far it has been read or written."""

    def __init__(self, file: IO[bytes], report: Callable[[int], None]) -> None:
        self._file = file
        self._report = report
        self._done = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def seek(self, offset: int) -> None:
        """Only to start again."""
        self._file.seek(offset)
        self._done = 0

    def read(self, size: int) -> bytes:
        self._advance(len(data := self._file.read(size)))
        return data

    def write(self, data: bytes) -> None:
        self._advance(self._file.write(data))

    def _advance(self, size: int) -> None:
        self._done += size
        self._report(self._done)


@remote_command
def export_tenant(
    remote: Remote,
    id: str,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, allow_dash=True, help="A file, or - for standard output.")
    ],
) -> None:
    """Write a tenant whole to a file, for `tenants import`. The tenant goes on working."""
    to_stdout = str(output) == "-"
    if to_stdout and sys.stdout.isatty():
        raise typer.BadParameter("an export is not for a terminal. Name a file.", param_hint="--output")
    os.umask(0o077)  # It holds all the tenant's files, unmasked.
    # A pipe gets it as it comes. An import refuses one that was cut short.
    with nullcontext(sys.stdout.buffer) if to_stdout else destination(output, "--output") as file:
        with progress_bar() as bar:
            task = bar.add_task(f"Exporting {id}", total=None)
            metered = _Metered(file, lambda done: bar.update(task, completed=done))
            try:
                remote.client.export_tenant(id, cast(IO[bytes], metered))
            except Unreachable:
                if bar.tasks[0].completed:
                    warn("The export broke off. The service's log has the cause, and `toolkeep check` finds damage.")
                raise
        file.flush()
        if not to_stdout and Path(str(file.name)).is_file():
            os.fsync(file.fileno())  # The tenant may be deleted next.
    size = int(bar.tasks[0].completed)
    if remote.as_json and not to_stdout:
        show_json({"id": id, "file": str(output), "bytes": size})
    elif not to_stdout:
        say(f"Exported {id} to {output}: {decimal(size)}.")


@remote_command
def import_tenant(
    remote: Remote,
    file: Annotated[Path, typer.Argument(help="An export, or - for standard input.", dir_okay=False, allow_dash=True)],
    backend: Annotated[
        Literal["postgres", "s3"] | None, typer.Option(help="For all workspaces. By default each keeps its own.")
    ] = None,
    public_key: Annotated[
        str | None, typer.Option(help="Refuse a file that this key, from `audit public-key`, did not sign.")
    ] = None,
) -> None:
    """Create a tenant from its export, whole or not at all."""
    with nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb") as stream, progress_bar() as bar:
        task = bar.add_task("Importing", total=os.fstat(stream.fileno()).st_size or None)
        metered = _Metered(stream, lambda done: bar.update(task, completed=done))
        imported = remote.client.import_tenant(cast(IO[bytes], metered), backend=backend, public_key=public_key)
    if remote.as_json:
        show_json(imported)
    else:
        _explain(imported)
    if (log := imported["log"]) is None:
        warn("The tenant is imported, but its log has not been checked. Run `toolkeep audit verify`.")
    elif problem := log["problem"]:
        warn(f"The tenant is imported, but its log does not verify: {problem['message']}")


def _explain(imported: ImportedTenant) -> None:
    counts = [counted(imported["workspaces"], "workspace"), counted(imported["files"], "file")]
    counts += [counted(imported["audit_rows"], "audit row"), f"{decimal(imported['content_bytes'])} of content"]
    say(f"Imported {imported['id']} as it was at {local_time(imported['exported_at'])}: {', '.join(counts)}.")
    say(f"The export was signed with {imported['public_keys'][0]}.")
    if imported["log"] and imported["log"]["ok"]:
        say("Its log verifies.")
    if imported["missing_credentials"]:
        say("Credentials stayed behind. Enter these again, with `toolkeep providers update` or `webhooks update`:")
    for each in imported["missing_credentials"]:
        headers = f" ({', '.join(each['header_names'])})" if each["header_names"] else ""
        fields = ", ".join(name + headers if name == "headers" else name for name in each["fields"])
        say(f"  {each['type']} {each['id']}, at {each['url']}: {fields}")
