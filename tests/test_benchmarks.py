"""The harness's verdicts and its page. It measures nothing."""

import json
from xml.etree import ElementTree

import pytest

from benchmarks.__main__ import PROGRAMS, TARGETS
from benchmarks.excerpts import excerpt
from benchmarks.figures import LIMIT, Figure, Report, percentile, table, targets_list, targets_table
from benchmarks.page import ROOT, record, rendered


def figure(ours, rule, bound, work="work"):
    return Figure(work, ours, 100, "ms", "baseline", rule, bound)


@pytest.mark.parametrize(
    ("rule", "bound", "just_met", "just_missed"),
    [("at least", 0.7, 70, 69.999), ("at most", 4, 400, 400.01), ("faster by", 20, 5, 5.001)],
)
def test_a_near_miss_is_a_miss_and_looks_like_one(rule, bound, just_met, just_missed):
    met, missed = figure(just_met, rule, bound), figure(just_missed, rule, bound)
    assert [row.split("|")[-2] for row in targets_table([met, missed]).split("\n")[2:]] == [" met ", " **missed** "]
    assert ["**missed**" in targets_list([each]) for each in (met, missed)] == [False, True]
    assert float(missed.shown_ratio) != bound


def test_percentiles_are_real_samples():
    assert [percentile(range(200, 0, -1), share) for share in (0.5, 0.99)] == [100, 198]


def test_the_list_gives_each_measurement_once_and_each_backends_verdict():
    figures = [
        figure(9.999, "at most", 0.5, "Search, postgres"),
        figure(60, "at most", 0.5, "Search, s3"),
        figure(9.999, "faster by", 20, "Search, beside the peer"),
        Figure("Memory", 254.4, 300, "MB", LIMIT, "at most", 1),
    ]
    assert targets_list(figures).split("\n") == [
        "- Search: 10.0 ms, 0.100× baseline (≤ 0.5); S3: 60 ms, 0.600 **missed**",
        "- Search, beside the peer: 10.0× as fast (≥ 20) **missed**",
        "- Memory: 254 MB (≤ 300 MB)",
    ]


def test_an_excerpt_quotes_the_largest_cell_or_says_that_it_is_gone():
    detail = table(["Group", "Ragged ends"], [["a|b", 999], ["c", 1200], ["d", ""]])
    assert "up to 1,200 ms" in excerpt("usage", Report([], detail))
    with pytest.raises(SystemExit, match="Ragged ends"):
        excerpt("usage", Report([], detail.replace("Ragged", "Other")))


def test_the_page_and_the_chart_are_what_the_kept_runs_make():
    page, picture = rendered()
    assert [page, picture] == [(ROOT / f"docs/benchmarks.{kind}").read_text() for kind in ("md", "svg")]
    assert [name for name in TARGETS + PROGRAMS if f"<!-- {name} -->" not in page] == []


def test_a_part_replaces_only_its_own_figures(tmp_path):
    page = tmp_path / "docs/benchmarks.md"
    for folder in ("docs", "benchmarks"):
        (tmp_path / folder).mkdir()
    page.write_bytes((ROOT / "docs/benchmarks.md").read_bytes())
    for name, figures, detail, machine in [
        ("faults", [], r"Shown whole: \w", "this machine"),
        ("scale", [figure(1, "at most", 1, "stale")], "Stale.", "this machine"),
        ("throughput", [figure(1, "at least", 1, "<first>")], "Only kept.", "another"),
        ("scale", [figure(1, "at most", 1, "second")], "Only kept.", "this machine"),
    ]:
        record(name, Report(figures, detail), machine, TARGETS + PROGRAMS, tmp_path)
    text = page.read_text()
    assert text.index("- <first>:") < text.index("- second:") < text.index(r"Shown whole: \w")
    assert [each for each in ("Stale.", "- stale:", "Only kept.") if each in text] == []
    assert "on this machine. `throughput` ran on another." in text
    assert json.loads((tmp_path / "benchmarks/figures.json").read_text())["scale"]["detail"] == ["Only kept."]
    labels = list(ElementTree.parse(page.with_suffix(".svg")).getroot().itertext())
    assert {"1 of 2 targets met", "<first>", "second"} <= set(labels)
