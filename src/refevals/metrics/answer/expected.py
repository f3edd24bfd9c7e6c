"""Telling a reference that is a quantity from one that only has a number in it."""

import re
from functools import lru_cache
from typing import NamedTuple

from refevals.kinds.quantity import Found, Quantity, quantities_in_context
from refevals.text.wording.terms import Wording, size_in_words

_LONGEST_REFERENCE = 200
_WORDS_BESIDE_A_QUANTITY = 3

# Periods and codes, which are compared as words: "1930s", "5th century", "80年代" and "A-1234".
_PERIOD_OR_CODE = re.compile(r"\d0['’]?s\b|[Cc]entur|世纪|年代|\b[A-Za-z]-\d")
# What only explains a quantity: "9 (the divisors of 100)", and the 100 of "$7 per $100".
_ASIDE = re.compile(
    r"(?<=\S) ?[(（](?=[^()（）]*(?:[A-Za-z]{4}|[\u4e00-\u9fff]))[^()（）]*[)）]|(?<= per) \W?\d+"
)
# What makes a value of a number after words: "x = 5" and "the rate is 5%", but not "Apollo 11".
_LABEL_END = re.compile(r"(?:[=:：≈是为]|\b(?:is|are|of)|\([a-z]\)) ?\Z")
# What makes a name of the number before it: "Seven Samurai", "48 Hours" and "3D".
_NAME_AFTER = re.compile(r"[ -](?!Celsius|Fahrenheit|Kelvin)[A-Z][a-z]{3}|D\b")
# In Chinese, a number word starts many names, such as 四川. A count has a word such as 个 after it.
_COUNTING_WORD = re.compile(r"[^\u4e00-\u9fff]|[个种条位名次只本张件颗枚片层类项人倍对座根支届]|\Z")
# "about 5" and "约5".
_ROUGH = re.compile(r"\b(?:about|approx\w*|around|roughly|nearly|circa)\b|[~≈约]|左右", re.I)


class Expected(NamedTuple):
    """A reference that is one or more quantities."""

    text: str
    quantities: list[Quantity]
    words: set[str]
    """Those beside the quantities, such as what is counted."""
    is_ordered: bool
    """Whether their order tells which is which, as in a range or in "length 3, width 5"."""

    @property
    def is_rough(self) -> bool:
        return bool(_ROUGH.search(self.text))

    @property
    def has_measures(self) -> bool:
        """If not, several numbers are a list or a point, which is for math_match to compare."""
        return any(each.unit or 0 < each.step < 1 for each in self.quantities)


@lru_cache(maxsize=1_024)  # Systems and repeats share their references.
def expected_quantities(reference: str) -> Expected | None:
    """None if the reference is rather a name or a sentence."""
    if len(reference) > _LONGEST_REFERENCE or _PERIOD_OR_CODE.search(reference):
        return None
    found = quantities_in_context(_ASIDE.sub("", reference).replace(" over ", "/"))
    if not found or any(each.quantity.kind == "formula" for each in found):
        return None
    if _is_in_a_name(found[0], reference) or _has_words_before(found[0], reference):
        return None
    beside = Wording(" ".join(each.after for each in found))
    words = beside.vocabulary if beside.has_content else set()
    if words and size_in_words(beside.terms) > _WORDS_BESIDE_A_QUANTITY * len(found):
        return None
    wanted = [end for each in found for end in ends(each.quantity)]
    return Expected(reference, wanted, words, bool(words) or len(wanted) > len(found))


def ends(quantity: Quantity) -> tuple[Quantity, ...]:
    """A range as its two ends, since "5-10" may also be written "between 5 and 10"."""
    return quantity.parts if quantity.kind == "range" else (quantity,)


def _is_in_a_name(first: Found, reference: str) -> bool:
    unit = first.quantity.unit
    if _NAME_AFTER.match(f" {unit.written}" if unit else first.after):
        return True
    is_spelled_out = not any(map(str.isdigit, reference))
    return is_spelled_out and not unit and not _COUNTING_WORD.match(first.after)


def _has_words_before(first: Found, reference: str) -> bool:
    """Other than "about", or a short label."""
    lines = reference.strip().splitlines()
    if "\\" in first.before or (len(lines) > 1 and not quantities_in_context(lines[0])):
        return True
    opening = Wording(_ROUGH.sub("", first.before))
    is_short = size_in_words(opening.terms) <= _WORDS_BESIDE_A_QUANTITY
    return opening.has_content and not (is_short and _LABEL_END.search(opening.text))
