"""References that are a number, a date or a few of them: which of the reply's is its answer."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from refevals.kinds.phrase.wording import Wording
from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.agreement import (
    Agreement,
    Precision,
    are_alike,
    date_of,
    is_one_amount,
)
from refevals.kinds.quantity.answer import answering_part, claims_of, concluded, is_only_a_list
from refevals.kinds.quantity.asked import Asked, asked_in
from refevals.kinds.quantity.expected import Expected, expected_quantities
from refevals.kinds.quantity.quantity import Found
from refevals.kinds.quantity.scan import Scan
from refevals.kinds.quantity.units import units_of
from refevals.metrics.answer.quantity_lists import rule_for_several
from refevals.metrics.answer.row import Row
from refevals.metrics.answer.rules import Finding, Rule
from refevals.reading import frames
from refevals.reading.claims import Claim, Stance, Values
from refevals.reading.commitment import is_denied
from refevals.text.phrases import has

_MOST_QUANTITIES_READ = 200
_CHARACTERS_BESIDE = 24
_MARK_IN_A_NUMBER = re.compile(r"\d[.,]\d")
# "1.500" and "2.000", which may be thousands. A comma there is taken for what it is in English.
_POINT_OR_THOUSANDS = re.compile(r"(?<![\d.,$£])[1-9]\d{0,2}\.\d{3}(?![.,]?\d)")
# A reply with one number, which a tokenizer has cut up: "1, 776" or "3. 97 degrees".
_CUT_UP = re.compile(r"\D{0,60}(?:[1-9]\d{0,2}(?: ?, \d{3}){1,5}|\d{1,9} ?\. \d{1,9})\D{0,60}")
_THE_END = re.compile(r"[ .。\n]*\Z")
_TWO_READINGS = "A number can be read in two ways."
_OTHER_WORDS = "The words beside the numbers differ."
_MAY_BE_A_WORD = "The reply's number may be an ordinary word."


class _Given(NamedTuple):
    """The quantities that a reply gives as its answer."""

    places: list[Found]
    objection: Rule | None = None
    """Why none of them counts, if so."""


def compare_quantities(row: Row, expected: Expected) -> Finding:
    reply = _put_together(row) if len(expected.quantities) == 1 else row.reply
    finding = _compare(row, reply, expected)
    rules = (each.rule for each in _other_readings(row, reply, expected, finding))
    is_ambiguous = any(rule.passes != finding.rule.passes for rule in rules)
    return finding._replace(doubt=_TWO_READINGS) if is_ambiguous else finding


def _put_together(row: Row) -> str:
    if not _CUT_UP.fullmatch(row.reply) or has(",".join(cldr.months(row.lexicon)), row.reply):
        return row.reply
    return re.sub(r"(?<=\d) ?([.,]) (?=\d)", r"\1", row.reply)


def _other_readings(row: Row, reply: str, expected: Expected, usual: Finding) -> Iterator[Finding]:
    """1.000 is a thousand to some and one to others, and a dataset need not follow its language."""
    if reply != row.reply and not usual.rule.passes:  # "Not 17. 14." may be two numbers.
        yield _compare(row, row.reply, expected)
    languages, both = row.languages, f"{reply} {expected.text}"
    ours, theirs = (cldr.has_decimal_comma(each) for each in (languages.ours, languages.theirs))
    if languages.is_evident and (usual.rule.passes or not (ours or theirs)):
        return
    if not (_POINT_OR_THOUSANDS if usual.rule.passes else _MARK_IN_A_NUMBER).search(both):
        return
    other = expected_quantities(expected.text, languages.theirs, not theirs) or expected
    if usual.rule.passes:
        yield _compare(row, reply, other, not ours)
    else:
        yield _compare(row, reply, expected, not ours)
        yield _compare(row, reply, other)


def _compare(row: Row, reply: str, expected: Expected, comma: bool | None = None) -> Finding:
    read, is_marked = answering_part(reply, row.lexicon, comma)
    if not read.found:
        return Finding(_without_a_quantity(row, expected), row.final[0], expected.text)
    read = read._replace(found=read.found[-_MOST_QUANTITIES_READ:])
    asked = asked_in(row.asked, row.languages.theirs)
    if expected.is_rough:
        asked = asked._replace(precision=Precision.ROUGH)
    if len(expected.quantities) == 1:
        return _Single(row, expected, asked, read, is_marked=is_marked).finding()
    rule, span = rule_for_several(read, expected, asked), (read.found[0].start, read.found[-1].end)
    return Finding(rule, row.final[0], expected.text, span, read.text)


def _without_a_quantity(row: Row, expected: Expected) -> Rule:
    if row.refuses:
        return Rule.REFUSAL
    is_zero = [each.value for each in expected.quantities] == [0]
    says_none = is_zero and has(row.lexicon.numbers.none, row.answer.text)
    return Rule.SAID_NONE if says_none else Rule.NO_QUANTITY


class _Single:
    """A reply beside a reference that is one quantity."""

    def __init__(
        self, row: Row, expected: Expected, asked: Asked, read: Scan, *, is_marked: bool
    ) -> None:
        self.row, self.expected, self.asked, self.read = row, expected, asked, read
        self.is_marked, self.wanted = is_marked, expected.quantities[0]
        self.is_a_date = bool(date_of(self.wanted)) and not asked.is_an_amount(self.wanted)
        self._agreements: dict[int, Agreement] = {}

    def agreement(self, found: Found) -> Agreement:
        if found.start not in self._agreements:
            self._agreements[found.start] = self.asked.agreement(found.quantity, self.wanted)
        return self._agreements[found.start]

    def finding(self) -> Finding:
        given = self._given(self._candidates())
        best = max(reversed(given.places), key=self.agreement)
        is_right = self.agreement(best).passes
        rule = self._if_right(best, given) if is_right else self._if_wrong(best, given)
        finding = Finding(rule, best.quantity.spelled, self.expected.text, best[:2], self.read.text)
        return self._with_the_words_beside(finding, best) if rule.passes else finding

    def _candidates(self) -> list[Found]:
        """The quantities that could be the answer. Each test must leave one."""
        candidates = self.read.found
        for is_likely in self._is_of_the_kind, self._is_no_echo:
            likely = [each for each in candidates if is_likely(each) or self.agreement(each).passes]
            candidates = likely or candidates
        return candidates

    def _is_of_the_kind(self, found: Found) -> bool:
        quantity = found.quantity
        if self.is_a_date:
            is_bare = quantity.kind == self.wanted.kind == "number" and not quantity.unit
            return is_bare or bool(date_of(quantity))
        is_a_result = self.read.text.endswith(("= ", "="), 0, found.start)
        is_a_sum = quantity.kind == "number" and (is_a_result or not self.asked.has_years)
        return is_a_sum or not date_of(quantity)

    def _is_no_echo(self, found: Found) -> bool:
        is_last = _THE_END.match(self.read.text, found.end) is not None
        return is_last or not self.asked.gives(found.quantity)

    def _given(self, candidates: list[Found]) -> _Given:
        by_start = {each.start: each for each in candidates}

        def inside(*some: Claim) -> list[Found]:
            return [by_start[mention.start] for claim in some for mention in claim.mentions]

        clear = (each._replace(is_clear=not each.may_be_an_article) for each in candidates)
        claims = claims_of(self.read, clear)
        if all(map(self._is_turned, reversed(claims))):
            objection = Rule.DENIED if any(map(is_denied, claims)) else Rule.SUPPOSED
            return _Given(inside(*claims), objection)
        said, held = concluded(claims, self.is_marked), filterfalse(self._is_turned, claims)
        if not said.claim:  # All that it held, it took back.
            return _Given(inside(*held), None if self.row.question.is_negative else Rule.DENIED)
        last = inside(said.claim)
        if said.hedged or (len(last) == len(candidates) > 2 and is_only_a_list(claims)):
            guesses = [it for it in candidates if it in last or it.quantity.value in said.hedged]
            return _Given(guesses, None if _are_one_amount(guesses) else Rule.HEDGED)
        is_last_word = self.is_marked or said.claim.stance is Stance.CORRECTED
        if is_last_word or frames.after(frames.IS_A_WORKING, said.claim.outline, 0):
            return _Given(last if _are_one_amount(last) else last[-1:])
        return self._given_in_prose({claim: inside(claim) for claim in held}, said.rejected)

    def _given_in_prose(self, held: dict[Claim, list[Found]], rejected: Values) -> _Given:
        """Unlike a working, prose may give its answer anywhere."""
        stated = [it for it in held if it.stance is not Stance.REMARKED and it.values - rejected]
        places = [each for claim in stated or held for each in held[claim]]
        best = max(places, key=self.agreement)
        if self.agreement(best).passes:
            places = [each for each in places if are_alike(each.quantity, best.quantity)]
        is_hedged = all(claim.is_hedge for claim, found in held.items() if best in found)
        return _Given(places, Rule.HEDGED if is_hedged else None)

    def _is_turned(self, claim: Claim) -> bool:
        if claim.stance is Stance.NEGATED and self.row.question.is_negative:
            return False  # The denial is the question's own.
        return claim.stance is Stance.SUPPOSED or is_denied(claim)

    def _if_right(self, best: Found, given: _Given) -> Rule:
        if given.objection:
            return given.objection
        rivals = (each for each in given.places if not self.agreement(each).passes)
        if all(is_one_amount(each.quantity, best.quantity) for each in rivals):
            return Rule[self.agreement(best).name]
        is_at_an_end = best in (given.places[0], given.places[-1])
        return Rule.AMONG_QUANTITIES if is_at_an_end else Rule.IN_PASSING

    def _if_wrong(self, best: Found, given: _Given) -> Rule:
        """OTHER_NUMBER is sure, so it needs a plain number that no rounding could explain."""
        if self.agreement(best) is Agreement.OTHER_UNIT:
            return Rule.OTHER_UNIT
        if self.is_a_date:
            return Rule.REFUSAL if self.row.refuses else Rule.OTHER_DATE
        if not self.is_marked and "=" not in self.read.text and self._stands_elsewhere():
            return Rule.IN_PASSING
        if any(self.asked.is_close(each.quantity, self.wanted) for each in given.places):
            return Rule.OTHER_QUANTITY
        are_plain = {best.quantity.kind, self.wanted.kind} <= {"number", "radical"}
        is_exact = "bound" not in dict(self.wanted.qualifiers) and not best.may_be_an_article
        is_read = are_plain and is_exact and not self._may_have_an_unknown_unit(best)
        return Rule.OTHER_NUMBER if is_read else Rule.OTHER_QUANTITY

    def _may_have_an_unknown_unit(self, ours: Found) -> bool:
        """One side has a unit, and the other has a word in its place."""
        if ours.quantity.unit:
            return bool(self.expected.words) and not self.wanted.unit
        has_a_unit = self.wanted.unit or self.wanted.is_percent > ours.quantity.is_percent
        return bool(has_a_unit and self._words_after(ours))

    def _words_after(self, ours: Found) -> float:
        text = self.read.text[ours.end : ours.end + _CHARACTERS_BESIDE]
        after = Wording(text, self.row.lexicon)
        return after.size if after.has_content and after.terms[0] else 0

    def _stands_elsewhere(self) -> bool:
        """Whether prose that ends on another number also states the right one."""
        right = {each.start for each in self.read.found if self.agreement(each).passes}
        claims = claims_of(self.read) if right else []
        if any(claim.stance is Stance.CORRECTED for claim in claims):
            return False
        return any(it.mentions[0].start in right and not self._is_turned(it) for it in claims)

    def _with_the_words_beside(self, finding: Finding, ours: Found) -> Finding:
        """A limit is no answer, and "5 oranges" is none for "5 apples"."""
        row, expected, unit = self.row, self.expected, ours.quantity.unit
        is_a_limit = dict(ours.quantity.qualifiers).get("bound") in ("above", "below")
        if is_a_limit and not (self.wanted.qualifiers or expected.is_rough):
            return finding._replace(rule=Rule.HEDGED)
        if self._names_another_period(ours):
            return finding._replace(rule=Rule.OTHER_UNIT)
        if ours.may_be_an_article and not unit:
            return finding._replace(doubt=_MAY_BE_A_WORD)
        if self._has_another_label(ours):
            return finding._replace(doubt=_OTHER_WORDS)
        lacking = expected.words and expected.words - row.question.vocabulary
        if lacking and not lacking <= row.answer.vocabulary and (after := self._words_after(ours)):
            is_bare = after == 1 and not unit and not self.read.text[: ours.start].strip()
            if is_bare and not self.asked.is_a_count:
                return finding._replace(rule=Rule.OTHER_UNIT)
            return finding._replace(doubt=_OTHER_WORDS)
        is_unread = not unit and self.wanted.unit and self._words_after(ours)
        return finding._replace(doubt=_OTHER_WORDS) if is_unread else finding

    def _has_another_label(self, ours: Found) -> bool:
        """As "Free is $20" has beside "Pro is $20"."""
        row, label = self.row, self.expected.label
        if not label or label <= row.question.vocabulary | row.answer.vocabulary:
            return False
        before = Wording(self.read.text[: ours.start][-_CHARACTERS_BESIDE:], row.lexicon)
        return before.has_content and not before.vocabulary <= label | row.question.vocabulary

    def _names_another_period(self, ours: Found) -> bool:
        """As "$49 for the year" does, where the reference is per month."""
        wanted, own = (each.unit and each.unit.per for each in (self.wanted, ours.quantity))
        if not wanted or own:
            return False
        text, start, end = self.read.text, ours.start, ours.end
        beside = text[max(start - _CHARACTERS_BESIDE, 0) : start], text[end:][:_CHARACTERS_BESIDE]
        periods = set().union(*map(units_of(self.row.lexicon).periods_in, beside))
        return bool(periods) and periods.isdisjoint(wanted)


def _are_one_amount(found: list[Found]) -> bool:
    return all(is_one_amount(each.quantity, found[-1].quantity) for each in found)
