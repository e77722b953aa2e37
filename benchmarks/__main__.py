"""Runs the benchmarks on loopback, and writes their figures into docs/benchmarks.md."""

import argparse
import importlib
import subprocess
import sys
import time

from benchmarks.figures import Report
from benchmarks.lab import machine
from benchmarks.page import ROOT, record

# Each has `measure(quick)`, which returns a Report.
TARGETS = (
    "throughput",
    "people",
    "sign_on",
    "batches",
    "search",
    "scale",
    "index",
    "documents",
    "neighbours",
    "memory",
    "transfers",
    "history",
    "merging",
    "costs",
    "scripts",
    "usage",
    "mounts",
    "events",
    "erasure",
    "moving",
    "catalog",
)
# Each is a program that prints Markdown.
PROGRAMS = ("sizes", "audit_log", "faults")


def _run(name, quick):
    if name in TARGETS:
        return importlib.import_module(f"benchmarks.{name}").measure(quick)
    program = subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if program.returncode:
        raise SystemExit(f"{program.stdout}\n{name} failed, so its figures were not written.")
    return Report([], program.stdout.strip())


def main():
    groups = {"targets": TARGETS, "all": TARGETS + PROGRAMS} | {name: [name] for name in TARGETS + PROGRAMS}
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(groups)}. By default, targets.")
    parser.add_argument("--quick", action="store_true", help="Try the targets at a tiny size, and write nothing.")
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.names if name not in groups]:
        parser.error(f"there is no {unknown[0]}. Choose from {', '.join(groups)}.")
    names = list(dict.fromkeys(name for group in options.names or ["targets"] for name in groups[group]))
    if options.quick and not set(names) <= set(TARGETS):
        parser.error(f"--quick is for {', '.join(TARGETS)}.")
    measured_on = machine()
    for name in names:
        print(f"\n## {name}\n", flush=True)
        began = time.monotonic()
        report = _run(name, options.quick)
        print(report, f"That took {time.monotonic() - began:.0f} s.", sep="\n\n", flush=True)
        if not options.quick:
            record(name, report, measured_on, TARGETS + PROGRAMS)
    print(
        "\nA quick run's figures mean nothing, and were not written." if options.quick else "\nSee docs/benchmarks.md."
    )


if __name__ == "__main__":
    main()
