"""pass@k and pass^k: the chances that any, and that all, of k tries at an example pass.

Both are the unbiased estimates: the share of all draws of k of an example's rows that do so.
"""

import math
from collections.abc import Sequence
from numbers import Integral

from refevals._errors import InputError, require
from refevals.report.statistics.estimate import is_yes_or_no
from refevals.scoring.column import Column

Tries = dict[int, bool]
"""An example's rows that have a score, and whether each passed."""


def tries_by_example(column: Column, ids: Sequence[str] | None) -> dict[str, Tries]:
    passed = (column.scores == column.spec.best).tolist()
    tries: dict[str, Tries] = {}
    for row, example in enumerate(ids or [f"row {row}" for row in range(len(column))]):
        own = tries.setdefault(example, {})
        if row not in column.errors:
            own[row] = passed[row]
    return tries


def require_yes_or_no(method: str, name: str, column: Column) -> None:
    require(
        is_yes_or_no(column.scores[column.scored]),
        f"{method} needs a metric that says yes or no, and {name} has other scores.",
    )


def enough_tries(
    method: str, name: str, column: Column, ids: list[str] | None, k: int
) -> list[Tries]:
    """Each example's tries, of which there must be k. Messages speak of the report's `method`."""
    is_count = isinstance(k, Integral) and not isinstance(k, bool)
    require(is_count and k >= 1, f"k must be a whole number of at least 1, not {k!r}.")
    require_yes_or_no(method, name, column)
    require(
        ids or k == 1,
        f"{method} with k={k} needs repeats, and this report has no ids. Pass ids= to evaluate, "
        "with the same id for each try at an example.",
    )
    tries = tries_by_example(column, ids)
    if short := [example for example, own in tries.items() if len(own) < k]:
        scored = len(tries[short[0]])
        failed = (ids.count(short[0]) if ids else 1) - scored
        raise InputError(
            f"{method} with k={k} needs {k} or more repeats of each example. Examples with fewer: "
            f"{len(short):,}. The first, {short[0]!r:.80}, has {scored} with a score and "
            f"{failed} with an error. Lower k, or run more repeats."
        )
    return list(tries.values())


def chance_of_any(examples: Sequence[Tries], k: int) -> float:
    return 1 - _chance_that_all(examples, k, passed=False)


def chance_of_all(examples: Sequence[Tries], k: int) -> float:
    return _chance_that_all(examples, k, passed=True)


def _chance_that_all(examples: Sequence[Tries], k: int, *, passed: bool) -> float:
    chances = (
        math.comb(list(tries.values()).count(passed), k) / math.comb(len(tries), k)
        for tries in examples
    )
    return math.fsum(chances) / len(examples)
