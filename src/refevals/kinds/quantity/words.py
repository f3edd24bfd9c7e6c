"""Turning number words into digits, where they are meant as numbers."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from refevals.kinds.quantity.moments import month_pattern
from refevals.kinds.quantity.number import scale_pattern, scales_of
from refevals.kinds.quantity.numerals import Numerals, numerals_of
from refevals.kinds.quantity.units import units_of
from refevals.reading.claims import outline_of
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS
from refevals.text.phrases import LETTER, any_of, by_phrase, ending_at, pattern_of, starting_at

# Follows the digits of a single word that may be only in passing, until `without_marks`.
_IN_PASSING = "\ue000"
_WORD = re.compile(f"{LETTER}+")
_CLOSES = re.compile(r" ?(?:[.!。\n]|\Z)")
_LONGEST_NUMBER = 40
_CONTEXT = 16

Replacement = tuple[int, int, str]


def in_digits(text: str, lexicon: Lexicon) -> str:
    numerals = numerals_of(lexicon)
    text = _replaced(text, _spaced(text, numerals))
    if not text.isascii():
        text = _replaced(text, _unspaced(text, numerals))
    if lexicon.numbers.and_a_half:
        halves = pattern_of(lexicon.numbers.and_a_half, rf"(?<=\d){_IN_PASSING}? ?{{}}")
        text = halves.sub(".5", text)
    return text


def without_marks(text: str) -> tuple[str, set[int]]:
    """The text as it is scanned, and where each number ends that may be only in passing."""
    parts = text.split(_IN_PASSING)
    return "".join(parts), set(accumulate(map(len, parts[:-1])))


def _replaced(text: str, replacements: Iterator[Replacement]) -> str:
    kept, position = [], 0
    for start, end, digits in replacements:
        kept += text[position:start], digits
        position = end
    return "".join(kept) + text[position:]


def _spaced(text: str, numerals: Numerals) -> Iterator[Replacement]:
    lexicon, position = numerals.lexicon, 0
    openers = set(filter(numerals.may_open, set(_WORD.findall(text))))
    if not openers:
        return
    idioms = _idioms(text, lexicon)
    for word in _WORD.finditer(text):
        start = word.start()
        if word[0] not in openers or start < position or start in idioms:
            continue
        if found := _fraction(text, word, numerals) or _number(text, word, numerals):
            scale = _scale(lexicon).match(text, found[1])  # It is read with the digits.
            position = scale.end() if scale else found[1]
            yield found


def _idioms(text: str, lexicon: Lexicon) -> set[int]:
    """The places inside phrases such as "no one", and the scales that follow a number."""
    return {at for each in _idiom(lexicon).finditer(text) for at in range(*each.span(1))}


@cache
def _idiom(lexicon: Lexicon) -> re.Pattern[str]:
    words, scales = lexicon.numbers, f"(?:[ -]?{scale_pattern(lexicon)})"
    phrases = any_of(",".join([words.not_numbers, *words.shares.values()]))
    scaled = rf"{any_of(words.and_a_half)}{scales}*|(?<=\d){scales}+"
    return re.compile(f"(?=({phrases}|{scaled}))", re.IGNORECASE)


def _number(text: str, word: re.Match[str], numerals: Numerals) -> Replacement | None:
    lexicon, start = numerals.lexicon, word.start()
    is_a_scale = word[0].lower() in scales_of(lexicon)
    end, value = numerals.longest(text, start)
    if is_a_scale and (article := ending_at(lexicon.numbers.indefinite, text, start)):
        if value is None:
            return article.start(), article.end(1), "1"
        start = article.start()
    if value is None:
        return _day(text, word, numerals)
    following = _WORD.match(text, end + 1) if text[end : end + 1] in (" ", "-") else None
    if following and (parts := _parts(lexicon).get(following[0].lower())) and value < 20:
        return start, following.end(), f"{value}/{parts}"
    if following and (day := _day(text, word, numerals)):
        return day
    if following and numerals.may_open(following[0]):
        return _spoken_year(text, start, value, following.start(), numerals)
    digits, end = _decimals(text, end, numerals)
    is_one_word = end == word.end() and start == word.start()
    return start, end, f"{value}{digits}{_mark(text, end, lexicon) if is_one_word else ''}"


def _mark(text: str, end: int, lexicon: Lexicon) -> str:
    is_scaled = _scale(lexicon).match(text, end)
    return "" if is_scaled or _CLOSES.match(text, end) else _IN_PASSING


def _spoken_year(text: str, start: int, first: int, at: int, numerals: Numerals) -> Replacement:
    """As in "nineteen forty-five". Other numbers in a row, as in "seven thirty", stay words."""
    end, second = numerals.longest(text, at)
    if second is not None and 13 <= first <= 20 and 10 <= second < 100:
        return start, end, str(100 * first + second)
    if second is None and text[at - 1] == " ":  # "two second", "the one third"
        return start, at - 1, f"{first}{_IN_PASSING}"
    return start, max(end, at), text[start : max(end, at)]


def _decimals(text: str, end: int, numerals: Numerals) -> tuple[str, int]:
    point = starting_at(numerals.lexicon.numbers.point, text, end)
    digits, position = "", point.end() if point else len(text)
    while (word := _WORD.match(text, position + 1)) and len(digits) < _LONGEST_NUMBER:
        value = numerals.value(word[0].lower())
        if value is None or value > 99:
            break
        digits, position = f"{digits}{value}", word.end()
    return (f".{digits}", position) if digits else ("", end)


def _day(text: str, word: re.Match[str], numerals: Numerals) -> Replacement | None:
    """An ordinal counts only as the day of a month."""
    start, (before, after) = word.start(), _beside_a_month(numerals.lexicon)
    words = re.compile(rf"{LETTER}+(?:-{LETTER}+)?").match(text, start)
    assert words
    if before.search(text, max(start - _CONTEXT, 0), start) or after.match(text, words.end()):
        day = numerals.ordinal(words[0].lower())
        return (start, words.end(), str(day)) if day else None
    return None


def _fraction(text: str, word: re.Match[str], numerals: Numerals) -> Replacement | None:
    """One without a count: "a third of", "half an hour", or "half" at the end."""
    lexicon = numerals.lexicon
    parts, words = _parts(lexicon).get(word[0].lower()), lexicon.numbers
    if not parts:
        return None
    article = ending_at(words.indefinite, text, word.start())
    start, end = article.start() if article else word.start(), word.end()
    filler = starting_at(words.indefinite, text, end)
    rest = filler.end() if filler else end
    if parts == 2 and (units_of(lexicon).at(text, rest)[0] or _scale(lexicon).match(text, rest)):
        return start, rest, "0.5"
    is_alone = parts == 2 and not re.search(r"\w[ -]\Z", text[max(start - 2, 0) : start])
    goes_on = starting_at(f"{words.of},{words.odds}" if article else words.odds, text, end)
    if (article or is_alone) and (goes_on or _CLOSES.match(text, end)):
        return start, end, f"1/{parts}"
    return None


def _unspaced(text: str, numerals: Numerals) -> Iterator[Replacement]:
    """A single character is a number only by what stands beside it: 三个, but not 三角形."""
    lexicon = numerals.lexicon
    idioms = _idioms(text, lexicon)
    for match in _run(lexicon).finditer(text):
        (start, end), whole = match.span(), match["whole"]
        value = numerals.value(whole)
        if value is None or idioms.issuperset(range(start, end)):
            continue
        is_after_a_digit = text[max(start - 2, 0) : start - 1].isdigit()
        digits = "".join(str(numerals.value(each)) for each in match["decimals"] or "")
        if digits or len(whole) > 1 or is_after_a_digit:
            has_gap = is_after_a_digit and len(whole) > 1 and numerals.value(whole[0]) == 0
            yield start, end, f"{'0' * has_gap}{value}{'.' * bool(digits)}{digits}"
        elif value == 0 and text[end : end + 1].isdigit():
            yield start, end, "0"  # The zero of 1万零5 shows that 5 is not short for 5千.
        elif _counted(lexicon).match(text, end) or _stands_alone(text, start, end, lexicon):
            yield start, end, f"{value}{_mark(text, end, lexicon)}"


def _stands_alone(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    if text[end : end + 1].isalpha():
        return False
    words = lexicon.numbers
    leads = ",".join(
        [words.minus, words.under_over, words.to, words.month_marks, *words.signs.values()]
    )
    is_in_a_word = outline_of(text[max(start - 3, 0) : start], lexicon)[-1:] == SYMBOLS["WORD"]
    return not is_in_a_word or bool(ending_at(leads, text, start))


@cache
def _run(lexicon: Lexicon) -> re.Pattern[str]:
    """三点一四 is 3.14, but 三点五十分 is a time."""
    words, scale = lexicon.numbers, scale_pattern(lexicon)
    numerals = numerals_of(lexicon).unspaced
    digit = any_of(each for each in numerals if each not in scales_of(lexicon))
    numeral, minus = f"(?:{digit}|{scale})", any_of(words.minus)
    opening = rf"(?!{minus})(?<!\d)(?:{digit}|(?<!\d.){scale}|{any_of(numerals)}(?={any_of(words.under_over)}))"
    fraction = rf"{any_of(words.point)}(?P<decimals>{digit}{{1,30}})(?!{numeral}|{any_of(words.minute_marks)})"
    return re.compile(rf"(?<![가-힣])(?P<whole>{opening}{numeral}{{0,40}})(?:{fraction})?")


@cache
def _counted(lexicon: Lexicon) -> re.Pattern[str]:
    words = lexicon.numbers
    units = (name for name in units_of(lexicon).meanings if len(name) > 1 and not name.isascii())
    links = ",".join([words.counters, words.to, words.whole_and, *words.signs.values()])
    hour = rf"{any_of(words.hour_marks)}(?:{any_of(numerals_of(lexicon).unspaced)}|\W|\Z)"
    return re.compile(f" ?(?:{any_of(links)}|{any_of(units)}|{hour}|{scale_pattern(lexicon)})")


@cache
def _scale(lexicon: Lexicon) -> re.Pattern[str]:
    shares = any_of(",".join(lexicon.numbers.shares.values()))
    return re.compile(f"[ -]?(?:{scale_pattern(lexicon)}|{shares})", re.IGNORECASE)


@cache
def _beside_a_month(lexicon: Lexicon) -> tuple[re.Pattern[str], re.Pattern[str]]:
    month, link = month_pattern(lexicon), f"(?:{any_of(lexicon.numbers.date_links)} )?"
    return re.compile(rf"{month} {link}\Z", re.I), re.compile(f" {link}{month}", re.I)


@cache
def _parts(lexicon: Lexicon) -> dict[str, int]:
    return by_phrase(lexicon.numbers.fractions)
