"""What the `tokenizer` option does."""

import re
import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

import regex

from refevals._errors import require
from refevals.text import mecab
from refevals.text.normalize import nfc
from refevals.text.scripts import ALPHANUMERIC, NOT_SPACE, NOTHING, STANDS_ALONE, members

Tokenize = Callable[[str], Iterable[str]]
Split = Callable[[str], list[str]]
TokenizerName = Literal[
    "auto", "13a", "zh", "char", "ascii", "whitespace", "intl", "ja-mecab", "ko-mecab"
]

# ASCII's punctuation and symbols, without the apostrophe and the marks that numbers contain.
_ASCII_SYMBOLS = r"""[[!-/:-@\[-`{-~]--['.,\-]]"""
# sacrebleu's ranges. Its two for the astral planes are misspelt, and in effect cover the
# general punctuation and symbols from U+2001 on; published scores depend on that.
_SACREBLEU_ZH = (
    r"[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5"
    r"\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]"
)
_ASCII = bytes(range(128)).decode()


@dataclass(frozen=True, eq=False)
class Tokenizer:
    """Tokens described by character classes, which the plain and compiled paths both read.

    A character in `alone` is a token, a run of others in `joined` is a token, and the rest
    are dropped.
    """

    alone: str = NOTHING
    joined: str = NOT_SPACE
    prepare: Callable[[str], str] = str
    only_lowers: bool = False
    """Whether `prepare` just lowers the case of ordinary text, which a kernel can do instead."""
    points: str = NOTHING
    """Marks that stand alone, except between digits, as in 3.5."""
    dashes: str = NOTHING
    """Marks that stand alone only after a digit, as in 3-5."""
    digits: str = "[0-9]"

    def __call__(self, text: str) -> list[str]:
        text = self.prepare(text)
        if self.points != NOTHING:
            text = self._marks.sub(self._space_marks, text)
        return (self._ascii_pattern if text.isascii() else self._pattern).findall(text)

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        return regex.compile(f"[{self.joined}--{self.alone}]+|{self.alone}", regex.V1)

    @cached_property
    def _ascii_pattern(self) -> re.Pattern[str]:
        """The same tokens, several times as fast, because no Unicode property is looked up."""
        joined = re.escape(members(f"[{self.joined}--{self.alone}]", _ASCII))
        alone = re.escape(members(self.alone, _ASCII))
        branches = [f"[{joined}]+" if joined else "", f"[{alone}]" if alone else ""]
        return re.compile("|".join(filter(None, branches)))

    @cached_property
    def _marks(self) -> "re.Pattern[str] | regex.Pattern[str]":
        """A dash after a digit, or a run of points with whether a digit is on each side of it.

        The ends of the text count as digits beside points. "3..x" gives "..", with `after_digit`.
        """
        digit, point, dash = self.digits, self.points, self.dashes
        pattern = (
            rf"{point}(?P<after_digit>(?<={digit}.)|(?<=^.))?"
            rf"{point}*(?P<before_digit>(?={digit}|\Z))?|{dash}(?<={digit}.)"
        )
        # `re` is several times as fast, but knows no Unicode properties.
        return regex.compile(pattern) if r"\p" in pattern else re.compile(pattern)

    @staticmethod
    def _space_marks(match: Any) -> str:
        marks = match[0]
        # sacrebleu takes marks two at a time, so their count decides if the last stays attached.
        is_odd = len(marks) % 2 == 1
        if match["before_digit"] is not None and (match["after_digit"] is not None) == is_odd:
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


def _like_13a(alone: str, prepare: Callable[[str], str]) -> Tokenizer:
    alone = f"[[{_ASCII_SYMBOLS}{alone}]&&{NOT_SPACE}]"
    return Tokenizer(alone, prepare=prepare, points="[.,]", dashes=r"[\-]")


WORDS = Tokenizer(alone=STANDS_ALONE)
BLEU_AUTO = _like_13a(STANDS_ALONE, _prepare_13a)
ROUGE_AUTO = Tokenizer(STANDS_ALONE, ALPHANUMERIC, _lower_nfc, only_lowers=True)
CHARACTERS = Tokenizer(alone=NOT_SPACE)
CHARACTERS_AND_SPACES = Tokenizer(alone=r"[\s\S]", prepare=str.strip)
_NAMED = {
    "13a": _like_13a("", _prepare_13a),
    "zh": _like_13a(_SACREBLEU_ZH, str.strip),
    "intl": Tokenizer(r"\p{S}", prepare=str.rstrip, points=r"\p{P}", digits=r"\p{N}"),
    "char": CHARACTERS,
    "ascii": Tokenizer(joined="[a-z0-9]", prepare=_lower_ascii, only_lowers=True),
    "whitespace": Tokenizer(),
}


def resolve(option: TokenizerName | Tokenize, auto: Tokenizer) -> Split:
    if callable(option):
        return _Custom(option)
    if option in mecab.ANALYSERS:
        return mecab.load(option)
    return auto if option == "auto" else _NAMED[option]


def require_installed(option: TokenizerName | Tokenize) -> None:
    resolve(option, WORDS)


def can_fail(*options: str | Callable[..., Any]) -> bool:
    """If a tokenizer or a normaliser can, it gets one row at a time, to cost only that row."""
    return any(callable(option) or option in mecab.ANALYSERS for option in options)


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
