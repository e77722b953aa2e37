"""`toolkeep push` and `pull`."""

import stat
import tarfile
import tempfile
from pathlib import Path
from typing import IO, Annotated

import typer

from toolkeep.archives.packing import BIT_IS_SET
from toolkeep.cli.ignoring import IgnoreRules
from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import counted, progress_bar, say, show_json, warn
from toolkeep.client import Toolkeep
from toolkeep.client.types import Imported, Skipped
from toolkeep.core.errors import SetupError

Ignore = Annotated[bool, typer.Option(help="Pass over what git ignores.")]

_LISTED_CONFLICTS = 5
_LONGEST_NAME_BYTES = 255


@remote_command
def push(
    remote: Remote,
    workspace: str,
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)] = Path(),
    ignore: Ignore = True,
) -> None:
    """Upload a folder, all or nothing. Files at the same paths are replaced, and others stay."""
    outcome = push_folder(remote.client, workspace, IgnoreRules(folder, honour=ignore))
    _report(remote, dict(outcome), f"Pushed {counted(outcome['imported'], 'file')} to {workspace}.", outcome["skipped"])


def push_folder(client: Toolkeep, workspace: str, rules: IgnoreRules) -> Imported:
    files, skipped = [], []
    for file in rules.walk():
        if file.is_file() and not file.is_symlink():
            files.append(file)
        else:
            skipped.append(Skipped(path=file.relative_to(rules.folder).as_posix(), reason="not a regular file"))
    with tempfile.TemporaryFile() as packed, progress_bar() as progress:
        packing = progress.add_task("Packing", total=sum(file.stat().st_size for file in files))
        with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=3, dereference=True) as archive:
            for file in files:
                archive.add(file, file.relative_to(rules.folder).as_posix())
                progress.advance(packing, file.stat().st_size)
        size = packed.tell()
        packed.seek(0)
        uploading = progress.wrap_file(packed, size, description="Uploading")
        outcome = client.import_archive(workspace, uploading, skip_mounted=True)
    return Imported(imported=outcome["imported"], skipped=skipped + outcome["skipped"])


@remote_command
def pull(
    remote: Remote,
    workspace: str,
    folder: Annotated[Path, typer.Argument(file_okay=False)] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Overwrite local files that differ.")] = False,
    prefix: Annotated[str | None, typer.Option(help="Only this folder. Its files keep their whole paths.")] = None,
    ignore: Ignore = True,
) -> None:
    """Download a workspace into a folder. It deletes nothing, and overwrites nothing without --force."""
    rules = IgnoreRules(folder, honour=ignore)
    with tempfile.TemporaryFile() as packed, progress_bar() as progress:
        downloading = progress.add_task("Downloading", total=None)
        remote.client.export_archive(workspace, packed, prefix=prefix)
        progress.remove_task(downloading)
        packed.seek(0)
        with tarfile.open(fileobj=packed) as archive:
            wanted, unchanged, skipped = _plan(archive, rules, force)
            writing = progress.add_task("Writing", total=sum(member.size for member in wanted))
            for member in wanted:
                target = rules.folder / member.name
                target.parent.mkdir(parents=True, exist_ok=True)
                is_new = not target.exists()
                target.write_bytes(_content(archive, member).read())  # In place, so that it keeps its permissions.
                if (mode := _mode_for(target, member, is_new=is_new)) is not None:
                    target.chmod(mode)
                progress.advance(writing, member.size)
    outcome = {"written": len(wanted), "unchanged": unchanged, "skipped": skipped}
    _report(remote, outcome, f"Pulled {counted(len(wanted), 'file')} into {folder}; {unchanged} up to date.", skipped)


def _plan(
    archive: tarfile.TarFile, rules: IgnoreRules, force: bool
) -> tuple[list[tarfile.TarInfo], int, list[Skipped]]:
    """The members to write, the number that are there already, and those passed over. It writes nothing."""
    writable, wanted, skipped, differing = [], [], [], []
    unchanged = 0
    for member in archive:
        target = rules.folder / member.name
        if any(len(name.encode()) > _LONGEST_NAME_BYTES for name in member.name.split("/")):
            skipped.append(Skipped(path=member.name, reason="a name is too long for this disk"))
        elif not member.isreg() or not _stays_inside(target, rules.folder):
            skipped.append(Skipped(path=member.name, reason="it would be written through a link"))
        else:
            writable.append((member, target))
    ignored = rules.ignored([target for _, target in writable])
    for member, target in writable:
        if target in ignored:
            skipped.append(Skipped(path=member.name, reason="ignored"))
        elif target.is_dir() or any(parent.is_file() for parent in target.parents):
            raise SetupError(f"Nothing was pulled: {member.name} is a file on one side and a folder on the other.")
        elif target.exists() and _is_up_to_date(target, archive, member):
            unchanged += 1
        else:
            wanted.append(member)
            differing += [member.name] * target.exists()
    if differing and not force:
        names = ", ".join(differing[:_LISTED_CONFLICTS]) + ", …" * (len(differing) > _LISTED_CONFLICTS)
        raise SetupError(f"Nothing was pulled: {len(differing)} local files differ ({names}). --force overwrites them.")
    return wanted, unchanged, skipped


def _is_up_to_date(target: Path, archive: tarfile.TarFile, member: tarfile.TarInfo) -> bool:
    return _mode_for(target, member, is_new=False) is None and target.read_bytes() == _content(archive, member).read()


def _mode_for(target: Path, member: tarfile.TarInfo, *, is_new: bool) -> int | None:
    """None if the local mode is right. A file that was here keeps its own bit unless the workspace has set one."""
    mode = stat.S_IMODE(target.stat().st_mode)
    if not (is_new or member.pax_headers.get("comment") == BIT_IS_SET) or not (mode ^ member.mode) & stat.S_IXUSR:
        return None
    # Whoever may read the file may run it.
    return mode | stat.S_IXUSR | (mode & 0o444) >> 2 if member.mode & stat.S_IXUSR else mode & ~0o111


def _stays_inside(target: Path, folder: Path) -> bool:
    if folder not in target.parents or ".." in target.parts:
        return False
    return not any(step.is_symlink() for step in (target, *target.parents) if folder in step.parents)


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    content = archive.extractfile(member)
    assert content is not None
    return content


def _report(remote: Remote, outcome: dict[str, object], summary: str, skipped: list[Skipped]) -> None:
    if remote.as_json:
        show_json(outcome)
        return
    for each in skipped:
        warn(f"Skipped {each['path']}: {each['reason']}.")
    say(summary)
