"""Exports taken in the midst of the faults, and their import into a service that is killed while it reads them."""

import threading
from collections import Counter
from contextlib import ExitStack, suppress

import httpx

from tests.support.moving import IMPORTS, Installation, at, half_sent, traces
from tests.support.postgres import sql, tenant_id
from tests.support.servers import ADMIN_TOKEN, ServerProcess
from tests.support.waiting import eventually


class Exports(threading.Thread):
    """Exports each space again and again, and keeps the latest file that arrived without an error."""

    def __init__(self, spaces, urls, stopping):
        super().__init__()
        self._spaces, self._urls, self._stopping = spaces, urls, stopping
        self.files, self.outcomes = {}, Counter()

    def run(self):
        with httpx.Client(headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}, timeout=60, trust_env=False) as http:
            while not self._stopping.wait(1):
                for number, (backend, space) in enumerate(self._spaces.items()):
                    try:
                        response = http.get(f"{self._urls[number % 2]}{space.home}/export").raise_for_status()
                        self.files[backend] = response.content
                        self.outcomes["whole"] += 1
                    except httpx.HTTPError:
                        self.outcomes["refused or cut off"] += 1


def move_discrepancies(files, spaces, database, s3):
    """`files` and `spaces` are by backend."""
    yield from (f"no export on {backend} arrived" for backend in spaces.keys() - files.keys())
    with Installation(database, s3) as target:
        owners = {backend: tenant_id(database, spaces[backend]) for backend in files}

        def left(backend):
            return traces(target.database, s3, target.prefix, owners[backend])

        with ServerProcess(target.environment) as replica, ExitStack() as stack:
            for backend, file in files.items():
                stack.enter_context(half_sent(replica, file))
                eventually(lambda backend=backend: "audit_events" in left(backend))
            replica.process.kill()
        with suppress(AssertionError):
            eventually(lambda: not any(map(left, files)), 60)
        for backend, file in files.items():
            if rest := left(backend):
                yield f"a killed import left {rest}"
            elif not (response := target.operator.send("POST", IMPORTS, file)).is_success:
                yield f"an export on {backend} was refused: {response.text}"
            else:
                yield from _differences(spaces[backend], database, target, owners[backend])


def _differences(space, database, target, owner):
    """The copy must be a state that the original went through: whole commits, each with its row."""
    copy = at(target, space)
    if not (copy.admin.ok("POST", "/v1/audit/verify")["ok"] and copy.check()["ok"]):
        yield "an imported tenant fails its checks"
    *rows, _ = copy.audit()
    original = {row["id"]: row for row in space.audit()}
    yield from (f"the audit row {row['id']} changed in a move" for row in rows if original.get(row["id"]) != row)
    query = "SELECT audit_id::text, path, version, sha256 FROM file_versions WHERE tenant_id = $1"
    ours, theirs = (set(map(tuple, sql(url, query, owner))) for url in (target.database, database))
    carried = {row["id"] for row in rows}
    if ours != {version for version in theirs if version[0] in carried}:
        yield "an imported tenant's history is not that of its log"
