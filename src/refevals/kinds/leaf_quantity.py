"""Reading a whole text as one amount, date or time, in whichever language has all its words."""

import re
from collections.abc import Iterator
from functools import cache

from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.number import scales_of
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import scan
from refevals.kinds.quantity.units import units_of
from refevals.languages import all_languages
from refevals.languages.language import Language
from refevals.reading.lexicon import Lexicon, lexicon_of
from refevals.text.phrases import HANGUL, LETTER, UNSPACED, phrases

# What the reader of prose would pass over or work out, as in "2^3", "5 [1]" and "~5".
_FOREIGN_MARK = re.compile(r"[*_`~\[\]{}<>=\\@#|&;\"()\n]|\d ?[×^]")
# The seat "12A", the part "P123" and the ticket "AB-12".
_CODE = re.compile(r"\d+[A-Za-z]\Z|[A-Za-z]+-?\d")
# A day, a month and a year, in the order that they have wherever points part them: 05.03.2024.
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.\d{4}")
_WORD = re.compile(f"{LETTER}+|[{UNSPACED}{HANGUL}]")
_FIRST_WORD = re.compile(r"[A-Za-z]+(?= )")


def is_plainly_no_quantity(text: str) -> bool:
    """A quick sign, from how it begins, as "P123" and "Blue widget 7" do."""
    if first := _FIRST_WORD.match(text):
        return text.isascii() and first[0].lower() not in _ascii_words()
    return text[:1].isalpha() and text.isascii() and bool(_CODE.match(text))


def whole_quantity(text: str) -> Quantity | None:
    """None if anything is left over, or qualifies it as "about" does."""
    if _FOREIGN_MARK.search(text) or _CODE.match(text):
        return None
    for lexicon in _lexicons(text):
        has_comma = cldr.has_decimal_comma(lexicon)
        for decimal_comma in has_comma, not has_comma:
            read = scan(text, lexicon, decimal_comma)
            if len(read.found) == 1:
                start, end, quantity, _ = read.found[0]
                is_whole = not (read.text[:start] + read.text[end:]).strip(" .")
                if (
                    is_whole
                    and not quantity.qualifiers
                    and quantity.kind not in ("formula", "list")
                ):
                    return quantity
    return None


def _lexicons(text: str) -> Iterator[Lexicon]:
    """Most texts with a digit are no quantity, which their words show at little cost."""
    words = set(_WORD.findall(text.lower()))
    if not words:
        lexicons = map(lexicon_of, all_languages())
        yield next(
            filter(cldr.writes_the_day_first if _DOTTED_DATE.match(text) else None, lexicons)
        )
        return
    for language, vocabulary in _vocabularies(text.isascii()):
        if words <= vocabulary:
            yield lexicon_of(language)


@cache
def _vocabularies(is_ascii: bool) -> list[tuple[Language, set[str]]]:
    """For each language that could have written it, the words that a quantity may have."""
    languages = [each for each in all_languages() if not is_ascii or "a-z" in each.script]
    return [(language, _vocabulary(lexicon_of(language))) for language in languages]


@cache
def _ascii_words() -> set[str]:
    return {word for _, vocabulary in _vocabularies(True) for word in vocabulary}


def _vocabulary(lexicon: Lexicon) -> set[str]:
    words = lexicon.numbers
    listed = [words.ordinal_endings, words.date_links, words.at, words.morning, words.afternoon]
    listed += [words.year_marks, words.month_marks, words.day_marks, words.hour_marks]
    listed += [words.minute_marks, words.half_past, words.per]
    listed += [*words.shares.values(), *words.powers.values()]
    names = [*cldr.months(lexicon), *scales_of(lexicon), *units_of(lexicon).meanings]
    return set(_WORD.findall(" ".join([*names, *phrases(",".join(listed))]).lower()))
