"""Turning number words into digits, where they are meant as numbers."""

import re
from collections.abc import Iterator
from functools import cache

from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.characters import numbers_in_characters
from refevals.kinds.quantity.moments import month_pattern
from refevals.kinds.quantity.number import scales_of
from refevals.kinds.quantity.numerals import Numerals, numerals_of
from refevals.kinds.quantity.phrasings import (
    IN_PASSING,
    Replacement,
    ends_a_sentence,
    is_in_an_idiom,
    mark_at,
    phrasings_of,
    scale_at,
)
from refevals.kinds.quantity.units import units_of
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import LETTER, any_of, ending_at, starting_at

_WORD = re.compile(f"{LETTER}+")
_NEXT_WORD = re.compile(f"[ -]({LETTER}+)")
_HYPHENATED = re.compile(f"{LETTER}+(?:-{LETTER}+)?")  # twenty-first
# Beside a day or a year, the French "sept" and the Portuguese "dez" are months.
_IN_A_DATE = re.compile(r"(?<=\d )|(?<=\d \w\w )|\w+\.? (?:\w\w )?\d{4}")
_MOST_DECIMALS = 40
_LONGEST_MONTH = 16


def in_digits(text: str, lexicon: Lexicon) -> str:
    """A single word that may be a number only in passing gets the mark IN_PASSING."""
    numerals, phrasings = numerals_of(lexicon), phrasings_of(lexicon)
    said = phrasings.said_in(text)
    text = phrasings.before_digits(text, said) if said else text
    if words := _words_that_may_count(text, numerals):
        text = _replaced(text, _numbers_in_words(text, words, numerals))
    if numerals.unspaced and not text.isascii():
        text = _replaced(text, numbers_in_characters(text, numerals))
    return phrasings.after_digits(text, said) if said else text


def _replaced(text: str, replacements: Iterator[Replacement]) -> str:
    kept: list[str] = []
    position = 0
    for start, end, digits in replacements:
        kept += text[position:start], digits
        position = end
    return "".join(kept) + text[position:]


def _words_that_may_count(text: str, numerals: Numerals) -> list[re.Match[str]]:
    """Few words are numbers, and what is known of each is remembered."""
    if not text.isascii():
        return list(_WORD.finditer(text))
    words: list[re.Match[str]] = []
    spaced, end = f" {text} ", 0
    for token in filter(numerals.is_in, text.split(" ")):
        start = spaced.index(f" {token} ", end)
        end = start + len(token) + 1
        words += _WORD.finditer(text, start, end - 1)
    return words


def _numbers_in_words(
    text: str, words: list[re.Match[str]], numerals: Numerals
) -> Iterator[Replacement]:
    lexicon, position = numerals.lexicon, 0
    for word in words:
        if not numerals.may_open(word[0]) or (start := word.start()) < position:
            continue
        is_a_month = word[0].lower() in cldr.months(lexicon) and _IN_A_DATE.match(text, start)
        if is_a_month or is_in_an_idiom(text, start, start + 1, lexicon):
            continue
        if found := _lone_fraction(text, word, numerals) or _number(text, word, numerals):
            position = scale_at(text, found.end, lexicon) or found.end  # A scale stays a word.
            yield found


def _number(text: str, word: re.Match[str], numerals: Numerals) -> Replacement | None:
    lexicon, start = numerals.lexicon, word.start()
    end, value = numerals.longest(text, start)
    is_a_scale = word[0].lower() in scales_of(lexicon)
    if is_a_scale and (article := ending_at(lexicon.numbers.indefinite, text, start)):
        if value is None:  # "a dozen"
            return Replacement(article.start(), article.end(1), "1")
        start = article.start()
    if value is None:
        return _day(text, start, numerals)
    following = _NEXT_WORD.match(text, end)
    if following and numerals.may_open(following[1]):
        return _with_next_word(start, value, following, numerals)
    decimals, end = _decimals(text, end, numerals)
    mark = mark_at(text, end, lexicon) if (start, end) == word.span() else ""
    return Replacement(start, end, f"{value}{decimals}{mark}")


