"""The common units, so that 5 kg is not taken for 5 g."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from refevals.kinds.quantity import cldr
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import LETTER, any_of, by_phrase, phrases

# Under each of Babel's measures, Pint's name for each unit and then its symbols. A symbol that
# stands twice may mean either. One with a capital must be written so, and any other has any case.
_SYMBOLS = {
    "length": """nanometer nm; micrometer μm µm; millimeter mm; centimeter cm; decimeter dm; meter m;
        kilometer km; inch in; foot ft; yard yd; mile mi; light_year ly""",
    "area": "acre; hectare ha; mu",
    "mass": """nanogram ng; microgram μg µg ug mcg; milligram mg; gram g; kilogram kg; tonne;
        ounce oz; pound lb; catty""",
    "volume": """microliter μl µl; milliliter ml; centiliter cl; deciliter dl; liter l; gallon gal;
        quart; pint; cup; tablespoon tbsp; teaspoon tsp""",
    "duration": """nanosecond ns; microsecond μs µs; millisecond ms; second s sec; minute min;
        hour h hr; day; week wk; month mo; year yr; decade; century""",
    "temperature": "celsius °c ℃; fahrenheit °f ℉; kelvin k",
    "angle": "degree ° deg; radian rad",
    "energy": """joule j; kilojoule kj; megajoule MJ; calorie cal; kilocalorie kcal; electronvolt ev;
        keV kev; MeV mev; GeV gev; watt_hour wh; kilowatt_hour kwh; MWh mwh""",
    "power": "milliwatt mW mw; watt w; kilowatt kw; megawatt MW mw; gigawatt gw; horsepower hp",
    "electric": """millivolt mv; volt v; kilovolt kv; microampere μa µa; milliampere mA; ampere A;
        ohm ω; kiloohm kω; megaohm mω; picofarad pF; nanofarad nF; microfarad μf µf uF""",
    "force": "newton N; kilonewton kN",
    "pressure": """pascal pa; hectopascal hpa; kilopascal kpa; megapascal mpa; gigapascal gpa;
        atmosphere atm; psi psi; millimeter_Hg mmhg; bar; millibar mbar""",
    "frequency": "hertz hz; kilohertz khz; megahertz mhz; gigahertz ghz",
    "concentr": "millimole mmol; mole mol; ppm ppm; ppb ppb",
    "digital": """bit; kilobit Kb; megabit Mb; gigabit Gb; byte; kilobyte kb; megabyte mb;
        gigabyte gb; terabyte tb; kibibyte kib; mebibyte mib; gibibyte gib; tebibyte tib""",
    "money": """USD $ us$; EUR €; GBP £; CNY ¥ rmb; JPY ¥; INR ₹; CHF; KRW ₩; RUB ₽; BRL r$; MXN $;
        CAD $ c$ ca$; AUD $ a$ au$; HKD $ hk$; NZD $ nz$; SGD $ s$; TWD $ nt$; cent ¢; jiao""",
}
_RATES = {
    "kph": "km/h",
    "kmh": "km/h",
    "mph": "mi/h",
    "kbps": "Kb/s",
    "mbps": "Mb/s",
    "gbps": "Gb/s",
}
_UNITS = [
    (measure, each.split()) for measure, units in _SYMBOLS.items() for each in units.split(";")
]
MEASURE_OF = {name: measure for measure, (name, *_) in _UNITS}
_CURRENCIES = [name for name in MEASURE_OF if name.isupper() and MEASURE_OF[name] == "money"]
# A name for one of these may stand for any of them.
_FAMILIES = {
    "dollar": {name for _, (name, *symbols) in _UNITS if "$" in symbols and name != "MXN"},
    "degree": {"degree", "celsius", "fahrenheit"},
}
CURRENCY = any_of(
    [*map(str.lower, _CURRENCIES), *(s for m, (_, *ss) in _UNITS if m == "money" for s in ss)]
)

_UNIT = r"""
    [ -]? (?: (?P<before>%(power)s) \.?[ ]? )?                       # square meters
    (?!in[ ]\w) (?P<name>%(name)s)
    (?: \^\(?(?P<power>-?\d)\)? | (?<=[mt])(?P<glued>[23])(?!\d)     # m^2, m2
      | [ ](?P<after>%(power)s) )?
