"""Whether a statement with most of a fact's words says something else with them."""

from collections.abc import Set
from enum import Enum
from itertools import groupby, product

from rapidfuzz.distance import Indel, LCSseq

from refevals.kinds.facts.statements import VALUE, Statement
from refevals.kinds.facts.values import share_of
from refevals.kinds.literal import whole_mentions
from refevals.kinds.phrase.relations import is_swapped
from refevals.kinds.phrase.terms import NOT, is_character
from refevals.kinds.quantity.agreement import agrees
from refevals.kinds.quantity.units import units_of
from refevals.reading.roles import SYMBOLS, symbols
from refevals.text.phrases import phrases

_SAME_SUBJECT, _SAME_CLAIM = 0.5, 0.65
"""How much of a fact's words a statement needs, to be about the same thing or to deny the fact."""
_MUCH_ELSE, _NEAR_COPY = 0.4, 0.6
_NEAR_SPELLING = 0.8
_LONGEST_REPLACEMENT, _MORE_IN_A_REPLACEMENT, _MOST_CHANGES = 4, 2, 2
_JOINS = symbols("AND PAUSE")
_IDLE = symbols("ARTICLE BE PRONOUN CLOSING")

Replacement = tuple[list[int], list[int]]
"""Where the fact has pieces that a statement lacks, and where that has its own for them."""


class Conflict(Enum):
    VALUE = "another number, date or unit"
    NAME = "another name"
    OPPOSITE = "the opposite"
    DENIAL = "a denial"
    ORDER = "the same parts in another order"
    WORD = "another word"
    """It may only be another way to say the same."""
    PART = "only a part"

    @property
    def contradicts(self) -> bool:
        return self not in (Conflict.WORD, Conflict.PART)


def conflict(fact: Statement, said: Statement, exchanged: Set[str]) -> Conflict | None:
    """`exchanged` has the words that both texts use, if only in other statements."""
    shared = len(fact.words & said.words) / (len(fact.words) or 1)
    if shared < _SAME_SUBJECT:
        return None
    kinds = (_of_replacement(fact, said, *each, exchanged) for each in replacements(fact, said))
    found = set(filter(None, kinds))
    is_turned = len(fact.denials) != len(said.denials)
    if Conflict.OPPOSITE in found or (shared >= _SAME_CLAIM and _has_opposite(fact, said)):
        # "Not cheap" and "expensive" agree.
        return None if is_turned else Conflict.WORD if len(found) > 1 else Conflict.OPPOSITE
    if shared >= _SAME_CLAIM and is_turned and _denies(fact, said) != _denies(said, fact):
        is_another = _has_another_subject(fact, said) or share_of(said.keys, fact.keys) < _MUCH_ELSE
        # To deny it of something else is no contradiction: "not on Free" and "on Pro".
        return Conflict.WORD if found or is_another else Conflict.DENIAL
    if fact.literals and said.literals and fact.literals != said.literals:
        lacks_one = not all(whole_mentions(each, said.text) for each in fact.literals)
        if lacks_one and said.literals - fact.literals:
            return Conflict.NAME
    if len(found) > 1 or (found and is_turned):
        return Conflict.WORD
    if (
        not found
        and shared == 1
        and fact.text.count(",") < 2
        and is_swapped(said.wording, fact.wording)
    ):
        return Conflict.ORDER
    return next(iter(found), None)


def could_conflict(fact: Statement, given: Set[str]) -> bool:
    """A quick test of a whole text's words. If it fails, none of its statements need be read."""
    is_touched = share_of(fact.words, given) >= _SAME_SUBJECT
    return bool(fact.values or is_touched or fact.literals) or lacks_an_item(fact, given, given)


def lacks_an_item(fact: Statement, said: Set[str], given: Set[str]) -> bool:
    """Whether a statement's words have the fact's list, and its whole text lacks an item of it."""
    if _JOINS.isdisjoint(fact.wording.roles):
        return False
    runs = groupby(zip(fact.stems, fact.wording.roles, strict=True), lambda each: each[1] in _JOINS)
    items = [{stem for stem, _ in run} - {""} for is_a_join, run in runs if not is_a_join]
    lacking = [item for item in items[1:] if item and item.isdisjoint(given)]
    return bool(lacking) and said >= fact.words.difference(*lacking)


