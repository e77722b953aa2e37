"""Times `bash` and `program` over HTTP, with warm workers."""

import statistics
import tempfile
from functools import partial
from itertools import count, islice
from pathlib import Path

from benchmarks import timing
from tests.support.s3 import S3Server
from tests.support.servers import ServerProcess
from tests.support.source_tree import stdlib_sources, tar_of
from tests.support.spaces import MAIN, Space

ROUNDS = 21
READS = 100
BACKENDS = ("postgres", "s3")


def milliseconds(work, rounds):
    work()
    return statistics.median(timing.milliseconds(work) for _ in range(rounds))


def bash(space, command):
    ran = space.data("bash", command=command)
    assert ran["exit_code"] == 0, ran


def program(space, code, expected):
    assert space.data("program", code=code)["value"] == expected


def workspace(server, backend, files):
    space = Space(server, backend, extra_tools=["bash", "program"])
    space.admin.ok("POST", f"{MAIN}/archive", tar_of(files))
    return space


def measure(server, backend, sources, rounds):
    """Milliseconds, by the name of the row."""
    few = dict(islice(sources.items(), 200))
    small, tree = workspace(server, backend, few), workspace(server, backend, sources)
    whole = f"{len(sources):,} files, {sum(map(len, sources.values())) / 1e6:.0f} MB"
    paths, numbers = list(few)[:READS], count()

    def small_script(space):
        bash(space, f"grep -c import {paths[0]} > count.txt; echo {next(numbers)} >> log.txt; ls | wc -l")

    in_turn = f"len([await read_file(path=path) for path in {paths}])"
    together = f"import asyncio\nlen(await asyncio.gather(*[read_file(path=path) for path in {paths}]))"
    works = {
        f"`bash`: a small script that writes, {len(few)} files": partial(small_script, small),
        f"`bash`: the same, {whole}": partial(small_script, tree),
        f"`bash`: `grep -rn` over {whole}": partial(bash, tree, "grep -rn getaddrinfo ."),
        "`program`: `1 + 1`": partial(program, small, "1 + 1", 2),
        f"`program`: {READS} `read_file` calls in turn": partial(program, small, in_turn, READS),
        f"`program`: {READS} `read_file` calls with `gather`": partial(program, small, together, READS),
        f"{READS} `read_file` requests in turn": lambda: [small.data("read_file", path=path) for path in paths],
    }
    first = timing.milliseconds(small_script, tree)
    times = {name: milliseconds(work, rounds) for name, work in works.items()}
    return times | {f"`bash`: the first script, with a new worker, {whole} (one run)": first}


def main(rounds=ROUNDS):
    sources = stdlib_sources()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "s3").mkdir()
        with (
            S3Server(Path(scratch, "s3")) as s3,
            ServerProcess(s3.environment(), "--data-dir", Path(scratch, "data")) as server,
        ):
            columns = [measure(server, backend, sources, rounds) for backend in BACKENDS]
    print(f"| Median of {rounds} | postgres, ms | s3, ms |\n| --- | --- | --- |")
    for name in columns[0]:
        print(f"| {name} | " + " | ".join(f"{column[name]:.0f}" for column in columns) + " |")


if __name__ == "__main__":
    main()
