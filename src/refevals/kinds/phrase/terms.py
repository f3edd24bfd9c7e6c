"""What a word is compared by: its stem, or the word that stands for all of the same meaning."""

import re
import unicodedata
from functools import cache, cached_property, lru_cache

from refevals.kinds.quantity import cldr
from refevals.reading.lexicon import Lexicon, without_accents
from refevals.reading.roles import MARKS, symbols
from refevals.text.phrases import UNSPACED, phrases

_WORDS_REMEMBERED = 50_000
_WITHOUT_CONTENT = symbols(
    "ARTICLE PRONOUN SMALL BE CLOSING ASKS AND OR BUT BECAUSE SO IF ALTHOUGH EITHER BETWEEN ALSO "
    f"MAYBE THAN ANSWER {' '.join(MARKS)}"
)
# Where such a cue is a single character, it is also a part of many words: 太平洋, 成都.
_WITHOUT_CONTENT_IF_A_WORD = symbols("SOFT THINKS")
_DENIALS = symbols("NOT NOT_BEFORE")
_IS_CHARACTER = re.compile(f"[{UNSPACED}]").fullmatch
# What "21st", "1,500", "3.0", "v2.4", "B-52" and "U.S.A." have beyond what they are compared by.
_IDLE = re.compile(
    r"(?<=\d)[^\d.,s]{1,4}$|,(?=\d{3}\b)|\.0+$|^v(?=\d+\.)|(?<=^[a-z])-(?=\d)|(?<=[a-z])\."
)
# The l of "Phillip" and "travelled", which others write once.
_DOUBLED = re.compile(r"(?<=..)([b-df-hj-np-rtv-z])\1")
_ROMAN = "ii iii iv - vi vii viii ix - xi xii xiii xiv xv xvi xvii xviii xix xx"
_IN_ANY_LANGUAGE = {
    **{numeral: str(value) for value, numeral in enumerate(_ROMAN.split(), 2)},
    **{letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεθμπσω"},
}

NOT = "¬"
"""The term of every denial."""


def is_character(term: str) -> bool:
    """Whether the term is one character of a script without spaces, and so less than a word."""
    return len(term) == 1 and bool(_IS_CHARACTER(term))


class Terms:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, words = lexicon, lexicon.words
        self._spellings = [(re.compile(old), new) for old, new in words.spellings.items()]
        self.stem = lru_cache(_WORDS_REMEMBERED)(self._stem)
        self.of = lru_cache(_WORDS_REMEMBERED)(self._of)
        pairs = [each.split("/") for each in words.opposites.split(";") if "/" in each]
        sides = [side for pair in pairs for side in pair]
        groups = [phrases(group) for group in (*words.same.split(";"), *sides)]
        self._listed = {word for group in groups for word in group}
        self._same = {self.stem(word): self.stem(group[0]) for group in groups for word in group}
        firsts = [[self.stem(phrases(side)[0]) for side in pair] for pair in pairs]
        self.opposite = {ours: theirs for pair in firsts for ours, theirs in (pair, pair[::-1])}
        cues = lexicon.cues
        self.articles = frozenset(phrases(cues.article))
        self.either_way = frozenset(
            [",", *phrases(f"{words.either_way},{cues.and_},{cues.or_},{cues.be}")]
        )
        """The words whose two sides can change places."""
        self.kinds = frozenset(map(self.of, phrases(words.kinds)))

    def _of(self, piece: str) -> str:
        """It is empty for a word without content, or a mark."""
        word, role = piece.lower(), self.lexicon.role_of(piece)
        if word not in self._listed and word[-1] not in "+#":
            if role[-1] in _DENIALS and not is_character(word):
                return NOT
            if role in _WITHOUT_CONTENT or not (word[0].isalnum() or word[0] > "\u2600"):
                return ""
            if role in _WITHOUT_CONTENT_IF_A_WORD and not is_character(word):
                return ""
        stem = self.stem(word)
        return self._same.get(stem, stem)

    def _stem(self, word: str) -> str:
        word = without_accents(_IN_ANY_LANGUAGE.get(word, word))
        if not word.isalpha():
            return _IDLE.sub("", word) if word[0].isdigit() or "." in word or "-" in word else word
        for language in self.lexicon.languages:
            if language.stemmer and re.match(f"[{language.script}]", word):
                for pattern, replacement in self._spellings:
                    word = pattern.sub(replacement, word)
                return _DOUBLED.sub(r"\1", _stemmed(word, language.stemmer))
        return word

    def exclude_each_other(self, ours: str, theirs: str) -> bool:
        """As opposites do, or two colours, or two months."""
        group = self._contrasts.get(ours)
        return self.opposite.get(ours) == theirs or (
            ours != theirs and group is not None and group == self._contrasts.get(theirs)
        )

    @cached_property
    def _contrasts(self) -> dict[str, int]:
        groups = [*map(phrases, self.lexicon.words.contrasts.split(";"))]
        groups += [(*cldr.months(self.lexicon),), (*cldr.weekdays(self.lexicon),)]
        return {
            self.of(word): at
            for at, group in enumerate(groups)
            for word in group
            if len(word) != 3 or at < len(groups) - 2
        }


terms_of = cache(Terms)


def _stemmed(word: str, stemmer: str) -> str:
    from Stemmer import Stemmer

    # A stemmer keeps its word in itself, so threads must not share one.
    return str(Stemmer(stemmer).stemWord(word))
