"""What a part reports: figures beside their baselines and targets, and tables of detail."""

import math
from dataclasses import dataclass
from typing import Literal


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


def number(value):
    """Three significant digits, and all of a whole part."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0}f}"


def table(header, rows):
    def line(cells):
        shown = (
            number(cell) if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else cell
            for cell in cells
        )
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in shown) + " |"

    return "\n".join(map(line, [header, ["---"] * len(header), *rows]))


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


def percentile(values, share):
    """By nearest rank."""
    return sorted(values)[math.ceil(len(values) * share) - 1]
