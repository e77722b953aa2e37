"""Clients that behave as the API asks hosts to, and note what they were told."""

import itertools
import random
import threading
import time
from collections import Counter
from dataclasses import dataclass, field

import httpx

from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, as_calls
from toolkeep.core.errors import StorageUnavailable

S3_MISSED = "object store unavailable"
SHARED = {"appended.txt": "", "edited.txt": "END\n"}
TOOLS = ["append_file", "apply_patch"]

_PATIENCE_SECONDS = 180
_SENDS_TWICE = 0.1


@dataclass
class Change:
    """Its name is its turn's ID, and is in everything that it writes."""

    name: str
    line_in: str | None = None
    files: dict[str, str | None] = field(default_factory=dict)
    """What it leaves at each path. None is a removal."""
    acknowledged: bool = False


class Client(threading.Thread):
    gives_up_share = 0.2

    def __init__(self, name, space, urls, seed, stopping):
        super().__init__(name=name, daemon=True)
        self.space = space
        self.changes = []
        self.audit_ids = set()
        self.setbacks = Counter()
        self.answered = self.replayed = 0
        self.problems = []
        self._urls = urls
        self._random = random.Random(f"{seed}-{name}")
        self._stopping = stopping
        self._turns = (f"{name}-{number:06}" for number in itertools.count())

    def steps(self):
        return [self._append, self._append, self._edit, self._edit, self._patch, self._move, self._import, self._read]

    def run(self):
        with httpx.Client(timeout=60, trust_env=False, verify=False) as self._http:
            while not self._stopping.is_set():
                try:
                    self._random.choice(self.steps())(next(self._turns))
                except Exception as error:
                    self.problems.append(f"{self.name}: {error!r}")
                    return

    def _append(self, name):
        self._change(Change(name, "appended.txt"), "append_file", path="appended.txt", content=f"{name}\n")

    def _edit(self, name):
        edit = {"path": "edited.txt", "old_string": "END", "new_string": f"{name}\nEND"}
        self._change(Change(name, "edited.txt"), "edit_file", **edit)

    def _patch(self, name):
        files = {f"{name}/{part}": f"{name} {part}\n" for part in "ab"}
        added = "".join(f"*** Add File: {path}\n+{text}" for path, text in files.items())
        self._change(Change(name, files=files), "apply_patch", input=f"*** Begin Patch\n{added}*** End Patch\n")

    def _move(self, name):
        source, destination, text = f"{name}/from", f"{name}/to", f"{name}\n"
        if self._change(Change(name, files={source: text}), "write_file", path=source, content=text):
            move = Change(next(self._turns), files={source: None, destination: text})
            self._change(move, "move_file", source=source, destination=destination)

    def _import(self, name):
        change = Change(name, files={f"{name}/{number}": f"{name} {number}\n" * 500 for number in range(3)})
        self.changes.append(change)
        archive = tar_of({path: text.encode() for path, text in change.files.items()})
        headers = {"Idempotency-Key": name, "Toolkeep-Session-Id": self.name, "Toolkeep-Turn-Id": name}
        change.acknowledged = bool(self._send("archive", self.space.admin.headers | headers, content=archive))

    def _read(self, name):
        """Whichever replica answers must show the last line that either has acknowledged."""
        last = next((each for each in reversed(self.changes) if each.line_in and each.acknowledged), None)
        if last:
            search = ("grep", {"pattern": last.name, "path": last.line_in})
            calls = as_calls(search, ("read_file", {"path": "edited.txt", "limit": 5}), ("glob", {"pattern": "*.txt"}))
            if (results := self._batch(name, calls)) and len(results[0]["data"]["matches"]) != 1:
                self.problems.append(f"{last.name} was acknowledged, and then a search gave {results[0]['data']}")

    def _change(self, change, tool, **arguments):
        self.changes.append(change)
        calls = as_calls((tool, arguments))
        change.acknowledged = bool(self._batch(change.name, calls))
        if change.acknowledged and self._random.random() < _SENDS_TWICE:
            self._batch(change.name, calls)
        return change.acknowledged

    def _batch(self, turn, calls):
        body = {"session_id": self.name, "turn_id": turn, "calls": calls}
        results = (self._send("calls", self.space.agent.headers, json=body) or {}).get("results", [])
        for result in results:
            assert result["status"] == "ok", result
            self.replayed += result["replayed"]
        return results

    def _send(self, route, headers, workspace=MAIN, method="POST", **body):
        """Sends it again after each setback. Now and then it gives up, as a host that has crashed would."""
        gives_up = self._random.random() < self.gives_up_share
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                url = f"{self._random.choice(self._urls)}{workspace}/{route}"
                response = self._http.request(method, url, headers=headers, **body)
            except httpx.ConnectError:
                setback = "connection refused"
            except httpx.TransportError:
                setback = "connection lost"
            else:
                if (setback := self._setback_in(response)) is None:
                    self.answered += 1
                    return response.json()
            self.setbacks[setback] += 1
            if gives_up:
                return None
            time.sleep(0.05)
        raise AssertionError(f"still {setback} after {_PATIENCE_SECONDS} s")

    def _setback_in(self, response):
        if response.status_code in (429, 503):
            problem = response.json()
            return _named(f"{response.status_code} {problem['code']}", problem["detail"])
        assert response.status_code == 200, response.text
        results = response.json().get("results", [])
        self.audit_ids.update(result["audit_id"] for result in results)
        errors = (result["error"] for result in results if result["error"])
        transient = (error for error in errors if error["kind"] == "transient")
        return next((_named(f"result {error['code']}", error["message"]) for error in transient), None)


def _named(setback, message):
    """S3's outage is an error result for a call and a 503 for an import, and any client may be stuck at either."""
    return S3_MISSED if message == str(StorageUnavailable("object store")) else setback
