"""The replicas, their stores and their clients, and what is done to them."""

import os
import random
import re
import signal
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks.faults.checks import discrepancies, event_discrepancies, failed_commands, usage_discrepancies
from benchmarks.faults.erasing import Eraser
from benchmarks.faults.load import S3_MISSED, SHARED, TOOLS, Client
from benchmarks.faults.merging import Merger
from benchmarks.faults.moving import Exports, move_discrepancies
from tests.support.postgres import sql
from tests.support.receivers import Receiver
from tests.support.relay import Relay
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import Space
from tests.support.upstreams import Site
from tests.support.waiting import eventually
from toolkeep.embedded.postgres import EmbeddedPostgres

_PATIENCE_SECONDS = 120
# The collector runs all the while, with next to no grace, so that it races the calls.
_SETTINGS = {
    "TOOLKEEP_EGRESS_ALLOW": "127.0.0.1/32",
    "TOOLKEEP_S3_TIMEOUT_SECONDS": 1,
    "TOOLKEEP_CLEANUP_INTERVAL_SECONDS": 2,
    "TOOLKEEP_BLOB_GRACE_SECONDS": 2,
}
# Usage is counted in every round, since each tenant seems to have waited long for it.
_USAGE_IS_ALWAYS_DUE = """
    DO $$ BEGIN
        UPDATE tenants SET created_at = '2000-01-01Z';
        CREATE FUNCTION stay_due() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.caught_up_at = NULL; RETURN NEW; END';
        CREATE TRIGGER stay_due BEFORE UPDATE ON audit_usage_progress FOR EACH ROW EXECUTE FUNCTION stay_due();
    END $$
"""
# A store that fails in the middle of an export leaves only one way to tell the client.
_EXPORT_CUT_OFF = re.compile(r"response cut short.*StorageUnavailable|returned without completing response")
_OF_REPLICA = ({}, {"TOOLKEEP_BLOB_CACHE_BYTES": 0})


