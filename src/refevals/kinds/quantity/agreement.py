"""Whether two quantities agree as a person would have it: rounded, converted or partly dated."""

import decimal
import re
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, IntEnum, auto

from refevals.kinds.quantity.conversion import conversion
from refevals.kinds.quantity.quantity import SHORT, Quantity
from refevals.kinds.quantity.units import Unit

_YEAR = re.compile(r"1\d{3}|20\d\d")  # 1969, but not "1,969"
# A date's key, with ? for what it leaves out: "1969-07-??".
_DATE_KEY = re.compile(r"([\d?]+)-([\d?]+)-([\d?]+)")
_HOURS_AND_MINUTES = re.compile(r"(?P<hour>\d+):(?P<minute>\d\d)")
_ONE_PERCENT = Decimal("0.01")
_ROUGHLY = Decimal("0.05")
_CLOSE = Decimal("0.1")
_SAME_BUT_FOR_ARITHMETIC = Decimal("1e-11")


class Agreement(IntEnum):
    """From the worst to the best."""

    OTHER_QUANTITY = auto()
    OTHER_UNIT = auto()
    VAGUER_DATE = auto()
    NEAR_QUANTITY = auto()
    ROUNDED = auto()
    SAME_DATE = auto()
    SAME_QUANTITY = auto()

    @property
    def passes(self) -> bool:
        return self >= Agreement.VAGUER_DATE


class Precision(Enum):
    """How exact the reference or the question asks the answer to be."""

    USUAL = auto()
    ROUGH = auto()
    """The reference says "about"."""
    WORKED_OUT = auto()
    """The question gives figures, so the reference is the result of a calculation."""
    IN_FULL = auto()
    """The question asks for so many decimals, or for the very day."""
    IDENTIFIER = auto()
    """It asks for a version or a code, in which 3.10 is not 3.1."""


def agrees(ours: Quantity, theirs: Quantity) -> bool:
    """Inside a statement, where a near value is another value."""
    found = agreement(ours, theirs, Precision.USUAL)
    return found.passes and found is not Agreement.NEAR_QUANTITY


def are_alike(ours: Quantity, theirs: Quantity) -> bool:
    """Whether one could stand in the other's place: two dates, two sums of money, two counts."""
    if bool(date_of(ours)) != bool(date_of(theirs)):
        return all(each.kind == "number" and not each.unit for each in (ours, theirs))
    our_unit, their_unit = (
        each.unit or (each.parts and each.parts[-1].unit) for each in (ours, theirs)
    )
    if our_unit and their_unit and our_unit.meanings and their_unit.meanings:
        return not our_unit.measures.isdisjoint(their_unit.measures) or ours.value == theirs.value
    return ours.is_percent == theirs.is_percent and bool(our_unit) == bool(their_unit)


def agreement(ours: Quantity, theirs: Quantity, precision: Precision) -> Agreement:
    if ours.contradicts(theirs):
        return Agreement.OTHER_QUANTITY
    if precision is Precision.IDENTIFIER and theirs.step < 1 and ours.step != theirs.step:
        return Agreement.OTHER_QUANTITY
    if (our_date := date_of(ours)) and (their_date := date_of(theirs)):
        return _dates(our_date, their_date, precision)
    if (ours.is_percent and _has_a_measure(theirs)) or (theirs.is_percent and _has_a_measure(ours)):
        return Agreement.OTHER_UNIT  # 40% is not $0.40.
    if ours.equals(theirs):
        return Agreement.SAME_QUANTITY
    if theirs.kind == "date" or ours.compares_as_readings(theirs):
        return Agreement.OTHER_QUANTITY
    if ours.unit and theirs.unit and not conversion(ours.unit, theirs.unit):
        return Agreement.OTHER_UNIT
    with decimal.localcontext(SHORT):
        return max(_amounts(*each, precision) for each in _in_one_unit(ours, theirs))


