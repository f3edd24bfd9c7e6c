"""A score as a function of summed rows, and its 95% interval.

Repeats of an example tend to agree, so examples are resampled, each with all of its rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from refevals.report.statistics.proportions import Interval, change_interval, share_interval
from refevals.scoring.average import WEIGHTED_AVERAGE, weighted, weighted_average, weights_of
from refevals.scoring.column import Column, Columns
from refevals.scoring.formulas import Floats, Mean

Ints = NDArray[np.int64]
Score = Callable[[Floats], Floats]

SEED = 2022
SLAB = 250
"""How many random draws are held in memory at once."""
_SAMPLES = 2_000
_MOST_UNITS = 5_000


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

    @classmethod
    def of_share(cls, passed: NDArray[np.bool_], examples: Ints) -> "Estimate":
        tallies = np.column_stack([passed, np.ones(len(passed))])
        return cls(tallies, examples, lambda totals: totals[:, 0] / totals[:, 1], tallies)

    @cached_property
    def repeats(self) -> Ints:
        return np.bincount(self.examples)

    @cached_property
    def means(self) -> Floats:
        """Each example's statistics, averaged over its repeats."""
        return sums_by(self.examples, self.statistics) / self.repeats[:, None]

    def score_means(self, totals: Floats) -> Floats:
        """The score of summed `means`. BLEU smooths whole counts, so they are scaled back up."""
        return self.score(totals * self.repeats.mean())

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
            ours, theirs = np.split(totals, [self.means.shape[1]], axis=1)
            return self.score_means(ours) - baseline.score_means(theirs)

        return _bootstrap(np.hstack([self.means, baseline.means]), change)


def estimate_of(columns: Columns, name: str, rows: Ints, examples: Ints) -> Estimate:
    """Of a member's corpus score or of the weighted average, on those rows that have a score."""
    members = members_of_score(columns, name)
    scored = np.any([column.scored[rows] for column in members.values()], axis=0)
    rows, examples = rows[scored], np.unique(examples[scored], return_inverse=True)[1]
    if name == WEIGHTED_AVERAGE:
        return _of_average(members, rows, examples)
    return _of_corpus(columns[name], rows, examples)


def members_of_score(columns: Columns, name: str) -> Columns:
    """The named member, or those that enter the weighted average."""
    return weighted(columns) if name == WEIGHTED_AVERAGE else {name: columns[name]}


def _of_corpus(column: Column, rows: Ints, examples: Ints) -> Estimate:
    formula = column.spec.formula
    statistics = np.column_stack([column.statistics[rows], np.ones(len(rows))])

    def score(totals: Floats) -> Floats:
        return formula(totals[:, :-1], totals[:, -1])[0]

    is_share = isinstance(formula, Mean) and is_yes_or_no(statistics[:, 0])
    return Estimate(statistics, examples, score, statistics[:, [0, -1]] if is_share else None)


def _of_average(members: Columns, rows: Ints, examples: Ints) -> Estimate:
    weights = weights_of(members)
    goodness = np.nan_to_num([each.spec.goodness(each.scores[rows]) for each in members.values()])
    scored = np.array([each.scored[rows] for each in members.values()], float)

    def score(totals: Floats) -> Floats:
        sums, counts = np.split(totals.T, 2)
        means = sums / np.where(counts, counts, np.nan)
        average: Floats = weighted_average(dict(zip(members, means, strict=True)), weights)
        return average

    tallies = np.average([goodness, scored], axis=1, weights=list(weights.values())).T
    statistics = np.column_stack([*goodness, *scored])
    return Estimate(statistics, examples, score, tallies if is_yes_or_no(goodness) else None)


def is_yes_or_no(scores: Floats) -> bool:
    """The scores decide, because a judge does not declare what it gives."""
    return bool(np.all((scores == 0) | (scores == 1)))


def number_examples(ids: Sequence[str] | None, rows: int) -> Ints:
    """In the order of the ids, so that no figure depends on the order of the rows."""
    if not ids:
        return np.arange(rows)
    in_order = sorted(set(ids), key=lambda example: (len(example), example))  # 2 comes before 10.
    numbers = {example: number for number, example in enumerate(in_order)}
    return np.array([numbers[example] for example in ids])


def sums_by(groups: Ints, lines: Floats) -> Floats:
    """A line for each group."""
    return np.column_stack([np.bincount(groups, column) for column in lines.T])


def few_enough(lines: Floats, random: np.random.Generator) -> Floats:
    """Very many lines are summed in random blocks, whose totals vary just as the lines' do."""
    if len(lines) <= _MOST_UNITS:
        return lines
    return sums_by(random.permutation(len(lines)) % _MOST_UNITS, lines)


def _shares(examples: Ints, tallies: Floats) -> Floats:
    sums = sums_by(examples, tallies)
    return sums[:, 0] / sums[:, 1]


def _bootstrap(lines: Floats, score: Score) -> Interval:
    """The middle 95% of the scores of samples of the lines."""
    random = np.random.default_rng(SEED)
    units = few_enough(lines, random)
    count, totals = len(units), []
    for _ in range(_SAMPLES // SLAB):
        # Each sample's draws get a range of their own, so that one call counts them all.
        draws = random.integers(count, size=(SLAB, count)) + np.arange(SLAB)[:, None] * count
        times_drawn = np.bincount(draws.ravel(), minlength=SLAB * count)
        totals.append(times_drawn.reshape(SLAB, count).astype(float) @ units)
    low, high = np.nanpercentile(score(np.concatenate(totals)), [2.5, 97.5])
    return float(low), float(high)
