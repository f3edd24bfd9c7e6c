"""Whether two statements that are about the same thing say different things of it."""

from enum import Enum

from rapidfuzz.distance import Indel, Levenshtein

from refevals.kinds.facts.statements import VALUE, Statement
from refevals.kinds.literal import literals_in
from refevals.kinds.phrase.relations import is_swapped
from refevals.kinds.phrase.terms import is_character
from refevals.kinds.quantity.agreement import agrees, are_alike
from refevals.kinds.quantity.quantity import Quantity

# How much of a fact's words another statement needs, to be about the same thing.
_SAME_SUBJECT = 0.5
_SAME_CLAIM = 0.7
_NEAR_COPY = 0.6
_NEAR_SPELLING = 0.8
_LONGEST_REPLACEMENT = 4


class Conflict(Enum):
    VALUE = "another number, date or unit"
    NAME = "another name"
    OPPOSITE = "the opposite"
    DENIAL = "a denial"
    ORDER = "the same parts in another order"
    WORD = "another word"
    """It may only be another way to say the same."""


def conflict(fact: Statement, said: Statement, elsewhere: set[str]) -> Conflict | None:
    """`elsewhere` has the words of the reference's other facts."""
    shared = len(fact.words & said.words) / len(fact.words) if fact.words else 1.0
    if shared < _SAME_SUBJECT:
        return None
    found = [
        each
        for pair in _replacements(fact, said)
        if (each := _of_words(fact, said, *pair, elsewhere))
    ]
    is_turned = shared >= _SAME_CLAIM and _is_denied(fact, said) != _is_denied(said, fact)
    if Conflict.OPPOSITE in found or (shared >= _SAME_CLAIM and _has_opposite(fact, said)):
        # "Not cheap" and "expensive" agree.
        return None if fact.wording.is_negative != said.wording.is_negative else Conflict.OPPOSITE
    if _has_another_value(fact, said):
        # Another value of another thing is no conflict: "Express takes 1 day", "Standard 5 days".
        return Conflict.WORD if found else Conflict.VALUE
    if is_turned:
        return Conflict.DENIAL
    if shared == 1 and is_swapped(said.wording, fact.wording):
        return Conflict.ORDER
    ours, theirs = literals_in(said.text), literals_in(fact.text)
    if Conflict.NAME in found or (ours - theirs and theirs - ours):
        return Conflict.NAME
    return next(iter(found), None)


def missing_values(fact: Statement, given: list[Quantity]) -> list[Quantity]:
    return [each for each in fact.values if not any(agrees(other, each) for other in given)]


def _has_another_value(fact: Statement, said: Statement) -> bool:
    if not fact.values or not said.values:
        return False
    others = [
        each for each in said.held_values if not any(agrees(each, own) for own in fact.values)
    ]
    if any(
        are_alike(other, each)
        for each in missing_values(fact, said.held_values)
        for other in others
    ):
        return True
    # The same values may have changed places: "from 5 to 8" and "from 8 to 5".
    if len(fact.values) != len(said.values) or _content(fact) != _content(said):
        return False
    return not all(map(agrees, said.values, fact.values)) and not _has_a_list(fact)


def _content(statement: Statement) -> list[str]:
    return [term for term in statement.terms if term]


def _has_a_list(statement: Statement) -> bool:
    """Its values stand side by side, so their order means nothing: "5 and 8"."""
    tokens = statement.wording.tokens
    places = [at for at, term in enumerate(statement.terms) if term == VALUE]
    between = tokens[places[0] + 1 : places[-1]] if places else []
    return all(
        each in (VALUE, ",") or each in statement.wording.known.either_way for each in between
    )


def _is_denied(ours: Statement, theirs: Statement) -> bool:
    """Whether our statement denies something that theirs has."""
    return any(
        scope[0] in theirs.terms and sum(term in theirs.terms for term in scope) > len(scope) / 2
        for scope in ours.denied
    )


def _has_opposite(fact: Statement, said: Statement) -> bool:
    opposite, added = fact.wording.known.opposite, said.words - fact.words
    return any(
        opposite.get(term) in added for term in fact.words - said.words if not is_character(term)
    )


def _replacements(fact: Statement, said: Statement) -> list[tuple[list[str], list[str]]]:
    """Where the statement is nearly a copy of the fact: the terms that it lacks, and its own."""
    theirs, ours = _spelled(fact), _spelled(said)
    steps = Levenshtein.opcodes(theirs, ours)
    kept = sum(step.src_end - step.src_start for step in steps if step.tag == "equal")
    if kept < _NEAR_COPY * len(theirs):
        return []
    replaced, position = [], (0, 0)
    for step in [*(each for each in steps if each.tag == "equal"), None]:
        end = (step.src_start, step.dest_start) if step else (len(theirs), len(ours))
        lacking = [term for term in theirs[position[0] : end[0]] if term in fact.words - said.words]
        added = [term for term in ours[position[1] : end[1]] if term in said.words - fact.words]
        if lacking and added and len(lacking) <= _LONGEST_REPLACEMENT:
            replaced.append(
                (
                    lacking,
                    added[-_LONGEST_REPLACEMENT:]
                    if position == (0, 0)
                    else added[:_LONGEST_REPLACEMENT],
                )
            )
        position = (step.src_end, step.dest_end) if step else end
    return replaced


def _spelled(statement: Statement) -> list[str]:
    both = zip(statement.terms, statement.wording.tokens, strict=True)
    return [term or token for term, token in both if term or token.isalpha()]


def _of_words(
    fact: Statement, said: Statement, lacking: list[str], added: list[str], elsewhere: set[str]
) -> Conflict | None:
    known = fact.wording.known
    pairs = [(theirs, ours) for theirs in lacking for ours in added]
    if any(known.exclude_each_other(*pair) for pair in pairs):
        return Conflict.OPPOSITE
    if all(any(_is_spelled_alike(theirs, ours) for ours in added) for theirs in lacking):
        return None
    if len(lacking) == len(added) == 1 and added[0] in elsewhere and not is_character(added[0]):
        return Conflict.NAME  # It is who does something else in the reference.
    capitalises_nouns = fact.wording.lexicon.languages[0].capitalises_nouns
    is_a_name = not capitalises_nouns and (
        (fact.wording.names.issuperset(lacking) and not said.wording.capitalised.isdisjoint(added))
        or (said.wording.names.issuperset(added) and fact.wording.capitalised.issuperset(lacking))
    )
    is_short_for_it = (
        "".join(each[0] for each in lacking) in added
        or "".join(each[0] for each in added) in lacking
    )
    return Conflict.NAME if is_a_name and not is_short_for_it else Conflict.WORD


def _is_spelled_alike(theirs: str, ours: str) -> bool:
    if not (theirs.isalpha() and ours.isalpha()) or min(len(theirs), len(ours)) < 4:
        return False
    return (
        theirs in ours
        or ours in theirs
        or Indel.normalized_similarity(theirs, ours) > _NEAR_SPELLING
    )
