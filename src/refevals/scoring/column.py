"""One metric's results for many rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refevals.scoring.formulas import Floats, Formula, Mean

WEIGHTED_AVERAGE = "weighted_average"


def weighted_average(goodness: Mapping[str, Any], weights: Mapping[str, float]) -> Any:
    """Of numbers or of arrays. A member of weight 0 need not have a score."""
    total = sum(weight * goodness[name] for name, weight in weights.items() if weight)
    return total / sum(weights.values())


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What was measured, and how to read its statistics."""

    signature: str
    formula: Formula = field(default_factory=Mean)
    best: float = 1.0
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


@dataclass(frozen=True, eq=False)
class Column:
    spec: Spec
    statistics: Floats
    """A line for each row: zeros where it failed, so that sums leave it out."""
    comments: dict[int, str]
    errors: dict[int, str]

    def __post_init__(self) -> None:
        self.statistics[list(self.errors)] = 0

    def __len__(self) -> int:
        return len(self.statistics)

    @classmethod
    def join(cls, columns: Sequence["Column"]) -> "Column":
        if len(columns) == 1:
            return columns[0]
        offsets = list(zip(accumulate(map(len, columns), initial=0), columns, strict=False))
        return cls(
            # A shard whose model did not load does not know the model's revision.
            max(columns, key=lambda column: len(column) > len(column.errors)).spec,
            np.concatenate([column.statistics for column in columns]),
            {start + row: text for start, each in offsets for row, text in each.comments.items()},
            {start + row: text for start, each in offsets for row, text in each.errors.items()},
        )

    def take(self, rows: Sequence[int]) -> "Column":
        return replace(
            self,
            statistics=self.statistics[list(rows)],
            comments={
                at: self.comments[row] for at, row in enumerate(rows) if row in self.comments
            },
            errors={at: self.errors[row] for at, row in enumerate(rows) if row in self.errors},
        )

    @cached_property
    def scored(self) -> NDArray[np.bool_]:
        scored = np.ones(len(self), bool)
        scored[list(self.errors)] = False
        return scored

    @cached_property
    def values(self) -> Floats:
        """Each row's score and then its parts; NaN where it failed."""
        blocks = np.array_split(self.statistics, len(self) // 8192 + 1)  # Small temporaries.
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


def weighted(columns: Mapping[str, Column], weights: Mapping[str, float]) -> dict[str, Column]:
    """The columns that enter the weighted average."""
    return {name: column for name, column in columns.items() if weights[name]}


def failed_rows(columns: Mapping[str, Column]) -> set[int]:
    return {row for column in columns.values() for row in column.errors}
