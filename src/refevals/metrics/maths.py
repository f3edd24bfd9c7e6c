"""Whether two texts give mathematically equal answers."""

from dataclasses import dataclass

from refevals._errors import InputError
from refevals.data.case import Pair
from refevals.scoring.explain import quote
from refevals.scoring.metric import Measurement, Metric
from refevals.text.normalize import as_typed

_HEDGED = "The reply hedges between several formulas."
_DENIED = "The reply stands by none of its formulas."
_CONTRADICTED = "The numbers are equal, but the words beside them say different things."


@dataclass(frozen=True, kw_only=True)
class MathMatch(Metric):
    """Whether the final answers are mathematically equal, in LaTeX, Unicode or plain text.

    It compares numbers, expressions, equations, inequalities, intervals, sets, points and lists.
    A comparison that takes more than 1.5 s fails, with a comment.
    """

    name = "math_match"
    best, worst = True, False
    is_quick = False
    chunk_rows = 256

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        return _closest(pair)[0]

    def explanation(self, pair: Pair[str]) -> str | None:
        measurement, expected = _closest(pair)
        if measurement.answer is None:
            return None
        ours, theirs = quote(measurement.answer), quote(expected)
        return f"The output's answer is {ours}; the reference's is {theirs}."


def _closest(pair: Pair[str]) -> tuple[Measurement, str]:
    """The measurement and the reference's formula, for a reference that matches or the first."""
    failures = []
    for at, reference in enumerate(pair.references):
        measurement, expected = _measure(pair, reference)
        measurement = measurement._replace(reference=at)
        if measurement.statistics[0]:
            return measurement, expected
        failures.append((measurement, expected))
    return next((failure for failure in failures if failure[0].comment), failures[0])


def _measure(pair: Pair[str], written: str) -> tuple[Measurement, str]:
    from refevals.kinds.formula.final import reference_formula
    from refevals.kinds.formula.verdict import formula_said, formulas_equal
    from refevals.kinds.formula.without_algebra import words_contradict
    from refevals.kinds.formula.worker import TooHardError
    from refevals.kinds.quantity.answer import row_languages
    from refevals.reading.clean import traced
    from refevals.reading.unread_denial import unread_denial

    output, reference = as_typed(pair.output), as_typed(written)
    try:
        expected = reference_formula(reference)
    except TooHardError as error:
        if output == reference:
            return Measurement((True,)), ""
        raise InputError(f"{error} Shorten the reference, or mark its answer.") from None
    if output == reference:
        return Measurement((True,), answer=expected), expected
    read = Measurement((False,))
    try:
        row = row_languages(output, reference, pair.question or "")
        answer, standing = formula_said(output, expected, row.ours)
        read = read._replace(answer=answer, span=traced(standing.span, output, pair.output))
        if answer is None:
            why = _HEDGED if standing.commitment.hedged else _DENIED
            return read._replace(comment=why), expected
        if not row.is_known and (denial := unread_denial(output, standing.span)):
            return read._replace(comment=denial), expected
        is_equal = formulas_equal(answer, expected)
    except TooHardError as error:
        return read._replace(comment=f"{error} The output gets the worst score."), expected
    if is_equal and words_contradict(expected, output, reference):
        return read._replace(comment=_CONTRADICTED), expected
    return read._replace(statistics=(is_equal,)), expected
