"""Cutting a sentence into the clauses that say separate things."""

from itertools import pairwise

from refevals.kinds.phrase.terms import is_character
from refevals.kinds.phrase.wording import Wording, size_in_words
from refevals.reading.clean import Span
from refevals.reading.roles import SYMBOLS, symbols

_AND, _PAUSE, _NUMBER, _BE = (SYMBOLS[each] for each in ("AND", "PAUSE", "NUMBER", "BE"))
_JOINS = symbols("AND BUT SEMICOLON PAUSE")
_ADDS_A_CLAUSE = symbols("BECAUSE ALTHOUGH SO")
_OPENS_A_CLAUSE = symbols("BE PRONOUN ALSO NOT IS_NOT")
_FOLLOWS_A_VERB = symbols("ARTICLE NUMBER")
_VERBS = symbols("BE IS_NOT")
_SHORTEST_CLAUSE = 2


def clauses_of(sentence: Wording) -> list[Span]:
    """Without the words and marks that join them."""
    roles, cuts, depth = sentence.roles, [0], 0
    for at, role in enumerate(roles):
        depth += (role == SYMBOLS["OPEN"]) - (role == SYMBOLS["CLOSE"] and depth > 0)
        if role in _JOINS and not depth and _parts_clauses(sentence, cuts[-1], at):
            cuts.append(at)
    if len(cuts) == 1:
        return [(0, len(sentence.text))]
    clauses = []
    for first, following in pairwise([*cuts, len(roles)]):
        inside = [at for at in range(first, following) if roles[at] not in _JOINS]
        # Quotation marks are no pieces, so a clause reaches as far as its neighbours let it.
        start = sentence.spans[inside[0] - 1][1] if inside[0] else 0
        end = sentence.spans[inside[-1] + 1][0] if inside[-1] + 1 < len(roles) else None
        clause = sentence.text[start:end]
        start += len(clause) - len(clause.lstrip())
        clauses.append((start, start + len(clause.strip())))
    return clauses


def _parts_clauses(sentence: Wording, first: int, at: int) -> bool:
    """Whether the join at this place ends the clause that began at `first`."""
    roles, terms = sentence.roles, sentence.terms
    end = next((i for i in range(at + 2, len(roles)) if roles[i] in _JOINS), len(roles))
    before, after = roles[first:at], roles[at + 1 : end]
    shortest = min(size_in_words(terms[first:at]), size_in_words(terms[at + 1 : end]))
    if (
        min(shortest, len(after)) < _SHORTEST_CLAUSE
        or _JOINS.issuperset(before)
        or after[0] in _JOINS
    ):
        return False
    if roles[at] == _PAUSE:  # Chinese joins whole clauses with a comma alone.
        is_chinese = sentence.pieces[at] == "," and is_character(sentence.pieces[at - 1])
        return shortest > _SHORTEST_CLAUSE and (is_chinese or after[0] in _ADDS_A_CLAUSE)
    if roles[at] != _AND:
        return True
    if SYMBOLS["BETWEEN"] in before[-6:] or is_character(sentence.pieces[at]):
        return False
    has_a_subject = not _VERBS.isdisjoint(after[:5])
    if before[-1] == _PAUSE and (has_a_subject or _PAUSE not in before[1:-1]):
        return True  # With no other comma, it ends no list.
    if _NUMBER in before and _NUMBER in after[1:] and after[0] != _NUMBER and terms[at + 1]:
        return True  # "Free allows 100 and Pro 1,000"
    if after[0] in _OPENS_A_CLAUSE:
        return True  # "... and is free", "... and it ships"
    has_a_verb = _NUMBER in before or not _VERBS.isdisjoint(before)
    if has_a_verb and has_a_subject:
        return True  # "Parking is free and the cafe is open"
    if after[0] == _NUMBER or after[0] == SYMBOLS["ARTICLE"] or sentence.pieces[at + 1].istitle():
        return False
    # What stands around the next word shows that it is a verb: "and has", "and includes a lock".
    is_a_verb = after[0] == SYMBOLS["SMALL"] or after[1] in _FOLLOWS_A_VERB
    says_more = len(after) > 2 and (_NUMBER in before[-4:] or (has_a_verb and _NUMBER in after))
    return is_a_verb or says_more
