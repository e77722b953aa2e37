"""Forking a large workspace and undoing a large change, beside the import that first stored the files."""

import uuid

from benchmarks.figures import LIMIT, Figure, Report, table
from benchmarks.lab import BACKENDS, Lab
from benchmarks.timing import interleaved, milliseconds
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space


class Filled:
    def __init__(self, server, backend, files):
        self._space, self._count = Space(server, backend), len(files)
        headers = {"Toolkeep-Session-Id": "import"}
        self.import_ms = milliseconds(self._space.admin.ok, "POST", f"{MAIN}/archive", tar_of(files), headers)
        self._to_undo = {"session_id": "import"}

    def import_again(self, files):
        """Over the same paths, once the service has plans that were made while its tables were small."""
        return milliseconds(self._space.admin.ok, "POST", f"{MAIN}/archive", tar_of(files))

    def fork(self):
        space, name = self._space, uuid.uuid4().hex
        took = milliseconds(
            space.operator.ok, "POST", f"{space.home}/workspaces", {"name": name, "from_workspace": "main"}
        )
        assert space.operator.ok("GET", f"{space.home}/workspaces/{name}")["usage"]["files"] == self._count
        return took

    def undo(self):
        """Undoes the last change, so it removes every file and brings every file back by turns."""
        had = self._space.usage()["files"]
        took = milliseconds(self._undo)
        assert self._space.usage()["files"] == self._count - had
        return took

    def _undo(self):
        self._to_undo = {"audit_id": self._space.admin.ok("POST", f"{MAIN}/undo", self._to_undo)["audit_id"]}


def measure(quick):
    count, rounds = (20, 1) if quick else (10_000, 3)
    files = {f"folder-{n // 100}/file-{n}.txt": f"This is file {n}.\n".encode() * 50 for n in range(count)}
    with Lab() as lab:
        database = lab.database()
        server = lab.server(database, s3=True)
        spaces = {backend: Filled(server, backend, files) for backend in BACKENDS}
        lab.settle(database)
        forks = interleaved(rounds, {backend: space.fork for backend, space in spaces.items()})
        undos = [{backend: space.undo() for backend, space in spaces.items()} for _ in range(2)]
        changed = {path: content + b"Changed.\n" for path, content in files.items()}
        again = {backend: space.import_again(changed) for backend, space in spaces.items()}
    rows = [
        ["Importing them", *(space.import_ms for space in spaces.values())],
        ["Forking the workspace", *forks.values()],
        ["Undoing the import", *undos[0].values()],
        ["Undoing that undo", *undos[1].values()],
        ["Importing new content over them", *again.values()],
    ]
    return Report(
        [
            Figure(f"Forking {count:,} files, {name}", took, 1000, "ms", LIMIT, "at most", 1)
            for name, took in forks.items()
        ]
        + [
            Figure(
                "A second import, postgres",
                again["postgres"],
                spaces["postgres"].import_ms,
                "ms",
                "the first",
                "at most",
                1.3,
            )
        ],
        table([f"{count:,} files", *(f"{backend}, ms" for backend in BACKENDS)], rows),
    )
