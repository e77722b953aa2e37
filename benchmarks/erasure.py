"""Erasing a text and a person, in a tenant and in one of ten times its size."""

import uuid
from datetime import datetime

from benchmarks.figures import Figure, Report, table
from benchmarks.lab import Lab
from tests.support.erasure import ended, verified
from tests.support.postgres import sql
from tests.support.spaces import Space, as_calls

_BATCH = 25
_NEIGHBOURS = 50


def _filled(server, count, mark):
    """Ann writes `count` files, half of them with the mark, and someone else overwrites each."""
    space = Space(server)
    for writer, content in ((space.person("ann"), lambda n: mark * (n % 2)), (space, lambda n: "Later.")):
        for start in range(0, count, _BATCH):
            files = [
                {"path": f"f{n}", "content": f"File {n}.\n" * 50 + content(n)} for n in range(start, start + _BATCH)
            ]
            results = writer.batch(as_calls(*(("write_file", file) for file in files)), session=uuid.uuid4().hex)
            assert {result["status"] for result in results} == {"ok"}
    verified(space)
    return space


def _erase_ms(space, database, versions, **selector):
    """Up to the sweep of the caches, which is followed by a fixed wait for the other replicas."""
    erasure = ended(space, space.admin.ok("POST", "/v1/erasures", selector)["id"], 600)
    assert (erasure["status"], erasure["counts"]["versions"]) == ("done", versions), erasure
    [[swept_at]] = sql(database, "SELECT swept_at FROM erasures WHERE erasure_id = $1", erasure["id"])
    return (swept_at - datetime.fromisoformat(erasure["created_at"])).total_seconds() * 1000


def measure(quick):
    counts, mark = (50, 100) if quick else (500, 5000), uuid.uuid4().hex
    with Lab() as lab:
        database = lab.database()
        server = lab.server(database)
        for _ in range(1 if quick else _NEIGHBOURS):
            _filled(server, _BATCH, mark)
        spaces = {count: _filled(server, count, mark) for count in counts}
        lab.settle(database)
        took = {
            name: [_erase_ms(space, database, count // 2, **selector) for count, space in spaces.items()]
            for name, selector in (("a text", {"text": mark}), ("a person", {"subject": "ann"}))
        }
        assert all(verified(space)["erased"] > count and space.check()["ok"] for count, space in spaces.items())
    return Report(
        [
            Figure(f"Erasing {name}, {counts[1]:,} files", large, small, "ms", f"{counts[0]:,} files", "at most", 12)
            for name, (small, large) in took.items()
        ],
        table(
            ["Erasing", *(f"{count:,} files, ms" for count in counts)], [[name, *each] for name, each in took.items()]
        ),
    )
