"""Number words in scripts that put no spaces around them: Chinese, Japanese and Korean."""

import re
from collections.abc import Iterator
from functools import cache

from refevals.kinds.quantity.number import scale_pattern, scales_of
from refevals.kinds.quantity.numerals import Numerals, numerals_of
from refevals.kinds.quantity.phrasings import Replacement, is_in_an_idiom, mark_at, phrasings_of
from refevals.kinds.quantity.units import units_of
from refevals.reading.claims import outline_of
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS
from refevals.text.phrases import HANGUL, any_of, ending_at, phrases

# A letter right after a numeral, or in Korean the next word: 이 사람 is "this person".
_GOES_ON = re.compile(rf"[^\W\d]|(?<=[{HANGUL}]) [{HANGUL}]")
# What stands before the 五 of 3万五, but not before the 이 of "7 이상", which is "7 or more".
_DIGIT_AND_WORD = re.compile(r"\d[^\W\d]")


def numbers_in_characters(text: str, numerals: Numerals) -> Iterator[Replacement]:
    """A single character is a number only by what stands beside it: 三个, but not 三角形."""
    lexicon = numerals.lexicon
    for run in _run(lexicon).finditer(text):
        (start, end), whole = run.span(), run["whole"]
        value = numerals.value(whole)
        if value is None or is_in_an_idiom(text, start, end, lexicon):
            continue
        ends_a_number = _DIGIT_AND_WORD.fullmatch(text, max(start - 2, 0), start)
        if run["decimals"]:
            decimals = (numerals.value(each) for each in run["decimals"].replace(" ", ""))
            yield Replacement(start, end, f"{value}.{''.join(map(str, decimals))}")
        elif len(whole) > 1 or ends_a_number:
            # The zero of 1万零五 shows that 五 is not short for 五千.
            has_zero = ends_a_number and value and numerals.value(whole[0]) == 0
            yield Replacement(start, end, f"0{value}" if has_zero else str(value))
        elif value == 0 and text[end : end + 1].isdigit():
            yield Replacement(start, end, "0")
        elif _counted(lexicon).match(text, end) or _stands_alone(text, start, end, lexicon):
            yield Replacement(start, end, f"{value}{mark_at(text, end, lexicon)}")


def _stands_alone(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    if _GOES_ON.match(text, end) or text[start:end] in phrases(lexicon.replies.yes):  # 네, four
        return False
    words = lexicon.numbers
    leads = words.minus, words.under_over, words.to, words.month_marks, phrasings_of(lexicon).leads
    is_in_a_word = outline_of(text[max(start - 3, 0) : start], lexicon)[-1:] == SYMBOLS["WORD"]
    return not is_in_a_word or bool(ending_at(",".join(leads), text, start))


@cache
def _run(lexicon: Lexicon) -> re.Pattern[str]:
    words, scale = lexicon.numbers, scale_pattern(lexicon)
    numerals = numerals_of(lexicon).unspaced
    digit = any_of(each for each in numerals if each not in scales_of(lexicon))
    pattern = rf"""
        (?=[{"".join({each[0] for each in numerals})}]) (?<![\d{HANGUL}]) (?!{any_of(words.minus)})
        (?P<whole>
            (?: {digit} | (?<!\d.){scale} | .(?={any_of(words.under_over)}) )  # The 百 of 百分之
            (?: {digit}
              | {scale} (?: (?<=[{HANGUL}])[ ] (?={digit}?{scale}|{digit}(?![{HANGUL}]|[ ]\w)) )?
            ){{0,40}}                                                          # 삼만 오천
        )
        (?: [ ]?{any_of(words.point)} (?P<decimals> (?:[ ]?{digit}){{1,30}} )  # 三点一四,
            (?!{digit}|{scale}|{any_of(words.minute_marks)}) )?                # not 三点五十分
        """
    return re.compile(pattern, re.VERBOSE)


@cache
def _counted(lexicon: Lexicon) -> re.Pattern[str]:
    """What shows that a numeral stands before it: a counter, a unit, a scale or an hour's mark."""
    words = lexicon.numbers
    units = (name for name in units_of(lexicon).meanings if len(name) > 1 and not name.isascii())
    links = any_of(f"{words.counters},{words.to},{words.whole_and},{phrasings_of(lexicon).tails}")
    minutes = any_of([*numerals_of(lexicon).unspaced, *words.half_past.split(",")])
    hour = rf"{any_of(words.hour_marks)}(?:{minutes}|\W|\Z)"
    return re.compile(f" ?(?:{links}|{any_of(units)}|{hour}|{scale_pattern(lexicon)})")
