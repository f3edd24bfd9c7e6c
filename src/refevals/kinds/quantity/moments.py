"""Dates and times of day, each with one key for its many spellings."""

import re

from refevals.kinds.quantity.quantity import Quantity

_NAMES = "january february march april may june july august september october november december"
_MONTH_STARTS = [name[:3] for name in _NAMES.split()]
SHORT_MONTHS = (*_MONTH_STARTS, "sept")
MONTHS = "|".join([*_NAMES.split(), *SHORT_MONTHS])
# In "5 may leave" and "march 3 miles", the words are verbs.
_MONTH = rf"\b(?!(?-i:may|march)\b(?![ ]\d{{4}}|[ ]\d\d?,[ ]\d{{4}}))(?:{MONTHS})\b\.?"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?![.,:]?\d)(?:st|nd|rd|th)?"
_YEAR = r"\d{4}(?!\d)"
_COMMA = r"(?:[ ]?,[ ]?|[ ])"

DATE = rf"""
    (?P<numeric_date>
        {_YEAR} (?P<mark>[-/.]) \d\d? (?P=mark) \d\d?                   # 2024-03-15
      | \d\d? (?P<last_mark>[-/.]) \d\d? (?P=last_mark) {_YEAR}         # 15/03/2024
    ) (?![-/.]?\d)
  | (?P<named_date>
        {_DAY} (?:[ ]of[ ]|[ -]) {_MONTH} (?:(?:{_COMMA}|-){_YEAR})?    # 15 March 2024
      | {_MONTH} [ ] (?:the[ ])? {_DAY} (?:{_COMMA}{_YEAR})?            # March 15, 2024
      | {_MONTH} {_COMMA} (?:of[ ])? {_YEAR}                            # March 2024
    )
  | (?P<han_date> (?:(?P<year>\d{{1,4}})[ ]?年[ ]?)? (?P<month>\d\d?)[ ]?月      # 2024年3月15日
        (?(year) (?:[ ]?(?P<day>\d\d?)(?!\d)[ ]?[日号號]?)?
              | [ ]?(?P<only_day>\d\d?)[ ]?[日号號]? ) )
"""
_HALF = r"[ ]?[ap]\.?m\b\.?"
TIME = rf"""
    (?P<han_half> 凌晨|早上|早晨|上午|中午|下午|傍晚|晚上 )? [ ]??
    (?P<hour> 2[0-4]|[01]?\d )
    (?: : (?P<minute>[0-5]\d) (?: :(?P<second>[0-5]\d(?:\.\d+)?) )? (?![.:]?\d)   # 7:30
      | (?: \.(?P<dotted_minute>[0-5]\d) )? (?={_HALF})                           # 7 pm, 7.30 pm
      | [ ]o['’]clock
      | [点點时時] (?: (?P<han_minute>[0-5]?\d)(?!\d)分? | (?P<half_past>半) | [整钟鐘]
                     | (?(han_half)|(?!)) )                                       # 7点半, 下午7点
    )
    (?P<half> {_HALF} )?
"""


def read_date(match: re.Match[str]) -> Quantity:
    """The date in a match of DATE."""
    written = match[0].removesuffix(".")
    if match["han_date"]:
        key = _date_key(match["year"], match["month"], match["day"] or match["only_day"])
        return Quantity(written, "date", key=key)
    numbers = re.findall(r"\d+", written)
    year = next((number for number in numbers if len(number) == 4), None)
    others = [number for number in numbers if len(number) < 4]
    if match["named_date"]:
        month = next(i for i, name in enumerate(_MONTH_STARTS, 1) if name in written.casefold())
        return Quantity(written, "date", key=_date_key(year, str(month), *others))
    first, second = map(int, others)
    month_first, day_first = _date_key(year, *others), _date_key(year, *reversed(others))
    if match["mark"] or second > 12 or first == second:
        return Quantity(written, "date", key=month_first)
    if first > 12:
        return Quantity(written, "date", key=day_first)
    # 03/04/2024 is in March or in April, depending on the country.
    key = f"{first}/{second}/{year}"
    return Quantity(written, "date", key=key, aliases=(month_first, day_first))


def _date_key(year: str | None, month: str, day: str | None = None) -> str:
    return f"{year or '????'}-{int(month):02}-{f'{int(day):02}' if day else '??'}"


def read_time(match: re.Match[str]) -> Quantity:
    """The time in a match of TIME."""
    written, hour = match[0].strip().removesuffix("."), int(match["hour"])
    minute = match["minute"] or match["dotted_minute"] or match["han_minute"]
    rest = f":{30 if match['half_past'] else int(minute or 0):02}"
    if match["second"] and float(match["second"]):
        rest += f":{match['second']}"
    aliases = [f"{hour}{rest}"]
    if rest == ":00":
        aliases.append(str(hour))  # "At what hour?" has the answer 5, and also 5 pm.
    half = (match["half"] or match["han_half"] or "").strip().lower()
    if not half or hour > 12:
        key = aliases[0]
    elif half.startswith(("p", "下", "傍", "晚")) or (half == "中午" and hour != 11):
        key = f"{hour % 12 + 12}{rest}" + (" pm" if hour == 12 else "")
    else:
        key = f"{hour % 12}{rest} am"
        aliases.append(f"{hour % 12}{rest}")
    return Quantity(written, "time", key=key, aliases=tuple(aliases))