def _with_next_word(
    start: int, value: int, following: re.Match[str], numerals: Numerals
) -> Replacement:
    """A number that goes on as a fraction, an ordinal or a year."""
    text, word, lexicon = following.string, following[1].lower(), numerals.lexicon
    last = numerals.ordinal(word) if value % 10 == 0 else None
    is_a_year = value > 1_000 and word in numerals.listed_ordinals
    if last and (is_a_year or _is_beside_a_month(text, start, following.end(), lexicon)):
        return Replacement(start, following.end(), str(value + last))
    if (parts := numerals.fractions.get(word)) and value < max(parts, 20):
        end = _before_its_whole(text, following.end(), lexicon) or following.end()
        return Replacement(start, end, f"{value}/{parts}")
    end, second = numerals.longest(text, following.start(1))
    if second is not None and 13 <= value <= 20 and 10 <= second < 100:  # "nineteen forty-five"
        return Replacement(start, end, str(100 * value + second))
    if second and value % 10**6 == 0 and second < 10**6:  # "eine Million dreihunderttausend"
        return Replacement(start, end, str(value + second))
    if second is None and following[0][0] == " ":  # "a two second delay"
        mark = "" if word in scales_of(lexicon) else IN_PASSING
        return Replacement(start, following.start(), f"{value}{mark}")
    return Replacement(start, end, text[start:end])  # "seven thirty" is no one number.


def _decimals(text: str, end: int, numerals: Numerals) -> tuple[str, int]:
    """Those of "three point one four", with their point, and where they end."""
    point = starting_at(numerals.lexicon.numbers.point, text, end)
    digits, last, position = "", 0, point.end() if point else len(text)
    while (word := _NEXT_WORD.match(text, position)) and len(digits) < _MOST_DECIMALS:
        value = numerals.value(word[1].lower())
        if value is None or value > 99:
            break
        # "Twenty-five" gives two digits, and not three.
        is_a_unit = 0 < value < 10 and last >= 20 and last % 10 == 0
        digits, last = f"{digits[:-1] if is_a_unit else digits}{value}", value
        position = end = word.end()
    return digits and f".{digits}", end


def _day(text: str, start: int, numerals: Numerals) -> Replacement | None:
    """An ordinal counts only as the day of a month."""
    words = _HYPHENATED.match(text, start)
    if words and _is_beside_a_month(text, start, words.end(), numerals.lexicon):
        day = numerals.ordinal(words[0].lower())
        return Replacement(start, words.end(), str(day)) if day else None
    return None


def _is_beside_a_month(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    before, after = _months_beside(lexicon)
    reach = max(start - _LONGEST_MONTH, 0)
    return bool(after.match(text, end) or before.search(text, reach, start))


@cache
def _months_beside(lexicon: Lexicon) -> tuple[re.Pattern[str], re.Pattern[str]]:
    month, link = month_pattern(lexicon), f"(?:{any_of(lexicon.numbers.date_links)} )?"
    return re.compile(rf"(?i){month} {link}\Z"), re.compile(f"(?i) {link}{month}")


def _lone_fraction(text: str, word: re.Match[str], numerals: Numerals) -> Replacement | None:
    """One without a count: "a third of", "half an hour", or "half" at the end."""
    parts = numerals.fractions.get(word[0].lower())
    if not parts:
        return None
    lexicon, words = numerals.lexicon, numerals.lexicon.numbers
    article = ending_at(words.indefinite, text, word.start())
    start, end = (article or word).start(), word.end()
    whole = _before_its_whole(text, end, lexicon)
    if whole and (parts == 2 or (article and whole > end)):
        return Replacement(start, whole, "0.5" if parts == 2 else f"1/{parts}")
    is_alone = parts == 2 and not re.fullmatch(r"\w[ -]", text[max(start - 2, 0) : start])
    goes_on = starting_at(f"{words.of},{words.odds}" if article else words.odds, text, end)
    if (article or is_alone) and (goes_on or ends_a_sentence(text, end)):
        return Replacement(start, end, f"1/{parts}")
    return None


def _before_its_whole(text: str, end: int, lexicon: Lexicon) -> int | None:
    """Where the scale or unit starts that a fraction is of, as in "a quarter of an hour"."""
    for filler in lexicon.numbers.of, lexicon.numbers.indefinite:
        if said := starting_at(filler, text, end):
            end = said.end()
    unit = units_of(lexicon).at(text, end)[0]
    return end if (unit and unit.meanings) or scale_at(text, end, lexicon) else None
