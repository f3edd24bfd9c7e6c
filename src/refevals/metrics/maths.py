"""Whether two texts give mathematically equal answers."""

from dataclasses import dataclass

from refevals._errors import InputError
from refevals.data.case import Pair
from refevals.scoring.explain import quote
from refevals.scoring.metric import Measurement, Metric
from refevals.text.normalize import as_typed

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
    for reference in pair.references:
        measurement, expected = _measure(as_typed(pair.output), as_typed(reference))
        if measurement.statistics[0]:
            return measurement, expected
        failures.append((measurement, expected))
    return next((failure for failure in failures if failure[0].comment), failures[0])


def _measure(output: str, reference: str) -> tuple[Measurement, str]:
    from refevals.kinds import formula as maths

    answer = None
    try:
        expected = maths.reference_formula(reference)
    except maths.TooHardError as error:
        if output == reference:
            return Measurement((True,)), ""
        raise InputError(f"{error} Shorten the reference, or mark its answer.") from None
    try:
        answer = expected if output == reference else maths.answer_to(expected, output)
        is_equal = maths.formulas_equal(answer, expected)
    except maths.TooHardError as error:
        return Measurement((False,), f"{error} The output gets the worst score.", answer), expected
    if is_equal and maths.words_contradict(expected, output, reference):
        return Measurement((False,), _CONTRADICTED, answer), expected
    return Measurement((is_equal,), answer=answer), expected
