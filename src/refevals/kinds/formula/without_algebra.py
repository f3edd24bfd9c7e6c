"""The comparisons that need no algebra, so that most answers never wait for it."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from refevals.kinds.formula.items import Item, items_of
from refevals.kinds.formula.latex import TEXT
from refevals.kinds.quantity.answer import final_quantity, quantities, row_languages
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.units import units_of
from refevals.reading import frames
from refevals.reading.claims import outline_of, without_article
from refevals.reading.roles import SYMBOLS
from refevals.reading.row_language import languages_of
from refevals.text.phrases import has

# A decimal stands for a value that never ends if it has this many digits. A reference is trusted
# to be rounded as the question asks, while an output's 3.14 is not π.
_DIGITS_OF_A_REFERENCE = 3
_DIGITS_OF_AN_OUTPUT = 6

_DECIMAL = r"\d{1,500}(?:\.\d{1,500})?"
# -12, 0.5, 1.5e-3, 1/2, \frac{1}{2} or 50\%. In 2e-1, the e may be Euler's number.
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<decimal>{_DECIMAL}(?:E[-+]?\d{{1,3}}|e\d{{1,3}})?"
    r"|(?:\d{1,9}\.\d{1,50}|1)e[-+]\d{1,3}|\d{1,9}e[-+]\d{2,3})"
    rf"|(?P<top>{_DECIMAL}) ?/ ?(?P<bottom>{_DECIMAL})"
    rf"|\\frac ?\{{(?P<upper>-?{_DECIMAL})\}} ?\{{(?P<lower>-?{_DECIMAL})\}}) ?(?P<percent>\\%)?"
)
# Digits, words and punctuation only, as in a time, a date or "2 hours 30 minutes".
WITHOUT_ALGEBRA = re.compile(rf"(?:[-\d ,.:/]|\\land|{TEXT})+")
_TOWER = re.compile(r"(?<![\d.])\d{1,99}(?: ?\^ ?\{? ?\d{1,99})+")  # 2^{3^{4
_MOST_DIGITS = 1_000_000
_MODULUS = re.compile(r"\\mod (\w+)")  # \mod 5
_WORDS = re.compile(r"\\text\{[^{}]*\}|[A-Za-z]{3,}")


def settle(output: str, reference: str) -> bool | None:
    """Whether two tidy formulas are equal, or None if that takes algebra."""
    if output.isdecimal() and reference.isdecimal():
        return Decimal(output) == Decimal(reference)
    if not output or not reference or _squeezed(output) == _squeezed(reference):
        return _squeezed(output) == _squeezed(reference)
    if (verdict := same_plain_numbers(output, reference)) is not None:
        return verdict
    moduli = [set(_MODULUS.findall(each)) for each in (output, reference)]
    if all(moduli) and moduli[0] != moduli[1]:  # As remainders, 3 mod 5 and 3 mod 7 are equal.
        return False
    if (theirs := _time_or_measure(reference)) and (ours := _time_or_measure(output)):
        return ours.equals(theirs)  # 10:30 is not 5:15, though as ratios they are equal.
    if _WORDS.fullmatch(output) and _WORDS.fullmatch(reference) and "\\" in output + reference:
        return same_words(output, reference)
    match items_of(output), items_of(reference):
        case [item], [other] if not item.label or other.label in ("", item.label):
            return same_plain_numbers(item.value, other.value) and nothing_clashes(item, other)
    return None


def words_contradict(formula: str, output: str, reference: str) -> bool:
    """Whether both texts give this plain number, as in "at most 5" and "at least 5"."""
    if formula == reference or not _NUMBER.fullmatch(formula):
        return False
    theirs = final_quantity(reference)
    if not theirs or not theirs.qualifiers:
        return False
    ours = final_quantity(output)
    return bool(ours and ours.value == theirs.value and ours.contradicts(theirs))


def has_tower(formula: str) -> bool:
    """Whether a power of whole numbers is plainly too large to work out, as 9^{9^{9}} is."""
    for tower in _TOWER.findall(formula):
        exponent = 1.0
        for base in map(int, reversed(re.findall(r"\d+", tower))):
            digits = exponent * math.log10(base or 1)
            if digits > _MOST_DIGITS:
                return True
            exponent = 10 ** min(digits, 300)
    return False


def _time_or_measure(formula: str) -> Quantity | None:
    if not WITHOUT_ALGEBRA.fullmatch(formula) or _NUMBER.fullmatch(formula):
        return None
    found = quantities(formula.replace(r"\land", ""))
    return found[0] if len(found) == 1 and is_time_or_measure(found[0]) else None


def is_time_or_measure(quantity: Quantity) -> bool:
    if quantity.kind == "compound":
        return any(part.unit or part.kind == "date" for part in quantity.parts)
    return quantity.kind in ("time", "date")


def _squeezed(formula: str) -> str:
    return re.sub(r"(?<![\d,]) | (?!\d)", "", formula)


def same_words(output: str, reference: str) -> bool:
    """A word also answers a sentence that opens with it: "Ann" for "Ann wins the game"."""
    ours, theirs = (re.sub(r"\\text|[{}]", "", side).casefold() for side in (output, reference))
    lexicon = languages_of(ours, theirs).ours
    ours, theirs = (without_article(side, lexicon) for side in (ours, theirs))
    if ours == theirs:
        return True
    outline = outline_of(theirs, lexicon)
    if frames.is_negative(outline) or has(lexicon.words.loses, theirs):
        return False
    if outline.startswith(SYMBOLS["SMALL"]) and not theirs.startswith(ours):  # "Any odd number"
        theirs = theirs.partition(" ")[2]
    return theirs.startswith(f"{ours} ") and theirs.count(" ") > 1


def nothing_clashes(output: Item, reference: Item) -> bool:
    """Either may leave out a unit, a base or a condition. Where both give one, it must agree."""
    if output.condition and reference.condition and output.condition != reference.condition:
        return False
    if output.unit.startswith("_") and reference.unit.startswith("_"):
        return output.unit == reference.unit
    if not output.unit or not reference.unit:
        return True
    units = units_of(row_languages(output.unit, reference.unit).ours)
    ours, theirs = (
        units.at({"C": "°C", "F": "°F"}.get(item.unit, item.unit), 0)[0]
        for item in (output, reference)
    )
    return not ours or not theirs or ours.agrees_with(theirs)


def plain_value(formula: str) -> Fraction | None:
    """The value of a plain number, leaving its percent sign aside."""
    number = _NUMBER.fullmatch(formula)
    if not number:
        return None
    top = Fraction(Decimal(number["decimal"] or number["top"] or number["upper"]))
    bottom = Fraction(Decimal(number["bottom"] or number["lower"] or 1))
    return (-top if number["sign"] == "-" else top) / bottom if bottom else None


def same_plain_numbers(output: str, reference: str) -> bool | None:
    """None unless both are plain numbers. 50% is 0.5, and also answers "what percent?" with 50."""
    ours, theirs = plain_value(output), plain_value(reference)
    if ours is None or theirs is None:
        return None
    if ours == theirs:
        return True
    ours, theirs = _as_share(ours, output), _as_share(theirs, reference)
    return (
        ours == theirs
        or (never_ends(ours) and rounds_to(ours, reference, is_reference=True))
        or (never_ends(theirs) and rounds_to(theirs, output, is_reference=False))
    )


def _as_share(value: Fraction, written: str) -> Fraction:
    return value / 100 if written.endswith("%") else value


def never_ends(value: Fraction) -> bool:
    """Whether its decimals go on for ever, as those of 1/3 do."""
    return pow(10, value.denominator.bit_length(), value.denominator) != 0


def rounds_to(exact: Fraction, written: str, *, is_reference: bool) -> bool:
    """Whether `written` is a decimal with enough digits, and is `exact` rounded to them."""
    decimal = re.fullmatch(rf"(-?(?=\d+\.){_DECIMAL}) ?(?:\\%)?", written)
    if not decimal:
        return False
    _, digits, exponent = Decimal(decimal[1]).as_tuple()
    if len(digits) < (_DIGITS_OF_A_REFERENCE if is_reference else _DIGITS_OF_AN_OUTPUT):
        return False
    half_a_step = _as_share(Fraction(10) ** int(exponent) / 2, written)
    return abs(exact - _as_share(Fraction(decimal[1]), written)) <= half_a_step
