"""One system's part in a comparison or a ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from refevals.data.table import Table
from refevals.report.row import Row, build_row
from refevals.report.statistics.estimate import Estimate, Ints, estimate_of
from refevals.scoring.average import row_scores
from refevals.scoring.column import Columns, crashed_rows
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
        return row_scores(self.columns, name)[self.rows]

    def crashed(self) -> Mask:
        return np.isin(self.rows, list(crashed_rows(self.own_columns)))

    def means(self, values: Floats) -> Floats:
        """Each example's mean of a value for each row, without the NaNs."""
        counts = np.bincount(self.examples, ~np.isnan(values))
        return np.bincount(self.examples, np.nan_to_num(values)) / np.where(counts, counts, np.nan)

    def estimate(self, name: str, examples: Mask) -> Estimate:
        kept = examples[self.examples] & ~np.isnan(self.scores(name))
        columns = self.corpus_columns if name in self.corpus_columns else self.columns
        return estimate_of(columns, name, self.rows[kept], self.examples[kept])

    def only(self, examples: Mask) -> "Side":
        kept, numbers = examples[self.examples], np.cumsum(examples) - 1
        return replace(self, rows=self.rows[kept], examples=numbers[self.examples[kept]])


def scored_by_all(sides: Sequence[Side], name: str) -> Mask:
    """For each example, whether every side has a score for at least one repeat."""
    scored: Mask = ~np.isnan(np.sum([side.means(side.scores(name)) for side in sides], axis=0))
    return scored
