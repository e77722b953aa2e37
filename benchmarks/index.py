"""`grep` in a workspace of 900 MB, beside ripgrep on the same files on disk, and what the index costs.

To try it smaller, and write nothing: `python -m benchmarks.index --share 0.1`.
"""

import argparse
import json
import random
import statistics
import subprocess
from functools import partial

from benchmarks.figures import Figure, Report, table, targets_table
from benchmarks.lab import BACKENDS, Lab, process_counter, source_tree
from benchmarks.load import CONNECTIONS, Workspaces
from benchmarks.throughput import EXPECTED, WRITE
from benchmarks.timing import Caller, interleaved, milliseconds
from tests.support.postgres import sql
from tests.support.ripgrep import assert_same_entries, ripgrep_command, ripgrep_entries
from tests.support.source_tree import tar_of, write_tree
from tests.support.spaces import MAIN, Space
from toolkeep.settings import Settings

TREE_BYTES = 900_000_000
EXPORTS, EXPORT_BYTES, TICKETS = 3, 25_000_000, 10_000
PLANTED = b"quarterly_rebate_ceiling = 4200  # GB29NWBK60161331926819\n"
RARE = {
    "rare literal": {"pattern": "quarterly_rebate_ceiling"},
    "regex that ignores case": {"pattern": r"\w+_REBATE_CEILING\s*=\s*\d+", "case_insensitive": True},
}
NO_LITERAL = {"pattern": r"[A-Z]{2}[0-9]{2}[A-Z]{4}[0-9]{14}"}
CACHE_BYTES = Settings.model_fields["blob_cache_bytes"].default
NEVER = 24 * 3600  # As the job's interval, this turns it off.


def _parts(sources, share):
    """Folders of exports, of small records and of copies of a source tree. No two files share content."""
    chance = random.Random(15)
    words = sorted({word for data in sources.values() for word in data[:2000].decode("latin-1").split()})
    words = [word for word in words if word.isascii() and word.isalpha()]

    def phrase(length):
        return " ".join(chance.choices(words, k=length))

    for number in range(EXPORTS):
        rows, size = [], 0
        while size < EXPORT_BYTES * share:
            rows.append(f"{len(rows):07},2024-{chance.randint(1, 12):02},{phrase(6)},{chance.random() * 900:.2f}\n")
            size += len(rows[-1])
        yield f"exports/{number}", {"orders.csv": "".join(rows).encode()}
    tickets = ({"id": number, "subject": phrase(6), "body": phrase(50)} for number in range(round(TICKETS * share)))
    yield "tickets", {f"{each['id']:05}.json": json.dumps(each, indent=1).encode() for each in tickets}
    copies = (TREE_BYTES - EXPORTS * EXPORT_BYTES) * share / sum(map(len, sources.values()))
    for number in range(max(1, round(copies))):
        yield f"projects/{number:02}", {path: data + b"\n# %d\n" % number for path, data in sources.items()}


def _fill(spaces, tree, sources, share):
    """A line is planted in every fifth folder. Returns the files' sizes."""
    sizes = []
    for number, (folder, files) in enumerate(_parts(sources, share)):
        if number % 5 == 0:
            files[sorted(files)[number * 61 % len(files)]] += PLANTED
        files = {f"{folder}/{path}": data for path, data in files.items()}
        sizes += map(len, files.values())
        write_tree(tree, files)
        archive = tar_of(files, "w")
        for space in spaces.values():
            space.admin.ok("POST", f"{MAIN}/archive", archive)
            # This signs the folder while it is in the cache, where the job would fetch it all again.
            space.data("grep", path=folder, **RARE["rare literal"])
    return sizes


def _whole_search(space, arguments, expected):
    """Its milliseconds."""
    found = []
    took = milliseconds(lambda: found.append(space.data("grep", **arguments)))
    assert_same_entries(found[0], expected)
    assert expected and "notice" not in found[0], found[0]
    return took


def _on_new_replica(lab, database, space, arguments, expected):
    """The milliseconds of its first search, and the bytes by which its memory grew."""
    with Lab() as own:
        own.s3 = lab.s3
        server = own.server(database, s3=True, index_interval_seconds=NEVER)
        before = process_counter(server, "status", "VmRSS")
        took = _whole_search(space.via(server), arguments, expected)
        return took, (process_counter(server, "status", "VmHWM") - before) * 1024