"""
# What leads to the unit of a rate: the "/" of "m/s", or " requests per ".
_PER = rf"(?:[ ]{LETTER}{{3,20}})?? [ ]? (?:/|%s)"


class Unit(NamedTuple):
    meanings: frozenset[str]
    """Empty in "5 a day"."""
    power: int = 1
    per: frozenset[str] = frozenset()
    per_power: int = 1
    written: str = ""

    @property
    def measures(self) -> set[str]:
        return {MEASURE_OF[each] for each in self.meanings}

    def agrees_with(self, other: "Unit") -> bool:
        """Either may leave out what it is per."""
        return _agree(self.meanings, self.power, other.meanings, other.power) and _agree(
            self.per, self.per_power, other.per, other.per_power
        )

    def narrowed_by(self, other: "Unit") -> "Unit":
        """The sign in "$5 CAD" could be any dollar, and the code says which."""
        meanings = self.meanings & other.meanings or self.meanings
        return other._replace(meanings=meanings, written=self.written)


def _agree(ours: frozenset[str], our_power: int, theirs: frozenset[str], their_power: int) -> bool:
    return not (ours and theirs) or (our_power == their_power and not ours.isdisjoint(theirs))


class Units:
    """The units of a row's languages."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.meanings, self._powers = _meanings_by_name(lexicon), by_phrase(lexicon.numbers.powers)
        names = {name.lower() for name in (*self.meanings, *_RATES)}
        words = {"name": any_of(names), "power": any_of(self._powers)}
        self._unit = re.compile(_UNIT % words, re.VERBOSE | re.IGNORECASE)
        self._per = re.compile(_PER % any_of(lexicon.numbers.per), re.VERBOSE | re.IGNORECASE)

    def named(self, name: str) -> frozenset[str]:
        return self.meanings.get(name) or self.meanings.get(name.lower(), frozenset())

    def at(self, text: str, start: int) -> tuple[Unit | None, int]:
        """The known unit that stands at `start`, and where it ends."""
        unit, end = self._single(text, start)
        if link := self._per.match(text, end):
            per, per_end = self._single(text, link.end())
            if per and (unit or "duration" in per.measures):
                unit, end = unit or Unit(frozenset()), per_end
                unit = unit._replace(per=per.meanings, per_power=per.power)
        return unit and unit._replace(written=text[start:end].strip(" -")), end

    def _single(self, text: str, start: int) -> tuple[Unit | None, int]:
        match = self._unit.match(text, start)
        if match and (rate := _RATES.get(match["name"].lower())):
            return self.at(rate, 0)[0], match.end()
        if not match or not (meanings := self.named(match["name"])):
            return None, start
        word = (match["before"] or match["after"] or "").lower()
        power = int(match["power"] or match["glued"] or self._powers.get(word, 1))
        return Unit(meanings, power), match.end()


units_of = cache(Units)


def _meanings_by_name(lexicon: Lexicon) -> dict[str, frozenset[str]]:
    meanings: dict[str, set[str]] = defaultdict(set)
    for measure, (unit, *symbols) in _UNITS:
        if unit in _CURRENCIES:
            names = [unit.lower(), *cldr.currency_names(lexicon, unit)]
        else:
            names = [*cldr.unit_names(lexicon, f"{measure}-{unit.replace('_', '-')}")]
        for name in *symbols, *names:
            meanings[name] |= _FAMILIES.get(unit, {unit})
    for unit, names in lexicon.numbers.units.items():
        for name in phrases(names):
            meanings[name] |= _FAMILIES.get(unit, {unit})
    return {name: frozenset(units) for name, units in meanings.items()}
