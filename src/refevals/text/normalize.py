"""What the `normalize` option does."""

import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Literal

import regex

Normalization = Literal["none", "nfc", "light", "answer"]

nfc = partial(unicodedata.normalize, "NFC")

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
    folded = light(fold_width(text))
    text = _INSIDE_WORD.sub("", _ARTICLE.sub("", folded))
    text = _PUNCTUATION.sub(lambda mark: mark["meaningful"] or " ", text)
    return _SPACE_BESIDE_HAN.sub("", " ".join(text.split())) or folded


NORMALIZERS: dict[Normalization, Callable[[str], str]] = {
    "none": str,
    "nfc": nfc,
    "light": light,
    "answer": answer,
}
