"""What a question says about the quantity that it asks for: its precision, scale and unit."""

import math
import re
from functools import cache, lru_cache
from typing import NamedTuple

from refevals.kinds.quantity.agreement import Agreement, Precision, agreement, date_of, is_close
from refevals.kinds.quantity.number import scale_pattern, scales_of
from refevals.kinds.quantity.quantity import EXACT, Quantity
from refevals.kinds.quantity.scan import scan
from refevals.kinds.quantity.units import Unit, units_of
from refevals.reading.clean import plain_characters
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import any_of, has, pattern_of

_YEAR = re.compile(r"[A-Z](?:19|20)\d\d")  # FY2021


class Asked(NamedTuple):
    precision: Precision
    figures: list[Quantity]
    """Those that the question gives."""
    scale: int
    """A million, for "in millions of dollars"."""
    unit: Unit | None
    is_a_count: bool
    """Whether it asks how many or how much."""
    has_years: bool
    """False for a sum without dates, in whose working 1200 is no year."""

    def gives(self, quantity: Quantity) -> bool:
        value = quantity.value
        return any(each.value == value and quantity.equals(each) for each in self.figures)

    def is_an_amount(self, wanted: Quantity) -> bool:
        """Whether a reference such as 1200 is that, and no year."""
        return wanted.kind == "number" and (self.is_a_count or not self.has_years)

    def agreement(self, ours: Quantity, theirs: Quantity) -> Agreement:
        return max(agreement(*each, self.precision) for each in self._readings(ours, theirs))

    def is_close(self, ours: Quantity, theirs: Quantity) -> bool:
        return any(is_close(*each) for each in self._readings(ours, theirs))

    def _readings(self, ours: Quantity, theirs: Quantity) -> list[tuple[Quantity, Quantity]]:
        """A bare number on either side has the question's unit, and may have its scale."""
        own = ours.unit or theirs.unit
        if self.unit and own and not own.measures.isdisjoint(self.unit.measures):
            ours, theirs = (each._replace(unit=each.unit or self.unit) for each in (ours, theirs))
        if self.scale == 1:
            return [(ours, theirs)]
        return [(ours, theirs), (self._scaled(ours), theirs), (ours, self._scaled(theirs))]

    def _scaled(self, quantity: Quantity) -> Quantity:
        if quantity.numerator is None or quantity.is_scaled or quantity.is_percent:
            return quantity
        # The last zeros of "1577.00" or "4.60" million are only how a table prints it.
        last_digit = min(int(quantity.numerator.normalize(EXACT).as_tuple().exponent), 0)
        step = quantity.step and EXACT.scaleb(self.scale, last_digit)
        numerator = EXACT.multiply(quantity.numerator, self.scale)
        return quantity._replace(numerator=numerator, step=step, written=f"{quantity.written}×")


@lru_cache(maxsize=1_024)  # Systems and repeats share their questions.
def asked_in(question: str, lexicon: Lexicon) -> Asked:
    text, asks = plain_characters(question), lexicon.questions
    given = [each.quantity for each in scan(text, lexicon).found]
    is_a_count = has(asks.how_many, text)
    if has(asks.identifier, text) and not is_a_count:
        precision = Precision.IDENTIFIER
    elif has(asks.in_full, text):
        precision = Precision.IN_FULL
    else:
        precision = Precision.WORKED_OUT if len(given) > 1 else Precision.USUAL
    figures = [end for each in given for end in (each, *each.parts)]
    has_years = len(given) < 2 or any(map(date_of, figures)) or bool(_YEAR.search(text))
    scale, unit = _scale(text, lexicon), _unit(text, lexicon)
    return Asked(precision, figures, scale, unit, is_a_count, has_years)


def _leads(lexicon: Lexicon) -> str:
    return f"{lexicon.questions.in_units},{lexicon.questions.how_many}"


@cache
def _scale_asked_for(lexicon: Lexicon) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Finds "in millions", "(USD million)" and "多少万", and then each scale in them."""
    lead, scales = rf"(?:{any_of(_leads(lexicon))}|\() ?", f"(?:{scale_pattern(lexicon)} ?){{1,2}}"
    phrase = rf"(?i){lead}(?:[A-Z$€£]{{1,3}} ?)??({scales})"
    return re.compile(phrase), re.compile(any_of(scales_of(lexicon)))


def _scale(text: str, lexicon: Lexicon) -> int:
    phrase, word = _scale_asked_for(lexicon)
    said = phrase.search(text)
    words = word.findall(said[1].lower()) if said else []
    return math.prod(scales_of(lexicon)[each] for each in words)


def _unit(text: str, lexicon: Lexicon) -> Unit | None:
    """As in "in kilometres" and "How many hours"."""
    leads = pattern_of(_leads(lexicon)).finditer(text)
    units = (units_of(lexicon).at(text, lead.end())[0] for lead in leads)
    named = [each for each in units if each and each.meanings and len(each.written.encode()) > 1]
    return named[0] if len({each.meanings for each in named}) == 1 else None
