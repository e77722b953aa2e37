"""A client that stores marked texts and has them erased, while the faults go on."""

import itertools
import threading
import time
import uuid
from contextlib import suppress

import httpx

from tests.support.erasure import ended, objects_with, tables_with
from tests.support.postgres import tenant_id
from tests.support.spaces import file_url

_PATIENCE_SECONDS = 180
_FILES = 5


class Eraser(threading.Thread):
    """`space` is a tenant of its own, since the other checks need every payload of theirs."""

    def __init__(self, space, urls, stopping):
        super().__init__(daemon=True)
        self.space = space
        self.marks = {}
        """By the ID of the erasure that was acknowledged for each."""
        self._urls = urls
        self._stopping = stopping
        self._turns = itertools.count()
        self._failures = []

    def run(self):
        with httpx.Client(timeout=60, trust_env=False, headers=self.space.admin.headers) as self._http:
            try:
                while not self._stopping.is_set():
                    self._erase_one(uuid.uuid4().hex)
            except Exception as error:
                self._failures.append(f"erasing: {error!r}")

    def problems(self, replica, database, s3):
        space = self.space.via(replica)
        yield from self._failures
        if not self.marks:
            yield "no erasure was acknowledged"
        for erasure_id, mark in self.marks.items():
            erasure = ended(space, erasure_id, _PATIENCE_SECONDS)
            if (erasure["status"], erasure["counts"]["versions"]) != ("done", _FILES):
                yield f"an erasure ended as {erasure}"
            in_bucket = objects_with(s3.client, s3.bucket, mark, f"{tenant_id(database, space)}/")
            yield from (f"an erased text is still in {place}" for place in (*tables_with(database, mark), *in_bucket))

    def _erase_one(self, mark):
        for number, content in itertools.product(range(_FILES), (mark, "later")):
            self._send("PUT", file_url(f"{number}.md"), content=f"{number} {content}")
        erasure = self._send("POST", "/v1/erasures", json={"text": mark})
        self.marks[erasure["id"]] = mark
        while not self._stopping.wait(0.5) and erasure["status"] == "running":
            erasure = self._send("GET", f"/v1/erasures/{erasure['id']}")

    def _send(self, method, route, **body):
        """Again after each setback, to the other replica."""
        once, deadline = {"Idempotency-Key": uuid.uuid4().hex}, time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                response = self._http.request(method, self._urls[next(self._turns) % 2] + route, headers=once, **body)
                if response.status_code not in (429, 503):
                    return response.raise_for_status().json()
            time.sleep(0.05)
        raise AssertionError(f"{method} {route} was not served in {_PATIENCE_SECONDS} s")
