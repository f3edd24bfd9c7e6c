"""A report's rows in strata: groups that a metric sees alike, and in which it errs alike."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from refevals._errors import require
from refevals.report.doubt import doubtful_rows
from refevals.report.statistics.estimate import Ints
from refevals.scoring.column import Column, Columns
from refevals.scoring.formulas import Floats

_PASS_MARK = 0.5
_SLICES = 5  # Each stratum costs a label, so a few do better than many.
# A metric is often wrong where it is sure, so every stratum is taken to have this much variance
# besides. The least sure rows are then drawn 1.6 times as often as the surest.
_UNFORESEEN_VARIANCE = 0.15
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Strata:
    """They depend on the scores alone, so a sample and its estimate find the same ones."""

    of_row: Ints
    scores: Floats
    """Each stratum's mean, from 0 for the worst to 1 for the best. NaN for the rows with errors."""
    spreads: Floats
    """How much each stratum's labels are expected to vary."""

    @classmethod
    def of(cls, column: Column) -> "Strata":
        scores = np.clip(column.spec.goodness(column.scores), 0, 1)
        parts = column.spec.formula.parts
        chances = scores
        if "probability" in parts:
            chances = np.clip(column.values[:, 1 + parts.index("probability")], 0, 1)
        is_doubtful = np.isin(np.arange(len(column)), doubtful_rows(column))
        verdicts = np.where(column.scored, 2 * (scores >= _PASS_MARK) + is_doubtful, -1)
        slices = np.zeros_like(verdicts)
        for verdict in np.unique(verdicts[column.scored]):
            rows = verdicts == verdict
            slices[rows] = _slices(chances[rows], round(_SLICES * rows.mean()))
        of_row = np.unique(verdicts * _SLICES + slices, return_inverse=True)[1]

        def means(values: Floats) -> Floats:
            return np.bincount(of_row, values) / np.bincount(of_row)

        expected = means(np.where(is_doubtful | ~column.scored, 0.5, chances))
        return cls(of_row, means(scores), np.sqrt(expected * (1 - expected) + _UNFORESEEN_VARIANCE))

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of_row)

    @property
    def mark(self) -> str:
        """Tells these strata from those of other scores, and gives no row's verdict away."""
        outline = [*self.sizes.tolist(), *self.spreads.round(3).tolist()]
        return f"s{zlib.crc32(str(outline).encode()):08x}"

    @property
    def passed(self) -> NDArray[np.bool_]:
        return self.scores >= _PASS_MARK

    @property
    def failed(self) -> NDArray[np.bool_]:
        return self.scores < _PASS_MARK

    def count(self, is_counted: NDArray[np.bool_]) -> Ints:
        """How many of these rows each stratum has."""
        return np.bincount(self.of_row[is_counted], minlength=len(self.sizes))


def _slices(values: Floats, count: int) -> Ints:
    """Numbers for up to `count` slices of like size, lowest first. Equal values stay together."""
    _, places, ties = np.unique(values.round(6), return_inverse=True, return_counts=True)
    middles = (np.cumsum(ties) - ties / 2) / len(values)
    numbers: Ints = (middles * count).astype(np.int64)[places]
    return numbers


def chosen_metric(columns: Columns, name: str | None, *, else_first: bool = False) -> str:
    """The named metric. By default the only one that fits, or the only one with a probability."""
    if name is None:
        fitting = metrics_from_0_to_1(columns)
        require(fitting, "No metric of the report has scores from 0 to 1. Add answer_match.")
        best = [each for each in fitting if "probability" in columns[each].spec.formula.parts]
        require(
            else_first or len(best or fitting) == 1,
            f"Name one of these metrics: {', '.join(fitting)}.",
        )
        return (best or fitting)[0]
    require(name in columns, f"The report has no metric {name!r}. It has: {', '.join(columns)}.")
    require(
        name in metrics_from_0_to_1(columns),
        f"{name} has no scores from 0 to 1. Name another metric, or scale this one's scores.",
    )
    return name


def metrics_from_0_to_1(columns: Columns) -> list[str]:
    """A cosine can dip below 0, and is let in."""
    scores = {name: c.spec.goodness(c.scores[c.scored]) for name, c in columns.items()}
    return [name for name, own in scores.items() if len(own) and np.abs(own).max() <= 1 + _ROUNDING]
