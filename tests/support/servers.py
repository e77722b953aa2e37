"""Toolkeep as a process of its own, or on a thread when a test supplies tools."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx
import uvicorn

from tests.support.waiting import eventually
from toolkeep.server import Settings, create_app

ADMIN_TOKEN = "admin-token-for-tests"
SECRETS = {"TOOLKEEP_ADMIN_TOKEN": ADMIN_TOKEN, "TOOLKEEP_SECRET_KEY": "a-secret-key-for-tests-only-0123456789"}


def clean_environment():
    """Nothing of the developer's own settings for Toolkeep, its stores, model providers or tracing."""
    own = (
        "TOOLKEEP_",
        "AWS_",
        "PG",
        "OPENAI_",
        "ANTHROPIC_",
        "GOOGLE_",
        "GEMINI_",
        "LANGSMITH_",
        "LANGCHAIN_",
        "OTEL_",
    )
    return {name: value for name, value in os.environ.items() if not name.startswith(own)} | {"no_proxy": "127.0.0.1"}


class Server:
    def __init__(self, url, admin_token=ADMIN_TOKEN):
        self.url = url
        self.admin_token = admin_token
        limits = httpx.Limits(max_keepalive_connections=32)
        self.http = httpx.Client(base_url=url, timeout=120, trust_env=False, limits=limits)


class ServerProcess(Server):
    def __init__(self, environment, *arguments, command=(sys.executable, "-m", "toolkeep")):
        self._output = tempfile.TemporaryDirectory()
        self._log = Path(self._output.name, "log")
        self._admin_token = environment.get("TOOLKEEP_ADMIN_TOKEN")
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", "0", *map(str, arguments)],
                env=clean_environment() | {name: str(value) for name, value in environment.items()},
                cwd=self._output.name,
                stdout=log,
                stderr=log,
            )

    @property
    def output(self):
        return self._log.read_text()

    def __enter__(self):
        try:
            url = eventually(self._announced_url, 180)
            token_file = re.search(r"The admin token is in (.+)", self.output)[1]
            super().__init__(url, self._admin_token or Path(token_file).read_text().strip())
            assert self.http.get("/readyz").status_code == 200
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        self.process.wait(60)
        self._output.cleanup()

    def _announced_url(self):
        assert self.process.poll() is None, self.output
        found = re.search(r"listening on (http://\S+).*\nThe admin token is in .*\n", self.output)
        return found and found[1]


@contextmanager
def server_thread(database_url, registry, **settings):
    secrets = {name.removeprefix("TOOLKEEP_").lower(): value for name, value in SECRETS.items()}
    app = create_app(Settings(database_url=database_url, **secrets | settings), registry)
    runner = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_keep_alive=75))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=runner.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            eventually(lambda: runner.started)
            server = Server(f"http://127.0.0.1:{listener.getsockname()[1]}")
            with server.http:
                yield server
        finally:
            runner.should_exit = True
            thread.join(30)