def is_close(ours: Quantity, theirs: Quantity) -> bool:
    """Whether another source, convention or way of rounding could explain the difference."""
    if theirs.step == 1 and not (theirs.unit or theirs.is_scaled):
        return False
    with decimal.localcontext(SHORT):
        values = ((given.value, wanted.value) for given, wanted in _in_one_unit(ours, theirs))
        return any(abs(abs(one / other) - 1) < _CLOSE for one, other in values if one and other)


def is_one_amount(ours: Quantity, theirs: Quantity) -> bool:
    """As in "18 km (11 miles)"."""
    if (ours.unit, ours.is_scaled) == (theirs.unit, theirs.is_scaled):
        return ours.equals(theirs)
    return agreement(ours, theirs, Precision.ROUGH).passes


def _in_one_unit(ours: Quantity, theirs: Quantity) -> Iterator[tuple[Quantity, Quantity]]:
    """Each way to set the two side by side as plain amounts."""
    if ours.unit and theirs.unit and not ours.unit.agrees_with(theirs.unit):
        yield _in_unit_of(theirs, ours), theirs
    else:
        yield _summed(ours, theirs), _summed(theirs, ours)
    if ours.is_percent != theirs.is_percent and not (ours.unit or theirs.unit):
        yield _without_percent(ours), _without_percent(theirs)


def date_of(quantity: Quantity) -> tuple[str, ...] | None:
    """The year, month and day, each empty if it is not given."""
    if quantity.kind == "compound":
        return next((date_of(part) for part in quantity.parts if part.kind == "date"), None)
    if quantity.kind == "range" and re.fullmatch(r"\d\d?", quantity.parts[0].written):
        last = date_of(quantity.parts[1]) if quantity.parts[1].kind == "date" else None
        first_day = int(quantity.parts[0].written)  # The 18 of "18–20 May".
        return (*last[:2], f"{first_day:02}-{last[2]}") if last else None
    if quantity.kind == "date":
        key = _DATE_KEY.fullmatch(quantity.key)
        return tuple(part.strip("?") for part in key.groups()) if key else None
    # Some languages write "year" after a year.
    is_a_year = _YEAR.fullmatch(quantity.written) and (
        not quantity.unit or "year" in quantity.unit.meanings
    )
    return (quantity.written, "", "") if is_a_year else None


def _dates(ours: tuple[str, ...], theirs: tuple[str, ...], precision: Precision) -> Agreement:
    shared = [(our, their) for our, their in zip(ours, theirs, strict=True) if our and their]
    if not shared or any(our != their for our, their in shared):
        return Agreement.OTHER_QUANTITY
    if len(shared) == sum(map(bool, theirs)):
        return Agreement.SAME_DATE
    lacks_the_day = theirs[2] and not ours[2]
    return (
        Agreement.OTHER_QUANTITY
        if lacks_the_day and precision is Precision.IN_FULL
        else Agreement.VAGUER_DATE
    )


def _amounts(ours: Quantity, theirs: Quantity, precision: Precision) -> Agreement:
    given, wanted = ours.value, theirs.value
    if not given or not wanted:
        is_zero = given is not None and wanted is not None
        return Agreement.SAME_QUANTITY if is_zero and given == wanted else Agreement.OTHER_QUANTITY
    error = abs(given / wanted - 1)
    if error < _SAME_BUT_FOR_ARITHMETIC:
        return Agreement.SAME_QUANTITY
    if theirs.is_percent and wanted < 1 and abs(given - wanted) > (1 - wanted) / 2:
        return Agreement.OTHER_QUANTITY  # 99.9% is down ten times as long as 99.99%.
    if precision is Precision.ROUGH and error <= _ROUGHLY:
        return Agreement.ROUNDED
    if precision is Precision.IDENTIFIER or (
        theirs.step == 1 and not _is_measured(theirs) and ours.step < 10_000
    ):
        return Agreement.OTHER_QUANTITY  # A whole number with no unit is a count or a code.
    if ours.step < theirs.step and _is_rounded(wanted, theirs.step, given):
        return Agreement.ROUNDED
    if precision is Precision.IN_FULL:
        return Agreement.OTHER_QUANTITY
    # 99 will do for 98.6, but 13 not for 12.5.
    is_fine_enough = ours.step != 1 or error <= _ONE_PERCENT
    if ours.step > theirs.step and is_fine_enough and _is_rounded(given, ours.step, wanted):
        return Agreement.ROUNDED
    # Workings that round along the way end a little apart. 100 °C and 101 °C are just different.
    has_digits_to_spare = min(ours.step, theirs.step) < 1 or abs(wanted) >= 10_000
    if abs(wanted) >= 1_000 and (_ends_in_zeros(given, wanted) or _ends_in_zeros(wanted, given)):
        has_digits_to_spare = True
    is_calculated = (
        precision is Precision.WORKED_OUT and theirs.step not in (0, 1) and not theirs.unit
    )
    if error < _ONE_PERCENT and (is_calculated or (_is_measured(theirs) and has_digits_to_spare)):
        return Agreement.NEAR_QUANTITY
    return Agreement.OTHER_QUANTITY


