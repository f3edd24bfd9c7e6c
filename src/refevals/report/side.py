"""One system's part in a comparison or a ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from refevals.data.case import State
from refevals.data.table import Table
from refevals.report.row import Row, build_row
from refevals.report.statistics.estimate import Estimate, Ints, estimate_of
from refevals.scoring.average import WEIGHTED_AVERAGE, weighted, weighted_average, weights_of
from refevals.scoring.column import Columns
from refevals.scoring.formulas import Floats

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    table: Table
    own_columns: Columns
    """As its report has them."""
    columns: Columns
    """The shared metrics, as they are compared."""
    rows: Ints
    """Its rows of the shared examples."""
    examples: Ints
    """Each of those rows' example. All sides number the examples alike, from 0."""
    corpus_columns: Columns = field(default_factory=dict)
    """Where a corpus score takes other statistics than the rows' scores. See unanswered.py."""

    def row(self, index: int) -> Row:
        return build_row(self.table, self.own_columns, index)

    def scores(self, name: str) -> Floats:
        """For each of `rows`; NaN where it has an error."""
        return self._averages if name == WEIGHTED_AVERAGE else self.columns[name].scores[self.rows]

    @cached_property
    def _averages(self) -> Floats:
        members = weighted(self.columns).items()
        goodness = {name: column.spec.goodness(self.scores(name)) for name, column in members}
        averages: Floats = weighted_average(goodness, weights_of(self.columns))
        return averages

    def error_count(self, name: str) -> int:
        return int(np.count_nonzero(np.isnan(self.scores(name))))

    def failed(self) -> Mask:
        """Which of `rows` have an error in any of the shared metrics."""
        failed: Mask = ~np.all([each.scored[self.rows] for each in self.columns.values()], axis=0)
        return failed

    def crashed(self) -> Mask:
        return self._crashed

    @cached_property
    def _crashed(self) -> Mask:
        crashed, rows = np.zeros(len(self.rows), bool), self.rows.tolist()
        for column in self.own_columns.values():
            if column.states:
                crashed |= [column.states.get(row) is State.CRASHED for row in rows]
        return crashed

    def means(self, values: Floats) -> Floats:
        """Each example's mean of a value for each row, without the NaNs."""
        unknown = np.isnan(values)
        if not np.count_nonzero(unknown):
            return np.bincount(self.examples, values) / self._repeats
        counts = np.bincount(self.examples, ~unknown)
        sums = np.bincount(self.examples, np.where(unknown, 0, values))
        return sums / np.where(counts, counts, np.nan)

    @cached_property
    def _repeats(self) -> Ints:
        return np.bincount(self.examples)

    @cached_property
    def crash_shares(self) -> Floats:
        """For each example, the share of its repeats that crashed."""
        return self.means(self._crashed.astype(float))

    def estimate(self, name: str, examples: Mask) -> Estimate:
        kept = self.scored_in(name, examples)
        columns = self.corpus_columns if name in self.corpus_columns else self.columns
        return estimate_of(columns, name, self.rows[kept], self.examples[kept])

    def scored_in(self, name: str, examples: Mask) -> Mask:
        """Which of `rows` belong to these examples and have a score."""
        kept: Mask = examples[self.examples] & ~np.isnan(self.scores(name))
        return kept

    def slice(self, examples: Ints, preferred: Ints) -> "Side":
        """With these examples, and of each only its `preferred` rows, if it has any."""
        kept = preferred
        if not np.array_equal(np.unique(self.examples[kept]), examples):
            others = np.isin(self.examples, np.setdiff1d(examples, self.examples[kept]))
            kept = np.union1d(kept[np.isin(self.examples[kept], examples)], np.flatnonzero(others))
        return self.only(kept)

    def only(self, kept: Mask | Ints) -> "Side":
        """With some of its `rows`, whose examples are numbered from 0 again."""
        examples = np.unique(self.examples[kept], return_inverse=True)[1]
        return replace(self, rows=self.rows[kept], examples=examples)


def scored_by_all(sides: Sequence[Side], name: str) -> Mask:
    """For each example, whether every side has a score for at least one repeat."""
    scored: Mask = ~np.isnan(sum(side.means(side.scores(name)) for side in sides))
    return scored
