"""Whether two answers are mathematically equal. docs/metrics.md has the rules."""

from refevals.kinds.formula.final import answer_to, final_formula, reference_formula
from refevals.kinds.formula.without_algebra import has_tower, settle, words_contradict
from refevals.kinds.formula.worker import TOO_HARD, TooHardError, equal_by_algebra

__all__ = [
    "TooHardError",
    "answer_to",
    "final_formula",
    "formulas_equal",
    "reference_formula",
    "same_answer",
    "words_contradict",
]


def same_answer(output: str, reference: str) -> bool:
    """Whether the final answers of two texts are equal. It raises TooHardError past a limit."""
    if output == reference:
        return True
    expected = reference_formula(reference)
    return formulas_equal(answer_to(expected, output), expected)


def formulas_equal(output: str, reference: str) -> bool:
    """The same for two results of `final_formula`."""
    verdict = settle(output, reference)
    if verdict is not None:
        return verdict
    if has_tower(output) or has_tower(reference):  # This spares the wait for the time limit.
        raise TooHardError(f"{TOO_HARD}.")
    return equal_by_algebra(output, reference)
