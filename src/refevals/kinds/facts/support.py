"""Whether a text states a fact, leaves it out or contradicts it, by words alone."""

import math
from collections.abc import Mapping, Set
from enum import Enum
from typing import NamedTuple

from refevals.kinds.facts.conflict import Conflict, changes_a_small_word, conflict, lacks_an_item
from refevals.kinds.facts.passage import Passage
from refevals.kinds.facts.statements import Statement, Value
from refevals.kinds.facts.values import lacking_values, overlap, rival_value, share_of, takes_back
from refevals.kinds.literal import whole_mentions
from refevals.kinds.phrase.wording import size_in_words

# A word counts for less if it stands in a neighbouring sentence, or only somewhere in the text.
_NEXT_DOOR, _FAR_AWAY = 0.85, 0.4
_BORROWED = 0.7
_WEIGHT_OF_AN_ASKED_WORD = 0.5
# Probabilities from a model. A small one is enough to confirm what the words show.
_SURE, _CONFIRMS = 0.9, 0.03
_NEEDED, _LEAST_NEEDED = 1.05, 0.25


class Verdict(Enum):
    """Reports store these values, so they must not change."""

    STATED = "stated"
    MISSING = "missing"
    CONTRADICTED = "contradicted"


class Support(NamedTuple):
    verdict: Verdict
    share: float
    """How much of the fact's words and values the text has."""
    is_doubtful: bool
    said: Statement | None = None
    """The statement that is closest to it, or that contradicts it."""
    conflict: Conflict | None = None
    sentences: tuple[int, ...] = ()
    """Those that bear on it, the closest first."""

    def with_inference(self, entailment: float, contradiction: float) -> tuple[Verdict, bool]:
        """The verdict once a model has read the fact, and whether that is sure."""
        if self.conflict is Conflict.VALUE:  # A model easily overlooks one other number.
            return self.verdict, contradiction > _SURE
        is_stated = self.verdict is Verdict.STATED
        needed = _SURE if self.conflict else _CONFIRMS if is_stated else 0.5
        if entailment > needed:
            return Verdict.STATED, entailment > _SURE and not self.conflict
        if self.verdict is Verdict.CONTRADICTED:
            return self.verdict, contradiction > _SURE
        # A model also sees a contradiction in a text that is merely about something else.
        if contradiction > _SURE and (is_stated or self.conflict is Conflict.WORD):
            return Verdict.CONTRADICTED, True
        return Verdict.MISSING, entailment < 1 - _SURE


def support(
    fact: Statement, source: Passage, text: Passage, asked: Set[str] = frozenset()
) -> Support:
    """`source` is the passage that the fact is from, and `asked` has the words of the question."""
    weights = _weights(fact, source, asked)
    usable = {
        each: at
        for at in text.closest({word: weights.get(word, 0.5) for word in fact.search_words})
        for each in text.sentences[at].statements
        if each.has_content and (fact.refuses or not each.refuses)
    }
    if not usable:
        return Support(Verdict.MISSING, 0, False)
    statements, closest = list(usable), tuple(dict.fromkeys(usable.values()))
    share = max(_share(fact, weights, text, at) for at in closest)
    said, found = _deciding(fact, weights, statements, source, text)
    sentence = text.sentences[usable[said]]
    if not found and len(sentence.statements) > 1 and not fact.words <= said.words:
        found = conflict(fact, sentence.whole, frozenset())  # The fact may span its clauses.
    if rival := rival_value(fact, statements, source, asked):
        said, found = rival.statement, _of_a_rival(fact, rival)
    elif not found and (turn := _correction(fact, text, usable[said])):
        said, found = turn, Conflict.VALUE
    closest = tuple(dict.fromkeys((usable.get(said, closest[0]), *closest)))
    is_a_copy = not found and _is_a_copy(fact, said)
    if is_a_copy and not _lacks_a_part(fact, said, statements, text):
        return Support(Verdict.STATED, share, False, said, None, closest)

    is_lacking = found or not fact.keys <= text.places.keys()
    if is_lacking and not rival and _states_another(said, fact, source):
        return Support(Verdict.MISSING, share, True, said, None, closest)
    if found and found.contradicts and said.supposes <= fact.supposes:
        is_doubtful = not _is_plain(found, fact, said)
        return Support(Verdict.CONTRADICTED, share, is_doubtful, said, found, closest)
    if not found and _lacks_a_part(fact, said, statements, text):
        found = Conflict.PART
    is_stated = not found and (share >= _needed(fact) or _answers(said, fact, asked))
    verdict = Verdict.STATED if is_stated else Verdict.MISSING
    return Support(verdict, share, True, said, found, closest)


def could_be_stated(fact: Statement, text: Passage) -> bool:
    """A quick test of its words, which spares the work on what the text plainly lacks."""
    return share_of(fact.keys, text.places.keys()) >= _needed(fact)


