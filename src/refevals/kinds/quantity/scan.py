"""Finding the quantities in a text, and joining the numbers that make up one."""

import decimal
import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.moments import date_pattern, read_date, read_time, time_pattern
from refevals.kinds.quantity.notation import plain_notation, with_signs
from refevals.kinds.quantity.number import number_pattern, read_number
from refevals.kinds.quantity.qualifiers import qualifiers_of
from refevals.kinds.quantity.quantity import SHORT, Kind, Quantity
from refevals.kinds.quantity.units import Unit, units_of
from refevals.kinds.quantity.words import in_digits, without_marks
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import ending_at, pattern_of

_PI = Decimal("3.14159265358979323846264338327950288419716939937510582")
# What stands before a quantity's first digit is no longer than "September of ".
_LONGEST_LEAD = 16
# Digits that are no quantity: CO2, x_1, and a unit's exponent, as in m^2.
_LABEL = r"""
    (?-i:[A-Z]) (?<![\d.][EX]) (?<!\dT) \d+ (?![.,]\d) | (?<=[a-z])_ \(?\d+\)?
  | (?:(?<=[a-z]{2})|(?<=[msgkhlc])) \^\(?-?\d\)?
"""
_DIGIT = re.compile(r"\d")
_SIGN = r"[-+*/×·÷^]"
_LETTER = r"(?<![A-Za-z])[a-zπ](?![A-Za-z])"
_FUNCTION = r"(?:[⁰¹²³⁴-⁹ⁿ]{0,3}√|(?<![a-z])\\?(?:ln|log|sin|cos|tan|exp))"
# What makes a formula of the number after it: "√", "x^", "π/" or "log ".
_OPENING = re.compile(
    rf"(?:-?\(*(?:{_FUNCTION} ?|{_LETTER}(?:\^\d)?\)*(?:[+*/^]| {_SIGN} )"
    r"|π ?|(?<![A-Za-z])[xyzn]-)){1,9}\(*$"
)
# What makes a formula of the number before it: "π", "x", "/x" or " + y".
_ENDING = re.compile(
    r"(?: ?[*×·]? ?(?:π|pi\b)|(?:[abcinxyz]{1,2}(?<!in)"
    r"|\)*(?:[+*^√]|/(?=[nxyzπ])| [+*/] )\(*[a-zπ])"
    r"(?![A-Za-z])){1,9}"
)
# What may stand between two numbers of one formula, as in 3 + 4, 3:4, 1.2.3 or (1 + 2)/3.
_FORMULA_GAP = re.compile(
    r"[)!]*(?: ?[+*/×·÷^:] ?|_\(?| ?x ?|e[-+]?|\.|(?<=\)) ?- ?|(?<=\))(?=\())[({]*|\}\{"
)
_FEET_GAP = re.compile(r"['′’°] ?")  # 5'3"
# -2π√3/5, or a part of it.
_PRODUCT = r"(\d{1,30}(?:\.\d{1,30})?)?(π)?(?:√(\d{1,30}(?:\.\d{1,30})?))?"
_RADICAL = re.compile(rf"(-)?(?=.){_PRODUCT}(?:/(?:(?=[\d.]+$|π$|√)|(\()){_PRODUCT}(?(5)\)))?")


class Found(NamedTuple):
    start: int
    end: int
    quantity: Quantity
    is_clear: bool = True
    """False for a single number word in passing, as in "72 clips in two months"."""


class Scan(NamedTuple):
    text: str
    """As it was read: without LaTeX, and with digits in place of number words."""
    found: list[Found]
    lexicon: Lexicon


