"""Whether two texts give the same quantity."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from refevals._errors import require
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.metric import Measurement, Metric
from refevals.text.normalize import as_typed

if TYPE_CHECKING:  # The reader takes a while to load, so it waits for its first use.
    from refevals.kinds.quantity.answer import Answer
    from refevals.kinds.quantity.quantity import Quantity

_LONGEST_ANSWER = 200


class _Comparison(NamedTuple):
    matches: bool
    answer: "Answer"
    expected: "Quantity | None"
    reference: int
    objection: str | None = None


@dataclass(frozen=True, kw_only=True)
class NumericMatch(Metric):
    """Whether the output's marked answer, or else its last quantity, equals the reference's.

    A time, a date, a radical or a compound such as "2 hours 30 minutes" is one quantity. One that
    the output denies, or offers as one guess of several, does not count.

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
        from refevals.kinds.quantity.number import bare_number
        from refevals.reading.clean import traced

        ours = len(pair.references) == 1 and bare_number(pair.output)
        if ours and (theirs := bare_number(pair.references[0])):  # These need no language.
            matches = ours.equals(theirs, self.rel_tol, self.abs_tol)
            written = ours.written
            return Measurement((matches,), None, written, span=(0, len(written)), reference=0)
        matches, answer, expected, reference, objection = self._closest(pair)
        return Measurement(
            (matches,),
            None if matches else objection or _why_not(answer, expected),
            answer.quantity and answer.quantity.written[:_LONGEST_ANSWER],
            span=traced(answer.span, answer.scan.text, pair.output),
            reference=reference,
        )

    def explanation(self, pair: Pair[str]) -> str:
        _, answer, expected, *_ = self._closest(pair)
        ours, theirs = (
            explain.quote(quantity.written) if quantity else "none"
            for quantity in (answer.quantity, expected)
        )
        return f"The output's marked or last number is {ours}; the reference's is {theirs}."

    def _closest(self, pair: Pair[str]) -> _Comparison:
        """With a reference that matches, or else the first that has a number."""
        from refevals.kinds.quantity.answer import answer_to, reference_quantity, row_languages
        from refevals.reading.unread_denial import unread_denial

        failures, output, question = [], as_typed(pair.output), pair.question or ""
        for at, reference in enumerate(map(as_typed, pair.references)):
            row = row_languages(output, reference, question)
            expected = reference_quantity(reference, row.theirs)
            answer = answer_to(expected, output, row.ours)
            ours = answer.quantity
            is_equal = ours and expected and ours.equals(expected, self.rel_tol, self.abs_tol)
            objection = None if row.is_known else unread_denial(answer.scan.text, answer.span)
            if output == reference or (is_equal and not objection):
                return _Comparison(True, answer, expected, at)
            failures.append(_Comparison(False, answer, expected, at, objection))
        return next((each for each in failures if each.expected), failures[0])


def _why_not(answer: "Answer", expected: "Quantity | None") -> str | None:
    if not expected:
        return "The reference holds no number."
    if answer.quantity:
        return None
    if answer.commitment.hedged:
        return "The reply hedges between several numbers."
    return (
        "The reply stands by none of its numbers." if answer.scan.found else "No number was read."
    )
