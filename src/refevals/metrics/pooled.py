"""The base of field F1 and set F1, whose corpus scores pool the counts of all rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from refevals.data.serialise import serialise
from refevals.scoring.explain import listing, quote
from refevals.scoring.formulas import Formula, PooledF1
from refevals.scoring.metric import Metric
from refevals.text.normalize import Normalization

_LONGEST_VALUE = 80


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


def shown(value: Any) -> str:
    if isinstance(value, str):
        return quote(value)
    text = serialise(value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


def faults(groups: Mapping[str, Sequence[str]]) -> str:
    """Such as "Missing: 'Oslo'. Extra: 'Rome'." Empty groups are left out."""
    return " ".join(f"{heading}: {listing(items)}." for heading, items in groups.items() if items)
