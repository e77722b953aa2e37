"""Load from wrk, which leaves nearly all of the processor to the server."""

import json
import shutil
import signal
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks import note
from tests.support.spaces import MAIN, Space, as_calls, file_url

CONNECTIONS = 32
EDIT = note.edit("{OLD}", "{NEW}")
EDITED = '"op":"modify"'


class Target(NamedTuple):
    """A workspace's route, and the token of a key that may call it."""

    workspace: str
    token: str


@dataclass(frozen=True)
class Outcome:
    milliseconds: list[float]
    per_second: float


class Load:
    """Each connection sends the calls as one batch, over and over, each time in a new turn.

    The targets are dealt out to the connections. If there are too few, connections share them. For another
    `route` than the calls', `calls` is the whole body.
    """

    def __init__(self, url, targets, calls, *, connections=CONNECTIONS, expect="", route="calls"):
        if not shutil.which("wrk"):
            raise SystemExit("This needs wrk. On Debian: apt-get install wrk")
        self._id, self._route = uuid.uuid4().hex[:12], route
        self._url, self._targets, self._connections, self._expect = url, targets, connections, expect
        body = {"session_id": "s{N}", "turn_id": "{NEW}", "calls": as_calls(*calls)} if route == "calls" else calls
        self._body = json.dumps(body)

    def first_mark(self, connection):
        """What `{OLD}` is in a connection's first request."""
        return f"{self._id}{connection:04}{0:08}"

    def run(self, seconds, warm_up=0):
        """The requests of the first `warm_up` seconds come on top of `seconds`, and are not counted."""
        self._start(warm_up + seconds)
        return self._finish(warm_up)

    def __enter__(self):
        """Runs in the background. Afterwards, `outcome` is set."""
        self._start(120)
        return self

    def __exit__(self, *_):
        self._process.send_signal(signal.SIGINT)
        self.outcome = self._finish()

    def _start(self, seconds):
        self._folder = tempfile.TemporaryDirectory()
        self._output, targets_file = Path(self._folder.name, "output"), Path(self._folder.name, "targets")
        with targets_file.open("w") as file:
            for number in range(max(self._connections, len(self._targets))):
                workspace, token = self._targets[number % len(self._targets)]
                print(number % self._connections, f"{workspace}/{self._route}", token, file=file)
        command = [
            *("wrk", f"--threads={self._connections}", f"--connections={self._connections}"),
            *(f"--duration={seconds}s", "--timeout=120s", f"--script={Path(__file__).with_suffix('.lua')}"),
            *(self._url, "--", self._id, targets_file, self._body, self._expect),
        ]
        with self._output.open("w") as output:
            self._process = subprocess.Popen(command, stdout=output)

    def _finish(self, warm_up=0):
        status = self._process.wait()
        with self._folder:
            lines = self._output.read_text(errors="replace").splitlines()
        failures = [line for line in lines if line.startswith("failed")]
        spans = [tuple(map(float, line.split()[1:])) for line in lines if line.startswith("ok ")]
        if status or failures or not spans:
            raise SystemExit("\n".join(["Not every request succeeded:", *(failures or lines)[:5]]))
        began = min(sent for sent, _ in spans) + warm_up
        counted = [(sent, answered) for sent, answered in spans if answered > began]
        seconds = max(answered for _, answered in counted) - began
        return Outcome([(answered - sent) * 1000 for sent, answered in counted], len(counted) / seconds)


class Workspaces:
    """Tenants with a key each, and with `each` workspaces that hold the note."""

    def __init__(self, server, *, tenants=1, each=CONNECTIONS, backend="postgres"):
        self._server, self._backend = server, backend
        with ThreadPoolExecutor(8) as pool:
            self._places = [place for made in pool.map(self._new_tenant, [each] * tenants) for place in made]

    def run(self, seconds, calls, expect, *, connections=CONNECTIONS, warm_up=0):
        """With one connection, only the first workspace is called."""
        places = self._places[:1] if connections == 1 else self._places
        targets = [Target(workspace, space.agent.token) for space, workspace in places]
        load = Load(self._server.url, targets, calls, connections=connections, expect=expect)
        if EDIT in calls:
            for number, (space, workspace) in enumerate(places):
                _put_note(space, workspace, load.first_mark(number))
        return load.run(seconds, warm_up)

    def _new_tenant(self, workspace_count):
        space, workspaces = Space(self._server, self._backend), [MAIN]
        for number in range(1, workspace_count):
            space.operator.ok("POST", f"{space.home}/workspaces", {"name": f"w{number}", "backend": self._backend})
            workspaces.append(f"/v1/workspaces/w{number}")
        for workspace in workspaces:
            _put_note(space, workspace, note.new_mark())
        return [(space, workspace) for workspace in workspaces]


def _put_note(space, workspace, mark):
    space.admin.ok("PUT", file_url(note.PATH, workspace), note.text(mark).encode())
