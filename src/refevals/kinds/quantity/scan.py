"""Finding the quantities in a text."""

import re
from functools import cache
from typing import NamedTuple

from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.joining import joined
from refevals.kinds.quantity.moments import date_pattern, read_date, read_time, time_pattern
from refevals.kinds.quantity.notation import plain_notation
from refevals.kinds.quantity.number import bare_number, number_pattern, read_number
from refevals.kinds.quantity.phrasings import without_marks
from refevals.kinds.quantity.qualifiers import qualifiers_of
from refevals.kinds.quantity.quantity import Found, Quantity
from refevals.kinds.quantity.units import Unit, units_of
from refevals.kinds.quantity.words import in_digits
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS
from refevals.text.phrases import starting_at

# What stands before a quantity's first digit is no longer than "September of ".
_LONGEST_LEAD = 16
# Digits that are no quantity: CO2, x_1, and a unit's exponent, as in m^2.
_LABEL = r"""
    (?-i:[A-Z]) (?<![\d.][EX]) (?<!\dT) \d+ (?![.,]\d) | (?<=[a-z])_ \(?\d+\)?
  | (?:(?<=[a-z]{2})|(?<=[msgkhlc])) \^\(?-?\d\)?
"""
# The stop of "2 Mio. Euro", which ends no sentence.
_SHORTENED = re.compile(r"(?<=[ \d]\w{3})\.(?= (?:\W|\w{3}))")
# The 50 of "3 euros 50" and the 80 of "1 m 80", where the clause ends with them.
_HUNDREDTHS = re.compile(r" (\d\d)(?=[.,;!?)](?!\d)|\n|\Z)")
_DIGIT = re.compile(r"\d")
_SIGN = r"[-+*/×·÷^]"
_LETTER = r"(?<![A-Za-z])[a-zπ](?![A-Za-z])"
_FUNCTION = r"(?:[⁰¹²³⁴-⁹ⁿ]{0,3}√|(?<![a-z])\\?(?:ln|log|sin|cos|tan|exp))"
# What makes a formula of the number after it: "√", "x^", "π/" or "log ".
_OPENING = re.compile(
    rf"(?:-?\(*(?:{_FUNCTION} ?|{_LETTER}(?:\^\d)?\)*(?:[+*/^]| {_SIGN} )"
    r"|π ?|(?<![A-Za-z])[xyzn]-)){1,9}\(*$"
)
# How each of those ends, which is much cheaper to look for.
_MAY_BE_OPENED = re.compile(r"[-+*/×·÷^√π(] ?\Z|(?:ln|log|sin|cos|tan|exp) ?\Z")
_LONGEST_OPENING = 40
# What makes a formula of the number before it: "π", "x", "/x" or " + y".
_ENDING = re.compile(
    r"(?: ?[*×·]? ?(?:π|pi\b)|(?:[abcinxyz]{1,2}(?<!in)"
    r"|\)*(?:[+*^√]|/(?=[nxyzπ])| [+*/] )\(*[a-zπ])"
    r"(?![A-Za-z])){1,9}"
)


class Scan(NamedTuple):
    text: str
    """As it was read: without LaTeX, and with digits in place of number words."""
    found: list[Found]
    lexicon: Lexicon


def scan(text: str, lexicon: Lexicon, decimal_comma: bool | None = None) -> Scan:
    """All of the text's quantities, in order. By default its language gives the decimal mark."""
    if bare := bare_number(text):
        return Scan(text, [Found(0, len(text), bare)], lexicon)
    if decimal_comma is None:
        decimal_comma = cldr.has_decimal_comma(lexicon)
    text = in_digits(plain_notation(text, lexicon, decimal_comma), lexicon)
    text, in_passing = without_marks(text)
    found: list[Found] = []
    atoms = _atoms(text, lexicon)
    for start, end, quantity, _ in joined(text, atoms, lexicon) if atoms else ():
        if said := qualifiers_of(lexicon).around(text, found[-1].end if found else 0, start, end):
            quantity = _qualified(quantity, said)
        is_a_word = quantity.kind == "number" and start + len(quantity.written) in in_passing
        found.append(Found(start, end, quantity, not is_a_word))
    return Scan(text, found, lexicon)


