"""How much of a reference a reply has, word by word."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from operator import mul

from rapidfuzz import process
from rapidfuzz.distance import Indel

from refevals.kinds.phrase.terms import NOT, is_character
from refevals.kinds.phrase.wording import Wording, size_in_words
from refevals.reading.clean import Span

_WEAK_WEIGHT = 0.15
"""What a word counts for if the question has it, or if it only names a kind, as "river" does."""
_CHARACTER_WEIGHT = 0.5
_CREDIT_WITHOUT_NEIGHBOUR = 0.15
_CREDIT_FOR_NEAR_SPELLING = 0.5
_NEAR_SPELLING = 0.75
_MOST_SPELLINGS_TRIED = 30
_MENTIONS_READ = 20
_FIRST_NAMES_READ = 4
_SHORT_REFERENCE = 3
"""Up to this many words, a reference is a name or a term, and each word of it matters."""


class Overlap:
    """A reply beside one reference. The lists have one entry for each token of the reference."""

    def __init__(self, reply: Wording, reference: Wording, question: Wording) -> None:
        self.reply, self.reference, self.question = reply, reference, question
        self.weights = _weights(reference, question)
        self.credits = _credits(reference, reply)
        if _abbreviates(reply, reference, question) or _abbreviates(reference, reply, question):
            self.credits = [1.0] * len(self.credits)
        elif not reference.has_content:
            is_quoted = reference.text.strip(".") in reply.text or reference.tokens == reply.tokens
            self.credits = [float(is_quoted)] * len(self.credits)
        self.size = sum(self.weights)
        self.recall = _share(self.weights, self.credits)

    @property
    def is_short(self) -> bool:
        return self.size <= _SHORT_REFERENCE

    @cached_property
    def has_telling_words(self) -> bool:
        """If not, the question has all of the reference but for a "not", so any reply may too."""
        pairs = zip(self.reference.terms, self.weights, strict=True)
        return any(weight > _WEAK_WEIGHT and term != NOT for term, weight in pairs)

    @cached_property
    def missing(self) -> list[int]:
        """Where the reference has a word that the reply lacks."""
        pairs = enumerate(zip(self.weights, self.credits, strict=True))
        return [at for at, (weight, credit) in pairs if weight and credit < 1]

    def stand_ins(self, at: int) -> set[str]:
        """The reply's words that stand where the reference has the word at this place.

        For the "England" of "Bank of England", that is whatever follows the reply's "Bank of".
        """
        ours, theirs = self.reply.terms, self.reference.terms
        found = set()
        for distance in self._neighbours(at):
            between = slice(1, distance) if distance > 0 else slice(distance + 1, 0)
            gap = self.reference.tokens[at + between.start : at + between.stop]
            places = (i - distance for i, term in enumerate(ours) if term == theirs[at + distance])
            for own in places:
                our_gap = self.reply.tokens[own + between.start : own + between.stop]
                if 0 <= own < len(ours) and our_gap == gap:
                    found.add(ours[own])
        return found - self.reference.vocabulary - self.question.vocabulary - {""}

    def _neighbours(self, at: int) -> Iterator[int]:
        """How far the nearest word on each side is, if at most one token parts them."""
        terms = self.reference.terms
        for side in (-1, -2), (1, 2):
            near = (each for each in side if 0 <= at + each < len(terms) and terms[at + each])
            if distance := next(near, None):
                yield distance

    def is_misspelled(self, at: int) -> bool:
        """Whether the reply has nearly the reference's word at this place."""
        term = self.reference.terms[at]
        if len(term) <= 3 or not term.isalpha():
            return False
        scorer, words = Indel.normalized_similarity, self.reply.vocabulary
        return bool(process.extractOne(term, words, scorer=scorer, score_cutoff=_NEAR_SPELLING))

    def _is_an_initial(self, at: int) -> bool:
        """Whether one text has a first name where the other has its letter: "B. R. Ambedkar"."""
        last = self.reference.terms[-1]
        if not (self.reference.pieces[at][0].isupper() and last in self.reply.vocabulary):
            return False
        place, theirs = self.reply.terms.index(last), self.reference.terms[at]
        before = filter(None, self.reply.terms[max(place - _FIRST_NAMES_READ, 0) : place])
        return any(
            theirs[0] in ours if len(ours) <= 2 else ours[0] in theirs and len(theirs) <= 2
            for ours in before
        )

    @cached_property
    def lenient_recall(self) -> float:
        """With some credit for near spellings, and none for only repeating the question."""
        credits = self.credits.copy()
        # Alone, a near spelling proves little: Austria is not Australia.
        credit = _CREDIT_FOR_NEAR_SPELLING if self.size > 1.5 else _CREDIT_FOR_NEAR_SPELLING / 2
        for at in filter(self._is_an_initial, self.missing[:_MOST_SPELLINGS_TRIED]):
            credits[at] = _CREDIT_FOR_NEAR_SPELLING
        for at in filter(self.is_misspelled, self.missing[:_MOST_SPELLINGS_TRIED]):
            credits[at] = credit
        telling = [at for at, weight in enumerate(self.weights) if weight > _WEAK_WEIGHT]
        says_nothing_new = telling and not any(credits[at] for at in telling)
        return 0.0 if says_nothing_new else _share(self.weights, credits)

    def mentions(self, wanted: set[str]) -> list[Span]:
        """The stretches of the reply that have the most of the wanted terms."""
        reply, theirs = self.reply, self.reference.token_set
        if not self.reference.has_content:
            quoted = re.finditer(rf"(?<!\w){re.escape(self.reference.text)}(?!\w)", reply.text)
            return [each.span() for each in quoted][-_MENTIONS_READ:]
        runs: list[list[int]] = [[]]
        for at, term in enumerate(reply.terms):
            if term in wanted:
                runs[-1].append(at)
            elif runs[-1] and (term or reply.tokens[at] not in theirs):
                runs.append([])
        new = wanted - self.question.vocabulary or wanted
        sizes = [len(new.intersection(reply.terms[at] for at in run)) for run in runs]
        most = max(*sizes, 1)
        fullest = [run for run, size in zip(runs, sizes, strict=True) if size == most]
        return [
            (reply.spans[run[0]][0], reply.spans[run[-1]][1]) for run in fullest[-_MENTIONS_READ:]
        ]

    @cached_property
    def precision(self) -> float:
        """The share of the reply that the reference has."""
        added = (
            self.reply.vocabulary
            - self.reference.vocabulary
            - self.question.vocabulary
            - self.reply.known.kinds
        )
        shared = self.recall * self.size
        return shared / (shared + size_in_words(added)) if shared else 0.0


