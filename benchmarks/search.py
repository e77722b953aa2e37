"""`grep` and `glob` on a real source tree, beside ripgrep on the same files on disk, and the peer."""

import subprocess
from functools import partial

from benchmarks.figures import Figure, Report, table
from benchmarks.lab import BACKENDS, Lab, describe_tree, source_tree
from benchmarks.peer import peer
from benchmarks.timing import Caller, interleaved, milliseconds
from tests.support.ripgrep import assert_same_entries, ripgrep_command, ripgrep_entries
from tests.support.source_tree import tar_of, write_tree
from tests.support.spaces import MAIN, Space

LITERALS = {"rare literal": {"pattern": "getaddrinfo"}, "common literal": {"pattern": "import"}}
WITH_TARGETS = LITERALS | {"regex": {"pattern": r"class \w+Timeout\w*\("}}
AFTER_A_WRITE = "rare literal, just after a write"
SEARCHES = WITH_TARGETS | {
    AFTER_A_WRITE: LITERALS["rare literal"],
    "regex with no literal start": {"pattern": r"\w+Overrun\w*"},
    "alternatives": {"pattern": "FIXME|HACK"},
    "ignoring case": {"pattern": "deadlock", "case_insensitive": True},
    "counting a common literal": {"pattern": "self", "output_mode": "count"},
    "regex with no literal": {"pattern": "[0-9a-f]{128}"},
}
GLOB = "**/*events.py"
MOST_ENTRIES = 200
COLUMNS = ("ripgrep", *BACKENDS, "cold", "peer")


def _timer(space, call, after_a_write=False):
    caller = Caller(space)

    def time():
        if after_a_write:
            space.put("scratch", "")
        return caller.time(call)

    return time


def _grep(name, spaces, backend, tree, rounds):
    """Each contender is first held to ripgrep's answer."""
    arguments = SEARCHES[name]
    expected = ripgrep_entries(tree, **arguments)
    timers = {
        "ripgrep": partial(milliseconds, subprocess.run, ripgrep_command(**arguments), cwd=tree, capture_output=True)
    }
    for column in spaces if name in WITH_TARGETS else BACKENDS:
        assert_same_entries(spaces[column].data("grep", **arguments), expected)
        timers[column] = _timer(spaces[column], ("grep", arguments), name == AFTER_A_WRITE)
    if name in LITERALS:
        search = partial(backend.grep, arguments["pattern"], max_count=MOST_ENTRIES)
        assert len(search().matches) == min(len(expected), MOST_ENTRIES)
        timers["peer"] = partial(milliseconds, search)
    return len(expected), interleaved(rounds, timers)


def _glob(spaces, backend, rounds):
    paths = sorted(match["path"][1:] for match in backend.glob(GLOB).matches)
    timers = {"peer": partial(milliseconds, backend.glob, GLOB)}
    for column in BACKENDS:
        assert spaces[column].data("glob", pattern=GLOB)["paths"] == paths != []
        timers[column] = _timer(spaces[column], ("glob", {"pattern": GLOB}))
    return len(paths), interleaved(rounds, timers)


def _figures(took):
    def figure(work, times, ours, baseline, rule, bound):
        return Figure(work, times[ours], times[baseline], "ms", baseline, rule, bound)

    for name in WITH_TARGETS:
        for backend in BACKENDS:
            yield figure(f"`grep`, {name}, {backend}", took[name], backend, "ripgrep", "at most", 1)
    for name in LITERALS:
        for backend in BACKENDS:
            yield figure(f"`grep`, {name}, {backend}, beside the peer", took[name], backend, "peer", "faster by", 20)
    for name in WITH_TARGETS:
        yield figure(f"`grep`, {name}, cold", took[name], "cold", "ripgrep", "at most", 6)
    for backend in BACKENDS:
        yield figure(f"`glob`, {backend}, beside the peer", took["glob"], backend, "peer", "faster by", 50)


def measure(quick):
    files, rounds = source_tree(quick), 1 if quick else 11
    archive = tar_of(files)
    with Lab() as lab:
        tree, ours, theirs = write_tree(lab.folder / "tree", files), lab.database(), lab.database()
        server = lab.server(ours, s3=True)
        spaces = {backend: Space(server, backend) for backend in BACKENDS}
        imports = [
            [name, milliseconds(spaces[name].admin.ok, "POST", f"{MAIN}/archive", archive) / 1000] for name in BACKENDS
        ]
        spaces["cold"] = spaces["postgres"].via(lab.server(ours, s3=True, blob_cache_bytes=0))
        backend = lab.enter_context(peer(theirs, files))
        lab.settle(ours, theirs)
        found = {name: _grep(name, spaces, backend, tree, rounds) for name in SEARCHES}
        found["glob"] = _glob(spaces, backend, rounds)
    patterns = {name: arguments["pattern"] for name, arguments in SEARCHES.items()} | {"glob": GLOB}
    rows = [
        [name.capitalize(), f"`{patterns[name]}`", entries, *(times.get(column, "") for column in COLUMNS)]
        for name, (entries, times) in found.items()
    ]
    tables = [
        table([f"Importing {describe_tree(files)}", "Seconds"], imports),
        table(["Search", "Pattern", "Entries", *(f"{column}, ms" for column in COLUMNS)], rows),
    ]
    return Report(list(_figures({name: times for name, (_, times) in found.items()})), "\n\n".join(tables))
