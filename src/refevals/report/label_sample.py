"""Drawing the rows whose labels would say most about a report's accuracy."""

from numbers import Integral
from typing import Any

import numpy as np

from refevals._errors import require
from refevals.data.table import Table
from refevals.report.labels import has_repeats, read_labels, row_keys
from refevals.report.statistics.stratified import order_of_labels
from refevals.report.strata import Strata, chosen_metric
from refevals.scoring.column import Column, Columns
from refevals.scoring.formulas import Floats


def sample(
    table: Table, columns: Columns, count: int, name: str | None, labels: Any, seed: int
) -> tuple[Table, Columns]:
    """The drawn rows, with the ids and the numbers of repeats under which their labels go."""
    given = read_labels({} if labels is None else labels, table)
    rows = draw(columns[chosen_metric(columns, name)], count, given, seed)
    keys, taken = row_keys(table), table.take(rows)
    taken.ids = [keys[row][0] for row in rows]
    if has_repeats(table):
        taken.attributes["sample.n" if "n" in table.attributes else "n"] = [
            keys[row][1] for row in rows
        ]
    return taken, {each: column.take(rows) for each, column in columns.items()}


def draw(column: Column, count: int, labels: Floats, seed: int) -> list[int]:
    """The rows come shuffled, so that whoever stops halfway has still labelled at random."""
    for option, value, least in ("The number of rows", count, 1), ("seed", seed, 0):
        require(
            isinstance(value, Integral) and value >= least,
            f"{option} must be a whole number, at least {least}, not {value!r:.40}.",
        )
    strata, is_open = Strata.of(column), np.isnan(labels)
    require(is_open.any(), "Every row has a label already. Pass the labels to report.accuracy.")
    wanted = order_of_labels(strata.sizes, strata.spreads, strata.count(~is_open))[:count]
    # A stream of its own: data that was shuffled with the same seed must not steer the draw.
    random = np.random.default_rng(np.random.SeedSequence(int(seed), spawn_key=b"labels"))
    shuffled = random.permutation(np.flatnonzero(is_open))
    drawn = [
        shuffled[strata.of_row[shuffled] == stratum][:how_many]
        for stratum, how_many in enumerate(np.bincount(wanted))
    ]
    rows: list[int] = random.permutation(np.concatenate(drawn)).tolist()
    return rows