def changes_a_small_word(fact: Statement, said: Statement) -> bool:
    """As from "you must" to "you can", or from "to Oslo" to "from Oslo"."""
    return any(
        any(fact.wording.roles[at][0] not in _IDLE for at in theirs)
        for theirs, _ in replacements(fact, said)
    )


def replacements(fact: Statement, said: Statement) -> list[Replacement]:
    """None, unless the statement is nearly a copy of the fact."""
    (their_places, theirs), (our_places, ours) = _spelled(fact), _spelled(said)
    blocks = LCSseq.opcodes(theirs, ours).as_matching_blocks()
    found, changes, start, our_start = [], 0, 0, 0
    for block in blocks:
        lacking, added = their_places[start : block.a], our_places[our_start : block.b]
        if not (start and block.size):  # A statement may begin earlier or go on for longer.
            added = _up_to_a_pause(said, added if start else added[::-1]) if lacking else []
        changes += any(fact.stems[a] for a in lacking) or any(said.stems[a] for a in added)
        if lacking and 0 < len(added) <= len(lacking) + _MORE_IN_A_REPLACEMENT:
            found.append((lacking, added))
        start, our_start = block.a + block.size, block.b + block.size
    kept = sum(block.size for block in blocks)
    is_a_copy = kept >= min(_NEAR_COPY * len(theirs), max(len(theirs) - 2, 1))
    return found if is_a_copy and changes <= _MOST_CHANGES else []


def _up_to_a_pause(statement: Statement, places: list[int]) -> list[int]:
    """Those before the first mark, in the order of the text."""
    return sorted(at for step, at in enumerate(places) if abs(at - places[0]) == step)


def _spelled(statement: Statement) -> tuple[list[int], list[str]]:
    """Its words and values, and where each is."""
    wording = statement.wording
    places = [
        at
        for at, token in enumerate(wording.tokens)
        if statement.stems[at]
        or token in (VALUE, "&")
        or (token.isalpha() and wording.terms[at] != NOT)
    ]
    return places, [wording.terms[at] or wording.tokens[at] for at in places]


def _of_replacement(
    fact: Statement, said: Statement, theirs: list[int], ours: list[int], exchanged: Set[str]
) -> Conflict | None:
    is_word_for_word = all(fact.stems[at] for at in theirs) == all(said.stems[at] for at in ours)
    theirs, ours = _own_words(fact, theirs, said), _own_words(said, ours, fact)
    if not theirs or not ours or len(theirs) > _LONGEST_REPLACEMENT:
        return None
    lacking, added = [fact.wording.terms[a] for a in theirs], [said.wording.terms[a] for a in ours]
    as_written = zip(_words_at(fact, theirs[0]), _words_at(said, ours[0]), strict=False)
    if any(_exclude_each_other(fact, *pair) for pair in (*as_written, *product(lacking, added))):
        return Conflict.OPPOSITE
    if (bound := _bound_after(fact, theirs[-1])) and bound == _bound_after(said, ours[-1]):
        return None  # "over $50" and "above $50"
    if SYMBOLS["SLASH"] in fact.wording.roles[max(theirs[0] - 1, 0) : theirs[-1] + 2]:
        return None  # "Baron/Rex" allows either.
    is_short_for_it = _abbreviates(fact, theirs, added) or _abbreviates(said, ours, lacking)
    if is_short_for_it or all(any(_is_spelled_alike(t, o) for o in added) for t in lacking):
        return None
    their_unit, our_unit = _unit(fact, theirs[-1]), _unit(said, ours[-1])
    if their_unit and our_unit and fact.values:
        return Conflict.VALUE if their_unit.isdisjoint(our_unit) else None
    is_exchanged = len(lacking) == len(added) and exchanged >= {*lacking, *added}
    are_names = all(_is_a_name(fact, at) for at in theirs) and _is_a_name(said, ours[0])
    is_a_copy = len(said.words & fact.words) >= _SAME_SUBJECT * len(said.words)
    if is_word_for_word and (
        are_names or (is_exchanged and is_a_copy and not is_character(added[0]))
    ):
        return Conflict.NAME
    return Conflict.WORD if is_a_copy else None


