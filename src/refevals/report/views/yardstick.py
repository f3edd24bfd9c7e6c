"""How slices are put in order, coloured and summed up, in every table that has them."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from refevals.report.statistics.significance import TIE
from refevals.report.views.view import number
from refevals.scoring.average import (
    WEIGHTED_AVERAGE,
    average_of_means,
    direction,
    weighted_average,
    weights_of,
)
from refevals.scoring.column import Columns

Figures = Mapping[str, float | None]
"""One metric's score or change, by the slice's name."""

_LEAST_WEIGHT = 1e-6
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

    def worst_first(self, table: Mapping[str, Figures]) -> list[str]:
        """By these metrics together. Slices that have only errors come before all others."""
        merits = self._merits(self._shares(table))
        return sorted(next(iter(table.values())), key=lambda name: merits.get(name, -math.inf))

    def shades(self, metric: str, figures: Figures) -> dict[str, float]:
        gains = self.gains(metric, figures)
        reach = max([_FULL_SHADE, *map(abs, gains.values())])
        return {name: gain / reach for name, gain in gains.items() if abs(gain) > TIE}

    def finding(self, attribute: str, table: Mapping[str, Figures]) -> str:
        """The sentence that names the weakest slice, or the one that fell most."""
        shares = self._shares(table)
        if not shares:
            return f"No {attribute} has a score."
        behind = {name: own for name, own in shares.items() if min(own.values()) < -TIE}
        if self.are_changes and not behind:
            return f"No {attribute} got worse."
        merits = self._merits(behind if self.are_changes else shares)
        least = min(merits.values())
        worst = [name for name, merit in merits.items() if merit - least <= TIE]
        metric = min(shares[worst[0]], key=shares[worst[0]].__getitem__)
        figure = number(table[metric][worst[0]], signed=self.are_changes)
        if len(shares) > 1 and all(own == shares[worst[0]] for own in shares.values()):
            how = "changed by" if self.are_changes else "is"
            return f"For every {attribute}, {metric} {how} {figure}."
        if self.are_changes:
            return f"The {attribute} that fell most is {_named(worst)}: {metric} {figure}."
        overall = number(self.norm(metric))
        return (
            f"The weakest {attribute} is {_named(worst)}: "
            f"{metric} {figure}, against {overall} overall."
        )

    def _shares(self, table: Mapping[str, Figures]) -> dict[str, dict[str, float]]:
        """Each slice's gains by metric, as shares of the way from the worst score to the best.

        weighted_average has no say beside the metrics, since it can move against them all.
        """
        shares: dict[str, dict[str, float]] = defaultdict(dict)
        for metric in [each for each in table if each != WEIGHTED_AVERAGE] or table:
            column = self.columns.get(metric)
            reach = abs(column.spec.best - column.spec.worst) if column else 1
            for name, gain in self.gains(metric, table[metric]).items():
                shares[name][metric] = gain / reach
        return shares

    def _merits(self, shares: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
        weights = weights_of(self.columns)
        return {
            name: weighted_average(own, {m: weights.get(m) or _LEAST_WEIGHT for m in own})
            for name, own in shares.items()
        }


def _named(tied: Sequence[str]) -> str:
    first, *others = tied
    if len(others) > 1:
        return f"{first}, level with {len(others):,} others"
    return ", level with ".join(tied)