def _needed(fact: Statement) -> float:
    """The share from which it is stated. Chance gives a short fact a high one more easily."""
    size = max(size_in_words(fact.words) + len(fact.values), 2)
    return max(_NEEDED / math.sqrt(size), _LEAST_NEEDED)


def _answers(said: Statement, fact: Statement, asked: Set[str]) -> bool:
    """Whether it has just what the fact adds to the question, as a bare "30 days" may."""
    added = fact.words - asked
    return bool(added or fact.values) and added <= said.words <= fact.words


def _weights(fact: Statement, source: Passage, asked: Set[str]) -> dict[str, float]:
    """A word that many facts have, or the question, does not show which fact is stated."""
    return {
        word: len(source.places.get(word, "1")) ** -0.5
        * (_WEIGHT_OF_AN_ASKED_WORD if word in asked else 1)
        for word in sorted(fact.keys)
    }


def _share(fact: Statement, weights: Mapping[str, float], text: Passage, at: int) -> float:
    """In this sentence and those beside it, since a fact may be stated across two."""
    near = text.sentences[max(at - 1, 0) : at + 2]
    sentence, opposite = text.sentences[at], fact.wording.known.opposite

    def credit(word: str) -> float:
        if word in sentence.keys:
            return 1
        if opposite.get(word) in sentence.keys:  # "Not open" is "closed".
            return sentence.wording.is_negative != fact.wording.is_negative
        if word not in text.places:
            return 0
        return _NEXT_DOOR if any(word in each.keys for each in near) else _FAR_AWAY

    values = sum(not each.is_weak or not weights for each in fact.values)
    found = values and values - len(lacking_values(fact, sentence.statements))
    earned = sum(weight * credit(word) for word, weight in weights.items())
    return (earned + found) / (sum(weights.values()) + values or 1)


def _deciding(
    fact: Statement,
    weights: Mapping[str, float],
    statements: list[Statement],
    source: Passage,
    text: Passage,
) -> tuple[Statement, Conflict | None]:
    """The statement that has most of the fact. If several have all of it, one may state it."""

    def fit(said: Statement) -> float:
        # A clause such as "and costs $5" has its subject earlier in the sentence.
        borrowed = said.context if said.lacks_a_subject else set()
        earned = sum(
            weight * (word in said.keys or _BORROWED * (word in borrowed))
            for word, weight in weights.items()
        )
        return earned - len(lacking_values(fact, [said])) / 2

    fits = {each: fit(each) for each in statements}
    most = max(fits.values())
    best = sorted((each for each in fits if fits[each] == most), key=lambda each: len(each.words))
    outcomes = []
    for each in best:
        exchanged = {w for w in fact.words ^ each.words if w in source.places and w in text.places}
        outcomes.append((each, conflict(fact, each, exchanged)))
    is_whole = fact.words <= best[0].words
    return min(outcomes, key=lambda outcome: bool(outcome[1]) == is_whole)


def _states_another(said: Statement, fact: Statement, source: Passage) -> bool:
    """Whether it is a copy of another fact, and so says nothing of this one."""
    return said.words <= source.places.keys() and any(
        each is not fact
        and each.words >= said.words
        and overlap(each.words, said.words) > overlap(fact.words, said.words)
        and len(each.denials) == len(said.denials)
        for each in source.like(said)
    )


def _lacks_a_part(
    fact: Statement, said: Statement, statements: list[Statement], text: Passage
) -> bool:
    """Without its values, its addresses or an item of its list, a fact is not stated."""
    return (
        bool(lacking_values(fact, statements))
        or not all(whole_mentions(each, text.text) for each in fact.literals - said.literals)
        or lacks_an_item(fact, said.words, text.places.keys())
    )


def _is_a_copy(fact: Statement, said: Statement) -> bool:
    return (
        fact.keys <= said.keys
        and len(fact.denials) == len(said.denials)
        and fact.supposes == said.supposes
        and not lacking_values(fact, [said])
        and not changes_a_small_word(fact, said)
    )


def _is_plain(found: Conflict, fact: Statement, said: Statement) -> bool:
    """Whether nothing else differs. A capital at the start of a sentence proves no name."""
    lacking, added = fact.words - said.words, said.words - fact.words
    if found is Conflict.NAME and not (lacking <= fact.wording.names or fact.literals):
        return False
    return len(lacking) <= (found in (Conflict.NAME, Conflict.OPPOSITE)) and len(added) <= 1


def _of_a_rival(fact: Statement, rival: Value) -> Conflict:
    """Another value of another thing is no contradiction: "Express takes 1 day", "Standard 5"."""
    is_another = conflict(fact, rival.statement, frozenset()) in (Conflict.NAME, Conflict.WORD)
    has_another_bound = any(rival.quantity.contradicts(each.quantity) for each in fact.values)
    return Conflict.WORD if is_another and not has_another_bound else Conflict.VALUE


def _correction(fact: Statement, text: Passage, at: int) -> Statement | None:
    """What follows this sentence, if it takes the fact's value back."""
    following = text.opening_of(at + 1) if fact.values else None
    return following if following and takes_back(following, fact) else None
