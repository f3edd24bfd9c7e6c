"""Bootstrap intervals and randomisation tests, by summing rows' statistics in other ways."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from refevals.scoring.average import WEIGHTED_AVERAGE, weighted, weighted_average, weights_of
from refevals.scoring.column import Column, Columns
from refevals.scoring.formulas import Floats

_SEED = 2022
_SAMPLES = 2_000
_TRIALS = 20_000
_SLAB = 250
# Beyond this, random blocks of rows are resampled. Their sums vary just as the rows' do.
_MOST_UNITS = 5_000


class Estimate(NamedTuple):
    """Additive statistics for each row, and the score of any lines of their totals."""

    statistics: Floats
    score: Callable[[Floats], Floats]

    @classmethod
    def of(cls, columns: Columns, name: str) -> "Estimate":
        return cls.of_average(columns) if name == WEIGHTED_AVERAGE else cls.of_corpus(columns[name])

    @classmethod
    def of_corpus(cls, column: Column) -> "Estimate":
        scored = column.statistics[column.scored]
        statistics = np.column_stack([scored, np.ones(len(scored))])
        return cls(statistics, lambda totals: column.spec.formula(totals[:, :-1], totals[:, -1])[0])

    @classmethod
    def of_average(cls, columns: Columns) -> "Estimate":
        members, weights = weighted(columns), weights_of(columns)
        goodness = [np.nan_to_num(each.spec.goodness(each.scores)) for each in members.values()]

        def score(totals: Floats) -> Floats:
            sums, counts = np.split(totals.T, 2)
            means = sums / np.where(counts, counts, np.nan)
            average: Floats = weighted_average(dict(zip(members, means, strict=True)), weights)
            return average

        return cls(np.column_stack([*goodness, *(c.scored for c in members.values())]), score)

    @property
    def value(self) -> float:
        return float(self.score(self.statistics.sum(axis=0, keepdims=True))[0])

    def minus(self, baseline: "Estimate") -> "Estimate":
        """The paired difference: a resampled row brings both systems' statistics."""

        def score(totals: Floats) -> Floats:
            ours, theirs = np.split(totals, 2, axis=1)
            return self.score(ours) - baseline.score(theirs)

        return Estimate(np.hstack([self.statistics, baseline.statistics]), score)

    def interval(self) -> tuple[float, float]:
        """The middle 95% of the scores of bootstrap samples."""
        random = np.random.default_rng(_SEED)
        units = _units(self.statistics, random)
        count, totals = len(units), []
        for _ in range(_SAMPLES // _SLAB):
            draws = random.integers(count, size=(_SLAB, count)) + np.arange(_SLAB)[:, None] * count
            times_drawn = np.bincount(draws.ravel(), minlength=_SLAB * count)
            totals.append(times_drawn.reshape(_SLAB, count).astype(float) @ units)
        low, high = np.nanpercentile(self.score(np.concatenate(totals)), [2.5, 97.5])
        return float(low), float(high)

    def p_value(self, baseline: "Estimate") -> float:
        """How often swapping the two systems' rows at random gives so large a difference."""
        random = np.random.default_rng(_SEED)
        changes = baseline.statistics - self.statistics
        units = _units(changes[changes.any(axis=1)], random)
        moved = []
        for _ in range(_TRIALS // _SLAB):
            coins = random.integers(256, size=(_SLAB, len(units) // 8 + 1), dtype=np.uint8)
            moved.append(np.unpackbits(coins, axis=1, count=len(units)).astype(float) @ units)
        shift = np.concatenate(moved)
        ours = self.score(self.statistics.sum(axis=0) + shift)
        theirs = baseline.score(baseline.statistics.sum(axis=0) - shift)
        # Ties count, or two identical systems would differ significantly.
        as_large = np.abs(ours - theirs) >= abs(self.value - baseline.value) - 1e-12
        return float((as_large.sum() + 1) / (_TRIALS + 1))


def _units(statistics: Floats, random: np.random.Generator) -> Floats:
    if len(statistics) <= _MOST_UNITS:
        return statistics
    blocks = random.permutation(len(statistics)) % _MOST_UNITS
    return np.column_stack([np.bincount(blocks, column) for column in statistics.T])
