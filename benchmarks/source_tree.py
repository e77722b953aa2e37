"""Imports the standard library's sources, and times `grep` over HTTP beside ripgrep on the same files on disk."""

import os
import platform
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.support.ripgrep import assert_same_entries, ripgrep_command, ripgrep_entries
from tests.support.s3 import S3Server
from tests.support.servers import ServerProcess
from tests.support.source_tree import stdlib_sources, tar_of, write_tree
from tests.support.spaces import MAIN, Space

ROUNDS = 21
SEARCHES = {
    "Rare literal": {"pattern": "getaddrinfo"},
    "Rare literal, just after a write": {"pattern": "getaddrinfo", "after_a_write": True},
    "Common literal": {"pattern": "import"},
    "Regex": {"pattern": r"class \w+Timeout\w*\("},
    "Regex with no literal start": {"pattern": r"\w+Overrun\w*"},
    "Alternatives": {"pattern": "FIXME|HACK"},
    "Ignoring case": {"pattern": "deadlock", "case_insensitive": True},
    "Counting a common literal": {"pattern": "self", "output_mode": "count"},
    "Regex with no literal": {"pattern": "[0-9a-f]{128}"},
}


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(spaces, tree, after_a_write=False, **arguments):
    """Median milliseconds for ripgrep, then for each workspace. The runs are interleaved."""
    expected = ripgrep_entries(tree, **arguments)
    for space in spaces:
        assert_same_entries(space.data("grep", **arguments), expected)
    runs = [partial(subprocess.run, ripgrep_command(**arguments), cwd=tree, capture_output=True, check=True)]
    runs += [partial(space.data, "grep", **arguments) for space in spaces]
    rounds = []
    for _ in range(ROUNDS):
        for space in spaces if after_a_write else ():
            space.put("scratch", "")
        rounds.append([seconds(run) for run in runs])
    return len(expected), [statistics.median(times) * 1000 for times in zip(*rounds, strict=True)]


def main():
    sources = stdlib_sources()
    archive = tar_of(sources)
    megabytes = sum(map(len, sources.values())) / 1e6
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {len(sources)} files, {megabytes:.1f} MB\n")
    with tempfile.TemporaryDirectory() as scratch:
        tree = write_tree(Path(scratch, "tree"), sources)
        Path(scratch, "s3").mkdir()
        with (
            S3Server(Path(scratch, "s3")) as s3,
            ServerProcess(s3.environment(), "--data-dir", Path(scratch, "data")) as server,
        ):
            spaces = {backend: Space(server, backend) for backend in ("postgres", "s3")}
            print("| Import | Seconds |\n| --- | --- |")
            for backend, space in spaces.items():
                print(f"| {backend} | {seconds(partial(space.admin.ok, 'POST', f'{MAIN}/archive', archive)):.1f} |")
            print("\n| Search | Pattern | Entries | ripgrep, ms | postgres, ms (ratio) | s3, ms (ratio) |")
            print("| --- " * 6 + "|")
            for name, arguments in SEARCHES.items():
                entries, (baseline, *ours) = compare(list(spaces.values()), tree, **arguments)
                cells = " | ".join(f"{each:.0f} ({each / baseline:.2f})" for each in ours)
                pattern = arguments["pattern"].replace("|", r"\|")
                print(f"| {name} | `{pattern}` | {entries} | {baseline:.0f} | {cells} |")


if __name__ == "__main__":
    main()
