"""One member's results for many rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refevals._errors import describe
from refevals.data.case import State
from refevals.running.trouble import ErrorKind, error_kind
from refevals.scoring.formulas import Floats, Formula, Mean

_BY_ROW = "comments", "errors", "states", "answers", "details", "spans", "references", "error_kinds"
_BLOCK_ROWS = 8_192


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What was measured, and how to read its statistics."""

    signature: str
    formula: Formula = field(default_factory=Mean)
    best: float = 1.0
    """True for a metric that says yes or no."""
    worst: float = 0.0
    recipe: dict[str, Any] | None = None
    """The name and options that make the metric again, where that is possible and safe."""

    @property
    def lower_is_better(self) -> bool:
        return self.best < self.worst

    def goodness(self, scores: Any) -> Any:
        """Scores on the scale of the weighted average, where 1 is best and 0 is worst."""
        scaled = (scores - self.worst) / (self.best - self.worst)
        return np.maximum(scaled, 0) if self.lower_is_better else scaled

    def as_mean(self) -> "Spec":
        """For a column that has each row's score, without the counts behind it."""
        return replace(self, formula=Mean(), best=float(self.best), worst=float(self.worst))


@dataclass(frozen=True, eq=False)
class Column:
    """Each dict holds something for the rows that have it, by row number."""

    spec: Spec
    statistics: Floats
    """A line for each row: zeros where it failed, so that sums leave it out."""
    comments: dict[int, str] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    states: dict[int, State] = field(default_factory=dict)
    answers: dict[int, str] = field(default_factory=dict)
    details: dict[int, Any] = field(default_factory=dict)
    spans: dict[int, tuple[int, int]] = field(default_factory=dict)
    """Where the answer stands, by character. In a report, that is in the row's `prediction`."""
    references: dict[int, int] = field(default_factory=dict)
    """Which of several references decided the score, from 0."""
    error_kinds: dict[int, ErrorKind] = field(default_factory=dict)
    """For each row of `errors`."""
    weight: float = 1.0

    def __post_init__(self) -> None:
        self.statistics[list(self.errors)] = 0

    def __len__(self) -> int:
        return len(self.statistics)

    @classmethod
    def join(cls, columns: Sequence["Column"]) -> "Column":
        """One column of consecutive chunks."""
        if len(columns) == 1:
            return columns[0]
        if len({column.spec.formula for column in columns}) > 1:
            columns = [column.as_mean() for column in columns]
        starts = list(zip(accumulate(map(len, columns), initial=0), columns, strict=False))
        by_row: dict[str, Any] = {
            name: {
                start + row: value
                for start, column in starts
                for row, value in getattr(column, name).items()
            }
            for name in _BY_ROW
        }
        # A chunk whose model did not load does not know the model's revision.
        informed = next((column for column in columns if column.scored.any()), columns[0])
        statistics = np.concatenate([column.statistics for column in columns])
        return replace(informed, statistics=statistics, **by_row)

    def take(self, rows: Sequence[int]) -> "Column":
        held = {name: getattr(self, name) for name in _BY_ROW}
        by_row: dict[str, Any] = {
            name: {at: values[row] for at, row in enumerate(rows) if row in values}
            for name, values in held.items()
            if values
        }
        return replace(self, statistics=self.statistics[list(rows)], **by_row)

    def as_mean(self) -> "Column":
        """The same scores without the counts behind them, so that the corpus score is a mean."""
        return replace(self, spec=self.spec.as_mean(), statistics=self.values[:, :1].copy())

    def fail(self, row: int, error: Exception) -> None:
        """For a column that is being built."""
        self.statistics[row] = 0
        self.errors[row], self.error_kinds[row] = describe(error), error_kind(error)

    def rows_failed_with(self, *kinds: ErrorKind) -> list[int]:
        return sorted(row for row, kind in self.error_kinds.items() if kind in kinds)

    def rows_in(self, state: State) -> list[int]:
        return [row for row, found in self.states.items() if found is state]

    @cached_property
    def scored(self) -> NDArray[np.bool_]:
        scored = np.ones(len(self), bool)
        scored[list(self.errors)] = False
        return scored

    @cached_property
    def values(self) -> Floats:
        """Each row's score and then its parts; NaN where it failed."""
        # A formula makes many temporary arrays, which blocks keep small.
        blocks = np.array_split(self.statistics, len(self) // _BLOCK_ROWS + 1)
        values = np.concatenate([np.column_stack(self.spec.formula(block, 1)) for block in blocks])
        values[~self.scored] = np.nan
        return values

    @property
    def scores(self) -> Floats:
        return self.values[:, 0]

    @property
    def mean(self) -> float | None:
        return float(self.scores[self.scored].mean()) if self.scored.any() else None

    @property
    def mean_goodness(self) -> float:
        return float(self.spec.goodness(self.scores[self.scored]).mean())

    @property
    def corpus_score(self) -> float | None:
        if isinstance(self.spec.formula, Mean) or not self.scored.any():
            return self.mean
        totals = self.statistics.sum(axis=0, keepdims=True)
        return float(self.spec.formula(totals, int(self.scored.sum()))[0][0])


Columns = Mapping[str, Column]


def failed_rows(columns: Columns) -> set[int]:
    return {row for column in columns.values() for row in column.errors}


def crashed_rows(columns: Columns) -> set[int]:
    return {row for column in columns.values() for row in column.rows_in(State.CRASHED)}
