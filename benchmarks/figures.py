"""What a part reports: figures beside their baselines and targets, and tables of detail."""

import math
import re
from dataclasses import dataclass
from typing import Literal

LIMIT = "the limit"
"""The name of a baseline that is fixed, and not measured."""


@dataclass(frozen=True)
class Figure:
    work: str
    ours: float
    baseline: float
    unit: str
    against: str
    """What the baseline is."""
    rule: Literal["at least", "at most", "faster by"]
    bound: float

    @property
    def ratio(self):
        return self.baseline / self.ours if self.rule == "faster by" else self.ours / self.baseline

    @property
    def margin(self):
        """How many times better than its target the figure is. Under 1 is a miss."""
        return self.bound / max(self.ratio, 1e-9) if self.rule == "at most" else self.ratio / self.bound

    @property
    def met(self):
        return self.margin >= 1

    @property
    def shown_ratio(self):
        """With enough digits that a miss never rounds to its target."""
        text = number(self.ratio)
        return f"{self.ratio:.6g}" if not self.met and text == number(self.bound) else text

    @property
    def shown_target(self):
        return f"{'≤' if self.rule == 'at most' else '≥'} {self.bound:g}"


@dataclass(frozen=True)
class Report:
    figures: list[Figure]
    detail: str
    """Markdown, which a run prints and figures.json keeps. The page has only what `excerpts.py` quotes from it."""

    def __str__(self):
        return f"{self.detail}\n\n{targets_table(self.figures)}" if self.figures else self.detail


def number(value):
    """Three significant digits, and all of a whole part."""
    decimals = max(0, 2 - math.floor(math.log10(float(f"{value:.3g}")))) if value > 0 else 0
    return f"{value:,.{decimals}f}"


def table(header, rows):
    def line(cells):
        shown = (
            number(cell) if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else cell
            for cell in cells
        )
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in shown) + " |"

    return "\n".join(map(line, [header, ["---"] * len(header), *rows]))


def rows_of(markdown):
    """The rows of all its tables, each as its cells by their headings."""
    for found in re.findall(r"(?:^\|.*\n?)+", markdown, re.MULTILINE):
        lines = ([cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in found.splitlines())
        header, _, *rows = lines
        yield from (dict(zip(header, row, strict=True)) for row in rows)


def targets_table(figures):
    rows = [
        [
            each.work,
            f"{number(each.ours)} {each.unit}",
            f"{number(each.baseline)} {each.unit} ({each.against})",
            each.shown_ratio + (" times as fast" if each.rule == "faster by" else ""),
            each.shown_target,
            "met" if each.met else "**missed**",
        ]
        for each in figures
    ]
    return table(["Work", "Toolkeep", "Baseline", "Ratio", "Target", "Result"], rows)


def targets_list(figures):
    """For the page. S3's figure joins Postgres's line, and one that is set beside a second baseline is given once."""
    lines, given = {}, set()
    for each in figures:
        is_limit = each.against == LIMIT
        amount = [] if ", beside " in each.work and each.ours in given else [_amount(each.ours, each.unit)]
        given.add(each.ours)
        miss = "" if each.met else " **missed**"
        if (twin := each.work.replace(", s3", ", postgres")) != each.work and twin in lines:
            ratio = [] if is_limit else [each.shown_ratio]
            lines[twin] = f"{lines[twin].replace(', postgres', '')}; S3: {', '.join(amount + ratio)}{miss}"
        elif is_limit:
            limit = f"{each.shown_target[0]} {_amount(each.baseline * each.bound, each.unit)}"
            lines[each.work] = f"- {each.work}: {_amount(each.ours, each.unit)} ({limit}){miss}"
        else:
            ratio = f"{each.shown_ratio}× {'as fast' if each.rule == 'faster by' else each.against}"
            lines[each.work] = f"- {each.work}: {', '.join([*amount, ratio])} ({each.shown_target}){miss}"
    return "\n".join(lines.values())


def _amount(value, unit):
    shown = f"{value:,.0f}" if value == int(value) else number(value)
    return f"{shown}{unit}" if unit.startswith(("/", "%")) else f"{shown} {unit}".rstrip()


def percentile(values, share):
    """By nearest rank."""
    return sorted(values)[math.ceil(len(values) * share) - 1]
