"""Installs a program from conda-forge."""

import asyncio
import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from toolkeep.core.errors import SetupError

_COMPLETE = ".complete"


def default_programs_dir() -> Path:
    """Root's is outside its home, since the unprivileged user must be able to run what is in it."""
    if os.geteuid() == 0:
        return Path("/var/cache/toolkeep")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "toolkeep"


def is_installed(prefix: Path) -> bool:
    return (prefix / _COMPLETE).exists()


def install(spec: str, prefix: Path) -> Path:
    """Returns the `bin` folder. The work happens in a child process, which takes the solver's memory with it."""
    if not is_installed(prefix):
        print(f"Installing {spec} from conda-forge into {prefix}. This happens once.", file=sys.stderr, flush=True)
        if subprocess.run([sys.executable, "-P", "-m", __name__, spec, prefix], umask=0o022).returncode:
            raise SetupError(f"Could not install {spec} from conda-forge. The lines above have the cause.")
    return prefix / "bin"


async def _download(spec: str, prefix: Path) -> None:
    import rattler

    cache = prefix.parent / "downloads"
    gateway = rattler.Gateway(cache_dir=cache / "index")
    records = await rattler.solve(["conda-forge"], [spec], gateway, virtual_packages=rattler.VirtualPackage.detect())
    size = sum(record.size or 0 for record in records)
    print(f"Fetching {len(records)} packages, {size / 2**20:.0f} MiB...", file=sys.stderr, flush=True)
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=True)
    print("Installed.", file=sys.stderr, flush=True)


def _install_here(spec: str, prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_installed(prefix):
            shutil.rmtree(prefix, ignore_errors=True)  # What an interrupted install left.
            asyncio.run(_download(spec, prefix))
            (prefix / _COMPLETE).touch()


if __name__ == "__main__":
    try:
        _install_here(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
