"""The start of the runner's process. It gives up root and enters namespaces of its own before it serves.

There it may mount a small file system for each call, and read whatever a script made unreadable. It is also the first
process of its PID namespace, so the kernel ends every script when it ends. Its parent stays behind to clean up.
"""

import fcntl
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import orjson
import uvloop

from toolkeep.sandbox.programs import USER_ID
from toolkeep.sandbox.runner import linux
from toolkeep.sandbox.runner.abandoned import PREFIX, UNPRIVILEGED_ID, remove_abandoned
from toolkeep.sandbox.runner.folders import Folders
from toolkeep.sandbox.runner.script import BLOCKED
from toolkeep.sandbox.runner.server import Server

_MOUNTS = Path("/dev/shm")
"""Any folder would do that every system has. What the runner mounts over it, only the runner sees."""


def main() -> None:
    with open(0, "rb", buffering=0, closefd=False) as parent:  # Unbuffered, since what follows is for the server.
        setup = orjson.loads(parent.readline())
    listener = socket.socket(fileno=setup["listener"])
    # A path may be a thousand folders deep, and `shutil` takes a call and a descriptor for each.
    sys.setrecursionlimit(10_000)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):  # Scripts would inherit an ignored one.
        signal.signal(number, signal.SIG_DFL)
    obstacle = _isolate(Path(setup["parent_folder"]), listener)
    folders = Folders(_MOUNTS / "views", setup["cache_bytes"])
    server = Server(setup["token"], Path(setup["root"]), _MOUNTS, folders, setup["slots"], obstacle)
    uvloop.run(server.serve(listener))


def _isolate(parent: Path, listener: socket.socket) -> str | None:
    """Returns what keeps scripts from running, with the remedy."""
    try:
        remove_abandoned(parent)
        own = _enter_new_folder(parent)
    except OSError as error:
        return f"Its runner cannot make a folder ({error.strerror}). The operator can set TOOLKEEP_SANDBOX_DIR."
    try:
        _give_up_root()
    except OSError as error:
        _remove(own)
        return f"Its runner cannot give up root ({error.strerror}). The operator can start it as an ordinary user."
    try:
        Path("views").mkdir()
        _enter_namespaces()
    except OSError as error:
        _remove(own)
        return BLOCKED.format(error.strerror)
    if pid := os.fork():
        listener.close()
        signal.signal(signal.SIGTERM, lambda *_: os.kill(pid, signal.SIGKILL))
        status = os.waitpid(pid, 0)[1]
        _remove(own)
        os._exit(bool(status))
    linux.prctl(linux.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    try:
        linux.mount("proc", "/proc", "proc", linux.NO_SUID | linux.NO_DEVICES | linux.NO_EXEC)
        linux.mount("tmpfs", str(_MOUNTS), "tmpfs", linux.NO_SUID | linux.NO_DEVICES, "mode=700")
        (_MOUNTS / "views").mkdir()
        linux.mount("views", str(_MOUNTS / "views"), "", linux.BIND)
    except OSError as error:
        return BLOCKED.format(error.strerror)
    try:
        os.setxattr(_MOUNTS, "user.trial", b"")  # An overlay marks replaced folders in this way.
    except OSError:
        return "It needs Linux 6.6 or later. The operator can upgrade, or set TOOLKEEP_SANDBOX_URL."
    return None


def _enter_new_folder(parent: Path) -> Path:
    """As the working folder, it stays in reach of the unprivileged user even if the folders above are not."""
    parent.mkdir(parents=True, exist_ok=True)
    own = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
    # The lock lasts as long as the runner. systemd's cleaning of old temporary files respects it too.
    fcntl.flock(os.open(own, os.O_RDONLY), fcntl.LOCK_EX)
    os.chdir(own)
    return own


def _give_up_root() -> None:
    if os.geteuid() == 0:
        os.chown(".", UNPRIVILEGED_ID, UNPRIVILEGED_ID)
        os.setgroups([])
        os.setgid(UNPRIVILEGED_ID)
        os.setuid(UNPRIVILEGED_ID)
        linux.prctl(linux.SET_DUMPABLE, 1)  # Or else its files in /proc stay root's.


def _enter_namespaces() -> None:
    user, group = os.geteuid(), os.getegid()
    linux.unshare(linux.NEW_USERS | linux.NEW_MOUNTS | linux.NEW_PIDS | linux.NEW_NETWORK)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{USER_ID} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{USER_ID} {group} 1")


def _remove(own: Path) -> None:
    shutil.rmtree("views", ignore_errors=True)
    with suppress(OSError):
        own.rmdir()
