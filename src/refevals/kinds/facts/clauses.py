"""Cutting a sentence into the clauses that say separate things."""

from itertools import pairwise

from refevals.kinds.phrase.terms import is_character
from refevals.kinds.phrase.wording import Wording, size_in_words
from refevals.reading.clean import Span
from refevals.reading.roles import SYMBOLS, symbols

_AND, _PAUSE, _NUMBER = SYMBOLS["AND"], SYMBOLS["PAUSE"], SYMBOLS["NUMBER"]
_JOINS = symbols("AND BUT SEMICOLON PAUSE")
_ADDS_A_CLAUSE = symbols("BECAUSE ALTHOUGH SO")
_OPENS_A_CLAUSE = symbols("PRONOUN ALSO NOT")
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
    if len(after) < _SHORTEST_CLAUSE or after[0] in _JOINS or _JOINS.issuperset(before):
        return False
    # A word such as "is" or "has" counts if it opens the clause: "and has a lock".
    is_parallel = sentence.tokens[at + 1] in sentence.tokens[first:at]  # "by post and by phone"
    has_an_auxiliary = after[0] in _VERBS or (after[0] == SYMBOLS["SMALL"] and not is_parallel)
    right = size_in_words(terms[at + 1 : end]) + has_an_auxiliary
    shortest = min(size_in_words(terms[first:at]), right)
    if shortest < _SHORTEST_CLAUSE:
        return False
    if roles[at] == _PAUSE:  # Chinese joins whole clauses with a comma alone.
        is_chinese = sentence.pieces[at] == "," and is_character(sentence.pieces[at - 1])
        return shortest > _SHORTEST_CLAUSE and (is_chinese or after[0] in _ADDS_A_CLAUSE)
    if roles[at] != _AND:
        return True
    if SYMBOLS["BETWEEN"] in before[-6:] or is_character(sentence.pieces[at]):
        return False
    return has_an_auxiliary or _and_joins_clauses(before, after, sentence.pieces[at + 1])


def _and_joins_clauses(before: list[str], after: list[str], next_word: str) -> bool:
    """Rather than two things. Most verbs are not known, so the roles around them must tell."""
    if before[-1] == after[0] == _NUMBER:
        return False  # "4 and 5"
    has_a_verb = _NUMBER in before or not _VERBS.isdisjoint(before)
    gets_a_verb = not _VERBS.isdisjoint(after[:5])
    if before[-1] == _PAUSE and (gets_a_verb or _PAUSE not in before[1:-1]):
        return True  # With no other comma, it ends no list.
    if after[0] in _OPENS_A_CLAUSE or (has_a_verb and gets_a_verb):
        return True  # "and it ships", "Parking is free and the cafe is open"
    if after[0] == _NUMBER:
        return False
    if _NUMBER in before and _NUMBER in after:
        return True  # "Free allows 100 and Pro 1,000"
    if after[0] != SYMBOLS["WORD"] or next_word.istitle():
        return False
    says_more = len(after) > 2 and (_NUMBER in before[-4:] or (has_a_verb and _NUMBER in after))
    return says_more or after[1] in _FOLLOWS_A_VERB  # "and includes a lock"
