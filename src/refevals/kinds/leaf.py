"""When two scalars of a structure are the same value."""

import math
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from refevals.kinds.leaf_quantity import is_plainly_no_quantity, whole_quantity
from refevals.kinds.leaf_text import as_item, as_written, differ_in_words, without_wrapping
from refevals.kinds.quantity.quantity import EXACT, Quantity
from refevals.kinds.quantity.units import Unit
from refevals.text.normalize import FORGIVING, Normalization, normalizer

Scalar = str | float

_LONGEST_VALUE = 60
_DIGIT = re.compile(r"\d")
# A number and nothing else: "35", "-0.50", "1,200" or "1e-07". "007" is a code, and stays text.
_NUMBER = re.compile(
    r"[-+]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
)
# Numbers that may as well be codes: the part "12E3", the telephone "+4722334455", Python "3.10".
_CODE = re.compile(r"\d+[eE]\d+|\+\d{7,}|\d\.[12]0")
# "2024-03-05T10:00:00.5+01:00". The seconds and the zone may be left out.
_INSTANT = re.compile(
    r"""(?P<minute> \d{4}-\d\d-\d\d [T ] \d\d:\d\d ) (?: (?P<second>:\d\d) (?P<part>[.,]\d+)? )?
    [ ]? (?P<zone> Z | UTC | (?P<sign>[-+]) (?P<hours>\d\d) (?: :?(?P<minutes>\d\d) )? )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_LEADING_ZERO = re.compile(r"\W*(?<![.,])0\d")  # "007" and "+0047" are codes.
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# An accountant's minus: "(500)", "($500)" or "$(500)".
_IN_BRACKETS = re.compile(r"([^\w(]{0,2})\(([^()+-]+)\)")
_SURE_DIGITS, _FLOAT_DIGITS = 13, 17
"""Arithmetic blurs the last few of a float's digits."""


@dataclass(slots=True)
class Leaf:
    """A scalar as it is compared."""

    key: str
    """Equal for all spellings of one value. 35.0 has the key of "35", but true not that of 1."""
    is_text: bool = True
    code: str = ""
    """The spelling of a number that may be a code. Against another text, it must be the same."""
    unit: Unit | None = None

    def equals(self, other: "Leaf") -> bool:
        if self.key != other.key:
            return False
        if self.unit and other.unit:
            return self.unit.agrees_with(other.unit) and bool(self.unit.per) == bool(other.unit.per)
        if unit := self.unit or other.unit:  # A currency often has a field of its own.
            return unit.measures == {"money"} and not unit.per
        return self.code == other.code or not (self.is_text and other.is_text)

    @property
    def marks(self) -> str:
        """All that can tell apart two leaves with one key."""
        unit = self.unit
        return f"{sorted(unit.meanings), unit.power, sorted(unit.per)}" if unit else self.code


class LeafReader:
    """Reads each distinct scalar once. A set's items are compared as answers, without articles."""

    def __init__(self, normalize: Normalization = "answer", *, of_items: bool = False) -> None:
        self._forgives = normalize in FORGIVING
        self._normalize: Callable[[str], str] = normalizer(normalize)
        if normalize == "answer" and not of_items:
            self._normalize = as_written
        elif self._forgives:
            self._normalize = as_item(self._normalize)
        self._known: dict[Scalar, Leaf] = {}

    def __call__(self, value: Scalar) -> Leaf:
        if type(value) is bool:  # To a dict, True is 1.
            return Leaf("'true" if value else "'false")
        if (leaf := self._known.get(value)) is None:
            leaf = self._read(value) if isinstance(value, str) else Leaf(_key(value), False)
            self._known[value] = leaf
        return leaf

    def same(self, ours: Scalar, theirs: Scalar) -> bool:
        if isinstance(ours, str) and isinstance(theirs, str):
            if self._normalize is as_written and differ_in_words(ours, theirs):
                # Only a value has other spellings, so neither text needs normalising.
                our = self._as_value(ours)
                return bool(our and (their := self._as_value(theirs)) and our.equals(their))
            # Case alone can keep a text from being read as a value: "5 May" and "5 may".
            is_one_read = (self._as_value(ours) is None) != (self._as_value(theirs) is None)
            if is_one_read and self._normalize is as_written:
                return as_written(ours) == as_written(theirs)
        elif type(ours) is type(theirs) is int:
            return ours == theirs
        elif type(ours) is type(theirs) is float:
            if not math.isclose(ours, theirs, rel_tol=1e-5, abs_tol=1e-6):
                return False  # No key is rounded that far.
            if _are_neighbours(ours, theirs):
                return True
        return self(ours).equals(self(theirs))

    def _as_value(self, text: str) -> Leaf | None:
        if not _DIGIT.search(text):
            return None
        if self._forgives and len(text) <= _LONGEST_VALUE and is_plainly_no_quantity(text):
            return None
        bare = without_wrapping(text).removesuffix(".") if self._forgives else text.strip()
        if _NUMBER.fullmatch(bare):
            return Leaf(_number(bare), code=bare.lower() if _CODE.fullmatch(bare) else "")
        return _by_kind(bare) if self._forgives and len(bare) <= _LONGEST_VALUE else None

    def _read(self, text: str) -> Leaf:
        if leaf := self._as_value(text):
            return leaf
        normalized = self._normalize(text)
        # "'35'" is a number, but the seat "A 12" has only lost what looked like an article.
        if _NUMBER.fullmatch(normalized) and not any(map(str.isalpha, text)):
            return Leaf(_number(normalized))
        return Leaf(f"'{normalized}")


@lru_cache(maxsize=4_096)
def _by_kind(text: str) -> Leaf | None:
    if _ISO_DATE.fullmatch(text):
        return Leaf(text)
    if leaf := _instant(text):
        return leaf
    debt = _IN_BRACKETS.fullmatch(text)
    quantity = whole_quantity(debt[1] + debt[2] if debt else text)
    if quantity is None:
        return None
    if quantity.kind != "number" or quantity.value is None:
        return None if debt else _moment(quantity)
    if _LEADING_ZERO.match(text) or abs(quantity.value.adjusted()) > _LONGEST_VALUE:
        return None
    value = quantity.value.copy_negate() if debt else quantity.value
    is_a_fraction = quantity.denominator != 1  # "1/2" and "2/4" may be days, or scores.
    return Leaf(_number(str(value)), code=text if is_a_fraction else "", unit=quantity.unit)


def _moment(quantity: Quantity) -> Leaf | None:
    """A date that has two readings, such as 03/04/2024, has the key of neither."""
    if quantity.kind == "date":
        return Leaf(quantity.key)
    if quantity.kind == "time":
        hour, _, rest = quantity.key.split()[0].partition(":")
        return Leaf(f"{hour:0>2}:{rest}")
    parts = {part.kind: _moment(part) for part in quantity.parts}
    date, time = parts.get("date"), parts.get("time")
    is_both = quantity.kind == "compound" and len(quantity.parts) == 2
    return _instant(f"{date.key}T{time.key}") if is_both and date and time else None


def _instant(text: str) -> Leaf | None:
    """One with a zone never equals one without, which could be anywhere."""
    if not (found := _INSTANT.fullmatch(text)):
        return None
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    try:
        moment = datetime.fromisoformat(found["minute"] + (found["second"] or ""))
        moment += offset if found["sign"] == "-" else -offset
    except (ValueError, OverflowError):
        return None
    part = (found["part"] or "")[1:].rstrip("0")
    return Leaf(f"{moment.isoformat()}.{part}{'Z' if found['zone'] else ''}")


def _key(number: float) -> str:
    text = str(number)
    if len(text) <= _SURE_DIGITS and "e" not in text and number:
        return text.removesuffix(".0")  # As below, but far quicker.
    return _number(f"{number:.{_SURE_DIGITS}g}" if "e+" in text else text)


def _number(text: str) -> str:
    number = _without_noise(EXACT.normalize(Decimal(text.replace(",", ""))))
    return format(number, "f") if number else "0"


def _are_neighbours(ours: float, theirs: float) -> bool:
    """Such floats may lie on either side of where their keys are rounded."""
    return abs(ours - theirs) < 1e-6 and math.isclose(ours, theirs, rel_tol=1e-14)


def _without_noise(number: Decimal) -> Decimal:
    """What floating-point arithmetic meant, if the number has as many digits as a float."""
    _, digits, exponent = number.as_tuple()
    if not _SURE_DIGITS < len(digits) <= _FLOAT_DIGITS or not -300 < int(exponent) < 0:
        return number
    value = float(number)
    if abs(value) < 1e-9 and abs(value.as_integer_ratio()[0]) < 1_000:
        return Decimal(0)  # The few bits that are left of 0.1 + 0.2 - 0.3.
    if abs(value) < 1e6 and struct.unpack("f", struct.pack("f", value)) == (value,):
        return Decimal(f"{value:.7g}").normalize(EXACT)  # In 32 bits, 0.1 is 0.10000000149.
    places = max(_SURE_DIGITS - 1 - number.adjusted(), 4)  # Large sums keep their cents.
    return number.quantize(Decimal(f"1e-{places}"), context=EXACT).normalize(EXACT)
