"""Free text: the reference that a reply is closest to, and whether any rule objects."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from refevals.kinds.facts.conflict import Conflict, could_conflict
from refevals.kinds.facts.passage import Passage
from refevals.kinds.facts.statements import Statement, keys_of, stems_of
from refevals.kinds.facts.support import Support, Verdict, support
from refevals.kinds.literal import literal_spans, whole_mentions
from refevals.kinds.phrase.overlap import Overlap
from refevals.kinds.phrase.standing import Sought, Stand, standing
from refevals.kinds.phrase.wording import Wording
from refevals.metrics.answer.differences import difference
from refevals.metrics.answer.objections import OF_A_STAND, objection
from refevals.metrics.answer.row import Row, wording_of
from refevals.metrics.answer.rules import Features, Finding, Rule
from refevals.reading.clean import plain_characters
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS
from refevals.scoring.explain import quote
from refevals.text.phrases import UNSPACED, any_of

# A remark at the end of a reference, as in "Mercury (planet)", but not in "iron (III)" or "O(n)".
_REMARK = re.compile(r"(?<=\S)(?!(?<=\b[A-Za-zΘΩ])\() ?\((?![IVX\d]{1,3}\))([^()]+)\)[.。]?\Z")
# A remark that is another name: "(CPI)" or "(Cu)".
_ABBREVIATION = re.compile(r"[A-Z][a-z]?|[A-Z][A-Za-z\d]*[A-Z\d]")
_LONGEST_ALTERNATIVES = 30
_LONGEST_SUBJECT = 3
_LONGEST_COMPARISON = 8
_SHORTEST_FACT = 2.5
_NEAR_COPY = 0.6
_SEVERAL_FACTS = "The reference has several facts, and words do not show that all are stated."
_UNTOUCHED = Support(Verdict.MISSING, 0, is_doubtful=True)

Facts = list[tuple[Statement, Support]]


def compare_wording(row: Row, references: Mapping[int, str]) -> Finding:
    ours, lexicon = row.answer, row.lexicon
    places = {
        wording_of(form, lexicon): at
        for at, reference in reversed([*references.items()])
        for form in _forms(wording_of(reference, lexicon), row)
    }
    theirs = [*places][::-1]
    # With many aliases, those that the reply has whole spare the work on the rest.
    likely = [
        each
        for each in theirs
        if each.text.isascii() and each.has_content and each.vocabulary <= ours.vocabulary
    ]
    best = max((Overlap(ours, each, row.question) for each in likely or theirs), key=_closeness)
    rule, span = objection(best, theirs, row)
    finding = Finding(rule or Rule.WORDING, ours.text, best.reference.text, span, ours.text)
    finding = finding._replace(features=_features(best, theirs), reference=places[best.reference])
    if rule is Rule.AMONG_RIVALS:
        return finding._replace(rule=Rule.WORDING, doubt=f"{rule.sentence}.")
    if rule or not best.lenient_recall:  # Without a word for it, its probability is low.
        return finding
    facts = facts_of(row, best.reference.text) if best.reference.size >= _SHORTEST_FACT else []
    if contradicted := contradiction(finding, facts):
        return contradicted
    is_a_copy = len(facts) > 1 and min(best.recall, best.precision) >= _NEAR_COPY
    if is_a_copy and any(found.conflict is Conflict.WORD for _, found in facts):
        return finding._replace(rule=Rule.NEAR_COPY, doubt=_SEVERAL_FACTS)
    if len(facts) > 1 and not are_all_stated(facts):
        return finding._replace(doubt=_SEVERAL_FACTS)
    if any(found.conflict for _, found in facts):
        return finding._replace(doubt="The reply has another word in the place of one.")
    if doubt := difference(best, theirs, row):
        return finding._replace(doubt=doubt)
    is_the_same = best.has_telling_words or ours.vocabulary == best.reference.vocabulary
    if best.recall == 1 == best.precision and is_the_same:
        return finding._replace(rule=Rule.SAME_WORDS)
    return finding


def compare_literal(row: Row, reference: str) -> Finding:
    reply = Wording(plain_characters(row.final[0]).strip(), row.lexicon)
    spans = whole_mentions(plain_characters(reference), reply.text)
    if not spans:
        return Finding(Rule.REFUSAL if row.refuses else Rule.OTHER_LITERAL, reply.text, reference)
    sought = Sought(wording_of(reference, row.lexicon).vocabulary, row.question, is_a_name=False)
    stand, span = standing(reply, spans, sought, literal_spans(reply.text))
    rule = Rule.SAME_LITERAL if stand in (Stand.STANDS, Stand.AMONG_RIVALS) else OF_A_STAND[stand]
    return Finding(rule, reply.text[slice(*span)], reference, span, reply.text)


def facts_of(row: Row, reference: str) -> Facts:
    source = _passage_of(reference, row.lexicon, row.languages.theirs)
    words, asked = keys_of(stems_of(row.answer)), row.question.vocabulary
    facts = (fact for fact in source.statements if fact.is_a_claim)
    return [
        (it, support(it, source, row.passage, asked) if could_conflict(it, words) else _UNTOUCHED)
        for it in facts
    ]


_passage_of = lru_cache(maxsize=1_024)(Passage)  # Systems and repeats share their references.


def contradiction(finding: Finding, facts: Facts) -> Finding | None:
    """The finding in place of this one, if the reply contradicts a fact."""
    for fact, found in facts:
        if found.verdict is Verdict.CONTRADICTED and found.said and found.conflict:
            note = (
                f"For {quote(fact.text)} it has {found.conflict.value}: {quote(found.said.text)}."
            )
            doubt = (
                "The two statements may be about different things." if found.is_doubtful else None
            )
            return finding._replace(
                rule=Rule.CONTRADICTED, note=note, span=found.said.span, doubt=doubt
            )
    return None


def are_all_stated(facts: Facts) -> bool:
    return all(each.verdict is Verdict.STATED and not each.is_doubtful for _, each in facts)


def _features(overlap: Overlap, references: list[Wording]) -> Features:
    recall, precision = overlap.lenient_recall, overlap.precision
    denials = 0 if overlap.reply.is_negative else sum(each.is_negative for each in references)
    sentences = sum(each.size > _LONGEST_SUBJECT for each in references)
    return Features(
        recall=recall,
        f1=2 * precision * recall / (precision + recall) if recall else 0.0,
        given=0.0 if overlap.has_telling_words else recall,
        lacks_denial=math.log(max(denials, 1)),
        unmatched=(1 - recall) * math.log(max(sentences, 1)),
    )


def _closeness(overlap: Overlap) -> tuple[float, float]:
    """Of references that the reply has whole, the longest says most. Of others, the shortest."""
    return overlap.recall, overlap.size if overlap.recall == 1 else -overlap.size


def _forms(reference: Wording, row: Row) -> Iterator[str]:
    """The reference, and each shorter answer that it allows."""
    if subject := _subject_asked_for(reference, row):
        yield subject
        return
    yield (text := reference.text)
    if remark := ")" in text and _REMARK.search(text):
        yield (text := text[: remark.start()])
        if _ABBREVIATION.fullmatch(remark[1]):
            yield remark[1]
    if len(text) <= _LONGEST_ALTERNATIVES and not reference.is_negative:
        yield from filter(str.strip, _between_alternatives(row.lexicon).split(text))


def _subject_asked_for(reference: Wording, row: Row) -> str | None:
    """The name that opens a sentence whose rest only explains it: "Jupiter is the larger"."""
    pieces, terms = reference.pieces, reference.terms
    size = next(
        (at for at, piece in enumerate(pieces) if not (piece[0].isupper() and terms[at])), 0
    )
    if not 0 < size <= _LONGEST_SUBJECT or len(pieces) < size + 2 or not pieces[size].isalpha():
        return None
    is_a_verb = terms[size] in row.question.vocabulary or reference.roles[size] == SYMBOLS["BE"]
    # So is a word without content, where the question's own words follow: "Ann will win".
    is_a_verb |= (
        not terms[size] and reference.vocabulary - set(terms[:size]) <= row.question.vocabulary
    )
    name = set(terms[:size])
    if not reference.names - name <= row.question.vocabulary:
        return None
    is_an_option = (
        len(pieces) <= _LONGEST_COMPARISON
        and SYMBOLS["OR"] in row.question.roles
        and name <= row.question.vocabulary
    )
    is_asked = is_an_option or (
        row.asks(row.lexicon.questions.who) and not name <= row.question.vocabulary
    )
    return reference.text[: reference.spans[size - 1][1]] if is_a_verb and is_asked else None


@lru_cache
def _between_alternatives(lexicon: Lexicon) -> re.Pattern[str]:
    """As in "cobalt or nickel" and "散射/瑞利散射", but not in "km/h"."""
    return re.compile(f"(?<=.){any_of(lexicon.words.formulas.get(';', ''))}|(?<=[{UNSPACED}])/")
