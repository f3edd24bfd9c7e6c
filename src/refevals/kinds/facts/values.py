"""Whether a text has a fact's numbers and dates, or others in their places."""

import re
from collections.abc import Iterable, Set
from functools import lru_cache

from refevals.kinds.facts.passage import Passage
from refevals.kinds.facts.statements import Statement, Value
from refevals.kinds.quantity.agreement import agrees, are_alike, date_of
from refevals.kinds.quantity.quantity import Quantity
from refevals.reading import frames

# Shares of a statement's words that another one has.
_SAME_SUBJECT, _NEARLY_ALL = 0.4, 0.75
# The values of two statements are compared in pairs, so only this many of each are.
_MOST_VALUES = 12


def lacking_values(fact: Statement, statements: Iterable[Statement]) -> list[Value]:
    given = [value for each in statements for value in each.values] if fact.values else []
    return [
        value
        for value in fact.values
        if not value.is_weak and not any(_gives(each, value) for each in given)
    ]


def rival_value(
    fact: Statement, statements: list[Statement], source: Passage, asked: Set[str]
) -> Value | None:
    """A value that stands where the fact has another. `asked` has the words of the question."""
    given = [value for each in statements for value in each.values[:_MOST_VALUES]]
    # The last comes first, since an earlier one often only says which thing is meant.
    for value in filter(fact.holds, reversed(fact.values[:_MOST_VALUES])):
        same = [each for each in given if _gives(each, value)]
        best = max(same, key=lambda each: _likeness(each, value), default=None)
        for each in given:
            is_other = not _are_equal(each, value) and each.statement.holds(each)
            if not (is_other and _could_replace(each, value, asked)):
                continue
            if (not best or _outweighs(each, best, value)) and not _is_explained(
                each, value, source
            ):
                return each
    return None


def takes_back(following: Statement, fact: Statement) -> bool:
    """As "Sorry, I meant 7 days." does after "It takes 5 days."."""
    outline = "".join(following.wording.roles)
    is_a_turn = following.values and frames.after(frames.CORRECTS_A_VALUE, outline, 0)
    return bool(is_a_turn and len(lacking_values(fact, [following])) == len(fact.values) > 0)


def _gives(ours: Value, theirs: Value) -> bool:
    if not _are_equal(ours, theirs):
        return False
    if theirs.statement.holds(theirs) and not ours.statement.holds(ours):
        return False
    # One value cannot stand for two: the 5 of "Room 5 costs $6" is not the price in "costs $5".
    others = (each for each in theirs.statement.values[:_MOST_VALUES] if each.at != theirs.at)
    is_taken = any(_are_equal(ours, each) and _is_nearer(each, theirs, ours) for each in others)
    return not is_taken or len(ours.statement.values) < len(theirs.statement.values)


def _are_equal(ours: Value, theirs: Value) -> bool:
    return _agrees(ours.quantity, theirs.quantity)


_agrees = lru_cache(maxsize=256)(agrees)  # Each pair is asked about several times.


def _is_nearer(one: Value, other: Value, goal: Value) -> bool:
    """Whether the first value's place is more like the goal's than the other's is."""
    if one.statement is not other.statement:
        return _likeness(one, goal) > _likeness(other, goal)
    around, wanted = one.statement.around, goal.statement.around(goal)
    return overlap(around(one), wanted) > overlap(around(other), wanted)


def _likeness(one: Value, other: Value) -> float:
    """Of their places: their statements' words and other values, and what is right beside them."""
    ours, theirs = one.statement, other.statement
    return (
        overlap(ours.words, theirs.words)
        + overlap(ours.around(one), theirs.around(other))
        + overlap(_fellows(one), _fellows(other))
        + overlap(ours.context, theirs.context) / 2
    )


def _fellows(value: Value) -> set[str]:
    """They may tell which thing is meant, as the 5 of "Room 5 costs $80" does."""
    return {each.quantity.written for each in value.statement.values if each.at != value.at}


def overlap(ours: Set[str], theirs: Set[str]) -> float:
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _could_replace(ours: Value, theirs: Value, asked: Set[str]) -> bool:
    said, fact, given, wanted = ours.statement, theirs.statement, ours.quantity, theirs.quantity
    if wanted.kind == "number" and given.kind != "number" and _is_a_part(wanted, given):
        return False
    # "60 days" answers "How long is the return window?" without repeating it.
    implied = asked if said.words <= fact.words else frozenset()
    has_the_fact = share_of(fact.keys, said.keys | implied)
    adds_little = share_of(said.keys - asked, fact.keys)
    beside = said.around(ours) & fact.around(theirs)
    is_a_copy = min(has_the_fact, adds_little) >= _NEARLY_ALL
    if ours.is_weak or theirs.is_weak:
        return is_a_copy and any(each.startswith("after ") for each in beside)
    if not _are_of_a_kind(given, wanted):
        is_in_its_place = any(" " in each for each in beside)
        return is_a_copy and is_in_its_place and len(said.values) == len(fact.values)
    is_a_measure = bool(wanted.unit) or wanted.is_percent or wanted.kind != "number"
    if not fact.words:
        return is_a_copy or (is_a_measure and len(said.values) == 1)
    if has_the_fact >= _NEARLY_ALL:
        return is_a_copy or (adds_little >= 1 - _NEARLY_ALL and (is_a_measure or bool(beside)))
    # Where the words differ, the statement must not be a working with more values.
    is_alone = len(fact.values) == 1 and (is_a_measure or bool(beside))
    is_comparable = len(said.values) <= len(fact.values) and (is_alone or len(beside) > 1)
    return is_comparable and min(has_the_fact, adds_little) >= _SAME_SUBJECT


def share_of(words: Set[str], others: Set[str]) -> float:
    return len(words & others) / len(words) if words else 1.0


def _is_a_part(number: Quantity, whole: Quantity) -> bool:
    """As 80 is of "75 out of 80"."""
    return number.written in re.findall(r"[\d.]+", whole.written)


def _are_of_a_kind(one: Quantity, other: Quantity) -> bool:
    moments = {(bool(date_of(each)), each.kind == "time") for each in (one, other)}
    return len(moments) == 1 and are_alike(one, other)


def _outweighs(other: Value, right: Value, wanted: Value) -> bool:
    """Whether the other value is nearer to the fact's place than the right one is."""
    ours, theirs = other.statement, right.statement
    if ours is theirs:  # Beside a fact's only value, another is a remark or a step of a working.
        is_a_swap = 1 < len(wanted.statement.values) == len(ours.values) and not _is_listed(wanted)
        return is_a_swap and _is_nearer(other, right, wanted)
    if ours.words and ours.words == theirs.words and len(ours.values) == 1:
        return ours.span > theirs.span and ours.context <= theirs.context  # The last one counts.
    has_as_much = ours.words >= wanted.statement.words & theirs.words
    return has_as_much and _is_nearer(other, right, wanted)


def _is_listed(value: Value) -> bool:
    """The order of values that stand side by side means nothing: "4 and 5"."""
    tokens, either_way = value.statement.wording.tokens, value.statement.wording.known.either_way
    beside = (each.at for each in value.statement.values if abs(each.at - value.at) == 2)
    return any(tokens[(at + value.at) // 2] in either_way for at in beside)


def _is_explained(ours: Value, wanted: Value, source: Passage) -> bool:
    """Whether the reference has that value too, in a place that fits as well."""
    return any(
        _are_equal(ours, each) and not _is_nearer(wanted, each, ours)
        for fact in (wanted.statement, *source.like(ours.statement))
        for each in fact.values
    )
