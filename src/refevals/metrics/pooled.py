"""The base of field F1 and set F1, whose corpus scores pool the counts of all rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from refevals.scoring.formulas import Formula, PooledF1
from refevals.scoring.metric import Metric
from refevals.text.normalize import Normalization


@dataclass(frozen=True, kw_only=True)
class PooledMetric(Metric):
    parts = ("precision", "recall")
    normalize: Normalization = "answer"
    measure: Literal["f1", "precision", "recall"] = "f1"

    @cached_property
    def formula(self) -> Formula:
        return PooledF1(measure=self.measure)


def counts(matches: float, output_count: int, reference_count: int) -> Sequence[float]:
    """The statistics of a row that has an answer."""
    return (output_count == reference_count == 0, matches, output_count, reference_count)
