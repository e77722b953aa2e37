"""Times one request after another, with a client that adds next to nothing to them."""

import http.client
import json
import statistics
import time
import uuid

from tests.support.spaces import MAIN, as_calls


def milliseconds(work, *args, **kwargs):
    began = time.perf_counter()
    work(*args, **kwargs)
    return (time.perf_counter() - began) * 1000


def interleaved(rounds, timers):
    """Each timer returns milliseconds. They take turns, after one round that is not counted. Returns the medians."""
    times = {name: [] for name in timers}
    for turn in range(rounds + 1):
        for name in reversed(timers) if turn % 2 else timers:
            times[name].append(timers[name]())
    return {name: statistics.median(each[1:]) for name, each in times.items()}


class Caller:
    """A workspace's agent, on one connection."""

    def __init__(self, space):
        self._connection = http.client.HTTPConnection(space.agent.server.url.removeprefix("http://"), timeout=120)
        self._headers = space.agent.headers | {"Content-Type": "application/json"}

    def time(self, *calls):
        """The milliseconds until the last byte of the answer, for a batch in a new turn. Every call must succeed."""
        body = json.dumps({"session_id": "s", "turn_id": uuid.uuid4().hex, "calls": as_calls(*calls)}).encode()
        began = time.perf_counter()
        self._connection.request("POST", f"{MAIN}/calls", body, self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        took = (time.perf_counter() - began) * 1000
        assert response.status == 200, answer
        outcomes = [(result["status"], result["replayed"]) for result in json.loads(answer)["results"]]
        assert outcomes == [("ok", False)] * len(calls), answer[:2000]
        return took
