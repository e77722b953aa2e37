"""The harness's verdicts and its page. It measures nothing."""

from xml.etree import ElementTree

import pytest

from benchmarks.__main__ import PROGRAMS, TARGETS
from benchmarks.figures import Figure, Report, percentile, targets_table
from benchmarks.page import ROOT, record


def figure(ours, rule, bound, work="work"):
    return Figure(work, ours, 100, "ms", "baseline", rule, bound)


@pytest.mark.parametrize(
    ("rule", "bound", "just_met", "just_missed"),
    [("at least", 0.7, 70, 69.999), ("at most", 4, 400, 400.01), ("faster by", 20, 5, 5.001)],
)
def test_a_near_miss_is_a_miss_and_looks_like_one(rule, bound, just_met, just_missed):
    met, missed = figure(just_met, rule, bound), figure(just_missed, rule, bound)
    assert [row.split("|")[-2] for row in targets_table([met, missed]).split("\n")[2:]] == [" met ", " **missed** "]
    assert float(missed.shown_ratio) != bound


def test_percentiles_are_real_samples():
    assert [percentile(range(200, 0, -1), share) for share in (0.5, 0.99)] == [100, 198]


def test_a_part_replaces_only_its_own_figures(tmp_path):
    page = tmp_path / "docs/benchmarks.md"
    for folder in ("docs", "benchmarks"):
        (tmp_path / folder).mkdir()
    page.write_bytes((ROOT / "docs/benchmarks.md").read_bytes())
    for name in TARGETS + PROGRAMS:
        record(name, Report([], rf"Detail of {name}: \w"), TARGETS, tmp_path)
    record("search", Report([figure(1, "at most", 1, "stale")], "Stale."), TARGETS, tmp_path)
    record("throughput", Report([figure(1, "at least", 1, "<first>")], "New."), TARGETS, tmp_path)
    record("search", Report([figure(1, "at most", 1, "second")], "New."), TARGETS, tmp_path)
    text = page.read_text()
    assert text.index("| <first> |") < text.index("| second |")
    assert (text.count("Detail of"), "Stale." in text, "| stale |" in text) == (
        len(TARGETS + PROGRAMS) - 2,
        False,
        False,
    )
    labels = list(ElementTree.parse(page.with_suffix(".svg")).getroot().itertext())
    assert {"1 of 2 targets met", "<first>", "second"} <= set(labels)
