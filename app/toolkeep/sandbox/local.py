"""The runner that a service starts for itself, and the install of its programs."""

import asyncio
import os
import secrets
import socket
import sys
import tempfile
import threading
import time

import httpx
import structlog

from toolkeep import conda
from toolkeep.sandbox import programs
from toolkeep.sandbox.child import NEEDS_LINUX, Child, private_listener
from toolkeep.sandbox.messages import NO_PROGRAMS, unavailable
from toolkeep.sandbox.options import SandboxOptions

log = structlog.get_logger()

_PAUSE_AFTER_FAILURE_SECONDS = 60
_NOT_INSTALLED = "Its programs could not be installed. The operator can run `toolkeep sandbox prepare` to see why."


class Installer:
    """Installs the programs in the background."""

    def __init__(self, options: SandboxOptions) -> None:
        self._options = options
        self._root = programs.root_folder(options)
        self._thread: threading.Thread | None = None
        self._failure, self._next_try = "", 0.0
        self._stopped = threading.Event()

    def ensure(self) -> str | None:
        """Returns why the programs are not there yet, or None if they are."""
        if sys.platform != "linux":
            return NEEDS_LINUX
        if conda.is_installed(self._root):
            return None
        if time.monotonic() >= self._next_try and not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._install, daemon=True)
            self._thread.start()
        return self._failure or (
            "Its programs are being installed, so try again in a few minutes. "
            "The operator can install them beforehand with `toolkeep sandbox prepare`."
        )

    def stop(self) -> None:
        self._stopped.set()
        if self._thread:
            self._thread.join()

    def _install(self) -> None:
        if obstacle := _obstacle(self._options):
            self._fail(obstacle, obstacle)
            return
        self._failure = ""
        log.info("sandbox_install_started", folder=str(self._root))
        with tempfile.TemporaryFile() as output:
            process = programs.start_install(self._options, output)
            while process.poll() is None:
                if self._stopped.wait(0.2):
                    process.kill()
                    process.wait()
                    return
            if process.returncode:
                output.seek(0)
                self._fail(_NOT_INSTALLED, output.read()[-2000:].decode(errors="replace"))
            else:
                log.info("sandbox_installed")

    def _fail(self, for_callers: str, cause: str) -> None:
        self._failure, self._next_try = for_callers, time.monotonic() + _PAUSE_AFTER_FAILURE_SECONDS
        log.warning("sandbox_install_failed", cause=cause)


def _obstacle(options: SandboxOptions) -> str | None:
    """What a runner says would stop scripts even with the programs, which are then not worth their download."""
    listener, address = private_listener()
    with listener:
        child = Child(options, listener, secrets.token_urlsafe())
    try:
        with httpx.Client(transport=httpx.HTTPTransport(uds=f"/proc/self/fd/{address}"), timeout=60) as http:
            answer = http.get("http://runner/readyz")
        return None if answer.is_success or answer.text.strip() == NO_PROGRAMS else answer.text.strip()
    except httpx.HTTPError:
        return "Its runner does not start. The operator finds the cause in the service's log."
    finally:
        os.close(address)
        child.stop()


class LocalRunner:
    def __init__(self, options: SandboxOptions) -> None:
        self.token = secrets.token_urlsafe()
        self.installer = Installer(options)
        self._options = options
        self._child: Child | None = None
        self._address = -1

    @property
    def has_started(self) -> bool:
        return self._child is not None

    def connect(self) -> socket.socket:
        """Starts the runner if there is none, or if it has died."""
        if missing := self.installer.ensure():
            raise unavailable(missing)
        if self._child:
            try:
                return self._connect()
            except ConnectionRefusedError:
                threading.Thread(target=self._forget().stop, daemon=True).start()
        listener, address = private_listener()
        with listener:
            try:
                self._child, self._address = Child(self._options, listener, self.token), address
            except BaseException:
                os.close(address)
                raise
            return self._connect()

    async def close(self) -> None:
        await asyncio.to_thread(self.installer.stop)
        if self._child:
            await asyncio.to_thread(self._forget().stop)

    def _connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM | socket.SOCK_NONBLOCK)
        try:
            connection.connect(f"/proc/self/fd/{self._address}")
        except OSError:
            connection.close()
            raise
        return connection

    def _forget(self) -> Child:
        child, self._child = self._child, None
        assert child
        os.close(self._address)
        return child
