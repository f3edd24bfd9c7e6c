"""A text as the terms that carry its meaning."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from refevals.kinds.phrase.terms import NOT, is_character, terms_of
from refevals.reading.clean import Span
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import symbols

# "NYC" or "U.K."
_CAPITALS = re.compile(r"[A-Z](?<![A-Za-z].)(?:\.?[A-Z])+(?![a-z])")
_BEFORE_A_SENTENCE = symbols("STOP QUERY LINE COLON DASH")


def size_in_words(terms: Iterable[str]) -> float:
    """Two characters of Chinese count as one word."""
    words = list(filter(None, terms))
    characters = 0 if "".join(words).isascii() else sum(map(is_character, words))
    return len(words) - characters / 2


class Wording:
    """The lists have one entry for each piece of a plain text, so neighbours stay neighbours."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text, self.lexicon, self.known = text, lexicon, terms_of(lexicon)
        self.pieces: list[str] = lexicon.pieces.findall(text)
        self.terms = list(map(self.known.of, self.pieces))
        if not text.islower():
            self._keep_words_that_end_a_name()
        self.has_content = any(self.terms)
        if not self.has_content:  # Such as "It", or "to be".
            self.terms = [token if token[0].isalnum() else "" for token in self.tokens]
        self.vocabulary = set(self.terms) - {""}

    def _keep_words_that_end_a_name(self) -> None:
        """As in "vitamin A", "Theresa May", "the US" and "Elizabeth I"."""
        pieces, terms = self.pieces, self.terms
        for at in [
            at for at, term in enumerate(terms) if not term and at and pieces[at][0].isupper()
        ]:
            earlier, following = pieces[at - 1], "".join(pieces[at + 1 : at + 2])
            is_an_abbreviation = (
                len(pieces[at]) > 1 and pieces[at].isupper() and not self.text.isupper()
            )
            ends_a_name = earlier[-1].isalpha() and not following[:1].isupper()
            if not pieces[at].isalpha() or not (ends_a_name or is_an_abbreviation):
                continue
            if pieces[at] != "I":
                terms[at] = pieces[at].lower()
            elif terms[at - 1] and (earlier[0].isupper() or not following[:1].isalpha()):
                terms[at] = "1"

    @cached_property
    def tokens(self) -> list[str]:
        return list(map(str.lower, self.pieces))

    @cached_property
    def token_set(self) -> set[str]:
        return set(self.tokens)

    @property
    def characters(self) -> list[int]:
        """The places of the terms that are less than a word."""
        if self.text.isascii():
            return []
        return [at for at, term in enumerate(self.terms) if is_character(term)]

    @cached_property
    def roles(self) -> list[str]:
        return list(map(self.lexicon.role_of, self.pieces))

    @cached_property
    def spans(self) -> list[Span]:
        return [piece.span() for piece in self.lexicon.pieces.finditer(self.text)]

    @cached_property
    def size(self) -> float:
        return size_in_words(self.terms)

    @cached_property
    def is_negative(self) -> bool:
        return not symbols("NOT NOT_BEFORE").isdisjoint("".join(self.roles))

    @cached_property
    def capitalised(self) -> set[str]:
        """The terms that were written with a capital."""
        pairs = zip(self.terms, self.pieces, strict=True)
        return {term for term, piece in pairs if piece[0].isupper()} - {"", NOT}

    @cached_property
    def names(self) -> set[str]:
        """Those whose capital does not only open a sentence."""
        return {
            self.terms[at]
            for at, piece in enumerate(self.pieces)
            if piece[0].isupper()
            and (piece[1:2].isupper() or (at and self.roles[at - 1] not in _BEFORE_A_SENTENCE))
        } - {"", NOT}

    @cached_property
    def initials(self) -> str:
        return "".join(
            token[0] for token, term in zip(self.tokens, self.terms, strict=True) if term
        )

    @cached_property
    def capitals(self) -> set[str]:
        """The words that were written in capitals, such as NYC or U.K., in lower case."""
        words = {word.replace(".", "").lower() for word in _CAPITALS.findall(self.text)}
        return words | {"us"} if "usa" in words else words

    @cached_property
    def joined_tokens(self) -> set[str]:
        """Neighbouring tokens joined, as in "steamship" for "steam ship"."""
        return {first + second for first, second in pairwise(self.tokens)}
