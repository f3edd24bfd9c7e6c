"""Whether an output's result is one that the reference allows."""

from collections.abc import Callable
from typing import NamedTuple

from refevals.kinds.query.results import (
    Ranking,
    Result,
    Row,
    fits,
    in_any_order,
    in_this_order,
    ties,
)

FEW_TIED_ROWS, MOST_TIED_ROWS = 20, 100_000


class Freedom(NamedTuple):
    """What a reference leaves open."""

    is_ordered: bool
    is_limited: bool
    ranked: Callable[[int], tuple[list[Row], Ranking] | None]
    """Gives so many of its rows from before the LIMIT, with their sort keys, if that can be had."""


def agrees(got: Result, expected: Result, freedom: Freedom) -> bool:
    if got.has_more or len(got.rows) != len(expected.rows):
        return False
    if got.width != expected.width:
        return False
    if got.rows == expected.rows:
        return True
    has_the_rows = fits(got.rows, in_any_order(expected.rows))
    if has_the_rows and (not freedom.is_ordered or fits(got.rows, in_this_order(expected.rows))):
        return True
    if not (has_the_rows or freedom.is_limited):
        return False
    for extra in FEW_TIED_ROWS, MOST_TIED_ROWS:
        if not (ranked := freedom.ranked(len(expected.rows) + extra)):
            break
        allowed, may_go_on = ties(*ranked, len(expected.rows))
        # Showing the sort keys changes a rare query's meaning. Then its own rows do not fit.
        if fits(got.rows, allowed) and fits(expected.rows, allowed):
            return True
        if not (may_go_on and freedom.is_limited):
            break
    return False
