"""The size of each common unit, so that 5 km can be compared with 5,000 m."""

from decimal import Decimal

from refevals.kinds.quantity.units import Unit, unit_named

# Each unit in the first of its line. The sizes are the defined ones.
_SIZES = """
    m 1, nm 1e-9, micron 1e-6, mm 1e-3, cm 0.01, dm 0.1, km 1000,
        inch 0.0254, ft 0.3048, yd 0.9144, mile 1609.344,
    g 1, ng 1e-9, mcg 1e-6, mg 1e-3, kg 1000, tonne 1e6, oz 28.349523125, lb 453.59237, 斤 500,
    l 1, μl 1e-6, ml 1e-3, dl 0.1,
    s 1, ns 1e-9, μs 1e-6, ms 1e-3, min 60, hour 3600, day 86400, week 604800,
        year 31557600, month 2629800, decade 315576000, century 3155760000,
    j 1, kj 1000, cal 4.184, kcal 4184, wh 3600, kwh 3.6e6,
        ev 1.602176634e-19, kev 1.602176634e-16, mev 1.602176634e-13, gev 1.602176634e-10,
    w 1, milliwatt 1e-3, kw 1000, megawatt 1e6, gw 1e9,
    v 1, mv 1e-3, kv 1000,
    A 1, mA 1e-3, μa 1e-6,
    N 1, kN 1000,
    pa 1, hpa 100, kpa 1000, mpa 1e6, gpa 1e9, atm 101325, psi 6894.757293168,
        mmhg 133.322387415, bar 1e5, mbar 100,
    hz 1, khz 1000, mhz 1e6, ghz 1e9,
    mol 1, mmol 1e-3,
    kelvin 1, celsius 1, fahrenheit 0.5555555555555555555555555555555555555556
"""
# How far a scale's zero is above absolute zero, in its own degrees.
_ZEROS = {"celsius": Decimal("273.15"), "fahrenheit": Decimal("459.67")}
_SCALES = {
    meaning: (Decimal(size), _ZEROS.get(name, Decimal(0)))
    for name, size in map(str.split, _SIZES.split(","))
    if (unit := unit_named(name))
    for meaning in unit.meanings
}


def conversion(source: Unit, target: Unit) -> tuple[Decimal, Decimal] | None:
    """What to multiply by and then add, to go from one unit to the other. None if unknown."""
    if (source.power, source.per, source.per_power) != (target.power, target.per, target.per_power):
        return None
    for ours in sorted(source.meanings & _SCALES.keys()):
        for theirs in sorted(target.meanings & _SCALES.keys()):
            if ours[0] == theirs[0]:
                (our_size, our_zero), (their_size, their_zero) = _SCALES[ours], _SCALES[theirs]
                factor = (our_size / their_size) ** source.power
                return factor, our_zero * factor - their_zero
    return None
