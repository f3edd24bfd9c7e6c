"""Making one quantity of neighbours that belong together, as in "3 to 5" and "2 h 30 min"."""

import decimal
import re
from decimal import Decimal
from itertools import pairwise

from refevals.kinds.quantity.quantity import SHORT, Found, Kind, Quantity
from refevals.kinds.quantity.units import units_of
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import ending_at, pattern_of

_PI = Decimal("3.14159265358979323846264338327950288419716939937510582")
_LONGEST_GAP = 16
# From the tightest on, each with what a text needs to have one.
_BONDS: dict[Kind, str] = {"compound": "", "plus-minus": "±", "range": "", "list": ","}
# What may stand between two numbers of one formula, as in 3 + 4, 3:4, 1.2.3 or (1 + 2)/3.
_FORMULA_GAP = re.compile(
    r"[)!]*(?: ?[+*/×·÷^:] ?|_\(?| ?x ?|e[-+]?|\.|(?<=\)) ?- ?|(?<=\))(?=\())[({]*|\}\{"
)
_FEET_GAP = re.compile(r"['′’°] ?")  # 5'3"
# -2π√3/5, or a part of it.
_PRODUCT = r"(\d{1,30}(?:\.\d{1,30})?)?(π)?(?:√(\d{1,30}(?:\.\d{1,30})?))?"
_RADICAL = re.compile(rf"(-)?(?=.){_PRODUCT}(?:/(?:(?=[\d.]+$|π$|√)|(\()){_PRODUCT}(?(5)\)))?")


def joined(text: str, atoms: list[Found], lexicon: Lexicon) -> list[Found]:
    are_apart = all(right.start - left.end > _LONGEST_GAP for left, right in pairwise(atoms))
    if are_apart and all(each.quantity.written for each in atoms) and "±" not in text:
        return atoms
    found = [_as_formula(text, run, lexicon) for run in _runs(text, atoms, "formula", lexicon)]
    for kind, clue in _BONDS.items():
        if clue in text:
            found = [_as_whole(text, run, kind) for run in _runs(text, found, kind, lexicon)]
    return found


def _runs(text: str, found: list[Found], kind: Kind, lexicon: Lexicon) -> list[list[Found]]:
    runs: list[list[Found]] = []
    for each in found:
        is_near = runs and each.start - runs[-1][-1].end <= _LONGEST_GAP
        if is_near and _are_joined(text, runs[-1][-1], each, kind, lexicon):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _are_joined(text: str, left: Found, right: Found, kind: Kind, lexicon: Lexicon) -> bool:
    gap, first, second = text[left.end : right.start], left.quantity, right.quantity
    if kind == "list":  # 3,5 is 3.5 in much of the world, so neither number stands alone.
        return gap == "," and text[left.end - 1].isdigit() and first.kind == second.kind == "number"
    if kind == "plus-minus":
        return gap.strip() == "±"
    if kind == "range":
        return _are_a_range(text, left, right, lexicon)
    if kind == "compound":
        return _are_a_compound(first, gap, second, lexicon)
    if "formula" in (first.kind, second.kind) and gap.strip(" ()") in ("", "-"):
        # "2 √3" is a product, but a space before anything else parts two quantities.
        return gap not in (" ", " (") or text[right.start] == "√"
    is_a_heading = gap == ": "  # "Day 3: 4 apples"
    return not is_a_heading and bool(_FORMULA_GAP.fullmatch(text, left.end, right.start))


def _are_a_range(text: str, left: Found, right: Found, lexicon: Lexicon) -> bool:
    gap, second = text[left.end : right.start], right.quantity
    if _is_one_of(gap, lexicon.numbers.to, "[-–—~〜/]"):
        return True
    if _is_one_of(gap, lexicon.cues.and_):
        return ending_at(lexicon.cues.between, text, left.start) is not None
    if not _is_one_of(gap, lexicon.numbers.odds):
        return False
    # "1 in 3" is one figure, but "72 in 2 months" and "72 in 1999" are not.
    counts_things = second.unit or re.match(" [a-z]", text[right.end : right.end + 2])
    return second.kind == "number" and not counts_things and len(second.written) != 4


def _are_a_compound(first: Quantity, gap: str, second: Quantity, lexicon: Lexicon) -> bool:
    if first.unit and second.unit and not first.unit.meanings & second.unit.meanings:
        is_alike = not first.unit.measures.isdisjoint(second.unit.measures)
        return is_alike and _is_one_of(gap, lexicon.numbers.whole_and, r"\.?")  # 2 h and 30 min
    if {first.kind, second.kind} == {"date", "time"}:
        return _is_one_of(gap, lexicon.numbers.at, "T|,?")  # 15 March at 7:30
    return bool(_FEET_GAP.fullmatch(gap) or (first.unit and not gap))  # 5'3", 3块5


def _is_one_of(gap: str, listed: str, signs: str = "(?!)") -> bool:
    return pattern_of(listed, f" ?(?:{{}}|{signs}) ?").fullmatch(gap) is not None


def _as_whole(text: str, run: list[Found], kind: Kind) -> Found:
    if len(run) == 1 and kind != "plus-minus":
        return run[0]
    start, end, parts = run[0].start, run[-1].end, tuple(each.quantity for each in run)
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
