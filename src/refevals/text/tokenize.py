"""What the `tokenizer` option does."""

import re
import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Literal

import regex

from refevals._errors import require
from refevals.text.normalize import nfc
from refevals.text.scripts import ALPHANUMERIC, NOT_SPACE, STANDS_ALONE

Tokenize = Callable[[str], Iterable[str]]
Split = Callable[[str], list[str]]
TokenizerName = Literal["auto", "13a", "zh", "char", "ascii", "whitespace"]

_NOTHING = r"[^\s\S]"
_ASCII_SYMBOLS = r"""[[!-/:-@\[-`{-~]--['.,\-]]"""
# sacrebleu's ranges. Its two for the astral planes are misspelt, and in effect cover the
# general punctuation and symbols from U+2001 on; published scores depend on that.
_SACREBLEU_ZH = (
    r"[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5"
    r"\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]"
)
_POINTS_OR_RANGE_DASH = re.compile(r"[.,]+|(?<=[0-9])-")
_DIGITS = frozenset(string.digits)
_SENTENCE_END = regex.compile(
    r"""\n|(?<=\p{Sentence_Terminal}["'”’)\]]{0,3})\s"""
    r"|(?<=[\p{Sentence_Terminal}--[\x00-\x7f．]][”’」』）]{0,3})"
    r"(?![\p{Sentence_Terminal}”’」』）])",
    regex.V1,
)


@dataclass(frozen=True)
class Tokenizer:
    """Tokens described by character classes, which the plain and compiled paths both read.

    A character in `alone` is a token, a run of others in `joined` is a token, and the rest
    are dropped.
    """

    alone: str = _NOTHING
    joined: str = NOT_SPACE
    prepare: Callable[[str], str] = str
    splits_points: bool = False
    """Whether 13a's rules for full stops, commas and dashes beside digits apply."""

    def __call__(self, text: str) -> list[str]:
        text = self.prepare(text)
        if self.splits_points:
            text = _POINTS_OR_RANGE_DASH.sub(_space_points, text)
        return (self._ascii_pattern if text.isascii() else self._pattern).findall(text)

    def characters(self, among: str) -> tuple[str, str]:
        """Those of the given characters that stand alone, and those that join."""
        alone, joined = ("".join(regex.findall(f"(?V1){c}+", among)) for c in self._classes)
        return alone, joined

    @property
    def _classes(self) -> tuple[str, str]:
        return f"[{self.alone}&&{NOT_SPACE}]", f"[{self.joined}--{self.alone}]"

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        alone, joined = self._classes
        return regex.compile(f"{alone}|{joined}+", regex.V1)

    @cached_property
    def _ascii_pattern(self) -> re.Pattern[str]:
        """The same tokens, several times as fast, because no Unicode property is looked up."""
        alone, joined = map(re.escape, self.characters(bytes(range(128)).decode()))
        return re.compile("|".join([f"[{joined}]+"] * bool(joined) + [f"[{alone}]"] * bool(alone)))


def _space_points(match: re.Match[str]) -> str:
    """Set marks apart, except where 13a leaves one attached, as in 3.5."""
    marks, text = match[0], match.string
    if marks == "-":
        return " - "
    after_digit = match.start() == 0 or text[match.start() - 1] in _DIGITS
    before_digit = match.end() == len(text) or text[match.end()] in _DIGITS
    # 13a takes marks two at a time, so whether the last stays attached depends on their count.
    if before_digit and after_digit == (len(marks) % 2 == 1):
        return marks if len(marks) == 1 else f" {' '.join(marks)}"
    return f" {' '.join(marks)} "


def _prepare_13a(text: str) -> str:
    text = text.rstrip().replace("<skipped>", "").replace("-\n", "")
    if "&" in text:
        for entity, character in ("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"):
            text = text.replace(entity, character)
    return f" {text} "


def _lower_nfc(text: str) -> str:
    return nfc(text.lower())


def _lower_ascii(text: str) -> str:
    """Faster than str.lower. Only two other characters have ASCII in their lower case."""
    text = text.replace("\u0130", "i?").replace("\u212a", "k")
    return text.encode("ascii", "replace").lower().decode()


WORDS = Tokenizer(alone=STANDS_ALONE)
BLEU_AUTO = Tokenizer(f"[{_ASCII_SYMBOLS}{STANDS_ALONE}]", NOT_SPACE, _prepare_13a, True)
ROUGE_AUTO = Tokenizer(STANDS_ALONE, ALPHANUMERIC, _lower_nfc)
CHARACTERS = Tokenizer(alone=NOT_SPACE)
_NAMED = {
    "13a": Tokenizer(_ASCII_SYMBOLS, NOT_SPACE, _prepare_13a, True),
    "zh": Tokenizer(f"[{_ASCII_SYMBOLS}{_SACREBLEU_ZH}]", NOT_SPACE, str.strip, True),
    "char": CHARACTERS,
    "ascii": Tokenizer(joined="[a-z0-9]", prepare=_lower_ascii),
    "whitespace": Tokenizer(),
}


def resolve(option: TokenizerName | Tokenize, auto: Tokenizer) -> Split:
    if callable(option):
        return _Custom(option)
    return auto if option == "auto" else _NAMED[option]


@dataclass(frozen=True)
class _Custom:
    tokenize: Tokenize

    def __call__(self, text: str) -> list[str]:
        tokens = self.tokenize(text)
        require(not isinstance(tokens, str), "The tokenizer returned a string; return a list.")
        # jieba and others give spaces as tokens, which would count as matches.
        return [token for token in map(str, tokens) if token.strip()]


@dataclass(frozen=True)
class Stemmed:
    tokenize: Split

    def __call__(self, text: str) -> list[str]:
        stem = _porter_stemmer()
        return [stem(token) if len(token) > 3 else token for token in self.tokenize(text)]


@cache
def _porter_stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=2**16)(PorterStemmer().stem)


def chrf_words(text: str) -> list[str]:
    """Words for chrF++, which parts one punctuation mark from a word's end, or else its start."""
    words: list[str] = []
    for word in text.split():
        if word[-1] in string.punctuation:
            words += word[:-1], word[-1]
        elif word[0] in string.punctuation:
            words += word[0], word[1:]
        else:
            words.append(word)
    return [word for word in words if word]


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)
