"""The weighted average of a suite's members."""

from collections.abc import Mapping
from typing import Any

from refevals.scoring.column import Columns
from refevals.scoring.formulas import Floats

WEIGHTED_AVERAGE = "weighted_average"


def weighted_average(goodness: Mapping[str, Any], weights: Mapping[str, float]) -> Any:
    """Of numbers or of arrays. A member of weight 0 need not have a score."""
    total = sum(weight * goodness[name] for name, weight in weights.items() if weight)
    return total / sum(weights.values())


def weights_of(columns: Columns) -> dict[str, float]:
    return {name: column.weight for name, column in columns.items()}


def weighted(columns: Columns) -> Columns:
    """The columns that enter the weighted average."""
    return {name: column for name, column in columns.items() if column.weight}


def average_of_means(columns: Columns) -> float | None:
    """None if a member with a weight has no score at all."""
    members = weighted(columns)
    if not all(column.scored.any() for column in members.values()):
        return None
    means = {name: column.mean_goodness for name, column in members.items()}
    return float(weighted_average(means, weights_of(columns)))


def row_scores(columns: Columns, name: str) -> Floats:
    """Each row's score for a member or for the weighted average; NaN where the row failed."""
    if name != WEIGHTED_AVERAGE:
        return columns[name].scores
    goodness = {name: c.spec.goodness(c.scores) for name, c in weighted(columns).items()}
    averages: Floats = weighted_average(goodness, weights_of(columns))
    return averages


def direction(columns: Columns, name: str) -> int:
    """1 where higher is better, as for the weighted average, and -1 where lower is."""
    return -1 if name in columns and columns[name].spec.lower_is_better else 1
