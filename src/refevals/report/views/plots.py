"""Where the marks of a plot go, in per cent of its width or height."""

import math
from typing import NamedTuple

import numpy as np

from refevals.report.views.listing import Measure
from refevals.report.views.view import Plot, Selection, Tone, count
from refevals.report.views.wording import tone_of

_BINS = 20
_FURTHEST = 1.5  # An error rate of 40 must not squeeze the scores beside it into one spot.
_LOWEST_BAR = 3  # A single row among thousands must still show.


class Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, plot: Plot) -> "Axis":
        """It reaches round numbers. Changes get as much room on one side of zero as the other."""
        points = [each for each in plot.points if each]
        values = [end for each in points for end in (each.value, *(each.interval or ()))]
        if plot.includes and any(abs(each.value) <= 1 for each in points):
            values = [min(max(value, -_FURTHEST), _FURTHEST) for value in values]
        if plot.signed:
            reach = max(map(abs, values), default=0) or 1
            low, high = -reach, reach
        else:
            values += plot.includes
            low, high = min(values), max(values)
        step = 10 ** math.floor(math.log10((high - low) / 2 or 0.1))
        start, stop = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        return cls(start * step, max(stop, start + 1) * step)

    def place(self, value: float) -> float:
        return round(100 * min(max((value - self.low) / (self.high - self.low), 0), 1), 2)


class Bar(NamedTuple):
    height: float
    title: str
    tone: Tone
    selection: Selection


def histogram(name: str, measure: Measure, noun: str, *, signed: bool) -> tuple[Axis, list[Bar]]:
    rows = np.flatnonzero(np.isfinite(measure.values))
    values = measure.values[rows]
    reach = float(np.abs(values).max(initial=0)) or 1
    axis = Axis(-reach, reach) if signed else Axis(values.min(initial=0), values.max(initial=1))
    # An odd number of bins gives "no change" a bar of its own in the middle.
    edges = np.linspace(*axis, _BINS + 1 + signed).round(12)
    bins = np.digitize(values, edges[1:-1])
    members = [rows[bins == at].tolist() for at in range(len(edges) - 1)]
    most, bars = max(map(len, members)), []
    for at, own in enumerate(members):
        ends = f"{edges[at]:.3g} to {edges[at + 1]:.3g}"
        height = round(max(100 * len(own) / most, _LOWEST_BAR), 1) if own else 0
        tone = tone_of((at - _BINS // 2) * measure.direction) if signed else ""
        title = f"{ends}: {count(len(own), noun)}"
        bars.append(Bar(height, title, tone, Selection(f"{name}: {ends}", own)))
    return axis, bars
