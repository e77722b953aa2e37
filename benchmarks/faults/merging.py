"""A client that merges and restores under the faults, in a tenant of its own, and the check of what it left."""

from collections import Counter

from benchmarks.faults.load import Client
from tests.support.forks import Branch
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space

_MIDDLE = "middle\n"
_FORK = "/v1/workspaces/fork"


class Merger(Client):
    """It never gives up, so it knows what each answer and each file must be."""

    gives_up_share = 0

    def __init__(self, server, backend, *others):
        super().__init__(f"merger-{backend}", Space(server, backend, {"log": _MIDDLE}), *others)
        Branch(self.space).fork()
        self._files = {"log": _MIDDLE}
        self.made = Counter()

    def steps(self):
        return [self._merge_and_restore]

    def _merge_and_restore(self, name):
        log = self._files["log"]
        self._post(MAIN, "archive", name, content=tar_of({"log": f"{name} above\n{log}".encode()}))
        self._post(_FORK, "archive", name, content=tar_of({"log": f"{log}{name} below\n".encode(), name: b"new"}))
        self._review(MAIN, "merge", name, {"from_workspace": "fork"}, ["log", name])
        self._files |= {"log": f"{name} above\n{log}{name} below\n", name: "new"}
        self._review(_FORK, "merge", name, {"from_workspace": "main"}, ["log"])
        listed = self._send("files", self.space.admin.headers, method="GET", params={"limit": 1})
        at = listed["items"][0]["updated_at"]  # That of the log, which the merge wrote.
        self._post(MAIN, "archive", f"{name}-spoil", content=tar_of({"log": b"spoilt", "stray": b""}))
        self._review(MAIN, "restore", name, {"at": at}, ["log", "stray"])

    def _post(self, workspace, route, key, **body):
        return self._send(route, self.space.admin.headers | {"Idempotency-Key": key}, workspace, **body)

    def _review(self, workspace, route, key, body, paths):
        answer = self._post(workspace, route, key, json=body)
        assert [each["path"] for each in answer["changes"]] == paths, answer
        self.made[route, answer["audit_id"]] += 1

    def discrepancies(self, server):
        space = self.space.via(server)
        rows = [row for row in space.audit(type="review") if row["committed"]]
        if Counter((row["tool"], row["id"]) for row in rows) != self.made:
            yield f"{self.name}: the log's merges and restores are not those that were acknowledged"
        for name in ("main", "fork"):
            if Branch(space, name).files() != self._files:
                yield f"{self.name}: {name} is not as its merges and restores left it"
