"""Reads through a mount, beside reads of a workspace's own file."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from benchmarks import note
from benchmarks.figures import Figure, Report, table
from benchmarks.lab import Lab, describe_tree, source_tree
from benchmarks.load import Load, Target
from benchmarks.timing import Caller, interleaved
from tests.support.definitions import upload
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


def _on_a_tree(server, quick):
    """Calls that go through every file, in a workspace that holds a tree and in one that mounts it."""
    files = source_tree(quick)
    own, reader = Space(server), Space(server)
    upload(own, {f"book/{path}": data for path, data in files.items()})
    Source(reader, files=files, at="book")
    callers, rows = {"own": Caller(own), "mounted": Caller(reader)}, []
    for call in (("grep", {"pattern": "getaddrinfo"}), ("glob", {"pattern": "**/base_*.py"}), ("list_files", {})):
        took = interleaved(3 if quick else 50, {name: partial(each.time, call) for name, each in callers.items()})
        rows.append([f"`{call[0]}`", took["own"], took["mounted"], took["own"] / took["mounted"]])
    return table([f"On {describe_tree(files)}", "Own, ms", "Mounted, ms", "Ratio of rates"], rows)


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
        on_a_tree = _on_a_tree(server, quick)
    direct, mounted = map(median, zip(*rates, strict=True))
    work = f"`read_file` through a mount, {tenants} tenants"
    return Report(
        [Figure(work, mounted, direct, "calls/s", "a workspace's own file", "at least", 0.8)],
        table(
            ["Round", "Own file, calls/s", "Through a mount, calls/s", "Ratio"],
            [[number, own, other, other / own] for number, (own, other) in enumerate(rates, 1)],
        )
        + f"\n\n{on_a_tree}",
    )