def _share(weights: list[float], credits: list[float]) -> float:
    earned: float = sum(map(mul, weights, credits))
    return earned / sum(weights) if earned else 0.0


def _weights(text: Wording, question: Wording) -> list[float]:
    given, kinds = question.vocabulary, text.known.kinds
    weights = [
        0.0 if not term else _WEAK_WEIGHT if term in given or term in kinds else 1.0
        for term in text.terms
    ]
    for at in text.characters:
        is_given = text.terms[at] in given and _has_neighbour(text, at, question)
        is_weak = is_given or text.terms[at] in kinds
        weights[at] = _CHARACTER_WEIGHT * (_WEAK_WEIGHT if is_weak else 1)
    return weights


def _credits(text: Wording, other: Wording) -> list[float]:
    """For each token of the text, how surely the other text has it, from 0 to 1."""
    credits = [float(term in other.vocabulary) for term in text.terms]
    for at in text.characters:
        if credits[at] and not _has_neighbour(text, at, other):
            credits[at] = _CREDIT_WITHOUT_NEIGHBOUR
    for at in _written_otherwise(text, other):
        if text.terms[at] and not credits[at]:
            credits[at] = 1.0
    return credits


def _has_neighbour(text: Wording, at: int, other: Wording) -> bool:
    """A character counts in full only beside the same neighbour: 杭州 is not 苏州."""
    terms = text.terms
    before = terms[at - 1] if at and is_character(terms[at - 1]) else ""
    after = terms[at + 1] if at + 1 < len(terms) and is_character(terms[at + 1]) else ""
    if before and before + terms[at] in other.text:
        return True
    return terms[at] + after in other.text if after else not before


def _written_otherwise(text: Wording, other: Wording) -> Iterator[int]:
    """Where one text has "steamship" and the other "steam ship", or "May" and the other "may"."""
    tokens = text.tokens
    if joined := text.token_set & other.joined_tokens:
        words = {each for each in joined if len(each) > 4 and each[0].isalpha()}
        yield from (at for at, token in enumerate(tokens) if token in words)
    if other.text.islower():
        yield from (at for at, it in enumerate(tokens) if len(it) > 1 and it in other.token_set)
    if parted := text.joined_tokens & other.token_set:
        for at, (first, second) in enumerate(pairwise(tokens)):
            if first + second in parted and first.isalpha():
                yield from (at, at + 1)


def _abbreviates(short: Wording, long: Wording, question: Wording) -> bool:
    """Whether one text has the initials of the other in capitals, as NYC is of New York City."""
    return bool(short.capitals) and long.initials in short.capitals - question.capitals
