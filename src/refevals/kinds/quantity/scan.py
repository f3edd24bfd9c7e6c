"""Finding the quantities in a text, from its end, and joining the numbers that make up one."""

import decimal
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from refevals.kinds.quantity.cleaning import clean
from refevals.kinds.quantity.moments import DATE, TIME, read_date, read_time
from refevals.kinds.quantity.number import NUMBER, read_number
from refevals.kinds.quantity.qualifiers import qualifiers_between
from refevals.kinds.quantity.quantity import SHORT, Kind, Quantity
from refevals.kinds.quantity.sentences import sentences_from_the_end
from refevals.kinds.quantity.units import unit_at
from refevals.kinds.quantity.words import Certainty, has_number_words, in_digits

_PI = Decimal("3.14159265358979323846264338327950288419716939937510582")
# What stands before a quantity's first digit is no longer than "September of ".
_LONGEST_LEAD = 16
# Number words are slow to read, so they are sought only this far from the end of a text.
REACH_OF_WORDS = 10_000

_ATOM = re.compile(
    rf"""
    (?=[-–$€£¥₹₩₽.\d负負零百千万凌早上中下傍晚_^]|\b[a-kmnor-u])  # A cheap test comes first.
    (?: (?P<date>{DATE}) | (?P<time>{TIME}) | {NUMBER} )
    | (?P<label>                                           # Digits that are not quantities:
        (?-i:[A-Z]) (?<![\d.][EX]) (?<!\dT) \d+ (?![.,]\d) # CO2,
      | (?<=[a-z])_ \(?\d+\)?                              # x_1,
      | (?:(?<=[a-z]{{2}})|(?<=[msgkhlc])) \^\(?-?\d\)? )  # and a unit's exponent, as in m^2.
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")
_SIGN = r"[-+*/×·÷^]"
_LETTER = r"(?<![A-Za-z])[a-zπ](?![A-Za-z])"
_FUNCTION = r"(?:[⁰¹²³⁴-⁹ⁿ]{0,3}√|(?<![a-z])\\?(?:ln|log|sin|cos|tan|exp))"
# What makes a formula of the number after it: "√", "x^", "π/" or "log ".
_OPENING = re.compile(
    rf"(?:-?\(*(?:{_FUNCTION} ?|{_LETTER}(?:\^\d)?\)*(?:[+*/^]| {_SIGN} )"
    r"|half past |quarter (?:past|to) |π ?|(?<![A-Za-z])[xyzn]-)){1,9}\(*$"
)
# What makes a formula of the number before it: "π", "x", "/x" or " + y".
_ENDING = re.compile(
    r"(?: ?[*×·]? ?(?:π|pi\b)|(?:[abcinxyz]{1,2}(?<!in)"
    r"|\)*(?:[+*^√]|/(?=[nxyzπ])| [+*/] )\(*[a-zπ])"
    r"(?![A-Za-z])){1,9}"
)
# What may stand between two numbers of one formula, as in 3 + 4, 3:4, 1.2.3 or (1 + 2)/3.
_FORMULA_GAP = re.compile(
    r"[)!]*(?: ?[+*/×·÷^:] ?|比|_\(?| ?x ?|e[-+]?|\.|(?<=\)) ?- ?|(?<=\))(?=\())[({]*|\}\{"
)
_COMPOUND_GAP = re.compile(r" ?| and |零|又|\. ")  # 2 hours and 30 minutes
_MOMENT_GAP = re.compile(r"T|,? ?| at | on ")  # 15 March at 7:30
_FEET_GAP = re.compile(r"['′’°] ?")  # 5'3"
_RANGE_GAP = re.compile(r" ?[-–—~～至到/] ?| (?:to|of) ")  # 3-5, 3 of 5
_ODDS_GAP = re.compile(" (?:in|over|by) ")  # "1 in 3", but not "72 in 2 months" or "72 in 1999"
# -2π√3/5, or a part of it.
_PRODUCT = r"(\d{1,30}(?:\.\d{1,30})?)?(π)?(?:√(\d{1,30}(?:\.\d{1,30})?))?"
_RADICAL = re.compile(rf"(-)?(?=.){_PRODUCT}(?:/(?:(?=[\d.]+$|π$|√)|(\()){_PRODUCT}(?(5)\)))?")


class Found(NamedTuple):
    quantity: Quantity
    before: str
    """The text since the quantity before it, or since the start of its sentence."""
    after: str
    """The text up to the next quantity, or to the end of its sentence."""
    ends_its_line: bool
    """Whether it is the last on its line, and no sentence without quantities comes next."""


class _Span(NamedTuple):
    start: int
    end: int
    quantity: Quantity


def from_the_end(text: str, least: Certainty) -> Iterator[Found]:
    """The text's quantities, last first. Sentences before the one wanted are never read."""
    if not _DIGIT.search(text) and not has_number_words(text):
        return
    passed, words_follow = 0, False
    for sentence, ends_a_line in sentences_from_the_end(text):
        has_words = passed < REACH_OF_WORDS and has_number_words(sentence)
        passed += len(sentence)
        has_numbers = has_words or _DIGIT.search(sentence)
        found = _in_sentence(sentence, least if has_words else None) if has_numbers else []
        for each in reversed(found):
            yield each if ends_a_line and not words_follow else each._replace(ends_its_line=False)
        words_follow = not found and any(map(str.isalpha, sentence))


@lru_cache(maxsize=8)  # Choosing an answer reads the last sentence more than once.
def _in_sentence(text: str, least: Certainty | None) -> list[Found]:
    text = clean(text) if least is None else in_digits(clean(text), least)
    spans = _join(text, _atoms(text))
    ends = [0, *(span.end for span in spans)]
    starts = [*(span.start for span in spans), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    return [
        Found(_qualified(span.quantity, *sides), *sides, ends_its_line=span is spans[-1])
        for span, sides in zip(spans, pairwise(gaps), strict=True)
    ]


def _qualified(quantity: Quantity, before: str, after: str) -> Quantity:
    qualifiers = qualifiers_between(before, after)
    return quantity._replace(qualifiers=qualifiers) if qualifiers else quantity


def _atoms(text: str) -> list[_Span]:
    """Each date, time and number, with its unit or with the letters that make it a formula."""
    spans: list[_Span] = []
    position = 0
    while digit := _DIGIT.search(text, position):
        match = _ATOM.search(text, max(position, digit.start() - _LONGEST_LEAD))
        if not match:
            break
        floor, (start, position) = position, match.span()
        if match["label"]:
            continue
        if match["date"] or match["time"]:
            moment = read_date(match) if match["date"] else read_time(match)
            spans.append(_Span(start, position, moment))
            continue
        quantity = read_number(match)
        opening = _OPENING.search(text, max(start - 40, floor), start)
        ending = _ENDING.match(text, position)
        if opening or ending:
            start, position = opening.start() if opening else start, (ending or match).end()
            quantity = Quantity("", "formula")  # _as_formula fills it in.
        elif not quantity.is_percent:
            unit, position = unit_at(text, position)
            if unit:
                quantity = quantity._replace(unit=(quantity.unit or unit).narrowed_by(unit))
        spans.append(_Span(start, position, quantity))
    return spans


def _join(text: str, atoms: list[_Span]) -> list[_Span]:
    """Make one quantity of neighbours that belong together. The tightest bonds come first."""
    if len(atoms) == 1 and atoms[0].quantity.written and "±" not in text:
        return atoms
    spans = [_as_formula(text, run) for run in _runs(text, atoms, "formula")]
    for kind in "compound", "plus-minus", "range":
        spans = [_as_whole(text, run, kind) for run in _runs(text, spans, kind)]
    return spans


def _runs(text: str, spans: list[_Span], kind: Kind) -> list[list[_Span]]:
    runs: list[list[_Span]] = []
    for span in spans:
        if runs and _are_joined(text, runs[-1][-1], span, kind):
            runs[-1].append(span)
        else:
            runs.append([span])
    return runs


def _are_joined(text: str, left: _Span, right: _Span, kind: Kind) -> bool:
    gap, first, second = text[left.end : right.start], left.quantity, right.quantity
    kinds = {first.kind, second.kind}
    if kind == "plus-minus":
        return gap.strip() == "±"
    if kind == "range":
        counts_things = second.unit or re.match(" [a-z]", text[right.end : right.end + 2])
        is_bare = second.kind == "number" and not counts_things and len(second.written) != 4
        return bool(_RANGE_GAP.fullmatch(gap) or (is_bare and _ODDS_GAP.fullmatch(gap)))
    if kind == "compound":
        if first.unit and second.unit and not first.unit.meanings & second.unit.meanings:
            return bool(_COMPOUND_GAP.fullmatch(gap)) and first.unit.measures_as(second.unit)
        if kinds == {"date", "time"}:
            return bool(_MOMENT_GAP.fullmatch(gap))
        return bool(_FEET_GAP.fullmatch(gap) or (first.unit and not gap))  # 5'3", 3块5
    if "formula" in kinds and gap.strip(" ()") in ("", "-", "倍"):
        # "2 √3" is a product, but a space before anything else parts two quantities.
        return gap not in (" ", " (") or text[right.start] == "√"
    if gap == "/" and second.numerator == 0:
        return False  # 7/0 is no fraction.
    is_a_heading = gap == ": "  # "Day 3: 4 apples"
    return not is_a_heading and bool(_FORMULA_GAP.fullmatch(text, left.end, right.start))


def _as_whole(text: str, run: list[_Span], kind: Kind) -> _Span:
    start, end, parts = run[0].start, run[-1].end, tuple(span.quantity for span in run)
    if kind == "plus-minus" and (sign := re.search("± ?$", text[max(start - 2, 0) : start])):
        start, parts = start - len(sign[0]), (Quantity("0", numerator=Decimal(0)), *parts)
    if len(parts) == 1:
        return run[0]
    if kind == "range" and len(parts) > 2:
        kind = "compound"  # A telephone number or a code, as in 555-010-99.
    return _Span(start, end, Quantity(text[start:end], kind, parts=parts))


def _as_formula(text: str, run: list[_Span]) -> _Span:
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
    key = re.sub(r"[×·倍]|(?<=\d)x(?=\d)", "*", written.replace(" ", "").replace("pi", "π"))
    key = key.replace("比", ":")
    key = re.sub(r"\(([\d.]+)\)|\*(?=[√π])", r"\1", key.lstrip("(") if unclosed > 0 else key)
    unit, end = unit_at(text, end)
    unit = unit or run[-1].quantity.unit
    if (value := _radical_value(key)) is not None:
        return _Span(start, end, Quantity(written, "radical", value, unit=unit))
    return _Span(start, end, Quantity(written, "formula", unit=unit, key=key))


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
