"""Dates and times of day, each with one key for its many spellings."""

import re

from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.quantity import Quantity
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import any_of, has

_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?![.,:]?\d)"
_YEAR = r"\d{4}(?!\d)"
_FIRST_YEAR_OF_THE_1900S = 69  # For a year of two digits, as strptime has it.


def month_pattern(lexicon: Lexicon) -> str:
    """In "5 may leave" and "march 3 miles", the words are verbs."""
    verb = rf"(?-i:{any_of(lexicon.numbers.month_words)})(?![ ]\d{{4}}|[ ]\d\d?,[ ]\d{{4}})"
    return rf"(?!{verb}){any_of(cldr.months(lexicon))}"


def date_pattern(lexicon: Lexicon) -> str:
    words = lexicon.numbers
    month, day = rf"{month_pattern(lexicon)}\.?", rf"{_DAY}(?:{any_of(words.ordinal_endings)})?"
    link = rf"(?:[ ]?,[ ]?|[ -])(?:{any_of(words.date_links)}[ ])?"
    year, month_mark, day_mark = map(any_of, (words.year_marks, words.month_marks, words.day_marks))
    return rf"""
        (?P<numeric_date>
            {_YEAR} (?P<mark>[-/]|\.[ ]?) \d\d? (?P=mark) \d\d?             # 2024-03-15
          | \d\d? (?P<last_mark>[-/]|\.[ ]?) \d\d? (?P=last_mark) {_YEAR}   # 15/03/2024
          | [0-3]?\d / [0-3]?\d / \d\d | [0-3]\d \. [01]\d \. \d\d        # 3/15/24, 15.03.24
        ) (?![-/.]?\d)
      | (?P<named_date>
            {day} (?:\.[ ]?|(?![ ]?,){link}) {month} (?:{link}{_YEAR})?     # 15 March 2024
          | {month} (?=[ ]){link} {day} (?:{link}{_YEAR})?                  # March 15, 2024
          | {month} {link} {_YEAR}                                          # March 2024
        )
      | (?P<marked_date>                                                    # 2024年3月15日
            (?:(?P<year>\d{{1,4}})[ ]?{year}[ ]?)? (?P<month>\d\d?)[ ]?{month_mark}
            (?: [ ]?(?P<day>\d\d?)(?!\d)[ ]?{day_mark}? | (?(year)|(?!)) )
        )"""


def time_pattern(lexicon: Lexicon) -> str:
    words = lexicon.numbers
    half = any_of(f"{words.morning},{words.afternoon}")
    hour, minute, half_past = map(any_of, (words.hour_marks, words.minute_marks, words.half_past))
    return rf"""
        (?: (?P<half_before>(?![a-z]){half}) [ ]? )?
        (?P<hour> 2[0-4]|[01]?\d )
        (?: : (?P<minute>[0-5]\d) (?: :(?P<second>[0-5]\d(?:\.\d+)?) )? (?![.:]?\d)  # 7:30
          | (?: \.(?P<dotted_minute>[0-5]\d) )? (?=[ ]?{half})                       # 7.30 pm
          | \.(?P<minute_before>[0-5]\d) [ ]{hour}                                   # 7.30 Uhr
          | [ ]?{hour} [ ]?                                                          # 7 o'clock
            (?: (?P<marked_minute>[0-5]?\d)(?!\d){minute}? | (?P<half_past>{half_past})
              | (?(half_before)|(?<=\w\w)(?<!\d.)(?<!\d[ ].)) )                      # 7点半
        )
        (?: [ ]? (?P<half>{half}) )?"""


def read_date(match: re.Match[str], lexicon: Lexicon) -> Quantity:
    written = match[0].removesuffix(".")
    if match["marked_date"]:
        return Quantity(written, "date", key=_date_key(match["year"], match["month"], match["day"]))
    numbers = re.findall(r"\d+", written)
    if match["numeric_date"] and max(map(len, numbers)) == 2:
        numbers[2] = ("20" if int(numbers[2]) < _FIRST_YEAR_OF_THE_1900S else "19") + numbers[2]
    year = next((number for number in numbers if len(number) == 4), None)
    others = [number for number in numbers if len(number) < 4]
    if match["named_date"]:
        names, words = cldr.months(lexicon), re.findall(r"[^\W\d]+", written.casefold())
        month = next(names[word] for word in words if word in names)
        return Quantity(written, "date", key=_date_key(year, str(month), *others))
    first, second = map(int, others)
    month_first, day_first = _date_key(year, *others), _date_key(year, *reversed(others))
    if match["mark"] or second > 12 or first == second:
        return Quantity(written, "date", key=month_first)
    if first > 12 or cldr.writes_the_day_first(lexicon):
        return Quantity(written, "date", key=day_first)
    # 03/04/2024 is in March or in April, depending on the country.
    key = f"{first}/{second}/{year}"
    return Quantity(written, "date", key=key, aliases=(month_first, day_first))


def _date_key(year: str | None, month: str, day: str | None = None) -> str:
    return f"{year or '????'}-{int(month):02}-{f'{int(day):02}' if day else '??'}"


def read_time(match: re.Match[str], lexicon: Lexicon) -> Quantity:
    written, hour = match[0].strip(), int(match["hour"])
    minute = match["minute"] or match["dotted_minute"] or match["marked_minute"]
    minute = minute or match["minute_before"]
    rest = f":{30 if match['half_past'] else int(minute or 0):02}"
    if match["second"] and float(match["second"]):
        rest += f":{match['second']}"
    aliases = [f"{hour}{rest}"]
    if rest == ":00":
        aliases.append(str(hour))  # "At what hour?" has the answer 5, and also 5 pm.
    half = match["half"] or match["half_before"]
    if not half or hour > 12:
        key = aliases[0]
    elif has(lexicon.numbers.afternoon, half):
        key = f"{hour % 12 + 12}{rest}" + (" pm" if hour == 12 else "")
    else:
        key = f"{hour % 12}{rest} am"
        aliases.append(f"{hour % 12}{rest}")
    return Quantity(written, "time", key=key, aliases=tuple(aliases))
