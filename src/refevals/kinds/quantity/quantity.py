"""What a quantity is, and when two of them are the same."""

import decimal
import math
from decimal import Decimal
from typing import Literal, NamedTuple

from refevals.kinds.quantity.units import Unit

Kind = Literal[
    "number", "radical", "time", "date", "formula", "plus-minus", "compound", "range", "list"
]

EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
"""For products, which cost no more than their digits."""
ROUNDED = decimal.Context(prec=10_000, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
"""For sums and powers. Written out in full, 1e999999999 - 1 would take a gigabyte."""
SHORT = decimal.Context(prec=50, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
"""For quotients and roots, which may never end."""
_LEAST_READING = 30


class Quantity(NamedTuple):
    """A quantity has a value, or parts, or else only a key."""

    written: str
    """As it was read: without LaTeX, and with digits in place of number words."""
    kind: Kind = "number"
    numerator: Decimal | None = None
    denominator: Decimal = Decimal(1)
    step: Decimal = Decimal(0)
    """The worth of the last written digit: 0.01 in 3.14. It is 0 where nothing was rounded."""
    is_percent: bool = False
    unit: Unit | None = None
    parts: tuple["Quantity", ...] = ()
    key: str = ""
    """One spelling for all ways to write it, such as "19:30" for 7:30 pm."""
    aliases: tuple[str, ...] = ()
    """Other keys that it matches: 7:30 pm is also "7:30", though 19:30 is not."""
    qualifiers: tuple[tuple[str, str], ...] = ()
    """Such as ("bound", "at most")."""
    is_scaled: bool = False
    """Whether it was written with a scale, such as "million"."""

    @property
    def value(self) -> Decimal | None:
        if self.numerator is None or self.denominator == 1:
            return self.numerator
        return SHORT.divide(self.numerator, self.denominator)

    @property
    def spelled(self) -> str:
        """With its unit."""
        unit = self.unit.written if self.unit else ""
        return self.written if unit in self.written else f"{self.written} {unit}"

    @property
    def is_a_pair_of_readings(self) -> bool:
        """As 120/80 is. A fraction above 1 would have been written in its lowest terms."""
        top, bottom = self.numerator, self.denominator
        if top is None or "/" not in self.written or not 1 < bottom < top < 1_000:
            return False
        return math.gcd(int(top), int(bottom)) > 1

    def compares_as_readings(self, reference: "Quantity") -> bool:
        """A reference of 6/4 may be a fraction after all, but 120/80 is not 1.5."""
        return reference.is_a_pair_of_readings and (
            self.is_a_pair_of_readings or reference.denominator >= _LEAST_READING
        )

    def contradicts(self, other: "Quantity") -> bool:
        """Either may leave out a word such as "at least". Where both have one, it must agree."""
        theirs = dict(other.qualifiers)
        return any(theirs.get(aspect, how) != how for aspect, how in self.qualifiers)

    def equals(self, reference: "Quantity", rel_tol: float = 0, abs_tol: float = 0) -> bool:
        if self.qualifiers and self.contradicts(reference):
            return False
        if self.unit and reference.unit and not self.unit.agrees_with(reference.unit):
            return False
        if self.compares_as_readings(reference):
            return self.numerator == reference.numerator and self.value == reference.value
        if self.numerator is not None and reference.numerator is not None:
            ours = EXACT.multiply(self.numerator, reference.denominator)
            theirs = EXACT.multiply(reference.numerator, self.denominator)
            if not (rel_tol or abs_tol):
                return ours == theirs
            with decimal.localcontext(ROUNDED):
                absolute = Decimal(str(abs_tol)) * self.denominator * reference.denominator
                return abs(ours - theirs) <= max(Decimal(str(rel_tol)) * abs(theirs), absolute)
        if self.parts or reference.parts:
            return (self.kind, len(self.parts)) == (reference.kind, len(reference.parts)) and all(
                part.equals(other, rel_tol, abs_tol)
                for part, other in zip(self.parts, reference.parts, strict=True)
            )
        our_key, their_key = self.key or self.written, reference.key or reference.written
        return our_key in (their_key, *reference.aliases) or their_key in self.aliases


class Found(NamedTuple):
    start: int
    end: int
    quantity: Quantity
    is_clear: bool = True
    """False for a single number word in passing, as in "72 clips in two months"."""

    @property
    def may_be_an_article(self) -> bool:
        """As "one" and the German "ein" may."""
        return not self.is_clear and self.quantity.value == 1
