"""A score as a function of summed rows, and its 95% interval.

Repeats of an example tend to agree, so examples are resampled, each with all of its rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from refevals.report.statistics.draws import resampled_totals, sums_by
from refevals.report.statistics.proportions import Interval, change_interval, share_interval
from refevals.scoring.average import WEIGHTED_AVERAGE, weighted, weighted_average, weights_of
from refevals.scoring.column import Column, Columns
from refevals.scoring.formulas import Floats, Mean, Rate

Ints = NDArray[np.int64]
Score = Callable[[Floats], Floats]

_DENOMINATORS = {Mean: [-1], Rate: [1, -1]}
"""The number of rows, and for a rate the length of the references."""


@dataclass(frozen=True, eq=False)
class Estimate:
    statistics: Floats
    """A line for each row."""
    examples: Ints
    """Each row's example. They are numbered from 0, without gaps."""
    score: Score
    """From lines of summed statistics to a score for each line."""
    tallies: Floats | None = None
    """For a yes/no score: each row's passes and attempts."""
    denominators: Sequence[int] | None = None
    """If the score is a linear function of the other statistics while these stay the same."""

    @classmethod
    def of_share(cls, passed: NDArray[np.bool_], examples: Ints) -> "Estimate":
        tallies = np.column_stack([passed, np.ones(len(passed))])
        return cls(tallies, examples, lambda totals: totals[:, 0] / totals[:, 1], tallies, [1])

    @cached_property
    def repeats(self) -> Ints:
        return np.bincount(self.examples)

    @cached_property
    def means(self) -> Floats:
        """Each example's statistics, averaged over its repeats."""
        if len(self.repeats) == len(self.examples):
            return self.statistics[self.examples.argsort()]
        return sums_by(self.examples, self.statistics) / self.repeats[:, None]

    def score_means(self, totals: Floats) -> Floats:
        """The score of summed `means`. BLEU smooths whole counts, so they are scaled back up."""
        repeats = len(self.examples) / len(self.repeats)
        return self.score(totals if repeats == 1 else totals * repeats)

    @property
    def value(self) -> float:
        """The score when each row counts once."""
        return float(self.score(self.statistics.sum(axis=0, keepdims=True))[0])

    @cached_property
    def balanced_value(self) -> float:
        """The score when each example counts once, however many repeats it has."""
        return float(self.score_means(self.means.sum(axis=0, keepdims=True))[0])

    def interval(self) -> Interval:
        """Around the score of all rows."""
        if self.tallies is None:
            return _bootstrap(sums_by(self.examples, self.statistics), self.score)
        return share_interval(self.value, *sums_by(self.examples, self.tallies).T)

    def balanced_interval(self) -> Interval:
        """Around `balanced_value`."""
        if self.tallies is None:
            return _bootstrap(self.means, self.score_means)
        shares = _shares(self.examples, self.tallies)
        return share_interval(self.balanced_value, shares, np.ones(len(shares)))

    def interval_of_change(self, baseline: "Estimate") -> Interval:
        """Around the difference of two balanced values, on the same examples."""
        if self.tallies is not None and baseline.tallies is not None:
            after = _shares(self.examples, self.tallies)
            return change_interval(after - _shares(baseline.examples, baseline.tallies))

        def change(totals: Floats) -> Floats:
            width = self.means.shape[1]
            return self.score_means(totals[:, :width]) - baseline.score_means(totals[:, width:])

        return _bootstrap(np.hstack([self.means, baseline.means]), change)


def estimate_of(columns: Columns, name: str, rows: Ints, examples: Ints) -> Estimate:
    """Of a member's corpus score or of the weighted average, on those rows that have a score."""
    members = members_of_score(columns, name)
    scored = reduce(np.logical_or, (column.scored[rows] for column in members.values()))
    rows, examples = rows[scored], _without_gaps(examples[scored])
    if name == WEIGHTED_AVERAGE:
        return _of_average(members, rows, examples)
    return _of_corpus(columns[name], rows, examples)


def members_of_score(columns: Columns, name: str) -> Columns:
    """The named member, or those that enter the weighted average."""
    return weighted(columns) if name == WEIGHTED_AVERAGE else {name: columns[name]}


def _of_corpus(column: Column, rows: Ints, examples: Ints) -> Estimate:
    formula = column.spec.formula
    statistics = np.ones((len(rows), formula.width + 1))
    statistics[:, :-1] = column.statistics[rows]

    def score(totals: Floats) -> Floats:
        return formula(totals[:, :-1], totals[:, -1])[0]

    is_share = isinstance(formula, Mean) and is_yes_or_no(statistics[:, 0])
    tallies = statistics[:, [0, -1]] if is_share else None
    return Estimate(statistics, examples, score, tallies, _DENOMINATORS.get(type(formula)))


def _of_average(members: Columns, rows: Ints, examples: Ints) -> Estimate:
    weights = weights_of(members)
    scored = np.array([each.scored[rows] for each in members.values()], float)
    goodness = np.array([each.spec.goodness(each.scores[rows]) for each in members.values()])
    goodness[scored == 0] = 0
    count = len(members)

    def score(totals: Floats) -> Floats:
        sums, counts = totals.T[:count], totals.T[count:]
        means = sums / np.where(counts, counts, np.nan)
        average: Floats = weighted_average(dict(zip(members, means, strict=True)), weights)
        return average

    tallies = None
    if is_yes_or_no(goodness):
        by_member = (dict(zip(members, each, strict=True)) for each in (goodness, scored))
        tallies = np.array([weighted_average(each, weights) for each in by_member]).T
    statistics = np.concatenate([goodness, scored]).T
    return Estimate(statistics, examples, score, tallies, range(count, 2 * count))


def is_yes_or_no(scores: Floats) -> bool:
    """The scores decide, because a judge does not declare what it gives."""
    return bool(((scores == 0) | (scores == 1)).all())


def number_examples(ids: Sequence[str] | None, rows: int) -> Ints:
    """In the order of the ids, so that no figure depends on the order of the rows."""
    if not ids:
        return np.arange(rows)
    in_order = sorted(sorted(dict.fromkeys(ids)), key=len)  # 2 comes before 10.
    numbers = dict(zip(in_order, range(len(in_order)), strict=True))
    return np.array(list(map(numbers.__getitem__, ids)))


def _without_gaps(examples: Ints) -> Ints:
    """Numbered from 0 again, in the same order."""
    numbers: Ints = (np.bincount(examples) > 0).cumsum() - 1
    return numbers[examples]


def _shares(examples: Ints, tallies: Floats) -> Floats:
    return np.bincount(examples, tallies[:, 0]) / np.bincount(examples, tallies[:, 1])


def _bootstrap(lines: Floats, score: Score) -> Interval:
    """The middle 95% of the scores of samples of the lines."""
    scores = score(resampled_totals(lines))
    low, high = np.percentile(scores[~np.isnan(scores)], [2.5, 97.5])
    return float(low), float(high)
