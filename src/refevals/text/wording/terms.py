"""The words of a text that carry its meaning, in a form that ignores how they were written."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

import regex

from refevals.text.chinese import simplified
from refevals.text.normalize import fold_width, nfc
from refevals.text.scripts import UNSPACED
from refevals.text.wording.vocabulary import (
    FUNCTION_WORDS,
    GREEK_LETTERS,
    SAME_MEANING,
    WORDS_FOR_KINDS,
)

# Latin letters with accents, as "é", and subscripts, as in H₂O. Other scripts need their marks.
_ACCENTED = re.compile(r"[À-ɏḀ-ỿ₀-₉]")
# The letter in "vitamin A" and "A+", which is no article.
_LETTER_A = re.compile(r"(?<=[a-z] )A\b(?!-\d)|\AA(?=[+−-]\W*\Z)")
# The numeral in "Elizabeth I" and "World War I", but not the word in "But I think".
_NUMERAL_I = re.compile(r"(?<=[A-Za-z] )I\b(?!'| (?:am|do|can|have|would|think|believe|know|mean))")
# The points of "u.s.a.", the comma of "1,500", the ending of "newton's", the dash of "b-52"
# and the letter of "v2.4".
_IGNORED = re.compile(
    r"\.(?<=\b[a-z]\.)(?=[a-z]\b)|,(?<=\d,)(?=\d{3}\b)|'s\b|-(?<=[a-z]-)(?=\d)|\bv(?=\d+\.\d)"
)
# "isn't", "can't" and "cannot".
_SHORT_NOT = re.compile(r"n't\b|(?<=\bcan)not\b")
# A number such as 3.5 or 21st, a word such as "h2o" or "c++", or a mark that ends a phrase.
_TOKEN = r"\d+(?:\.\d+)*(?:(?:st|nd|rd|th|s)\b)?|{word}(?:\+\+|\#)?|[,;:.!?()\n、。]"
_ASCII_TOKEN = re.compile(_TOKEN.format(word=r"[a-z][a-z\d]*"))
_ANY_TOKEN = regex.compile(
    "|".join(sorted((word for word in FUNCTION_WORDS if word > "\u3400"), key=len, reverse=True))
    + f"|{UNSPACED}|"
    + _TOKEN.format(word=rf"[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+"),
    regex.V1,
)
# "NYC" or "U.K."
_CAPITALS = re.compile(r"[A-Z](?<![A-Za-z].)(?:\.?[A-Z])+(?![a-z])")
# "Oslo" and "Ålesund".
_CAPITALISED = regex.compile(r"\b\p{Lu}\p{L}*")
_IS_UNSPACED = regex.compile(UNSPACED, regex.V1).match
# What "1500s", "21st" and "3.0" have beyond their number.
_NUMBER_ENDING = re.compile(r"(?:st|nd|rd|th|\.0+)$")
# The endings of "cities", "walked" and "architecture". At least three letters must stay.
_ENDING = re.compile(
    r"(?<=[a-z]{3})(?:ies|ied|ings?|ed|es|(?<![su])s|e|y)$|(?<=[a-z]{5})(?:at)?(?:ions?|ures?|ly)$"
    r"|(?<=[a-z]{5})at(?:es?|ed|ing)$"
)
# Korean joins "is", "of" and the like to a word, as in 서울입니다. Two syllables must stay.
_PARTICLES = re.compile(
    r"(?<=[가-힣]{2})(?:입니다|이다|이에요|예요|에서|으로|[은는이가을를에의로와과]){1,3}$"
)
# What differs between spellings of a word: colour, sulphur, haemoglobin, centre, organise, Phillip.
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=...)our", "or"),
        ("ph", "f"),
        (r"[ao]e(?=...)", "e"),
        (r"(?<=..[tb])re(?=s?$)", "er"),
        (r"(?<=..[iy])z", "s"),
        (r"(?<=..)([b-df-hj-np-rtv-z])\1", r"\1"),
    ]
]


def fold(text: str) -> str:
    """Lower case, without accents, and with "not" written out."""
    if not text.isascii():
        text = simplified(nfc(fold_width(text)))
        text = _ACCENTED.sub(_plain_character, text).replace("’", "'").replace("\xa0", " ")
    if "A" in text or " I" in text:
        text = _NUMERAL_I.sub("1", _LETTER_A.sub("a0", text))
    text = _IGNORED.sub("", text.casefold())
    return _SHORT_NOT.sub(" not", text) if "n't" in text or "cannot" in text else text


def _plain_character(accented: re.Match[str]) -> str:
    return unicodedata.normalize("NFKD", accented[0])[0]


@lru_cache(maxsize=50_000)
def term_of(token: str) -> str:
    """What a token is compared by. It is empty for a function word or a mark."""
    if token in FUNCTION_WORDS or not token[0].isalnum():
        return ""
    if token[0].isdigit():
        return _NUMBER_ENDING.sub("", token)
    if "가" <= token[-1] <= "힣":
        return _PARTICLES.sub("", token)
    token = GREEK_LETTERS.get(token, token)
    if token in SAME_MEANING:
        return SAME_MEANING[token]
    for pattern, replacement in _SPELLINGS:
        token = pattern.sub(replacement, token)
    return _ENDING.sub("", token, count=1)


KINDS = frozenset(map(term_of, WORDS_FOR_KINDS))


@lru_cache(maxsize=50_000)
def is_character(term: str) -> bool:
    """Whether the term is one character of a script without spaces, and so less than a word."""
    return len(term) == 1 and bool(_IS_UNSPACED(term))


def size_in_words(terms: Iterable[str]) -> float:
    """Two characters of Chinese count as one word."""
    words = list(filter(None, terms))
    return len(words) - sum(map(is_character, words)) / 2


class Wording:
    """A text as its terms. `terms` has one entry a token, so neighbours stay neighbours."""

    def __init__(self, text: str) -> None:
        self.written = text
        self.text = fold(text)
        self._pattern = _ASCII_TOKEN if self.text.isascii() else _ANY_TOKEN
        self.tokens: list[str] = self._pattern.findall(self.text)
        self.terms = list(map(term_of, self.tokens))
        self.has_content = any(self.terms)
        if not self.has_content:  # Such as "The Who", or "It".
            self.terms = [token if token[0].isalnum() else "" for token in self.tokens]
        self.vocabulary = set(self.terms) - {""}

    def has_token(self, token: str) -> bool:
        return token in self._token_set

    @cached_property
    def _token_set(self) -> set[str]:
        return set(self.tokens)

    @cached_property
    def names(self) -> set[str]:
        """The terms that were written with a capital."""
        return {term_of(fold(word)) for word in _CAPITALISED.findall(self.written)}

    @cached_property
    def initials(self) -> str:
        return "".join(
            token[0] for token, term in zip(self.tokens, self.terms, strict=True) if term
        )

    @cached_property
    def capitals(self) -> set[str]:
        """The words that were written in capitals, such as NYC or U.K., in lower case."""
        words = {word.replace(".", "").lower() for word in _CAPITALS.findall(self.written)}
        return words | {"us"} if "usa" in words else words

    @cached_property
    def joined_tokens(self) -> set[str]:
        """Neighbouring tokens joined, as in "steamship" for "steam ship"."""
        return {first + second for first, second in pairwise(self.tokens)}

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each token stands in `text`."""
        return [token.span() for token in self._pattern.finditer(self.text)]