def _qualified(quantity: Quantity, said: dict[str, str]) -> Quantity:
    unit, per = quantity.unit, said.pop("per", None)
    if per and not (unit and unit.per):
        unit = (unit or Unit(frozenset()))._replace(per=frozenset([per]))
    return quantity._replace(unit=unit, qualifiers=tuple(said.items()))


@cache
def _atom(lexicon: Lexicon) -> re.Pattern[str]:
    kinds = f"(?P<date>{date_pattern(lexicon)})|(?P<time>{time_pattern(lexicon)})"
    could_start = r"(?![ ]|(?<=[a-z])[a-z][a-z ])"  # This only saves time.
    pattern = f"{could_start}(?:{kinds}|{number_pattern(lexicon)}|(?P<label>{_LABEL}))"
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


def _atoms(text: str, lexicon: Lexicon) -> list[Found]:
    """Each date, time and number."""
    atoms: list[Found] = []
    floor = 0
    while digit := _DIGIT.search(text, floor):
        match = _atom(lexicon).search(text, max(floor, digit.start() - _LONGEST_LEAD))
        if not match:
            break
        if match["date"] or match["time"]:
            atoms.append(_moment(match, lexicon))
        elif not match["label"]:
            atoms.append(_in_a_formula(match, floor) or _with_its_unit(match, lexicon))
        floor = match.end() if match["label"] else atoms[-1].end
    return atoms


def _moment(match: re.Match[str], lexicon: Lexicon) -> Found:
    moment = (read_date if match["date"] else read_time)(match, lexicon)
    end = match.start() + len(moment.written)
    unit, unit_end = units_of(lexicon).at(match.string, end)  # Russian writes "year" after a date.
    return Found(match.start(), unit_end if unit and "year" in unit.meanings else end, moment)


def _in_a_formula(number: re.Match[str], floor: int) -> Found | None:
    """The number with the letters that make a formula of it. `joined` reads that formula."""
    text, (start, end), opening = number.string, number.span(), None
    if _MAY_BE_OPENED.search(text, max(start - 4, floor), start):
        opening = _OPENING.search(text, max(start - _LONGEST_OPENING, floor), start)
    ending = _ENDING.match(text, end)
    if not (opening or ending):
        return None
    return Found((opening or number).start(), (ending or number).end(), Quantity("", "formula"))


def _with_its_unit(number: re.Match[str], lexicon: Lexicon) -> Found:
    text, (start, end), quantity = number.string, number.span(), read_number(number, lexicon)
    at = end
    if number["scales"]:  # "2 Mio. Euro", "2 millions de francs"
        at += bool(_SHORTENED.match(text, end))
        at = link.end() if (link := starting_at(lexicon.numbers.of, text, at)) else at
    unit, unit_end = (None, end) if quantity.is_percent else units_of(lexicon).at(text, at)
    if not unit or _opens_a_phrase(text, unit_end - len(unit.written), unit_end, lexicon):
        return Found(start, end, quantity)
    quantity = quantity._replace(unit=(quantity.unit or unit).narrowed_by(unit))
    hundredths = _HUNDREDTHS.match(text, unit_end)
    if hundredths and quantity.written.isdecimal() and _has_hundredths(unit):
        whole = bare_number(f"{quantity.written}.{hundredths[1]}") or quantity
        return Found(start, hundredths.end(), whole._replace(unit=unit))
    return Found(start, unit_end, quantity)


def _has_hundredths(unit: Unit) -> bool:
    is_money = unit.measures == {"money"} and all(map(str.isupper, unit.meanings))
    return not unit.has_parts and (is_money or unit.meanings == {"meter"})


def _opens_a_phrase(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    """The German "v. Chr." (BC) has no volt, and the Italian "secondo me" (I think) no second."""
    if qualifiers_of(lexicon).runs_past(text, start, end):
        return True
    piece = lexicon.pieces.match(text, start)
    return bool(piece and piece.end() > end and lexicon.role_of(piece[0]) != SYMBOLS["WORD"])
