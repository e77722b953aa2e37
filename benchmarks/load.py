"""Load from wrk, which leaves nearly all of the processor to the server."""

import json
import shutil
import signal
import subprocess
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path

from benchmarks import note
from tests.support.spaces import Space, as_calls, file_url

CONNECTIONS = 32
EACH_ITS_OWN = "/v1/workspaces/w{N}"
EDIT = note.edit("{OLD}", "{NEW}")
EDITED = '"op":"modify"'


@dataclass(frozen=True)
class Outcome:
    milliseconds: list[float]
    per_second: float


class Load:
    """Each connection sends the calls as one batch, over and over, each time in a new turn."""

    def __init__(self, url, headers, calls, *, workspace=EACH_ITS_OWN, connections=CONNECTIONS, expect=""):
        if not shutil.which("wrk"):
            raise SystemExit("This needs wrk. On Debian: apt-get install wrk")
        self._id = uuid.uuid4().hex[:12]
        body = json.dumps({"session_id": "s{N}", "turn_id": "{NEW}", "calls": as_calls(*calls)})
        headers = headers | {"Content-Type": "application/json"}
        self._arguments = [
            *(f"--threads={connections}", f"--connections={connections}", "--timeout=120s"),
            *(f"--header={name}: {value}" for name, value in headers.items()),
            *(
                f"--script={Path(__file__).with_suffix('.lua')}",
                url,
                "--",
                self._id,
                f"{workspace}/calls",
                body,
                expect,
            ),
        ]

    def first_mark(self, connection):
        """What `{OLD}` is in a connection's first request."""
        return f"{self._id}{connection:04}{0:08}"

    def run(self, seconds):
        self._start(seconds)
        return self._finish()

    def __enter__(self):
        """Runs in the background. Afterwards, `outcome` is set."""
        self._start(120)
        return self

    def __exit__(self, *_):
        self._process.send_signal(signal.SIGINT)
        self.outcome = self._finish()

    def _start(self, seconds):
        self._output = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self._process = subprocess.Popen(["wrk", f"--duration={seconds}s", *self._arguments], stdout=self._output)

    def _finish(self):
        status = self._process.wait()
        with self._output as output:
            output.seek(0)
            lines = output.readlines()
        failures = [line for line in lines if line.startswith("failed")]
        spans = [tuple(map(float, line.split()[1:])) for line in lines if line.startswith("ok ")]
        if status or failures or not spans:
            raise SystemExit(f"Not every request succeeded:\n{''.join((failures or lines)[:5])}")
        sent, answered = zip(*spans, strict=True)
        return Outcome([(end - start) * 1000 for start, end in spans], len(spans) / (max(answered) - min(sent)))


class Workspaces:
    """A tenant with a workspace for each connection, each holding the note."""

    def __init__(self, server):
        self._space = Space(server)
        for number in range(CONNECTIONS):
            self._space.operator.ok("POST", f"{self._space.home}/workspaces", {"name": f"w{number}"})

    def run(self, seconds, calls, expect):
        load = Load(self._space.agent.server.url, self._space.agent.headers, calls, expect=expect)
        for number in range(CONNECTIONS):
            url = file_url(note.PATH, EACH_ITS_OWN.format(N=number))
            self._space.admin.ok("PUT", url, note.text(load.first_mark(number)).encode())
        return load.run(seconds)
