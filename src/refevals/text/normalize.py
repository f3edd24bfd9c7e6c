"""What the `normalize` option does."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Literal

import regex

from refevals._errors import InputError
from refevals.languages.fixed_words import AFTER_A_LETTER, ARTICLES
from refevals.text.chinese import simplified
from refevals.text.markdown import without_markdown

Normalizer = Callable[[str], str]
NormalizerName = Literal["none", "nfc", "light", "answer", "transcript", "spoken"]
Normalization = NormalizerName | Normalizer

FORGIVING = ("answer", "transcript", "spoken")
"""The normalisers that forgive punctuation, Markdown and citation marks."""

PUNCTUATION = r"[\p{Terminal_Punctuation}\p{Quotation_Mark}\p{Ps}\p{Pe}¡¿…—―]"
"""Sentence punctuation, quotes and brackets. Hyphens, signs and symbols are not among them."""

INVISIBLE = "\xad\u200b\u200e\u200f\u2060\ufeff"
"""The soft hyphen, the zero-width space, the marks of direction and the two word joiners."""

_LONG_RUN_OF_MARKS = regex.compile(r"\p{M}{32,}")
# Full-width and half-width forms, such as Ａ, ， and ｶ.
_WIDTH_VARIANTS = re.compile(r"[\uff01-\uffee]+")
# Spaces that do not break, as models write in "5 km". One between digits, as in 12 500, is kept.
_ODD_SPACE = re.compile(r"[\xa0\u2002-\u200a\u202f](?!(?<=\d.)\d{3}(?!\d))")
_ODD_HYPHEN = re.compile(r"[\u2010\u2011]")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
# "the " in "the cat", "an " in 'an "owl"', but not the letter in "a or b".
_ARTICLE = regex.compile(
    rf"""(?<![^ "“‘(\[]|\w['’])(?:{"|".join(ARTICLES)})[ ]"""
    rf"""(?!(?:{"|".join(AFTER_A_LETTER)})\b)(?=["'“‘(\[]*[\p{{Latin}}\d])"""
)
# An apostrophe, or the point in "u.s.a", joins its neighbours instead of parting them.
_INSIDE_WORD = regex.compile(r"['’](?<=\p{L}.)(?=\p{L})|\.(?<=\b\p{Latin}\.)(?=\p{Latin}\b)")
# Punctuation, unless it has a meaning, as in "1,000", "7:30", ".5", "!=" and "—5".
_IDLE_PUNCTUATION = regex.compile(
    rf"{PUNCTUATION}(?!(?<=\d[.,:\u066b\u066c]|(?<![\w.])\.|(?<!\w)—)\d|(?<=!)=)"
)
_SPACE_BESIDE_HAN = regex.compile(r" (?:(?<=\p{Han} )|(?=\p{Han}))")


def nfc(text: str) -> str:
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _LONG_RUN_OF_MARKS.sub(_in_canonical_order, text))


def _in_canonical_order(run: "regex.Match[str]") -> str:
    """Python puts combining marks in order in quadratic time, unless they are in order already."""
    marks = "".join(unicodedata.normalize("NFD", mark) for mark in run[0])
    stretches = groupby(marks, lambda mark: unicodedata.combining(mark) > 0)
    return "".join("".join(sorted(each, key=unicodedata.combining)) for _, each in stretches)


def fold_width(text: str) -> str:
    """Plain forms for full-width ones and the minus sign. Blanket NFKC would make 10² 102."""
    if text.isascii():
        return text
    folded = _WIDTH_VARIANTS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return folded.replace("\u2212", "-")


def as_typed(text: str) -> str:
    """A keyboard's space and hyphen for those that look the same, and no invisible characters."""
    if text.isascii():
        return text
    return _ODD_SPACE.sub(" ", _ODD_HYPHEN.sub("-", _INVISIBLE.sub("", text)))


def light(text: str) -> str:
    text = nfc(text.lower())
    if text.isprintable() and "  " not in text:  # The space is the only printable whitespace.
        return text.strip()
    return " ".join(text.split())


def _folded(text: str) -> str:
    """As `light`, with one form for a character's widths and for both Chinese scripts."""
    return light(text if text.isascii() else simplified(fold_width(as_typed(text))))


def answer(text: str) -> str:
    text = _folded(without_markdown(text))
    has_article = "a " in text or "the " in text or "an " in text
    return _without_punctuation(_ARTICLE.sub("", text) if has_article else text) or text


def unpunctuated(text: str) -> str:
    """What "transcript" was when reports of format 2 counted their edits."""
    text = _folded(without_markdown(text))
    return _without_punctuation(text) or text


def transcript(text: str) -> str:
    return _without_punctuation(_heard(text)) or _folded(without_markdown(text))


def spoken(text: str) -> str:
    from refevals.text.spoken import with_digits, without_contractions  # It loads the languages.

    # Numbers are read last, so that a text with no punctuation gives the same ones.
    return with_digits(_without_punctuation(without_contractions(_heard(text)))) or transcript(text)


def _heard(text: str) -> str:
    from refevals.text.unheard import as_heard, with_dotless_i  # Its patterns compile slowly.

    text = without_markdown(text)
    return as_heard(light(text)) if text.isascii() else nfc(as_heard(_folded(with_dotless_i(text))))


def _without_punctuation(text: str) -> str:
    if text.isalnum():
        return text
    text = " ".join(_IDLE_PUNCTUATION.sub(" ", _INSIDE_WORD.sub("", text)).split())
    return text if text.isascii() else _SPACE_BESIDE_HAN.sub("", text)


NORMALIZERS: dict[NormalizerName, Normalizer] = {
    "none": str,
    "nfc": nfc,
    "light": light,
    "answer": answer,
    "transcript": transcript,
    "spoken": spoken,
}


def normalizer(normalization: Normalization) -> Normalizer:
    """The function that a `normalize` option stands for."""
    if isinstance(normalization, str):
        return NORMALIZERS[normalization]
    return partial(_checked, normalization)


def _checked(normalize: Normalizer, text: str) -> str:
    normalized = normalize(text)
    if not isinstance(normalized, str):
        raise InputError(
            f"The normalize function must return a string, not {type(normalized).__name__}. "
            "A function that gives tokens belongs in the tokenizer option."
        )
    return normalized


def normalize_many(texts: list[str], normalization: Normalization) -> list[str]:
    """Where no text would change, this spares a call of Python for each."""
    is_composed = map(partial(unicodedata.is_normalized, "NFC"), texts)
    if normalization == "none" or (normalization == "nfc" and all(is_composed)):
        return texts
    return list(map(normalizer(normalization), texts))