def _own_words(statement: Statement, places: list[int], other: Statement) -> list[int]:
    """Of these places, those with a word that the other statement lacks."""
    stems = statement.stems
    return [at for at in places if stems[at] and stems[at] not in other.words]


def _bound_after(statement: Statement, at: int) -> object:
    """What the words at this place say of the value that follows them, if one does."""
    following = (
        v for v in statement.values if v.at > at and not any(statement.stems[at + 1 : v.at])
    )
    return next((each.quantity.qualifiers for each in following), None)


def _words_at(statement: Statement, at: int) -> list[str]:
    """As it was written. A character may begin or end a word of three, such as a weekday."""
    tokens = statement.wording.tokens
    if not is_character(tokens[at]):
        return [tokens[at]]
    return ["".join(tokens[at : at + 3]), "".join(tokens[max(at - 2, 0) : at + 1])]


def _is_a_name(statement: Statement, at: int) -> bool:
    wording = statement.wording
    piece, term = wording.pieces[at], wording.terms[at]
    if not piece.isalpha():
        return any(map(str.isdigit, piece))  # A code, such as E42.
    if term in wording.names and not wording.lexicon.languages[0].capitalises_nouns:
        return True
    # Where any word has a capital, one with an ending, such as "Shipping", is no name.
    return piece[0].isupper() and len(piece) - len(term) <= (piece[-1] != "s")


def _unit(statement: Statement, at: int) -> Set[str]:
    """For a unit that stands apart from its number, as in "$5 per user per month"."""
    token, units = statement.wording.tokens[at], units_of(statement.wording.lexicon)
    is_a_symbol = len(token) <= 2 and not is_character(token)
    return frozenset(() if is_a_symbol else units.meanings.get(token, ()))


def _abbreviates(statement: Statement, places: list[int], terms: list[str]) -> bool:
    """As "AD" does "Active Directory", or "JnJ" does "Johnson & Johnson"."""
    initials = "".join(term[0] for term in terms)
    pieces = (statement.wording.pieces[at] for at in places)
    capitals = ("".join(filter(str.isupper, each)) or each for each in pieces)
    return len(terms) > 1 and initials in map(str.lower, capitals)


def _is_spelled_alike(theirs: str, ours: str) -> bool:
    if not (theirs.isalpha() and ours.isalpha()) or min(len(theirs), len(ours)) < 4:
        return False
    is_near = Indel.normalized_similarity(theirs, ours) > _NEAR_SPELLING
    return is_near or theirs in ours or ours in theirs


def _exclude_each_other(fact: Statement, one: str, other: str) -> bool:
    """As "open" and "closed" do, or "used" and "unused"."""
    short, long = sorted((one, other), key=len)
    prefixes = phrases(fact.wording.lexicon.words.denying_prefixes)
    is_denied = len(short) > 1 and long.endswith(short) and long[: -len(short)] in prefixes
    return is_denied or fact.wording.known.exclude_each_other(one, other)


def _has_opposite(fact: Statement, said: Statement) -> bool:
    """The fact's only word that the statement lacks, wherever that has its opposite."""
    lacking = fact.words - said.words
    return len(lacking) == 1 and any(
        _exclude_each_other(fact, theirs, ours) and not is_character(ours)
        for theirs, ours in product(lacking, said.words - fact.words)
    )


def _has_another_subject(fact: Statement, said: Statement) -> bool:
    theirs, ours = (next(filter(None, each.stems), "") for each in (fact, said))
    return theirs not in said.words and ours not in fact.words


def _denies(ours: Statement, theirs: Statement) -> bool:
    """Whether our statement denies something that theirs has."""
    for scope in ours.denials:
        denied = [each.quantity for each in ours.values if each.at in scope]
        if denied and not any(agrees(one, t.quantity) for one in denied for t in theirs.values):
            continue  # It denies another value: "5 days, not 7".
        nearest = ours.stems[scope[0]]
        if len(nearest) > 1 and ours.stems.count(nearest) > max(theirs.stems.count(nearest), 1):
            continue  # It also says it: "iron sticks and tin does not stick".
        shared = [ours.stems[at] in theirs.words for at in scope if ours.stems[at]]
        if not shared:
            return True
        has_the_nearest, has_most = shared[0], sum(shared) > len(shared) / 2
        if has_the_nearest + has_most + (ours.words >= theirs.words) >= 2:
            return True
    return False
