"""A reply's formula beside the reference's."""

import re
from functools import cache
from typing import NamedTuple

from refevals.kinds.formula.final import final_formula
from refevals.kinds.formula.items import items_of
from refevals.kinds.formula.mentions import Standing, standing_formula
from refevals.kinds.formula.without_algebra import has_tower, settle
from refevals.kinds.formula.worker import TOO_HARD, TooHardError, equal_by_algebra
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import any_of, phrases

# The words beside a plain number may be its scale or its unit.
_NUMBER = re.compile(r"[-$\d.,/ %]+")


class Said(NamedTuple):
    formula: str | None
    """As tidy LaTeX. None if the reply denies its formula, or hedges."""
    standing: Standing


def formula_said(reply: str, expected: str, lexicon: Lexicon) -> Said:
    """It is read as a list where the expected formula is one."""
    is_a_list = not expected.isdecimal() and len(items_of(expected)) > 1
    standing = standing_formula(reply, lexicon, is_a_list=is_a_list)
    text = standing.text
    if text is None:
        return Said(None, standing)
    if is_a_list:
        text = _letters_that_link(lexicon).sub(",", text)
    elif standing.alone and "\\text" not in expected and not _NUMBER.fullmatch(standing.alone):
        text = standing.alone
    return Said(final_formula(text, as_list=is_a_list, lexicon=lexicon), standing)


@cache
def _letters_that_link(lexicon: Lexicon) -> re.Pattern[str]:
    """The Spanish "y" of "x = 2 y x = 3", which in another language would be a variable."""
    links = (each for each in phrases(f"{lexicon.cues.and_},{lexicon.cues.or_}") if len(each) == 1)
    return re.compile(rf"(?<=[\d)}}$]) {any_of(filter(str.isalpha, links))}(?= (?:[\w($\\]|-\S))")


def formulas_equal(output: str, reference: str) -> bool:
    """For two tidy formulas. It raises TooHardError past a limit."""
    verdict = settle(output, reference)
    if verdict is not None:
        return verdict
    if has_tower(output) or has_tower(reference):  # This spares the wait for the time limit.
        raise TooHardError(f"{TOO_HARD}.")
    return equal_by_algebra(output, reference)
