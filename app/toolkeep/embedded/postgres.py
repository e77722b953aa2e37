"""Runs a private Postgres for as long as this process lives."""

import ctypes
import fcntl
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Self
from urllib.parse import quote

import structlog

from toolkeep.core.errors import SetupError
from toolkeep.embedded.account import Account
from toolkeep.embedded.programs import find_postgres

_USER = "toolkeep"
_SOCKET = ".s.PGSQL.5432"
_PLAIN_SHORT_PATH = re.compile(r"[\w/.@+-]{1,85}", re.ASCII)  # A socket's whole path ends at about 100 bytes.
_PR_SET_PDEATHSIG = 1
_FAST_SHUTDOWN = signal.SIGINT
_PATIENCE_SECONDS = 60

log = structlog.get_logger()


class EmbeddedPostgres:
    """Listens only on a Unix socket, in a folder that only its owner can enter. It is restarted if it dies."""

    def __init__(
        self, folder: Path, *, bin_dir: Path | None = None, programs_dir: Path | None = None, connections: int = 100
    ) -> None:
        self._folder = folder
        self._data = folder / "data"
        self._log = folder / "log"
        self._account = Account.for_postgres()
        self._find_programs = partial(find_postgres, self._account, bin_dir=bin_dir, programs_dir=programs_dir)
        self._connections = max(connections, 100)
        self._stopping = threading.Event()
        self._spawning = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._has_been_ready = False
        self._failure: Exception | None = None

    @property
    def url(self) -> str:
        return f"postgresql://{_USER}@/postgres?host={quote(str(self._sockets))}&port=5432"

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._folder.mkdir(0o700, exist_ok=True)
            version = self._data / "PG_VERSION"
            self._programs = self._find_programs(int(version.read_text()) if version.exists() else None)
            if not version.exists():
                self._create_cluster()
            self._sockets = self._folder / "run"
            if not _PLAIN_SHORT_PATH.fullmatch(str(self._sockets)):
                self._sockets = (
                    Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="toolkeep-", dir="/tmp"))) / "run"
                )
            self._account.make_folder(self._sockets)
            self._stopping.clear()
            self._has_been_ready = False
            supervisor = threading.Thread(target=self._supervise, name="postgres", daemon=True)
            supervisor.start()
            stack.callback(self._stop, supervisor)
            self._wait_until_ready(supervisor)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _create_cluster(self) -> None:
        """Under another name until it is whole, so that an interrupted first start leaves nothing half made."""
        if self._data.exists() and any(self._data.iterdir()):
            raise SetupError(f"{self._data} has files but no PG_VERSION. Restore it from a backup, or move it away.")
        draft = self._folder / "data.new"
        shutil.rmtree(draft, ignore_errors=True)
        self._account.make_folder(draft)
        with _opened(draft) as descriptor:
            options = ["--auth=trust", "--encoding=UTF8", "--locale=C", "--data-checksums", f"--username={_USER}"]
            command = [str(self._programs / "initdb"), *options, self._account.way_to(draft, descriptor)]
            initdb = self._account.start(command, inherit=[descriptor], before=_end_with_parent())
            output = initdb.communicate()[0]
        if initdb.returncode:
            raise SetupError(f"Could not create the embedded database:\n{output.decode(errors='replace')[-1000:]}")
        draft.rename(self._data)

    def _supervise(self) -> None:
        """Starts every Postgres from this one thread, since the signal on a parent's death follows the thread."""
        while True:
            try:
                with self._spawning:
                    if self._stopping.is_set():
                        return
                    self._process = self._spawn()
                status = self._process.wait()
                self._failure = SetupError(f"The embedded Postgres stopped with status {status}:\n{self._log_tail()}")
            except (OSError, SetupError) as error:
                self._failure = error
            if not self._has_been_ready or self._stopping.wait(1):
                return
            log.error("restarting the embedded Postgres", cause=str(self._failure))

    def _spawn(self) -> subprocess.Popen[bytes]:
        with _opened(self._data) as data, _opened(self._sockets) as sockets, self._log.open("ab") as output:
            self._take_over(data)
            settings = {
                "listen_addresses": "",
                "port": 5432,
                "unix_socket_directories": self._account.way_to(self._sockets, sockets),
                "unix_socket_permissions": "0700",
                "fsync": "on",
                "max_connections": self._connections,
            }
            command = [str(self._programs / "postgres"), "-D", self._account.way_to(self._data, data)]
            command += [f"--{name}={value}" for name, value in settings.items()]
            return self._account.start(command, output=output, inherit=[data, sockets], before=_end_with_parent())

    def _take_over(self, data: int) -> None:
        """Every Postgres process inherits a lock on the data folder, so getting it proves that none is left.

        Postgres's own lock files can then go. It would trust them whenever their process ID is in use again.
        """
        deadline = time.monotonic() + _PATIENCE_SECONDS
        asked_to_stop = False
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(data, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() > deadline:
                raise SetupError(f"An earlier Postgres is still running in {self._data}, and does not stop.")
            # Only Linux stops Postgres with a parent that was killed.
            if sys.platform != "linux" and not asked_to_stop and (lines := self._lock_file()):
                asked_to_stop = True
                with suppress(ProcessLookupError):
                    os.kill(int(lines[0]), _FAST_SHUTDOWN)
            time.sleep(0.05)
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        (self._sockets / f"{_SOCKET}.lock").unlink(missing_ok=True)

    def _wait_until_ready(self, supervisor: threading.Thread) -> None:
        """Recovery after a crash takes as long as it takes."""
        while not ((lines := self._lock_file())[:1] == [str(self.pid)] and lines[-1].strip() == "ready"):
            supervisor.join(0.02)
            if not supervisor.is_alive():
                raise SetupError(str(self._failure))
        self._has_been_ready = True

    def _stop(self, supervisor: threading.Thread) -> None:
        self._stopping.set()
        for how in (_FAST_SHUTDOWN, signal.SIGQUIT):
            with self._spawning:
                if self._process:
                    self._process.send_signal(how)
            supervisor.join(_PATIENCE_SECONDS)

    def _lock_file(self) -> list[str]:
        try:
            return (self._data / "postmaster.pid").read_text(errors="replace").splitlines()
        except FileNotFoundError:
            return []

    def _log_tail(self) -> str:
        with self._log.open("rb") as file:
            file.seek(max(0, self._log.stat().st_size - 1000))
            return file.read().decode(errors="replace")


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _end_with_parent() -> Callable[[], object] | None:
    if sys.platform != "linux":
        return None
    return partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(_FAST_SHUTDOWN))
