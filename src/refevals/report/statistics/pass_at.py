"""pass@k: the chance that at least one of k tries at an example passes."""

import math
from collections import Counter
from numbers import Integral

from refevals._errors import InputError, require
from refevals.report.statistics.estimate import is_yes_or_no
from refevals.scoring.column import Column


def pass_at(name: str, column: Column, ids: list[str] | None, k: int) -> float:
    """The unbiased estimate: the share of all draws of k of an example's rows that have a pass."""
    is_count = isinstance(k, Integral) and not isinstance(k, bool)
    require(is_count and k >= 1, f"k must be a whole number of at least 1, not {k!r}.")
    require(
        is_yes_or_no(column.scores[column.scored]),
        f"pass_at needs a metric that says yes or no, and {name} has other scores.",
    )
    require(
        ids or k == 1,
        f"pass_at with k={k} needs repeats, and this report has no ids. Pass ids= to evaluate, "
        "with the same id for each try at an example.",
    )
    examples = ids or [f"row {row}" for row in range(len(column))]
    passed = (column.scores == column.spec.best).tolist()
    tries = Counter(each for row, each in enumerate(examples) if row not in column.errors)
    passes = Counter(each for each, did in zip(examples, passed, strict=True) if did)
    if short := [each for each in dict.fromkeys(examples) if tries[each] < k]:
        failed = examples.count(short[0]) - tries[short[0]]
        raise InputError(
            f"pass_at with k={k} needs {k} or more repeats of each example. Examples with fewer: "
            f"{len(short):,}. The first, {short[0]!r:.80}, has {tries[short[0]]} with a score and "
            f"{failed} with an error. Lower k, or run more repeats."
        )
    all_fail = (math.comb(n - passes[each], k) / math.comb(n, k) for each, n in tries.items())
    return 1 - math.fsum(all_fail) / len(tries)