def _after_a_write(space, caller, arguments):
    space.put("projects/00/notes.txt", str(random.random()))
    return caller.time(("grep", arguments))


def _searches(share, quick):
    figures, rows, rounds = [], [], 1 if quick else 7
    with Lab() as lab:
        tree, databases = lab.folder / "tree", {backend: lab.database() for backend in BACKENDS}
        spaces = {
            backend: Space(lab.server(database, s3=True, index_interval_seconds=NEVER), backend)
            for backend, database in databases.items()
        }
        sizes = _fill(spaces, tree, source_tree(quick), share)
        lab.settle(*databases.values())
        for name, arguments in (*RARE.items(), ("no literal", NO_LITERAL)):
            expected = ripgrep_entries(tree, **arguments)
            ripgrep = partial(milliseconds, subprocess.run, ripgrep_command(**arguments), cwd=tree, capture_output=True)
            timers = {"ripgrep": ripgrep}
            for backend, space in spaces.items() if name in RARE else ():
                _whole_search(space, arguments, expected)
                timers[backend] = partial(Caller(space).time, ("grep", arguments))
            took = interleaved(rounds if name in RARE else 1, timers)
            for backend, space in spaces.items():
                work, disk = f"`grep` in 900 MB, {name}, {backend}", took["ripgrep"]
                # The median, since the first may find that Postgres's files have left the page cache.
                replicas = range(3 if name in RARE and not quick else 1)
                runs = [_on_new_replica(lab, databases[backend], space, arguments, expected) for _ in replicas]
                cold, grown = map(statistics.median, zip(*runs, strict=True))
                if name in RARE:
                    write = partial(_after_a_write, space, Caller(space), arguments)
                    warm = [took[backend], interleaved(rounds, {"grep": write})["grep"]]
                    figures.append(Figure(work, took[backend], disk, "ms", "ripgrep", "at most", 0.1))
                    figures.append(Figure(f"{work}, new replica", cold, disk, "ms", "ripgrep", "at most", 3))
                else:
                    warm, megabytes = ["", ""], (grown / 1e6, CACHE_BYTES / 1e6)
                    figures.append(Figure(f"{work}: memory", *megabytes, "MB", "the cache's size", "at most", 1.5))
                rows.append([name.capitalize(), backend, len(expected), disk, *warm, cold, grown / 1e6])
        for backend, database in databases.items():
            ((stored, signed),) = sql(database, "SELECT pg_total_relation_size('signatures'), count(*) FROM signatures")
            megabytes = stored / 1e6, sum(sizes) / 1e6
            work = f"The index's size, {backend}, {signed:,} signatures"
            figures.append(Figure(work, *megabytes, "MB", "the text", "at most", 0.15))
    header = [f"{len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB", "Backend", "Rows", "ripgrep, ms", "Warm, ms"]
    return Report(figures, table([*header, "After a write, ms", "New replica, ms", "Its memory grew by, MB"], rows))


def _write_rate(backend, quick):
    """The job runs ten times as often as by default, so that a short round meets it."""
    with Lab() as lab:
        loads = {
            interval: Workspaces(
                lab.server(s3=True, index_interval_seconds=interval), tenants=CONNECTIONS, each=1, backend=backend
            )
            for interval in (Settings.model_fields["index_interval_seconds"].default / 10, NEVER)
        }
        rates = {interval: [] for interval in loads}
        for turn in range(1 if quick else 4):
            for interval in reversed(loads) if turn % 2 else loads:
                rates[interval].append(loads[interval].run(1 if quick else 3, [WRITE], EXPECTED[WRITE[0]]).per_second)
    ours, without = map(statistics.mean, rates.values())
    return Figure(f"`write_file` beside the index, {backend}", ours, without, "/s", "no index", "at least", 0.9)


def measure(quick, share=1):
    searches = _searches(0.002 if quick else share, quick)
    return Report([*searches.figures, *(_write_rate(backend, quick) for backend in BACKENDS)], searches.detail)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.index", description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="Of the full size.")
    report = measure(False, parser.parse_args().share)
    print(report.detail, targets_table(report.figures), sep="\n\n")


if __name__ == "__main__":
    main()
