"""Whether two texts give the same quantity."""

from collections.abc import Sequence
from dataclasses import dataclass

from refevals._errors import require
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.best_reference import BestReferenceMetric
from refevals.scoring.metric import Measurement
from refevals.text.numbers import last_number


@dataclass(frozen=True, kw_only=True)
class NumericMatch(BestReferenceMetric):
    """Whether the last number in the output equals the last number in the reference.

    Options:
        rel_tol: The difference allowed, as a fraction of the reference.
        abs_tol: The difference allowed. With both at 0 the comparison is exact.
    """

    name = "numeric_match"
    best, worst = True, False
    rel_tol: float = 0
    abs_tol: float = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(min(self.rel_tol, self.abs_tol) >= 0, "rel_tol and abs_tol must not be negative.")

    def compare(self, output: str, reference: str) -> Sequence[bool]:
        ours, theirs = last_number(output), last_number(reference)
        if ours is None or theirs is None:
            return (output == reference,)
        return (ours.is_close(theirs, self.rel_tol, self.abs_tol),)

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        measurement = super().measure_pair(pair)
        if measurement.statistics[0] or any(map(last_number, pair.references)):
            return measurement
        return measurement._replace(comment="The reference holds no number written in digits.")

    def explain_texts(self, output: str, reference: str) -> str:
        ours, theirs = (
            explain.quote(number.written) if number else "none"
            for number in map(last_number, (output, reference))
        )
        return f"The output's last number is {ours}; the reference's is {theirs}."
