"""Keeps each part's latest run in figures.json, and writes docs/benchmarks.md's figures and chart from that file.

`python -m benchmarks.page` writes them again without measuring. With a part's name, it prints all of that part's run.
"""

import argparse
import json
import re
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from benchmarks.chart import chart
from benchmarks.excerpts import excerpt
from benchmarks.figures import Figure, Report, targets_list

ROOT = Path(__file__).parents[1]
_RUNS, _PAGE = "benchmarks/figures.json", "docs/benchmarks.md"


def _runs(root):
    file = root / _RUNS
    return json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}


def _report(run):
    return Report([Figure(**each) for each in run["figures"]], "\n".join(run["detail"]))


def _between_markers(page, name, text):
    markers = re.compile(rf"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.DOTALL)
    if not markers.search(page):
        raise SystemExit(f"{_PAGE} has no <!-- {name} --> and <!-- /{name} --> lines to write between.")
    return markers.sub(lambda found: f"{found[1]}{text.strip()}\n{found[2]}", page)


def _summary(runs, figures):
    parts_by_machine = defaultdict(list)
    for name, run in runs.items():
        parts_by_machine[run["machine"]].append(f"`{name}`")
    usual, *others = sorted(parts_by_machine, key=lambda machine: -len(parts_by_machine[machine]))
    met = f"[{sum(each.met for each in figures)} of {len(figures)} targets are met](benchmarks.svg)"
    exceptions = (f"{', '.join(parts_by_machine[machine])} ran on {machine}." for machine in others)
    return " ".join([f"{met}, on {usual}.", *exceptions])


def rendered(root=ROOT):
    """The page and the chart, as the kept runs make them."""
    runs, page, figures = _runs(root), (root / _PAGE).read_text(encoding="utf-8"), []
    for name, run in runs.items():
        report = _report(run)
        figures += report.figures
        page = _between_markers(page, name, f"{targets_list(report.figures)}\n\n{excerpt(name, report)}")
    return _between_markers(page, "targets", _summary(runs, figures)), chart(figures)


def _write(root):
    page, picture = rendered(root)
    (root / _PAGE).write_text(page, encoding="utf-8")
    (root / _PAGE).with_suffix(".svg").write_text(picture, encoding="utf-8")


def record(name, report, machine, order, root=ROOT):
    """The run is saved first, so a page that cannot be written loses no measurement."""
    run = {"machine": machine, "figures": list(map(asdict, report.figures)), "detail": report.detail.split("\n")}
    runs = _runs(root) | {name: run}
    in_order = {part: runs[part] for part in order if part in runs}
    (root / _RUNS).write_text(json.dumps(in_order, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    _write(root)


def main():
    runs = _runs(ROOT)
    parser = argparse.ArgumentParser(prog="python -m benchmarks.page", description=__doc__)
    parser.add_argument("name", nargs="?", choices=list(runs))
    if name := parser.parse_args().name:
        print(_report(runs[name]), f"Measured on {runs[name]['machine']}.", sep="\n\n")
    else:
        _write(ROOT)


if __name__ == "__main__":
    main()
