"""What a question says about the quantity that it asks for: its precision, scale and unit."""

import re
from functools import lru_cache
from typing import NamedTuple

from refevals.kinds.quantity.agreement import Agreement, Precision, agreement
from refevals.kinds.quantity.number import scale_pattern, scales_of
from refevals.kinds.quantity.quantity import EXACT, Quantity
from refevals.kinds.quantity.scan import scan
from refevals.kinds.quantity.units import Unit, units_of
from refevals.reading.clean import plain_characters
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import any_of, has, pattern_of


class Asked(NamedTuple):
    precision: Precision
    figures: list[Quantity]
    """Those that the question gives."""
    scale: int
    """A million, for "in millions of dollars"."""
    unit: Unit | None

    def gives(self, quantity: Quantity) -> bool:
        return any(quantity.equals(each) for each in self.figures)

    def agreement(self, ours: Quantity, theirs: Quantity, precision: Precision) -> Agreement:
        """A bare number on either side has the question's unit, and may have its scale."""
        if self.unit and bool(ours.unit) != bool(theirs.unit):
            own = ours.unit or theirs.unit
            if own and not own.measures.isdisjoint(self.unit.measures):
                ours, theirs = (
                    each._replace(unit=each.unit or self.unit) for each in (ours, theirs)
                )
        readings = [(ours, theirs)]
        if self.scale > 1:
            readings += [(self._scaled(ours), theirs), (ours, self._scaled(theirs))]
        return max(agreement(*each, precision) for each in readings)

    def _scaled(self, quantity: Quantity) -> Quantity:
        if quantity.numerator is None or quantity.is_scaled or quantity.is_percent:
            return quantity
        # The zeros of "1577.00" million are only how a table prints it.
        step = max(quantity.step, 1) if quantity.numerator % 1 == 0 else quantity.step
        numerator, step = (EXACT.multiply(each, self.scale) for each in (quantity.numerator, step))
        return quantity._replace(numerator=numerator, step=step, written=f"{quantity.written}×")


@lru_cache(maxsize=1_024)  # Systems and repeats share their questions.
def asked_in(question: str, lexicon: Lexicon) -> Asked:
    text, asks = plain_characters(question), lexicon.questions
    found = scan(text, lexicon).found
    figures = [end for each in found for end in (each.quantity, *each.quantity.parts)]
    if has(asks.identifier, text) and not has(asks.how_many, text):
        precision = Precision.IDENTIFIER
    elif has(asks.in_full, text):
        precision = Precision.IN_FULL
    else:
        precision = Precision.WORKED_OUT if len(found) > 1 else Precision.USUAL
    return Asked(precision, figures, _scale(text, lexicon), _unit(text, lexicon))


def _scale(text: str, lexicon: Lexicon) -> int:
    """As in "in millions", "(USD million)" and "多少万"."""
    leads = any_of(f"{lexicon.questions.in_units},{lexicon.questions.how_many}")
    pattern = (
        rf"(?i)(?:{leads}|\()[ ]?(?:[A-Z$€£]{{1,3}}[ ]?)??((?:{scale_pattern(lexicon)}[ ]?){{1,2}})"
    )
    said = re.search(pattern, text)
    scales, total = scales_of(lexicon), 1
    for word in re.findall(any_of(scales), said[1].lower()) if said else ():
        total *= scales[word]
    return total


def _unit(text: str, lexicon: Lexicon) -> Unit | None:
    """As in "in kilometres" and "How many hours"."""
    leads = pattern_of(f"{lexicon.questions.in_units},{lexicon.questions.how_many}").finditer(text)
    units = (units_of(lexicon).at(text, lead.end())[0] for lead in leads)
    named = [each for each in units if each and each.meanings and len(each.written.encode()) > 1]
    return named[0] if len({each.meanings for each in named}) == 1 else None
