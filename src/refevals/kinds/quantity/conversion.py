"""From one unit to another, by Pint, which takes a second to load and so waits for its need."""

from decimal import Decimal
from functools import cache, lru_cache
from itertools import product
from typing import Any

from refevals.kinds.quantity.units import Unit

_PINTS_NAMES = {"celsius": "degC", "fahrenheit": "degF", "electronvolt": "eV"}
_UNKNOWN_TO_PINT = "catty = 500 * gram", "mu = hectare / 15", "ppb = 1e-9"
_COINS = {"cent": Decimal("0.01"), "jiao": Decimal("0.1")}


def conversion(source: Unit, target: Unit) -> tuple[Decimal, Decimal] | None:
    """What to multiply by and then add, to go from one unit to the other. None if nothing does."""
    if source.agrees_with(target):
        return Decimal(1), Decimal(0)
    if source.measures & target.measures and not (source.per and target.per):
        # Either may leave out what it is per.
        source, target = (each._replace(per=frozenset()) for each in (source, target))
    is_money = "money" in source.measures ^ target.measures
    if is_money or not (source.measures & target.measures or source.has_parts or target.has_parts):
        return None  # This spares loading Pint.
    if "money" in source.measures & target.measures:
        ours, theirs = (_COINS.get(min(each.meanings), Decimal(1)) for each in (source, target))
        return (ours / theirs, Decimal(0)) if ours != theirs and source.per == target.per else None
    ways = (_way(*pair) for pair in product(_spellings(source), _spellings(target)))
    return next(filter(None, ways), None)


def _spellings(unit: Unit) -> list[str]:
    """For Pint, each thing that the unit may mean. It knows no money."""
    names = [_PINTS_NAMES.get(each, each) for each in sorted(unit.meanings) if not each.isupper()]
    names = [
        name if unit.power == 1 else f"{name}**{unit.power}" for name in names if name not in _COINS
    ]
    rates = [f"/{_PINTS_NAMES.get(per, per)}**{unit.per_power}" for per in sorted(unit.per)] or [""]
    further = "".join(f"*{_PINTS_NAMES.get(name, name)}**{power}" for name, power in unit.further)
    return [f"{name}{rate}{further}" for name, rate in product(names, rates)]


@lru_cache(maxsize=1_024)
def _way(source: str, target: str) -> tuple[Decimal, Decimal] | None:
    from pint import PintError

    try:
        zero, one = (_registry().convert(each, source, target) for each in (0.0, 1.0))
    except PintError:
        return None
    return Decimal(f"{one - zero:.13g}"), Decimal(f"{zero:.13g}")


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    registry: Any = UnitRegistry(on_redefinition="ignore")
    for definition in _UNKNOWN_TO_PINT:
        registry.define(definition)
    return registry
