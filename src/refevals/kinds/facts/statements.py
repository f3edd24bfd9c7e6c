"""One thing that a text says: its words, its values and what it denies."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from refevals.kinds.boolean import opening_yes_or_no
from refevals.kinds.literal import literals_in
from refevals.kinds.phrase.terms import NOT, is_character
from refevals.kinds.phrase.wording import Wording
from refevals.kinds.quantity.answer import claims_of
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import scan
from refevals.kinds.quantity.units import units_of
from refevals.reading import frames
from refevals.reading.clean import Span
from refevals.reading.commitment import is_denied
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS, symbols
from refevals.text.phrases import has, pattern_of

VALUE = "№"
"""The piece that stands where a quantity stood."""

# A line without the bullet or the number of a list.
_LINE = re.compile(r"^ *(?:(?:[-*•+>]|\d{1,2}[.)]|\(\d{1,2}\)) +|\d{1,2}、)?(\S.*)$", re.MULTILINE)
_LONGEST_SENTENCE = 1_000
_PARTS_VALUES = symbols("AND OR BUT PAUSE SEMICOLON")
_ENDS_A_DENIAL = symbols(
    "PAUSE SEMICOLON STOP COLON AND BUT BECAUSE SO OPEN CLOSE IF ALTHOUGH DASH"
)
_DENIES_AHEAD, _DENIES_BEHIND = symbols("NOT EXCLUDES"), symbols("NOT NOT_BEFORE")
_PIECES_AROUND_A_VALUE, _PIECES_DENIED = 6, 20
_LONGEST_OPENING = 30


def sentences_of(text: str, lexicon: Lexicon) -> Iterator[Span]:
    """Of plain text. A line is at least one, so that the items of a list stay apart."""
    from sentencex import segment

    for line in _LINE.finditer(text):
        start = line.start(1)
        encodable = line[1].encode(errors="replace").decode()
        for sentence in segment(lexicon.languages[0].code, encodable):
            size = len(sentence.rstrip())
            for at in range(0, size, _LONGEST_SENTENCE):
                yield start + at, start + min(at + _LONGEST_SENTENCE, size)
            start += len(sentence)


def stems_of(wording: Wording) -> list[str]:
    """For each piece, the word that it counts as. A denial or a value is none.

    Korean has no stemmer, and the first two syllables mostly carry a word's meaning.
    """
    return [
        "" if term in (NOT, VALUE) else term[:2] if "가" <= term < "힤" else term
        for term in wording.terms
    ]


def keys_of(stems: list[str]) -> set[str]:
    """Characters count in pairs too, since one alone says little."""
    keys = set(stems) - {""}
    if "".join(keys).isascii():
        return keys
    return keys | {a + b for a, b in pairwise(stems) if is_character(a) and is_character(b)}


class Value(NamedTuple):
    quantity: Quantity
    statement: "Statement"
    at: int
    """Which of the statement's pieces it is."""
    is_weak: bool
    """As the "one" of "one of our agents" is, which may be no number."""


