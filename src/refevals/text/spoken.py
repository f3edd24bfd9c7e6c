"""Contractions spelt out, and number words as digits."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache, lru_cache, partial
from itertools import chain
from typing import NamedTuple

from text_to_num import alpha2digit, find_numbers

from refevals.languages import all_languages
from refevals.languages.language import Language
from refevals.languages.speech import Speech

_LONGEST_NUMERAL = 30
# "7:30", which is said as two numbers, and "7:00", which is said as one.
_TIME = re.compile(r"(?<![\d:])0?(\d\d?):(?:00|(\d\d))(?![\d:])")
# A year that is said in two halves: "19 45", "20 05" or "19 80s". In "14 20 21", 14 is the day.
_HALVES = re.compile(r"(?<!\S)(1[1-9]|20) (?!(?:19|20) \d\d(?!\S))(\d\ds?)(?!\S)")
# "$5" and "-5", or "5%" and "5°". The symbol is a word of its own, where it is said.
_CURRENCY_FIRST = re.compile(r"([$€£]) ?(\d[\d.,]*)")
_BESIDE_A_SYMBOL = re.compile(r"(?<=\d)(?=[%°$€£])|(?<=\d°)(?=\w)|(?<=-)(?=\d)")
# What a word of scale may follow: "5", "2.5", "2,5" or "$5".
_AMOUNT = re.compile(r"([-$€£]?)(\d{1,9}(?:[.,]\d{1,9})?)")
_GROUPED_BY_A_POINT = re.compile(r"(?<![\d.,])([1-9]\d{0,2})\.(\d{3})(?![\d.])")


def without_contractions(text: str) -> str:
    """For a text in lower case that still has its apostrophes."""
    if "'" in text:
        for language in all_languages():
            text = _replacer(language, "contractions")(text)
    return text


def with_digits(text: str) -> str:
    """For a text in lower case, without punctuation."""
    language = _language_of(text.split())
    if _GROUPED_BY_A_POINT.search(text) and _groups_by_a_point(language.code):
        text = _GROUPED_BY_A_POINT.sub(r"\1\2", text)
    words = _replacer(language, "spellings")(text).split()
    if language.code in chain.from_iterable(map(_read_as_a_number_in, words)):
        words = _numbers_as_digits(words, language)
    text = " ".join(words)
    if not text.isascii():
        for each in all_languages():
            text = _numerals_as_digits(text, each.speech) if each.speech.numerals else text
    return _as_numbers_are_said(text) if any(map(str.isdigit, text)) else text


def _language_of(words: list[str]) -> Language:
    """The one with the most number words, or else the most common words, or else the first."""
    votes = Counter(chain.from_iterable(map(_votes, words)))
    votes[all_languages()[0].code] += 1  # So that one "elf" or "once" does not decide.
    return max(all_languages(), key=lambda language: votes[language.code])


@lru_cache(maxsize=2**16)
def _votes(word: str) -> list[str]:
    """A number word says little if it is an ordinary word somewhere."""
    common = [language.code for language in all_languages() if word in _common_words(language)]
    return 2 * common + (1 if word in _ordinary_words() else 20) * _read_as_a_number_in(word)


@cache
def _ordinary_words() -> set[str]:
    speeches = [language.speech for language in all_languages()]
    return {word for speech in speeches for word in (*speech.not_numbers, *speech.ones)}


@cache
def _common_words(language: Language) -> set[str]:
    cues = language.cues
    lists = cues.article, cues.pronoun, cues.small, cues.be, cues.and_, cues.or_, cues.not_
    return {phrase.strip() for phrases in (*lists, cues.that) for phrase in phrases.split(",")}


@cache
def _groups_by_a_point(code: str) -> bool:
    from babel.numbers import get_group_symbol

    return get_group_symbol(code) == "."


@lru_cache(maxsize=2**16)
def _read_as_a_number_in(word: str) -> list[str]:
    if not word.isalpha():
        return []
    return [code for code in _codes_of_text2num() if alpha2digit(word, code, 0) != word]


@cache
def _codes_of_text2num() -> list[str]:
    return [language.code for language in all_languages() if _is_known_to_text2num(language.code)]


def _is_known_to_text2num(code: str) -> bool:
    try:
        alpha2digit("", code)
    except ValueError:
        return False
    return True


class _Token(NamedTuple):
    """A word, as text2num asks for it."""

    word: str
    is_ordinary: bool

    def text(self) -> str:
        return self.word if self.word.isalpha() else "."

    def nt_separated(self, previous: "_Token") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return self.is_ordinary


def _numbers_as_digits(words: list[str], language: Language) -> list[str]:
    speech = language.speech
    tokens = [_Token(word, word in speech.not_numbers) for word in words]
    written: list[str] = []
    taken = 0
    for number in find_numbers(tokens, language.code, 0):
        is_one_word = number.end - number.start == 1
        if is_one_word and words[number.start] in speech.ones:
            continue
        written += words[taken : number.start]
        taken, digits = number.end, number.text.removesuffix(".")
        before = written[-1] if written else ""
        amount = _AMOUNT.fullmatch("1" if before in speech.ones else before)
        if amount and is_one_word and _is_a_scale(digits):
            value = Decimal(amount[2].replace(",", ".")) * int(digits)
            written[-1] = f"{amount[1]}{value.normalize():f}"
        elif before == speech.zero_in_a_number and _goes_on(written, digits):
            written[-1] = f"0{digits}"
        else:
            written.append(digits)
    return written + words[taken:]


def _is_a_scale(digits: str) -> bool:
    return digits.rstrip("0") == "1" and len(digits) > 2


def _goes_on(written: list[str], digits: str) -> bool:
    """Whether a single digit follows a number and one more word."""
    return len(digits) == 1 and len(written) > 1 and written[-2].isdigit()


def _numerals_as_digits(text: str, speech: Speech) -> str:
    numerals, point = speech.numerals, speech.decimal_point
    whole = rf"(?:\d+\.\d+|[\d{numerals}])[\d{numerals}]*"
    pattern = rf"({speech.percent_before})?({whole})(?:{point}(?<!\d.)([{numerals}]+))?"
    return re.sub(pattern, partial(_numeral, point), text)


def _numeral(point: str, found: re.Match[str]) -> str:
    percent, whole, decimals = found.groups()
    digits = _chinese_digits(whole)
    if decimals:
        # A point is also an hour: 三点五 is 3.5, but 三点十五 is a quarter past three.
        places = "".join(map(_chinese_digits, decimals))
        is_decimal = len(places) == len(decimals) and places.isdigit()
        digits += f".{places}" if is_decimal else point + _chinese_digits(decimals)
    return f"{digits}%" if percent else digits


@lru_cache(maxsize=2**12)
def _chinese_digits(numeral: str) -> str:
    """The numeral itself if it makes no number, as in an idiom."""
    if numeral.isascii() or len(numeral) > _LONGEST_NUMERAL:
        return numeral
    import cn2an

    if len(numeral) > 1:
        each = list(map(_chinese_digits, numeral))
        if all(len(digit) == 1 and digit.isdigit() for digit in each):  # A year, or a code.
            return "".join(each)
    try:
        return f"{Decimal(str(cn2an.cn2an(numeral, 'smart'))).normalize():f}"
    except (ValueError, KeyError):
        return numeral


def _as_numbers_are_said(text: str) -> str:
    text = _TIME.sub(lambda time: " ".join(filter(None, time.groups())), text)
    text = _CURRENCY_FIRST.sub(r"\2 \1", _HALVES.sub(r"\1\2", text))
    pattern, symbols = _symbols()
    return _BESIDE_A_SYMBOL.sub(" ", pattern.sub(lambda word: symbols[word[0]], text))


@cache
def _symbols() -> tuple[re.Pattern[str], Mapping[str, str]]:
    """Of all languages at once, since a number in digits does not show its language."""
    symbols = {word: sign for each in all_languages() for word, sign in each.speech.symbols.items()}
    before = "|".join(word for word, sign in symbols.items() if sign == "-")
    after = "|".join(word for word, sign in symbols.items() if sign != "-")
    return re.compile(rf"(?<!\S)(?:{before})(?= \d)|(?<=\d )(?:{after})(?!\S)"), symbols


@cache
def _replacer(language: Language, kind: str) -> Callable[[str], str]:
    """Replaces whole words and endings by one of a language's mappings, the longest first."""
    mapping: Mapping[str, str] = getattr(language.speech, kind)
    if not mapping:
        return str
    longest_first = sorted(mapping, key=len, reverse=True)
    words = "|".join(re.escape(key) for key in longest_first if key[0] != "-")
    endings = "|".join(re.escape(key[1:]) for key in longest_first if key[0] == "-") or "(?!)"
    pattern = re.compile(rf"(?:(?<!\w)(?:{words})|(?<=\w)({endings}))(?!\w)")
    return partial(pattern.sub, lambda m: f" {mapping['-' + m[1]]}" if m[1] else mapping[m[0]])
