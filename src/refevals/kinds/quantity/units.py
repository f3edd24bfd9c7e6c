"""The common units, so that 5 kg is not taken for 5 g."""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from refevals.kinds.quantity import cldr
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import LETTER, any_of, by_phrase, phrases

# Under each of Babel's measures, Pint's name for each unit and then its symbols. A symbol that
# stands twice may mean either. One with a capital must be written so, and any other has any case.
_SYMBOLS = {
    "length": """angstrom Å angstrom angstroms;
        nanometer nm; micrometer μm µm; millimeter mm; centimeter cm; decimeter dm;
        meter m; kilometer km; inch in; foot ft; yard yd; mile mi; light_year ly""",
    "area": "acre; hectare ha; mu",
    "mass": """nanogram ng; microgram μg µg ug mcg; milligram mg; gram g; kilogram kg; tonne;
        ounce oz; pound lb; catty""",
    "volume": """microliter μl µl; milliliter ml; centiliter cl; deciliter dl; liter l;
        gallon gal; quart qt; pint; cup; tablespoon tbsp; teaspoon tsp""",
    "duration": """nanosecond ns; microsecond μs µs; millisecond ms; second s sec; minute min;
        hour h hr; day; week wk; month mo; year yr; decade; century""",
    "temperature": "celsius °c ℃; fahrenheit °f ℉; kelvin k",
    "angle": "degree ° deg; arcminute arcmin; arcsecond arcsec; radian rad",
    "energy": """microjoule μj µj; millijoule mJ; joule j; kilojoule kj; megajoule MJ; calorie cal;
        kilocalorie kcal; electronvolt ev; keV kev;
        MeV mev; GeV gev; watt_hour wh; kilowatt_hour kwh; MWh mwh""",
    "power": "milliwatt mW mw; watt w; kilowatt kw; megawatt MW mw; gigawatt gw; horsepower hp",
    "electric": """millivolt mv; volt v; kilovolt kv; microampere μa µa; milliampere mA; ampere A;
        ohm ω; kiloohm kω; megaohm mω; picofarad pF; nanofarad nF; microfarad μf µf uF;
        nanocoulomb nC; microcoulomb μc µc; coulomb coulomb coulombs""",
    "force": "newton N; kilonewton kN",
    "pressure": """pascal pa; hectopascal hpa; kilopascal kpa; megapascal mpa; gigapascal gpa;
        atmosphere atm; psi psi; millimeter_Hg mmhg; bar; millibar mbar""",
    "frequency": "hertz hz; kilohertz khz; megahertz mhz; gigahertz ghz",
    "concentr": "millimole mmol; mole mol; ppm ppm; ppb ppb",
    "digital": """bit; kilobit Kb; megabit Mb; gigabit Gb; byte; kilobyte kb; megabyte mb;
        gigabyte gb; terabyte tb; kibibyte kib; mebibyte mib; gibibyte gib; tebibyte tib""",
    "money": """USD $ us$; EUR €; GBP £; CNY ¥ rmb; JPY ¥; INR ₹; CHF; KRW ₩; RUB ₽; BRL r$;
        MXN $; CAD $ c$ ca$; AUD $ a$ au$; HKD $ hk$; NZD $ nz$; SGD $ s$;
        TWD $ nt$; cent ¢; jiao""",
}
# Single names for units that have parts. Babel has more of them, under these keys.
_COMPOUNDS = {"km/h": "kph, kmh", "mi/h": "mph", "Kb/s": "kbps", "Mb/s": "mbps", "Gb/s": "gbps"}
_BABELS_COMPOUNDS = {
    **{"cm^2": "area-square-centimeter", "m^2": "area-square-meter"},
    **{"km^2": "area-square-kilometer", "cm^3": "volume-cubic-centimeter"},
    **{"m^3": "volume-cubic-meter", "m/s^2": "acceleration-meter-per-square-second"},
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
    (?! in[ ]\w | (?<=\b[12]\d\d0)s\b | (?<=-)k\b )                  # 5 in all, 1950s, 10-K
    (?P<name> %(name)s | %(inflected)s )
    (?: \^\(?(?P<power>-?\d)\)? | (?<=[mt])(?P<glued>[23])(?!\d)     # m^2, m2
      | [ ](?P<after>%(power)s) )?
"""
# What leads to the unit of a rate: the "/" of "m/s", " requests per ", or ". per ".
_PER = rf"(?i)(?:\.(?=/| (?-i:[^A-ZА-Я]))| {LETTER}{{3,20}})?? ?(?:/\(?|%s)"
_MAY_FOLLOW = re.compile(r"[ -]?[^\s\d.,;:)=+*-]|\.[ /]")  # This only saves time.
_ONE_WORD = re.compile(f" ?{LETTER}+")
# What leads to a further part: "N·m", "J/mol/K", or the space in "m s^-1".
_FURTHER = re.compile(r" ?[·⋅*/] ?| (?=[A-Za-z]{1,3}\^\(?-)|(?<=\b[NW]) (?=[mh]\b)")
_SEVERAL = re.compile(r"(?:[2-9]|\d\d)\Z")
_MOST_PARTS = 4


class Unit(NamedTuple):
    meanings: frozenset[str]
    """Empty in "5 a day"."""
    power: int = 1
    per: frozenset[str] = frozenset()
    per_power: int = 1
    written: str = ""
    further: frozenset[tuple[str, int]] = frozenset()
    """Any other parts with their powers, such as the meter of "N·m"."""

    @property
    def measures(self) -> set[str]:
        return {MEASURE_OF[each] for each in self.meanings}

    @property
    def has_parts(self) -> bool:
        """As m², m/s and N·m have."""
        return bool(self.power != 1 or self.per or self.further)

    def agrees_with(self, other: "Unit") -> bool:
        """Either may leave out what it is per."""
        return (
            _agree(self.meanings, self.power, other.meanings, other.power)
            and _agree(self.per, self.per_power, other.per, other.per_power)
            and self.further == other.further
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
        self._words, self._powers = lexicon.numbers, by_phrase(lexicon.numbers.powers)
        self.meanings = _meanings_by_name(lexicon)
        self._compounds = _compounds_by_name(lexicon)
        self._inflected = _inflected([*self.meanings, *self._compounds], lexicon)

    @cached_property
    def _unit(self) -> re.Pattern[str]:
        names = any_of({name.lower() for name in (*self.meanings, *self._compounds)})
        inflected = f"{LETTER}{{4,30}}" if self._inflected else "(?!)"
        words = {"name": names, "inflected": inflected, "power": any_of(self._powers)}
        return re.compile(_UNIT % words, re.VERBOSE | re.IGNORECASE)

    @cached_property
    def _per(self) -> re.Pattern[str]:
        return re.compile(_PER % any_of(self._words.per))

    def named(self, name: str) -> frozenset[str]:
        return self.meanings.get(name) or self.meanings.get(self._listed(name), frozenset())

    def is_a_name(self, word: str) -> bool:
        return bool(self.named(word)) or self._listed(word) in self._compounds

    def _listed(self, name: str) -> str:
        return self._inflected.get(name.lower(), name.lower())

    def at(self, text: str, start: int) -> tuple[Unit | None, int]:
        """The known unit that stands at `start`, and where it ends."""
        if not _MAY_FOLLOW.match(text, start):
            return None, start
        unit, end = self._single(text, start)
        per, per_end = self._rate(text, end)
        if per and (unit or "duration" in per.measures):
            unit = (unit or Unit(frozenset()))._replace(per=per.meanings, per_power=per.power)
            end = per_end
        if not unit:
            return None, start
        unit, end = self._with_further_parts(unit, text, end)
        return unit._replace(written=text[start:end].strip(" -")), end

    def periods_in(self, text: str) -> set[str]:
        """The "year" of "for the year" and of "for 1 year", but not of "for 2 years"."""
        named = (each for each in self._unit.finditer(text) if len(each["name"].encode()) > 2)
        single = (each for each in named if not _SEVERAL.search(text, 0, each.start()))
        meanings = (meaning for each in single for meaning in self.named(each["name"]))
        return {each for each in meanings if MEASURE_OF[each] == "duration"}

    def _rate(self, text: str, start: int) -> tuple[Unit | None, int]:
        """The month of "per month", and also of "per user per month"."""
        link = self._per.match(text, start)
        if not link:
            return None, start
        per, end = self._single(text, link.end())
        word = None if per else _ONE_WORD.match(text, link.end())
        again = word and self._per.match(text, word.end())
        return self._single(text, again.end()) if again else (per, end)

    def _with_further_parts(self, unit: Unit, text: str, end: int) -> tuple[Unit, int]:
        is_in_brackets = text.rfind("/(", max(end - 8, 0), end) >= 0  # J/(kg·K)
        while len(unit.further) < _MOST_PARTS and (link := _FURTHER.match(text, end)):
            part, part_end = self._single(text, link.end())
            if not part:
                break
            power, end = -part.power if "/" in link[0] or is_in_brackets else part.power, part_end
            if power < 0 and not unit.per:
                unit = unit._replace(per=part.meanings, per_power=-power)
            else:
                unit = unit._replace(further=unit.further | {(max(part.meanings), power)})
        return unit, end + (is_in_brackets and text.startswith(")", end))

    def _single(self, text: str, start: int) -> tuple[Unit | None, int]:
        match = self._unit.match(text, start)
        if match and (symbols := self._compounds.get(self._listed(match["name"]))):
            return self.at(symbols, 0)[0], match.end()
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
    for unit, listed in lexicon.numbers.units.items():
        for name in phrases(listed) if "/" not in unit else ():
            meanings[name] |= _FAMILIES.get(unit, {unit})
    return {name: frozenset(units) for name, units in meanings.items()}


def _compounds_by_name(lexicon: Lexicon) -> dict[str, str]:
    listed = {unit: names for unit, names in lexicon.numbers.units.items() if "/" in unit}
    babels = {
        name: symbols
        for symbols, key in _BABELS_COMPOUNDS.items()
        for name in cldr.unit_names(lexicon, key)
        if name.replace(" ", "").isalpha()
    }
    return babels | by_phrase(listed) | by_phrase(_COMPOUNDS)


def _inflected(names: list[str], lexicon: Lexicon) -> dict[str, str]:
    """For each form that a name may take, the name as it is listed."""
    endings = phrases(lexicon.numbers.endings)
    forms = {
        stem + ending: name
        for name in (names if endings else ())
        for stem in {name, *map(name.removesuffix, endings)}
        for ending in endings
        if len(stem) > 2
    }
    return {form: forms[form] for form in forms.keys() - names}