def scan(text: str, lexicon: Lexicon, decimal_comma: bool | None = None) -> Scan:
    """All of the text's quantities, in order. By default its language gives the decimal mark."""
    if decimal_comma is None:
        decimal_comma = cldr.has_decimal_comma(lexicon)
    text = plain_notation(text, lexicon, decimal_comma)
    text, found, floor = in_digits(text, lexicon), [], 0
    if not _DIGIT.search(text):
        return Scan(text, [], lexicon)
    text, in_passing = without_marks(with_signs(text, lexicon))
    for start, end, quantity, _ in _join(text, _atoms(text, lexicon), lexicon):
        if said := qualifiers_of(lexicon).around(text, floor, start, end):
            quantity = _qualified(quantity, said)
        is_a_word = quantity.kind == "number" and start + len(quantity.written) in in_passing
        found.append(Found(start, floor := end, quantity, not is_a_word))
    return Scan(text, found, lexicon)


def _qualified(quantity: Quantity, said: dict[str, str]) -> Quantity:
    unit, per = quantity.unit, said.pop("per", None)
    if per and not (unit and unit.per):
        unit = (unit or Unit(frozenset()))._replace(per=frozenset([per]))
    return quantity._replace(unit=unit, qualifiers=tuple(said.items()))


@cache
def _atom(lexicon: Lexicon) -> re.Pattern[str]:
    kinds = f"(?P<date>{date_pattern(lexicon)})|(?P<time>{time_pattern(lexicon)})"
    pattern = f"{kinds}|{number_pattern(lexicon)}|(?P<label>{_LABEL})"
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


def _atoms(text: str, lexicon: Lexicon) -> list[Found]:
    """Each date, time and number, with its unit or with the letters that make it a formula."""
    atoms: list[Found] = []
    position, pattern, units = 0, _atom(lexicon), units_of(lexicon)
    while digit := _DIGIT.search(text, position):
        match = pattern.search(text, max(position, digit.start() - _LONGEST_LEAD))
        if not match:
            break
        floor, (start, position) = position, match.span()
        if match["label"]:
            continue
        if match["date"] or match["time"]:
            moment = (read_date if match["date"] else read_time)(match, lexicon)
            atoms.append(Found(start, position := start + len(moment.written), moment))
            continue
        quantity = read_number(match, lexicon)
        opening = _OPENING.search(text, max(start - 40, floor), start)
        ending = _ENDING.match(text, position)
        if opening or ending:
            start, position = opening.start() if opening else start, (ending or match).end()
            quantity = Quantity("", "formula")  # _as_formula fills it in.
        elif not quantity.is_percent:
            link = match["scales"] and pattern_of(lexicon.numbers.of, r"\.? (?:{}) ?").match(
                text, position
            )
            unit, end = units.at(text, link.end() if link else position)
            if unit:
                quantity = quantity._replace(unit=(quantity.unit or unit).narrowed_by(unit))
                position = end
        atoms.append(Found(start, position, quantity))
    return atoms


def _join(text: str, atoms: list[Found], lexicon: Lexicon) -> list[Found]:
    """Make one quantity of neighbours that belong together. The tightest bonds come first."""
    if len(atoms) == 1 and atoms[0].quantity.written and "±" not in text:
        return atoms
    found = [_as_formula(text, run, lexicon) for run in _runs(text, atoms, "formula", lexicon)]
    for kind in "compound", "plus-minus", "range", "list":
        found = [_as_whole(text, run, kind) for run in _runs(text, found, kind, lexicon)]
    return found


