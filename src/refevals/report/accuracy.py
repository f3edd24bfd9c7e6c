"""The accuracy that people would give a report's rows, from their labels of some of them."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from refevals.data.table import Table
from refevals.report.labels import read_labels
from refevals.report.statistics.estimate import Ints, number_examples
from refevals.report.statistics.stratified import (
    Counts,
    clumping_of,
    order_of_labels,
    stratified_interval,
)
from refevals.report.strata import Strata, chosen_metric
from refevals.report.views.accuracy import view_of
from refevals.report.views.exports import Viewable
from refevals.report.views.view import View
from refevals.scoring.column import Columns
from refevals.scoring.formulas import Floats

_COUNTS_TRIED = 300


@dataclass(frozen=True, kw_only=True)
class Accuracy(Viewable):
    """What `Report.accuracy` gives. Each share is of all the report's rows."""

    score: float
    """The estimated share that people would pass."""
    interval: tuple[float, float]
    """95%, around the score."""
    labelled: int
    sample_count: int
    metric: str
    metric_score: float
    """The metric's mean. Where lower is better, it is turned around."""
    false_passes: float
    """The estimated share that the metric passes, with 0.5 or more, and people would not."""
    false_failures: float
    unsampled: int
    """The number of rows in strata without a label. The interval lets them be right or wrong."""
    labels_to_halve: int
    """About how many more labels, of rows from `sample_to_label`, would halve the interval."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"interval": list(self.interval)}

    def _view(self) -> View:
        return view_of(self)


def accuracy_of(table: Table, columns: Columns, labels: Any, name: str | None) -> Accuracy:
    name = chosen_metric(columns, name)
    given, strata = read_labels(labels, table), Strata.of(columns[name])
    sizes, labelled, right = strata.sizes, strata.count(~np.isnan(given)), strata.count(given == 1)
    examples = number_examples(table.ids, len(table))
    clumping = clumping_of(strata.of_row, ~np.isnan(given), examples)
    low, high = map(float, stratified_interval(sizes, labelled, right, clumping))

    metric_score = columns[name].mean_goodness
    # Where nobody has looked, the metric's word stands.
    guesses = np.nan_to_num(strata.scores, nan=metric_score)
    shares = np.where(labelled, right / np.maximum(labelled, 1), guesses)
    return Accuracy(
        score=float(np.clip(sizes @ shares / len(table), low, high)),
        interval=(low, high),
        labelled=int(labelled.sum()),
        sample_count=len(table),
        metric=name,
        metric_score=metric_score,
        false_passes=float((sizes * (1 - shares))[strata.passed].sum() / len(table)),
        false_failures=float((sizes * shares)[strata.failed].sum() / len(table)),
        unsampled=int(sizes[labelled == 0].sum()),
        labels_to_halve=_labels_to_reach((high - low) / 2, strata, labelled, shares, clumping),
    )


def _labels_to_reach(
    width: float, strata: Strata, labelled: Ints, shares: Floats, clumping: float
) -> int:
    """If further labels come out as those so far did."""
    order = order_of_labels(strata.sizes, strata.spreads, labelled)
    if not len(order):
        return 0
    tried = np.unique(np.geomspace(1, len(order), _COUNTS_TRIED).round().astype(int))
    added = [np.bincount(step, minlength=len(labelled)) for step in np.split(order, tried)[:-1]]
    then: Counts = labelled + np.cumsum(added, axis=0)
    # Further rows are drawn one by one, which thins out any clumps.
    clumping_then = 1 + (clumping - 1) * labelled.sum() / then.sum(axis=1)
    low, high = stratified_interval(strata.sizes, then, then * shares, clumping_then)
    return int(tried[np.argmax(high - low <= width)])
