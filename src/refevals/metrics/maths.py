"""Whether two texts give mathematically equal answers."""

from dataclasses import dataclass

from refevals._errors import InputError
from refevals.data.case import Pair
from refevals.scoring.explain import quote
from refevals.scoring.metric import Measurement, Metric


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
    for reference in pair.references:
        measurement, expected = _measure(pair.output, reference)
        if measurement.statistics[0]:
            return measurement, expected
        failures.append((measurement, expected))
    return next((failure for failure in failures if failure[0].comment), failures[0])


def _measure(output: str, reference: str) -> tuple[Measurement, str]:
    from refevals.text.maths import TooHardError, answer_to, formulas_equal, reference_formula

    answer = None
    try:
        expected = reference_formula(reference)
    except TooHardError as error:
        if output == reference:
            return Measurement((True,)), ""
        raise InputError(f"{error} Shorten the reference, or mark its answer.") from None
    try:
        answer = expected if output == reference else answer_to(expected, output)
        return Measurement((formulas_equal(answer, expected),), answer=answer), expected
    except TooHardError as error:
        return Measurement((False,), f"{error} The output gets the worst score.", answer), expected
