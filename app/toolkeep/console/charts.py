"""The geometry of charts, in per cent of the plot, and the links of their bars."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from toolkeep.console.visit import Visit
from toolkeep.console.wording import moment


class Mark(NamedTuple):
    series: str
    top: float
    height: float


@dataclass(frozen=True, slots=True)
class Chart:
    ticks: list[str]
    """From the top down."""
    series: list[str]
    columns: list[list[Mark]]
    is_empty: bool

    def path(self, series: str) -> str:
        """Through the middle of each column, with gaps where there is no value."""
        steps, joined = [], False
        for index, marks in enumerate(self.columns):
            top = next((mark.top for mark in marks if mark.series == series), None)
            if top is not None:
                steps.append(f"{'L' if joined else 'M'}{(index + 0.5) * 100 / len(self.columns):.2f} {top}h0")
            joined = top is not None
        return "".join(steps)


def chart(
    columns: Sequence[Mapping[str, float | None]], label: Callable[[float], str], *, stacked: bool, unit: int = 1
) -> Chart:
    """With a `unit` such as 1024, the scale ends at a round number of one of its powers."""
    present = [{name: value for name, value in column.items() if value} for column in columns]
    highest = max((sum(each.values()) if stacked else max(each.values(), default=0) for each in present), default=0)
    power = unit ** int(math.log(max(highest, 1), unit)) if unit > 1 else 1
    ceiling = _round_up(highest / power) * power
    drawn = []
    for column in present:
        marks, base = [], 0.0
        for name, value in column.items():
            height = value * 100 / ceiling
            marks.append(Mark(name, round(100 - base - height, 2), round(height, 2)))
            base += height * stacked
        drawn.append(marks)
    series = [name for name in (columns[0] if columns else ()) if any(name in column for column in present)]
    return Chart([label(ceiling), label(ceiling / 2), "0"], series, drawn, not highest)


def period_links(visit: Visit, starts: Sequence[datetime], length: timedelta, **filters: str) -> list[str]:
    return [visit.link("/audit", **filters, since=moment(start), until=moment(start + length)) for start in starts]


def _round_up(value: float) -> float:
    """To a round number whose half is whole."""
    power = 10 ** math.floor(math.log10(max(value, 1)))
    return float(
        next(step * power for step in (1, 2, 3, 4, 6, 8, 10) if step * power >= value and not step * power % 2)
    )