def _is_rounded(short: Decimal, step: Decimal, long: Decimal) -> bool:
    """Whether `short` is `long` rounded or cut off, with enough digits left to tell."""
    digits, distance = abs(short) / step, abs(short - long)
    is_cut_off = step < 1 and digits >= 50 and abs(short) < abs(long) and distance < step
    return (distance <= step / 2 or is_cut_off) and (digits >= 10 or distance <= abs(long) / 100)


def _ends_in_zeros(short: Decimal, long: Decimal) -> bool:
    """Whether `short` is `long` rounded to tens or more, as 24,900 is of 24,901."""
    step = Decimal(1).scaleb(int(short.normalize().as_tuple().exponent))
    return step > 1 and abs(short - long) <= step / 2


def _is_measured(quantity: Quantity) -> bool:
    """Money is counted."""
    measures = quantity.unit.measures if quantity.unit else set()
    return quantity.is_percent or bool(measures and "money" not in measures)


def _has_a_measure(quantity: Quantity) -> bool:
    return bool(quantity.value and quantity.unit and quantity.unit.measures - {"concentr"})


def _with_value(quantity: Quantity, value: Decimal, step: Decimal) -> Quantity:
    return quantity._replace(numerator=value, denominator=Decimal(1), step=step)


def _without_percent(quantity: Quantity) -> Quantity:
    """48% as 48, since a reply may leave the sign out as it may any unit."""
    if quantity.is_percent and quantity.value is not None:
        return _with_value(quantity, quantity.value * 100, quantity.step * 100)
    return quantity


def _in_unit_of(target: Quantity, quantity: Quantity) -> Quantity:
    way = conversion(quantity.unit, target.unit) if quantity.unit and target.unit else None
    if way is None or quantity.value is None:
        return quantity._replace(numerator=None)
    factor, shift = way
    # A whole number is taken at its word: 2 hours are not 100 minutes rounded.
    step = quantity.step * factor if quantity.step != 1 or abs(quantity.value) >= 10 else Decimal(0)
    return _with_value(quantity, quantity.value * factor + shift, step)._replace(unit=target.unit)


def _summed(quantity: Quantity, other: Quantity) -> Quantity:
    """A compound such as "1 hour 30 minutes", or 1:30, as one number, in the other's unit."""
    parts = quantity.parts if quantity.kind == "compound" else ()
    if quantity.kind == "time" and (clock := _HOURS_AND_MINUTES.fullmatch(quantity.written)):
        parts = tuple(
            Quantity(digits, numerator=Decimal(digits), unit=Unit(frozenset([name])))
            for name, digits in clock.groupdict().items()
        )
    values = [_in_unit_of(other, part).value for part in parts]
    if not values or None in values:
        return quantity
    total = sum(filter(None, values), Decimal(0))
    return _with_value(quantity, total, Decimal(0))._replace(unit=other.unit)
