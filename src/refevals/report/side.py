"""One system's part in a comparison or a ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from refevals.data.case import State
from refevals.data.table import Table
from refevals.report.estimate import Estimate, Ints, estimate_of
from refevals.report.row import Row, build_row
from refevals.scoring.average import direction, row_scores
from refevals.scoring.column import Column, Columns, crashed_rows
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
        return estimate_of(self.columns, name, self.rows[kept], self.examples[kept])

    def only(self, examples: Mask) -> "Side":
        kept, numbers = examples[self.examples], np.cumsum(examples) - 1
        return replace(self, rows=self.rows[kept], examples=numbers[self.examples[kept]])


def scored_by_all(sides: Sequence[Side], name: str) -> Mask:
    """For each example, whether every side has a score for at least one repeat."""
    scored: Mask = ~np.isnan(np.sum([side.means(side.scores(name)) for side in sides], axis=0))
    return scored


def charge_failures(sides: Sequence[Side], name: str) -> tuple[list[Side], int]:
    """A row without an answer gets the statistics of its example's worst answer, if that is worse.

    A crash has an error rate of 1 and a wordy answer may have 3, so crashing would otherwise pay.
    The number is that of the rows charged.
    """
    failed = np.concatenate([_unanswered(side, name) for side in sides])
    if not failed.any():
        return list(sides), 0
    merit = np.concatenate([side.scores(name) for side in sides])
    merit *= direction(sides[0].columns, name)
    examples = np.concatenate([side.examples for side in sides])
    by_merit = np.lexsort([merit, examples])  # NaN sorts last.
    worst = by_merit[np.unique(examples[by_merit], return_index=True)[1]][examples]
    charged = failed & (merit[worst] < merit)
    pooled = np.concatenate([side.columns[name].statistics[side.rows] for side in sides])
    pooled[charged] = pooled[worst[charged]]

    changed, ends = [], np.cumsum([len(side.rows) for side in sides])
    for side, own in zip(sides, np.split(pooled, ends[:-1]), strict=True):
        statistics = side.columns[name].statistics.copy()
        statistics[side.rows] = own
        column = replace(side.columns[name], statistics=statistics)
        changed.append(replace(side, columns={**side.columns, name: column}))
    return changed, int(charged.sum())


def _unanswered(side: Side, name: str) -> Mask:
    return np.isin(side.rows, unanswered_rows(side.columns[name]))


def unanswered_rows(column: Column) -> list[int]:
    """Crashes, and outputs in which no answer was found."""
    return [row for row, state in column.states.items() if state is not State.READ_AS_JSON]