def _runs(text: str, found: list[Found], kind: Kind, lexicon: Lexicon) -> list[list[Found]]:
    runs: list[list[Found]] = []
    for each in found:
        is_near = runs and each.start - runs[-1][-1].end <= _LONGEST_LEAD
        if is_near and _are_joined(text, runs[-1][-1], each, kind, lexicon):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _are_joined(text: str, left: Found, right: Found, kind: Kind, lexicon: Lexicon) -> bool:
    gap, first, second = text[left.end : right.start], left.quantity, right.quantity
    kinds, words = {first.kind, second.kind}, lexicon.numbers

    def gap_is(listed: str, signs: str = "(?!)") -> bool:
        return bool(pattern_of(listed, f" ?(?:{{}}|{signs}) ?").fullmatch(gap))

    if kind == "list":  # 3,5 is 3.5 in much of the world, so neither number stands alone.
        return gap == "," and text[left.end - 1].isdigit() and kinds == {"number"}
    if kind == "plus-minus":
        return gap.strip() == "±"
    if kind == "range":
        counts_things = second.unit or re.match(" [a-z]", text[right.end : right.end + 2])
        is_bare = second.kind == "number" and not counts_things and len(second.written) != 4
        is_between = gap_is(lexicon.cues.and_) and ending_at(lexicon.cues.between, text, left.start)
        # "1 in 3" is one figure, but "72 in 2 months" and "72 in 1999" are not.
        return gap_is(words.to, "[-–—~〜/]") or bool(is_between) or (is_bare and gap_is(words.odds))
    if kind == "compound":
        if first.unit and second.unit and not first.unit.meanings & second.unit.meanings:
            is_alike = not first.unit.measures.isdisjoint(second.unit.measures)
            return is_alike and gap_is(words.whole_and, r"\.?")  # 2 hours and 30 minutes
        if kinds == {"date", "time"}:
            return gap_is(words.at, "T|,?")  # 15 March at 7:30
        return bool(_FEET_GAP.fullmatch(gap) or (first.unit and not gap))  # 5'3", 3块5
    if "formula" in kinds and gap.strip(" ()") in ("", "-"):
        # "2 √3" is a product, but a space before anything else parts two quantities.
        return gap not in (" ", " (") or text[right.start] == "√"
    is_a_heading = gap == ": "  # "Day 3: 4 apples"
    return not is_a_heading and bool(_FORMULA_GAP.fullmatch(text, left.end, right.start))


def _as_whole(text: str, run: list[Found], kind: Kind) -> Found:
    start, end, parts = run[0].start, run[-1].end, tuple(span.quantity for span in run)
    if kind == "plus-minus" and (sign := re.search("± ?$", text[max(start - 2, 0) : start])):
        start, parts = start - len(sign[0]), (Quantity("0", numerator=Decimal(0)), *parts)
    if len(parts) == 1:
        return run[0]
    if kind == "range" and len(parts) > 2:
        kind = "compound"  # A telephone number or a code, as in 555-010-99.
    return Found(start, end, Quantity(text[start:end], kind, parts=parts))


def _as_formula(text: str, run: list[Found], lexicon: Lexicon) -> Found:
    """Numbers with the signs between them. Only a radical gets a value: sums are not worked out."""
    if len(run) == 1 and run[0].quantity.written:
        return run[0]
    start, end = run[0].start, run[-1].end
    unclosed = text.count("(", start, end) - text.count(")", start, end)
    while unclosed > 0 and text[end : end + 1] == ")":
        end, unclosed = end + 1, unclosed - 1
    while unclosed < 0 and start and text[start - 1] == "(":
        start, unclosed = start - 1, unclosed + 1
    if text[start - 1 : start + 1] == "-(":
        start -= 1
    written = text[start:end]
    key = re.sub(r"[×·]|(?<=\d)x(?=\d)", "*", written.replace(" ", "").replace("pi", "π"))
    key = re.sub(r"\(([\d.]+)\)|\*(?=[√π])", r"\1", key.lstrip("(") if unclosed > 0 else key)
    unit, end = units_of(lexicon).at(text, end)
    unit = unit or run[-1].quantity.unit
    if (value := _radical_value(key)) is not None:
        return Found(start, end, Quantity(written, "radical", value, unit=unit))
    return Found(start, end, Quantity(written, "formula", unit=unit, key=key))


def _radical_value(key: str) -> Decimal | None:
    """The value of a formula such as 2√3 or π/2, to enough digits that √12 equals 2√3."""
    match = _RADICAL.fullmatch(key)
    if not match:
        return None
    with decimal.localcontext(SHORT) as context:
        top, bottom = (
            Decimal(factor or 1) * (_PI if pi else 1) * Decimal(root or 1).sqrt()
            for factor, pi, root in (match.group(2, 3, 4), match.group(6, 7, 8))
        )
        context.prec -= 10  # The last digits differ with the order of the steps.
        return (top.copy_negate() if match[1] else top) / bottom if bottom else None