class Statement:
    """One clause, with its quantities apart from its words."""

    def __init__(self, text: str, span: Span, sentence: Wording, numbers: Lexicon) -> None:
        self.text, self.span, lexicon = text[slice(*span)], span, sentence.lexicon
        self.context = {term for term in sentence.vocabulary if term.isalpha()}
        """The words of its sentence, where its subject may be."""
        self.lacks_a_subject = self.text[:1].islower() and not sentence.text.startswith(self.text)
        self._scan = read = scan(self.text.replace(VALUE, "#"), numbers)
        edges = [0, *(edge for each in read.found for edge in each[:2]), len(read.text)]
        between = (read.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        rest = f" {VALUE} ".join(between)
        self.wording = wording = sentence if rest == sentence.text else Wording(rest, lexicon)
        places = (at for at, piece in enumerate(wording.pieces) if piece == VALUE)
        self.values = [
            Value(each.quantity, self, at, each.may_be_an_article and not each.quantity.unit)
            for each, at in zip(read.found, places, strict=False)
        ]
        self.stems = stems_of(wording)
        if wording.roles[:2] == [SYMBOLS["CORRECTION"], SYMBOLS["PAUSE"]]:
            self.stems[0] = ""  # "Sorry, ..."
        if self.values and not wording.has_content:
            self.stems = [""] * len(self.stems)
        self.values = list(map(self._with_its_unit, self.values))
        self.says_yes = self._take_opening()
        """True or False if it opens with a yes or a no, which then is none of its words."""
        self.words, self.keys = set(self.stems) - {""}, keys_of(self.stems)

    def _with_its_unit(self, value: Value) -> Value:
        """A word may part a number from its unit of time: "5 business days"."""
        quantity, at = value.quantity, value.at + 2
        if quantity.unit or at >= len(self.stems) or not self.stems[at - 1] or value.is_weak:
            return value
        unit, _ = units_of(self._scan.lexicon).at(self.wording.tokens[at], 0)
        if not unit or "duration" not in unit.measures or is_character(self.stems[at - 1]):
            return value
        self.stems[at] = ""
        return value._replace(quantity=quantity._replace(unit=unit))

    def _take_opening(self) -> bool | None:
        lexicon = self.wording.lexicon
        mention = opening_yes_or_no(self.text[:_LONGEST_OPENING], lexicon)
        if not mention:
            return None
        opening = self.text[: mention.end]
        size = len(lexicon.pieces.findall(opening))
        self.stems[:size] = [""] * len(self.stems[:size])
        is_polite = has(lexicon.replies.pleasantries, opening)  # "Sure!" opens any reply.
        return None if is_polite else True in mention.values

    @property
    def has_content(self) -> bool:
        return bool(self.words or self.values)

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """It is the same for a statement and its repeat."""
        quantities = (each.quantity for each in self.values)
        values = ((each.value or each.written, each.unit) for each in quantities)
        return *filter(None, self.stems), *values, len(self.denials)

    @cached_property
    def literals(self) -> set[str]:
        return literals_in(self.text)

    @cached_property
    def supposes(self) -> bool:
        """As "Some say that it is free" does."""
        return SYMBOLS["SUPPOSES"] in self.wording.roles

    @cached_property
    def refuses(self) -> bool:
        return has(self.wording.lexicon.replies.refusals, self.text)

    @cached_property
    def is_a_claim(self) -> bool:
        """Unlike a greeting, an offer of help, or a line that only leads to a list."""
        if self.literals or not all(each.is_weak for each in self.values):
            return True
        polite = pattern_of(self.wording.lexicon.replies.pleasantries, r"(?:\W*{}){{1,3}}\W*")
        return self.has_content and not (self.text.endswith(":") or polite.fullmatch(self.text))

    def around(self, value: Value) -> set[str]:
        """The words of the value's own phrase, and the pieces on its two sides."""
        tokens, found = self.wording.tokens, set()
        for step, side in (-1, "before"), (1, "after"):
            for distance in range(1, _PIECES_AROUND_A_VALUE + 1):
                at = value.at + step * distance
                is_inside = 0 <= at < len(tokens) and tokens[at] != VALUE
                if not is_inside or self.wording.roles[at] in _PARTS_VALUES:
                    break
                found.add(self.stems[at])
                if distance == 1 and tokens[at].isalpha():
                    found.add(f"{side} {self.stems[at] or tokens[at]}")
        return found - {""}

    def holds(self, value: Value) -> bool:
        """False if it denies the value, or offers it as one guess of several."""
        return value.at not in self._values_not_held

    @cached_property
    def _values_not_held(self) -> set[int]:
        if frames.is_plain("".join(self.wording.roles)):
            return set()
        both = zip(self._scan.found, self.values, strict=False)
        places = {found.start: value.at for found, value in both}
        claims = (each for each in claims_of(self._scan) if is_denied(each) or each.has_or)
        return {places.get(each.start, -1) for claim in claims for each in claim.mentions}

    @cached_property
    def denials(self) -> list[list[int]]:
        """For each denial, where the words and values are that it covers. The nearest is first."""
        roles, scopes = self.wording.roles, []
        for at, role in enumerate(roles):
            ahead = self._covered(range(at + 1, len(roles))) if role[-1] in _DENIES_AHEAD else []
            # "It is not", unlike the "No" of "No, it is free".
            is_last = not ahead and role[-1] in _DENIES_BEHIND
            scopes.append(self._covered(range(at - 1, -1, -1)) if is_last else ahead)
        return list(filter(None, scopes))

    def _covered(self, places: range) -> list[int]:
        roles, covered = self.wording.roles, []
        for at in places[:_PIECES_DENIED]:
            if roles[at] in _ENDS_A_DENIAL:
                break
            is_a_word = self.stems[at] and roles[at] not in (SYMBOLS["NOT"], SYMBOLS["EXCLUDES"])
            if is_a_word or self.wording.pieces[at] == VALUE:
                covered.append(at)
        return covered

    @cached_property
    def search_words(self) -> list[str]:
        """Its words, and those of its values. They are sorted, so that sums come out the same."""
        written = (Wording(each.quantity.written, self.wording.lexicon) for each in self.values)
        return sorted(self.keys.union(*(each.vocabulary for each in written)))
