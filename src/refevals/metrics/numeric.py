"""Whether two texts give the same quantity."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from refevals._errors import require
from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric
from refevals.text.normalize import as_typed

if TYPE_CHECKING:  # Its patterns take a tenth of a second to compile, so it loads on first use.
    from refevals.kinds.quantity import Quantity

_LONGEST_ANSWER = 200


@dataclass(frozen=True, kw_only=True)
class NumericMatch(Metric):
    """Whether the output's marked answer, or else its last quantity, equals the reference's.

    A time, a date, a radical or a compound such as "2 hours 30 minutes" is one quantity.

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

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        from refevals.kinds.quantity import plain_answer

        if len(pair.references) == 1:
            ours = plain_answer(pair.output)
            theirs = ours and plain_answer(pair.references[0])
            if theirs and (ours == theirs or self._is_exact):
                return Measurement((ours == theirs,), answer=ours)
        matches, answer, expected = self._closest(pair)
        comment = None if matches or expected else "The reference holds no number."
        return Measurement((matches,), comment, answer and answer.written[:_LONGEST_ANSWER])

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        from refevals.kinds.quantity import closing_numbers, plain_answer

        if len(batch.references) != len(batch):
            return None
        numbers = np.full((len(batch), 2), -1)
        if batch.repays("read_closing_numbers"):
            blocks = batch.in_blocks(lambda texts, _: closing_numbers(texts))
            numbers = np.concatenate(blocks).reshape(-1, 2)
        matches = numbers[:, 0] == numbers[:, 1]
        settled = (numbers[:, 0] >= 0) & (numbers[:, 1] >= 0)
        answers = dict(enumerate(map(str, numbers[:, 0].tolist())))
        for row in np.flatnonzero(~settled).tolist():
            ours = plain_answer(batch.outputs[row])
            if ours and (theirs := plain_answer(batch.references[row])):
                matches[row], settled[row], answers[row] = ours == theirs, True, ours
            else:
                del answers[row]
        if not self._is_exact:
            settled &= matches
        return BatchMeasurement(np.where(settled, matches, np.nan)[:, None], answers)

    def explanation(self, pair: Pair[str]) -> str:
        ours, theirs = (
            explain.quote(quantity.written) if quantity else "none"
            for quantity in self._closest(pair)[1:]
        )
        return f"The output's marked or last number is {ours}; the reference's is {theirs}."

    @property
    def _is_exact(self) -> bool:
        return not (self.rel_tol or self.abs_tol)

    def _closest(self, pair: Pair[str]) -> "tuple[bool, Quantity | None, Quantity | None]":
        """The verdict and both quantities, for a reference that matches or else has a number."""
        from refevals.kinds.quantity import answer_to, reference_quantity

        output, candidates = as_typed(pair.output), []
        for reference in map(as_typed, pair.references):
            expected = reference_quantity(reference)
            answer = answer_to(expected, output)
            if output == reference or (
                answer and expected and answer.equals(expected, self.rel_tol, self.abs_tol)
            ):
                return True, answer, expected
            candidates.append((False, answer, expected))
        return next((each for each in candidates if each[2]), candidates[0])
