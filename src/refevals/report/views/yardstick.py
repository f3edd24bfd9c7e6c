"""How slices are put in order, coloured and summed up, in every table that has them."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from refevals.report.statistics.significance import TIE
from refevals.report.views.view import number
from refevals.scoring.average import WEIGHTED_AVERAGE, average_of_means, direction
from refevals.scoring.column import Columns

Figures = Mapping[str, float | None]
"""One metric's score or change, by the slice's name."""

_FULL_SHADE = 0.2  # Smaller gaps stay pale, even if they are the largest in their table.


class Yardstick(NamedTuple):
    """A score is measured against that of all rows, and a change against zero."""

    columns: Columns
    are_changes: bool

    def title(self, attribute: str) -> str:
        return f"{'Changes' if self.are_changes else 'Scores'} by {attribute}"

    def norm(self, metric: str) -> float:
        if self.are_changes:
            return 0
        if metric == WEIGHTED_AVERAGE:
            return average_of_means(self.columns) or 0
        return self.columns[metric].corpus_score or 0

    def gains(self, metric: str, figures: Figures) -> dict[str, float]:
        """How far each slice that has a figure is on the good side of the norm."""
        norm, sign = self.norm(metric), direction(self.columns, metric)
        return {name: (each - norm) * sign for name, each in figures.items() if each is not None}

    def worst_first(self, metric: str, figures: Figures) -> list[str]:
        """Slices that have only errors come before all others."""
        gains = self.gains(metric, figures)
        return sorted(figures, key=lambda name: gains.get(name, -math.inf))

    def shades(self, metric: str, figures: Figures) -> dict[str, float]:
        gains = self.gains(metric, figures)
        reach = max([_FULL_SHADE, *map(abs, gains.values())])
        return {name: gain / reach for name, gain in gains.items() if abs(gain) > TIE}

    def finding(self, attribute: str, metric: str, figures: Figures) -> str:
        """The sentence that names the weakest slice, or the one that fell most."""
        gains = self.gains(metric, figures)
        if not gains:
            return f"No {attribute} has a score for {metric}."
        least = min(gains.values())
        worst = [name for name, gain in gains.items() if gain - least <= TIE]
        figure = number(figures[worst[0]], signed=self.are_changes)
        if self.are_changes and least >= -TIE:
            return f"No {attribute} got worse on {metric}."
        if len(worst) == len(gains) > 1:
            how = "changed by" if self.are_changes else "is"
            return f"For every {attribute}, {metric} {how} {figure}."
        if self.are_changes:
            return f"The {attribute} that fell most is {_named(worst)}: {metric} {figure}."
        overall = number(self.norm(metric))
        return (
            f"The weakest {attribute} is {_named(worst)}: "
            f"{metric} {figure}, against {overall} overall."
        )


def _named(tied: Sequence[str]) -> str:
    first, *others = tied
    if len(others) > 1:
        return f"{first}, level with {len(others):,} others"
    return ", level with ".join(tied)