class Trial:
    """The seed fixes the order of the faults and each client's choices, though not how they interleave."""

    def __init__(self, s3, seed, clients_per_backend):
        self.faults = Counter()
        self._s3 = s3
        self._seed = seed
        self._clients_per_backend = clients_per_backend
        self._stopping = threading.Event()
        self._logs = []

    def __enter__(self):
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))  # Short, so the socket stays put.
            self._postgres = stack.enter_context(EmbeddedPostgres(Path(folder, "postgres")))
            self.database = self._postgres.url
            self._relay = stack.enter_context(Relay(self._s3.port))
            site = stack.enter_context(Site())
            self.replicas = []
            stack.callback(lambda: [replica.__exit__() for replica in self.replicas])
            self.replicas.extend(self._start_replica(number) for number in range(2))
            self._urls = [replica.url for replica in self.replicas]
            self._spaces = {
                name: Space(self.replicas[0], name, SHARED, extra_tools=TOOLS) for name in ("postgres", "s3")
            }
            sql(self.database, _USAGE_IS_ALWAYS_DUE)
            self.receivers = {name: Receiver(space, site) for name, space in self._spaces.items()}
            self.clients = [
                Client(f"{backend}{number}", space, self._urls, self._seed, self._stopping)
                for backend, space in self._spaces.items()
                for number in range(self._clients_per_backend)
            ]
            self.exports = Exports(self._spaces, self._urls, self._stopping)
            self.mergers = [
                Merger(self.replicas[0], backend, self._urls, self._seed, self._stopping) for backend in self._spaces
            ]
            self.clients += self.mergers
            self.erasers = [Eraser(Space(self.replicas[0], name), self._urls, self._stopping) for name in self._spaces]
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def run(self, seconds, *lanes):
        """Each lane is a list of faults. Lanes run side by side, each once through and then until time is up."""
        deadline = time.monotonic() + seconds
        for client in self.clients:
            client.start()
        try:
            with ThreadPoolExecutor() as pool:
                list(pool.map(lambda faults: self._inflict(faults, deadline), lanes))
        finally:
            self._stopping.set()
            for client in self.clients:
                client.join()

    @property
    def setbacks(self):
        return sum((Counter(dict(client.setbacks)) for client in self.clients), Counter())

    def space(self, backend):
        """Through the replica without a cache, so that it shows what is stored."""
        return self._spaces[backend].via(self.replicas[1])

    def discrepancies(self, backend):
        clients = [client for client in self.clients if client.space is self._spaces[backend]]
        return list(discrepancies(self.space(backend), clients, self.database))

    def event_discrepancies(self, backend, patience_seconds=_PATIENCE_SECONDS):
        return list(event_discrepancies(self.space(backend), self.receivers[backend], patience_seconds))

    def usage_discrepancies(self, backend):
        return list(usage_discrepancies(self.space(backend), self.database))

    def move_discrepancies(self):
        """For a run before which `exports` was started."""
        self.exports.join()
        spaces = {backend: self.space(backend) for backend in self._spaces}
        return list(move_discrepancies(self.exports.files, spaces, self.database, self._s3))

    def erasure_discrepancies(self):
        """For a run before which `erasers` were started."""
        for eraser in self.erasers:
            eraser.join()
        replica = self.replicas[1]
        return [
            *(problem for eraser in self.erasers for problem in eraser.problems(replica, self.database, self._s3)),
            *failed_commands(replica, [eraser.space for eraser in self.erasers]),
        ]

    def problems(self):
        logged = "".join([*self._logs, *(replica.output for replica in self.replicas)]).splitlines()
        if self.exports.outcomes["refused or cut off"]:
            logged = [line for line in logged if not _EXPORT_CUT_OFF.search(line)]
        return [
            *(problem for client in self.clients for problem in client.problems),
            *(problem for backend in self._spaces for problem in self.discrepancies(backend)),
            *(problem for backend in self._spaces for problem in self.event_discrepancies(backend)),
            *(problem for backend in self._spaces for problem in self.usage_discrepancies(backend)),
            *(problem for merger in self.mergers for problem in merger.discrepancies(self.replicas[1])),
            *failed_commands(self.replicas[1], self._spaces.values()),
            *(line for line in logged if '"level": "error"' in line),
        ]

    def kill_a_replica(self):
        number = self.faults["kill_a_replica"] % 2
        killed = self.replicas[number]
        killed.process.kill()
        self.replicas[number] = self._start_replica(number)
        self._urls[number] = self.replicas[number].url
        self._logs.append(killed.output)
        killed.__exit__()

    def restart_postgres(self):
        before = self.setbacks["503 storage_unavailable"]
        self._postgres.__exit__()
        try:
            self._until(lambda: self.setbacks["503 storage_unavailable"] > before)
        finally:
            self._postgres.__enter__()

    def kill_postgres(self):
        os.kill(self._postgres.pid, signal.SIGKILL)
        self.restart_postgres()

    def cut_off_s3(self):
        self._with_relay("down")

    def stall_s3(self):
        self._with_relay("stalled")

    def freeze_s3(self):
        with self._s3.frozen():
            self._until_s3_is_missed()

    def restart_s3(self):
        with self._s3.stopped():
            self._until_s3_is_missed()

    def _with_relay(self, mode):
        self._relay.mode = mode
        try:
            self._until_s3_is_missed()
        finally:
            self._relay.mode = "open"

    def _until_s3_is_missed(self):
        before = self.setbacks[S3_MISSED]
        self._until(lambda: self.setbacks[S3_MISSED] > before)

    def _inflict(self, faults, deadline):
        choices = random.Random(self._seed)
        self._until_all_are_served()
        first_round = True
        while first_round or time.monotonic() < deadline:
            for fault in choices.sample(faults, len(faults)):
                if first_round or time.monotonic() < deadline:
                    time.sleep(choices.uniform(0, 0.5))
                    fault(self)
                    self.faults[fault.__name__] += 1
                    self._until_all_are_served()
            first_round = False

    def _until_all_are_served(self):
        before = [client.answered for client in self.clients]
        self._until(
            lambda: all(client.answered > count + 2 for client, count in zip(self.clients, before, strict=True))
        )

    def _until(self, condition):
        """A client that has met a problem has stopped, and `problems` says why."""
        eventually(lambda: condition() or not all(client.is_alive() for client in self.clients), _PATIENCE_SECONDS)

    def _start_replica(self, number):
        stores = self._s3.environment(self._relay.port) | {"TOOLKEEP_DATABASE_URL": self.database}
        return ServerProcess(SECRETS | _SETTINGS | stores | _OF_REPLICA[number]).__enter__()


PROCESS_FAULTS = [Trial.kill_a_replica, Trial.restart_postgres, Trial.kill_postgres]
NETWORK_FAULTS = [Trial.cut_off_s3, Trial.stall_s3]
S3_FAULTS = [Trial.freeze_s3, Trial.restart_s3]
