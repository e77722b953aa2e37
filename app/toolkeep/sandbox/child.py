"""Starts a runner as a child process."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import orjson

from toolkeep.sandbox.options import SandboxOptions
from toolkeep.sandbox.programs import root_folder

NEEDS_LINUX = "It needs Linux. The operator can run `toolkeep sandbox serve` there, and set TOOLKEEP_SANDBOX_URL."
_START = "import sys; sys.path[:] = sys.argv[1:]; from toolkeep.sandbox.runner.main import main; main()"


def parent_folder(options: SandboxOptions) -> Path:
    """Where each runner makes a folder of its own."""
    return Path(os.path.realpath(options.sandbox_dir or tempfile.gettempdir()))


class Child:
    """It has an empty environment, and ends when its standard input closes, which happens however this process ends."""

    def __init__(self, options: SandboxOptions, listener: socket.socket, token: str) -> None:
        setup = {
            "listener": listener.fileno(),
            "token": token,
            "root": str(root_folder(options)),
            "parent_folder": str(parent_folder(options)),
            "cache_bytes": options.sandbox_cache_bytes,
            "slots": options.script_workers,
        }
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-X", "utf8", "-c", _START, *map(os.path.abspath, sys.path)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env={},
            cwd="/",
            umask=0o022,
            start_new_session=True,  # Scripts must not reach a terminal, nor Ctrl-C end them while the service drains.
        )
        # Linux may share the processors out by session first. A priority then counts only within its session.
        with suppress(OSError):
            Path(f"/proc/{self.process.pid}/autogroup").write_text("10")
        self._tell(orjson.dumps(setup) + b"\n")

    def drain(self) -> None:
        """The runner takes no more calls, and ends after the last."""
        self._tell(b"\n")

    def stop(self) -> None:
        """Returns once the runner has ended its scripts and removed its folders."""
        assert self.process.stdin
        self.process.stdin.close()
        self.process.wait()

    def _tell(self, line: bytes) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError):
            self.process.stdin.write(line)


def private_listener() -> tuple[socket.socket, int]:
    """A Unix socket with no name left on disk, and the descriptor through which only this process can reach it."""
    listener = socket.socket(socket.AF_UNIX)
    with tempfile.TemporaryDirectory() as folder:
        parent = os.open(folder, os.O_PATH)
        try:
            listener.bind(f"/proc/self/fd/{parent}/socket")  # The folder's own path may be too long for a socket.
            listener.listen(1024)
            return listener, os.open("socket", os.O_PATH, dir_fd=parent)
        finally:
            os.close(parent)
