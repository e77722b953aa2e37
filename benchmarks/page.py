"""Writes a part's results into docs/benchmarks.md, and leaves the other parts' as they are."""

import json
import re
from dataclasses import asdict
from pathlib import Path

from benchmarks.chart import chart
from benchmarks.figures import Figure, targets_table

ROOT = Path(__file__).parents[1]


def _between_markers(page, name, text):
    markers = re.compile(rf"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.DOTALL)
    if not markers.search(page):
        raise SystemExit(f"docs/benchmarks.md has no <!-- {name} --> and <!-- /{name} --> lines to write between.")
    return markers.sub(lambda found: f"{found[1]}{text.strip()}\n{found[2]}", page)


def record(name, report, order, root=ROOT):
    """The table of targets and the chart cover every part, so each part's latest figures are kept in a file."""
    page_file, figures_file = root / "docs/benchmarks.md", root / "benchmarks/figures.json"
    page = _between_markers(page_file.read_text(encoding="utf-8"), name, report.detail)
    if report.figures:
        kept = json.loads(figures_file.read_text()) if figures_file.exists() else {}
        kept[name] = list(map(asdict, report.figures))
        kept = {part: kept[part] for part in order if part in kept}
        figures = [Figure(**each) for part in kept.values() for each in part]
        picture = "![How far each figure is from its target](benchmarks.svg)"
        page = _between_markers(page, "targets", f"{picture}\n\n{targets_table(figures)}")
        figures_file.write_text(json.dumps(kept, indent=1) + "\n")
        page_file.with_suffix(".svg").write_text(chart(figures), encoding="utf-8")
    page_file.write_text(page, encoding="utf-8")
