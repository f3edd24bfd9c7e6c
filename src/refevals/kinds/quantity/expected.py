"""Telling a reference that is a quantity from one that only has a number in it."""

import re
from functools import lru_cache
from typing import NamedTuple

from refevals.kinds.phrase.wording import Wording
from refevals.kinds.quantity.agreement import date_of
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import Scan, scan
from refevals.reading import frames
from refevals.reading.claims import outline_of
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS
from refevals.text.phrases import UNSPACED, has, pattern_of, starting_at

_LONGEST_REFERENCE = 200
_WORDS_BESIDE_A_QUANTITY = 3

# Periods and codes, which are compared as words: "1930s" and "A-1234".
_PERIOD_OR_CODE = re.compile(r"\d0['’]?s\b|\b[A-Za-z]+-\d|\b[A-Z]{2,}\d")
# What only explains a quantity: "9 (the divisors of 100)".
_ASIDE = re.compile(rf"(?<=\S) ?[(（](?=[^()（）]*(?:[^\W\d]{{4}}|[{UNSPACED}]))[^()（）]*[)）]")
# What makes a name of the number before it: "Seven Samurai", "48 Hours" and "3D".
_NAME_AFTER = re.compile(r"[ -][A-Z][a-z]{3}|D\b")
# What follows the 2 of "2NaCl", and the marks of 5' and 5", which may be feet or parts of a degree.
_IN_A_FORMULA = re.compile(r"(?<=\d)(?:[A-Z][a-z]?[A-Z\d]|['′″\"](?!\w))")
_RELATED = re.compile(r" ?[A-Za-z] ?[<>≤≥≠]")  # x ≤ 2
_IS_CHARACTER = re.compile(f"[{UNSPACED}가-힣]").match


class Expected(NamedTuple):
    """A reference that is one or more quantities."""

    text: str
    quantities: list[Quantity]
    label: set[str]
    """The words before them, as in "the rate is 5%"."""
    words: set[str]
    """Those after the quantities, such as what is counted."""
    is_ordered: bool
    """Whether their order tells which is which, as in a range or in "length 3, width 5"."""
    is_rough: bool

    @property
    def has_measures(self) -> bool:
        """If not, several numbers are a list or a point, which is for math_match to compare."""
        return any(each.unit or 0 < each.step < 1 for each in self.quantities)


@lru_cache(maxsize=1_024)  # Systems and repeats share their references.
def expected_quantities(
    reference: str, lexicon: Lexicon, comma: bool | None = None
) -> Expected | None:
    """None if the reference is rather a name or a sentence."""
    words = lexicon.numbers
    if len(reference) > _LONGEST_REFERENCE or has(words.periods, reference):
        return None
    # The 100 of "$7 per $100" only explains it too.
    text = pattern_of(words.per, r"(?<=\d) {} \W\d+").sub("", _ASIDE.sub("", reference))
    read = scan(text, lexicon, comma)
    found = read.found
    if not found or any(each.quantity.kind == "formula" for each in found):
        return None
    if any(_IN_A_FORMULA.match(read.text, each.end) for each in found) or _RELATED.match(read.text):
        return None
    is_a_code = not found[0].quantity.unit and _PERIOD_OR_CODE.search(reference)
    if is_a_code or _is_in_a_name(read, reference) or (label := _label(read)) is None:
        return None
    starts = *(each.start for each in found[1:]), len(read.text)
    gaps = (read.text[each.end : start] for each, start in zip(found, starts, strict=True))
    beside = Wording(" ".join(gaps), lexicon)
    counted = beside.vocabulary if beside.has_content else set()
    if counted and beside.size > _WORDS_BESIDE_A_QUANTITY * len(found):
        return None
    if (counted or label) and _is_a_sentence(read, outline_of(beside.text, lexicon)):
        return None
    wanted = [end for each in found for end in ends(each.quantity)]
    is_rough = has(words.about, reference) or "~" in reference[:2] or "≈" in reference
    is_ordered = bool(counted) or any(each.quantity.kind == "range" for each in found)
    return Expected(reference, wanted, label, counted, is_ordered, is_rough)


def ends(quantity: Quantity) -> tuple[Quantity, ...]:
    """A range as its two ends, since "5-10" may also be written "5 and 10", and a list likewise."""
    return quantity.parts if quantity.kind in ("range", "list") else (quantity,)


def _is_a_sentence(read: Scan, outline_after: str) -> bool:
    """As "80% of Mexicans are Catholic" is, and "Sales were $5 million in 2023"."""
    dates = {bool(date_of(each.quantity)) for each in read.found}
    has_a_verb = len(read.found) == 1 and SYMBOLS["BE"] in outline_after
    return has_a_verb or len(dates) > 1


def _is_in_a_name(read: Scan, reference: str) -> bool:
    first, lexicon = read.found[0], read.lexicon
    unit, rest = first.quantity.unit, read.text[first.end :]
    is_titled = _NAME_AFTER.match(f" {unit.written}" if unit else rest)
    if is_titled and not (
        lexicon.languages[0].capitalises_nouns or (unit and "temperature" in unit.measures)
    ):
        return not (unit and "money" in unit.measures)
    # In Chinese, a number word starts many names. A count has a word such as 个 after it.
    is_spelled_out = not any(map(str.isdigit, reference)) and not unit
    return bool(is_spelled_out and _IS_CHARACTER(rest)) and not starting_at(
        lexicon.numbers.counters, rest, 0
    )


def _label(read: Scan) -> set[str] | None:
    """The words of "the rate is 5%" or "a total of 5". None for others, as in "Apollo 11"."""
    lexicon, first = read.lexicon, read.found[0]
    before = read.text[: first.start]
    if "\\" in before or "\n" in before.strip():
        return None
    leads = lexicon.numbers.openers
    opening, outline = (
        Wording(pattern_of(leads).sub("", before), lexicon),
        outline_of(before, lexicon),
    )
    if not opening.has_content:
        is_denied = frames.is_negative(outline_of(opening.text, lexicon))
        return (
            None if is_denied or (first.may_be_an_article and SYMBOLS["BE"] in outline) else set()
        )
    # "Microsoft bought GitHub in 2018" is a sentence.
    ends_in_a_preposition = outline.rstrip(SYMBOLS["SOFT"]).endswith(SYMBOLS["SMALL"])
    is_short = opening.size <= (1 if ends_in_a_preposition else _WORDS_BESIDE_A_QUANTITY)
    is_a_label = is_short and frames.before(frames.LABELS_A_VALUE, outline, len(outline))
    return opening.vocabulary if is_a_label else None
