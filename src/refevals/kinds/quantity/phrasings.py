"""Set phrases around numbers: "half past seven" gives one, and "no one" gives none."""

import re
from decimal import Decimal
from functools import cache, partial
from itertools import accumulate, takewhile
from typing import NamedTuple

from refevals.kinds.quantity.number import scale_pattern
from refevals.kinds.quantity.units import units_of
from refevals.reading.lexicon import Lexicon, cues_of
from refevals.text.phrases import HANGUL, LETTER, any_of, by_phrase, phrases

IN_PASSING = "\ue000"
"""Follows the digits of a single word, such as the "two" of "72 clips in two months"."""

_SENTENCE_END = re.compile(r" ?(?:[.!。\n]|\Z)")
_LONGEST_IDIOM = 20
_NUMBER = r"(?<![\d.])(\d{1,30}(?:\.\d{1,30})?)"
# A number in a plain form, with what is added to it: the "#-1" of "#-1:45".
_PLACE = re.compile(r"#([-+]\d+)?")


class Replacement(NamedTuple):
    start: int
    end: int
    digits: str


def without_marks(text: str) -> tuple[str, set[int]]:
    """The text without IN_PASSING, and where each one stood."""
    if IN_PASSING not in text:
        return text, set()
    parts = text.split(IN_PASSING)
    return "".join(parts), set(accumulate(map(len, parts[:-1])))


def mark_at(text: str, end: int, lexicon: Lexicon) -> str:
    """For a single number word that ends here."""
    return "" if ends_a_sentence(text, end) or scale_at(text, end, lexicon) else IN_PASSING


def ends_a_sentence(text: str, end: int) -> bool:
    return _SENTENCE_END.match(text, end) is not None


def scale_at(text: str, start: int, lexicon: Lexicon) -> int | None:
    """Where the "million" or "per cent" ends that starts here."""
    scale = _scale(lexicon).match(text, start)
    return scale.end() if scale else None


@cache
def _scale(lexicon: Lexicon) -> re.Pattern[str]:
    shares = any_of(",".join(lexicon.numbers.shares.values()))
    return re.compile(f"(?i)[ -]?(?:{scale_pattern(lexicon)}|{shares})")


def is_in_an_idiom(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    """As in "no one". A scale after digits is read with them, so it is no number of its own."""
    idioms = _idiom(lexicon).finditer(text, max(start - _LONGEST_IDIOM, 0), end + _LONGEST_IDIOM)
    return any(each.end(1) >= end for each in takewhile(lambda it: it.start() <= start, idioms))


@cache
def _idiom(lexicon: Lexicon) -> re.Pattern[str]:
    words, scale = lexicon.numbers, f"(?:[ -]?{scale_pattern(lexicon)})"
    ones = {*phrases(words.ones), *phrases(words.numerals.get(1, ""))}
    cues = (cue for language in lexicon.languages for cue, _ in cues_of(language))
    with_a_one = (cue for cue in cues if " " in cue and not ones.isdisjoint(cue.split()))
    always = words.not_numbers, *words.shares.values(), *with_a_one
    # The "un" of the Spanish "subió un 7 %" counts nothing, but that of "subió un grado" does.
    listed = rf"{any_of(','.join(always))}|{any_of(words.openers)}(?= ?\d)"
    return re.compile(rf"(?i)(?=({listed}|{any_of(words.and_a_half)}{scale}*|(?<=\d)\)?{scale}+))")


class Phrasings:
    """What a language lists as `spelled` and as `and_a_half`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._plain = lexicon, by_phrase(lexicon.numbers.spelled)
        self._halves = phrases(lexicon.numbers.and_a_half)
        longest_first = sorted([*self._plain, *self._halves], key=len, reverse=True)
        # Looking for a phrase's letters is much cheaper than trying its pattern.
        self._clues = [
            (max(re.split(r"[#\d]", each.replace(" ", "")), key=len), each)
            for each in longest_first
        ]
        listed = ",".join(self._plain)
        self.leads = ",".join(re.findall(r"([^\W\d]+) ?#", listed))
        """The words that stand before a number."""
        self.tails = ",".join(re.findall(r"# ?([^\W\d]+)", listed))

    def said_in(self, text: str) -> list[str]:
        """The phrases that the text may have."""
        letters = text.lower().replace(" ", "")
        return [phrase for clue, phrase in self._clues if clue in letters]

    def before_digits(self, text: str, said: list[str]) -> str:
        for phrase in said:
            is_whole = phrase in self._plain and "#" not in phrase
            if phrase.isalpha() and phrase.isascii() and phrase in self._halves:  # "zweieinhalb"
                text = re.sub(rf"(?<={LETTER}){phrase}\b", f" {phrase}", text)
            elif is_whole and not phrase.startswith(self._halves):
                text = self._spelled(phrase, text)
        return text

    def after_digits(self, text: str, said: list[str]) -> str:
        if any(phrase in self._halves for phrase in said):
            text = _half(self._lexicon).sub(self._with_a_half, text)
        for phrase in said:
            if phrase in self._plain:
                text = self._spelled(phrase, text)
        return text

    def _spelled(self, phrase: str, text: str) -> str:
        return _pattern(phrase).sub(partial(_filled, self._plain[phrase]), text)

    def _with_a_half(self, match: re.Match[str]) -> str:
        whole, thing = int(match["whole"] or 1), match["thing"] or ""
        is_known = units_of(self._lexicon).named(thing.strip()) or scale_at(thing, 0, self._lexicon)
        if (thing and not is_known) or not (thing or match["whole"]):
            return match[0]
        if whole % 1_000 or thing or not whole:
            return f"{whole}.5{thing}"
        scale = max(1_000**power for power in range(1, 5) if whole % 1_000**power == 0)
        return str(whole + scale // 2)  # "A million and a half" has its scale in its digits by now.


phrasings_of = cache(Phrasings)


@cache
def _half(lexicon: Lexicon) -> re.Pattern[str]:
    """Finds "2 and a half", "2 hours and a half" and "an hour and a half"."""
    one, half = any_of(lexicon.numbers.indefinite), any_of(lexicon.numbers.and_a_half)
    whole = rf"(?<![\d.])(?P<whole>\d{{1,30}}){IN_PASSING}?"
    return re.compile(rf"(?i)(?:{whole}|{one}(?= ))(?P<thing> ?[^\W\d]{{1,12}}?)?? ?{half}")


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    parts = (_NUMBER if each == "#" else re.escape(each) for each in re.findall("#|[^# ]+", phrase))
    is_spaced = re.compile(rf"{LETTER}|[#\d]").match
    opening = rf"(?<![\d{HANGUL}])(?<!{LETTER})" if is_spaced(phrase) else rf"(?<![\d{HANGUL}])"
    closing = rf"{IN_PASSING}?(?!{LETTER}|[.:]?\d)" if is_spaced(phrase[-1]) else ""
    return re.compile(opening + f"{IN_PASSING}? ?".join(parts) + closing, re.IGNORECASE)


def _filled(plain: str, match: re.Match[str]) -> str:
    numbers = iter(match.groups())

    def number(place: re.Match[str]) -> str:
        return str(Decimal(next(numbers)) + int(place[1])) if place[1] else next(numbers)

    return _PLACE.sub(number, plain)
