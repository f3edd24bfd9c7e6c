"""What the `normalize` option does."""

import unicodedata
from collections.abc import Callable
from itertools import groupby
from typing import Literal

import regex

from refevals.text.markdown import without_citations, without_emphasis, without_markdown

__all__ = ["without_citations", "without_emphasis"]

Normalization = Literal["none", "nfc", "light", "answer", "transcript"]

_LONG_RUN_OF_MARKS = regex.compile(r"\p{M}{32,}")
_WIDTH_VARIANTS = regex.compile(r"[\uff01-\uffee]+")
_ARTICLE = regex.compile(
    r"""(?<![^ "“‘(\[]|\w['’])(?:an?|the)[ ](?!(?:and|or|is)\b)(?=["'“‘(\[]*[\p{Latin}\d])"""
)
# An apostrophe, or the point in "u.s.a", joins its neighbours instead of parting them.
_INSIDE_WORD = regex.compile(r"(?<=\p{L})['’](?=\p{L})|(?<=\b\p{Latin})\.(?=\p{Latin}\b)")
_PUNCTUATION = regex.compile(
    r"(?P<meaningful>(?<=\d)[.,:\u066b\u066c](?=\d)|(?<![\w.])\.(?=\d)|!(?==)|(?<!\w)—(?=\d))"
    r"|[\p{Terminal_Punctuation}\p{Quotation_Mark}\p{Ps}\p{Pe}¡¿…—―]"
)
_SPACE_BESIDE_HAN = regex.compile(r"(?<=\p{Han}) | (?=\p{Han})")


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
    folded = _WIDTH_VARIANTS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return folded.replace("\u2212", "-")


def light(text: str) -> str:
    text = nfc(text.lower())
    if text.isprintable() and "  " not in text:  # The space is the only printable whitespace.
        return text.strip()
    return " ".join(text.split())


def answer(text: str) -> str:
    folded = light(fold_width(without_markdown(text)))
    return _words(_ARTICLE.sub("", folded)) or folded


def transcript(text: str) -> str:
    folded = light(fold_width(without_markdown(text)))
    return _words(folded) or folded


def _words(text: str) -> str:
    text = _PUNCTUATION.sub(lambda mark: mark["meaningful"] or " ", _INSIDE_WORD.sub("", text))
    return _SPACE_BESIDE_HAN.sub("", " ".join(text.split()))


NORMALIZERS: dict[Normalization, Callable[[str], str]] = {
    "none": str,
    "nfc": nfc,
    "light": light,
    "answer": answer,
    "transcript": transcript,
}
