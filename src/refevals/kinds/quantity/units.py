"""The common units, so that 5 kg is not taken for 5 g. Nothing is converted."""

import re
from typing import NamedTuple

# The names of each unit, with a semicolon between units. A name that stands twice, as "pound" does,
# may mean either. A name with a capital must be written so, and any other may have any case.
_TABLE = {
    "length": """nm nanometer nanometre 纳米; μm µm micrometer micrometre micron 微米;
        mm millimeter millimetre 毫米; cm centimeter centimetre 厘米; dm 分米; m meter metre 米;
        km kilometer kilometre kph kmh 千米 公里; in inch inches 英寸; ft foot feet 英尺; yd yard;
        mi mile mph 英里; lightyear 光年""",
    "area": "acre 英亩; ha hectare 公顷; 亩",
    "mass": """ng nanogram; μg µg ug mcg microgram 微克; mg milligram 毫克; g gram 克;
        kg kilogram kilo 千克 公斤; ton tonne 吨; oz ounce; lb pound 磅; 斤""",
    "volume": """μl µl microliter microlitre 微升; ml milliliter millilitre 毫升; dl;
        l liter litre 升; gal gallon; quart; pint; cup; tbsp tablespoon; tsp teaspoon""",
    "time": """ns nanosecond; μs µs microsecond 微秒; ms millisecond 毫秒; s sec second 秒 秒钟;
        min minute 分 分钟; h hr hour 小时 个小时; day 天; week 周 星期; month 个月;
        yr year 年 岁; decade; century centuries 世纪""",
    "temperature": """° deg degree 度 °c ℃ celsius 摄氏度; ° deg degree 度 °f ℉ fahrenheit 华氏度;
        k kelvin""",
    "angle": "° deg degree 度; rad radian",
    "money": """$ us$ usd dollar 美元; € eur euro 欧元; £ gbp pound 英镑; ¥ cny rmb yuan 元 块;
        ¥ jpy yen 日元; ₹ inr rupee; chf franc; ₩ krw 韩元; ₽ rub 卢布; r$ brl; $ mxn peso;
        $ dollar c$ ca$ cad 加元; $ dollar a$ au$ aud 澳元; $ dollar hk$ hkd 港元 港币;
        $ dollar nz$ nzd; $ dollar s$ sgd; $ dollar nt$ twd; ¢ cent 分 美分; 角 毛""",
    "energy": """j joule 焦 焦耳; kj kilojoule 千焦; cal calorie; kcal calorie 千卡; ev; kev;
        mev; gev; wh; kwh 度 千瓦时""",
    "power": "mW mw milliwatt; w watt 瓦; kw kilowatt 千瓦; MW mw megawatt; gw gigawatt",
    "voltage": "mv; v volt 伏; kv",
    "current": "μa µa; mA milliamp; A amp ampere 安培",
    "resistance": "ω ohm 欧姆; kω; mω",
    "capacitance": "pF; nF; μf µf uF",
    "force": "N newton 牛顿; kN",
    "pressure": "pa pascal 帕; hpa; kpa; mpa; gpa; atm; psi; mmhg torr; bar; mbar millibar",
    "frequency": "hz hertz; khz; mhz; ghz",
    "amount": "mmol; mol mole",
    "concentration": "ppm; ppb",
    "data": """bit; Kb kilobit kbps; Mb megabit mbps; Gb gigabit gbps; byte 字节; kb kilobyte;
        mb megabyte; gb gigabyte; tb terabyte; kib; mib; gib; tib""",
    "era": "bc bce; ad ce",
}
Meaning = tuple[str, int]
"""What is measured, and the unit's place in that row of the table."""


def _meanings_by_name() -> dict[str, frozenset[Meaning]]:
    meanings: dict[str, frozenset[Meaning]] = {}
    for measure, units in _TABLE.items():
        for place, names in enumerate(units.split(";")):
            for name in names.split():
                meanings[name] = meanings.get(name, frozenset()) | {(measure, place)}
    return meanings


_MEANINGS = _meanings_by_name()
UNIT_NAMES = frozenset(_MEANINGS)
_POWERS = {"square": 2, "sq": 2, "squared": 2, "平方": 2, "cubic": 3, "cubed": 3, "立方": 3}
_SIGNS_AND_HAN = sorted((name for name in _MEANINGS if not name.isascii()), key=len, reverse=True)
_NAME = rf"(?:{'|'.join(_SIGNS_AND_HAN)}|(?:light[ -](?=year))?[a-z]{{1,12}}(?![a-z]))"
_UNIT = re.compile(
    rf"""
    [ ]? (?:degrees?[ ](?=celsius|fahrenheit|kelvin))?
    (?: (?P<before> square|sq|cubic|平方|立方 ) \.?[ ]? )?          # square meters
    (?!in[ ]\w) (?P<name> {_NAME} )
    (?: \^\(?(?P<power>-?\d)\)? | (?<=[mt])(?P<glued>[23])(?!\d)    # m^2, m2
      | [ ](?P<after>squared|cubed) )?
    (?: (?:/|[ ]per[ ]) (?P<per> {_NAME} )                        # m/s^2
        (?P<per_power> \^\(?-?\d\)? | [23](?!\d) | [ ]squared )? )?
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Unit(NamedTuple):
    meanings: frozenset[Meaning]
    power: int = 1
    per: frozenset[Meaning] = frozenset()
    per_power: int = 1
    written: str = ""

    def agrees_with(self, other: "Unit") -> bool:
        if (
            self.per
            and other.per
            and (self.per_power != other.per_power or not self.per & other.per)
        ):
            return False
        return self.power == other.power and bool(self.meanings & other.meanings)

    def narrowed_by(self, other: "Unit") -> "Unit":
        """The sign in "$5 CAD" could be any dollar, and the code says which."""
        return self._replace(meanings=self.meanings & other.meanings or self.meanings)

    def measures_as(self, other: "Unit") -> bool:
        """Whether both measure one kind of thing, as hours and minutes do."""
        return any(ours[0] == theirs[0] for ours in self.meanings for theirs in other.meanings)


def unit_named(name: str) -> Unit | None:
    meanings = _meanings(name)
    return Unit(meanings, written=name) if meanings else None


def unit_at(text: str, start: int) -> tuple[Unit | None, int]:
    """The known unit that stands at `start`, and where it ends."""
    match = _UNIT.match(text, start)
    if not match or not (meanings := _meanings(match["name"])):
        return None, start
    word = (match["before"] or match["after"] or "").lower()
    power = int(match["power"] or match["glued"] or _POWERS.get(word, 1))
    written_power = (match["per_power"] or "1").strip("^() ")
    per, per_power = (
        _meanings(match["per"] or ""),
        int(_POWERS.get(written_power.lower(), written_power)),
    )
    return Unit(meanings, power, per, per_power, match[0].strip()), match.end()


def _meanings(name: str) -> frozenset[Meaning]:
    if name in _MEANINGS:
        return _MEANINGS[name]
    name = name.lower().replace(" ", "").replace("-", "")
    singular = name.removesuffix("s") if len(name) > 2 else name
    return _MEANINGS.get(name) or _MEANINGS.get(singular, frozenset())
