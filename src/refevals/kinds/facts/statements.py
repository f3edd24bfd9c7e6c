"""Cutting a text into statements: sentences, list items, and clauses that say separate things."""

import re
from collections.abc import Iterator
from functools import cached_property

from refevals.kinds.phrase.terms import NOT, is_character
from refevals.kinds.phrase.wording import Wording, size_in_words
from refevals.kinds.quantity.answer import claims_of
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import scan
from refevals.reading.clean import Span
from refevals.reading.commitment import is_denied
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS, symbols
from refevals.text.phrases import has, pattern_of

VALUE = "№"
"""The term that stands where a quantity stood."""

# A line without the bullet or the number of a list.
_LINE = re.compile(
    r"^[ ]*(?:(?:[-*•+>]|\d{1,2}[.)]|\(\d{1,2}\))[ ]+|\d{1,2}、)?(.*\w.*)$", re.MULTILINE
)
_JOINS = symbols("AND BUT SEMICOLON PAUSE")
_OPENS_A_CLAUSE = symbols("BE SMALL PRONOUN ARTICLE ALSO NOT") | {SYMBOLS["IS_NOT"]}
_ENDS_A_DENIAL = symbols("PAUSE SEMICOLON STOP COLON BUT BECAUSE SO OPEN CLOSE IF ALTHOUGH DASH")
_DENIALS = symbols("NOT EXCLUDES")
_SHORTEST_CLAUSE = 2
_LONGEST_SENTENCE = 2_000


class Statement:
    """One clause, with its quantities apart from its words."""

    def __init__(self, text: str, span: Span, lexicon: Lexicon, numbers: Lexicon) -> None:
        self.text, self.span, self._scan = (
            text[slice(*span)],
            span,
            scan(text[slice(*span)], numbers),
        )
        read, found = (
            self._scan.text,
            [each for each in self._scan.found if each.is_clear or each.quantity.value != 1],
        )
        self._found = found
        edges = zip(
            (0, *(each.end for each in found)),
            (*(each.start for each in found), len(read)),
            strict=True,
        )
        self.wording = Wording(f" {VALUE} ".join(read[start:end] for start, end in edges), lexicon)
        self.terms = [
            VALUE if piece == VALUE else term
            for piece, term in zip(self.wording.pieces, self.wording.terms, strict=True)
        ]
        self.words = self.wording.vocabulary - {NOT, VALUE}
        self.values = [each.quantity for each in found]

    @cached_property
    def held_values(self) -> list[Quantity]:
        """Those that it neither denies nor offers as one guess of several."""
        if len(self.values) < 2:
            return self.values
        claims = claims_of(self._scan, self._found)
        held = {each.start for claim in claims if not is_denied(claim) for each in claim.mentions}
        return [each.quantity for each in self._found if each.start in held]

    @cached_property
    def denied(self) -> list[list[str]]:
        """For each denial, the terms that it covers. The nearest comes first."""
        roles, scopes = [role[-1] for role in self.wording.roles], []
        for at, role in enumerate(roles):
            ahead = self._up_to_a_mark(range(at + 1, len(roles))) if role in _DENIALS else []
            if ahead:
                scopes.append(ahead)
            elif role in (SYMBOLS["NOT"], SYMBOLS["NOT_BEFORE"]):
                scopes.append(self._up_to_a_mark(range(at - 1, -1, -1)))
        return list(filter(None, scopes))

    def _up_to_a_mark(self, places: range) -> list[str]:
        terms = []
        for at in places:
            if self.wording.roles[at] in _ENDS_A_DENIAL:
                break
            if self.terms[at] not in ("", NOT):
                terms.append(self.terms[at])
        return terms


def sentences_of(text: str, lexicon: Lexicon) -> Iterator[Span]:
    """Of plain text. A line is at least one, so that the items of a list stay apart."""
    from sentencex import segment

    for line in _LINE.finditer(text):
        start = line.start(1)
        for sentence in segment(
            lexicon.languages[0].code, line[1].encode(errors="replace").decode()
        ):
            for at in range(0, len(sentence.rstrip()), _LONGEST_SENTENCE):
                yield start + at, start + min(at + _LONGEST_SENTENCE, len(sentence.rstrip()))
            start += len(sentence)


def clauses_of(text: str, sentence: Span, lexicon: Lexicon) -> list[Span]:
    wording = Wording(text[slice(*sentence)], lexicon)
    roles, cuts = wording.roles, [0]
    joins = [at for at, role in enumerate(roles) if role in _JOINS]
    for at in joins:
        if at > cuts[-1] and _parts_clauses(wording, cuts[-1], at):
            cuts.append(at)
    if len(cuts) == 1:
        return [sentence]
    clauses = []
    for first, following in zip(cuts, [*cuts[1:], len(roles)], strict=True):
        inside = [at for at in range(first, following) if roles[at] not in _JOINS]
        start, end = wording.spans[inside[0]][0], wording.spans[inside[-1]][1]
        start = min(start, wording.spans[inside[0] - 1][1] if inside[0] else 0)
        start += wording.text[start] == " "
        clauses.append((sentence[0] + start, sentence[0] + end))
    return clauses


def _parts_clauses(wording: Wording, first: int, at: int) -> bool:
    roles, terms = wording.roles, wording.terms
    end = next((i for i in range(at + 2, len(roles)) if roles[i] in _JOINS), len(roles))
    left, right = size_in_words(terms[first:at]), size_in_words(terms[at:end])
    if min(left, right) < _SHORTEST_CLAUSE:
        return False
    if roles[at] == SYMBOLS["PAUSE"]:  # Chinese joins whole clauses with a comma alone.
        return (
            wording.pieces[at] == ","
            and is_character(wording.pieces[at - 1])
            and min(left, right) > _SHORTEST_CLAUSE
        )
    if roles[at] != SYMBOLS["AND"]:
        return True
    number, before = SYMBOLS["NUMBER"], roles[first:at]
    if (
        number in before[-4:]
        and roles[at + 1] != number
        and (number in roles[at:end] or right > _SHORTEST_CLAUSE)
    ):
        return True  # "Free allows 100 and Pro 1,000"
    is_after_a_pause = before[-1] == SYMBOLS["PAUSE"]
    if is_after_a_pause and SYMBOLS["PAUSE"] not in before[:-1]:
        return True
    is_a_thing = roles[at + 1] == SYMBOLS["ARTICLE"] and SYMBOLS["BE"] not in roles[at:end]
    return roles[at + 1] in _OPENS_A_CLAUSE and not is_a_thing


def states_nothing(text: str, lexicon: Lexicon) -> bool:
    """As a greeting, an offer of help, a refusal or a question does."""
    replies = lexicon.replies
    is_a_question = text.endswith("?")
    pleasantry = pattern_of(replies.pleasantries, r"(?:\W*{})+\W*").fullmatch(text)
    return is_a_question or bool(pleasantry) or has(replies.refusals, text)
