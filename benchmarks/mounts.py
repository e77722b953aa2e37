"""Reads through a mount, beside reads of a workspace's own file."""

from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks import note
from benchmarks.figures import Figure, Report, table
from benchmarks.lab import Lab
from benchmarks.load import Load, Target
from tests.support.mounts import Source, mounting
from tests.support.spaces import Space

_READERS = 4


def _new_tenant(server):
    """Returns targets that hold the note themselves, and as many that mount it."""
    space, files = Space(server), {note.PATH: note.text(note.new_mark())}
    Source(space, "book", files)
    direct = [Source(space, f"own{n}", {f"book/{note.PATH}": files[note.PATH]}).url for n in range(_READERS)]
    for n in range(_READERS):
        space.operator.ok("POST", f"{space.home}/workspaces", {"name": f"reader{n}", **mounting({"book": "book"})})
    mounted = [f"/v1/workspaces/reader{n}" for n in range(_READERS)]
    return [[Target(url, space.agent.token) for url in urls] for urls in (direct, mounted)]


def measure(quick):
    tenants, rounds, seconds = (4, 1, 1) if quick else (200, 7, 3)
    with Lab() as lab, ThreadPoolExecutor(8) as pool:
        server = lab.server(database := lab.database())
        made = list(pool.map(_new_tenant, [server] * tenants))
        lab.settle(database)
        calls = [note.read(f"book/{note.PATH}")]
        sides = [[target for tenant in made for target in tenant[side]] for side in (0, 1)]
        rates = [
            [Load(server.url, targets, calls, expect='"content":').run(seconds, 1).per_second for targets in sides]
            for _ in range(rounds)
        ]
    direct, mounted = map(median, zip(*rates, strict=True))
    work = f"`read_file` through a mount, {tenants} tenants"
    return Report(
        [Figure(work, mounted, direct, "calls/s", "a workspace's own file", "at least", 0.8)],
        table(
            ["Round", "Own file, calls/s", "Through a mount, calls/s", "Ratio"],
            [[number, own, other, other / own] for number, (own, other) in enumerate(rates, 1)],
        ),
    )
