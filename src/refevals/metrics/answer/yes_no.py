"""References that say yes or no, and may go on."""

import re

from refevals.kinds.boolean import opening_yes_or_no, yes_or_no
from refevals.kinds.facts.statements import sentences_of
from refevals.kinds.phrase.terms import NOT
from refevals.kinds.phrase.wording import Wording
from refevals.metrics.answer.free_text import (
    are_all_stated,
    compare_wording,
    contradiction,
    facts_of,
)
from refevals.metrics.answer.row import Row, wording_of
from refevals.metrics.answer.rules import Finding, Rule
from refevals.reading import frames
from refevals.text.phrases import has, pattern_of

_LONGEST_OPENING = 40
# A reference that goes on does so after a stop: "Yes, because ...", but not "No Country for ...".
_GOES_ON = re.compile(r"""["”)]*(?:\s*\Z|[,.!;:。、\n]\s*| [-–—] ?)""")
# How much of the question a statement must repeat. "A whale is a fish" shares a word with
# "Is a whale a mammal?", and is no yes.
_REPEATED_IN_AN_ASSENT = 0.7
_REPEATED_BY_A_PRONOUN = 0.5
_REPEATED_IN_A_DENIAL = 0.3
_SENTENCES_READ = 2


def expected_yes(row: Row, reference: str) -> tuple[bool, str] | None:
    """Whether it says yes, and the rest of it. None if it opens with neither a yes nor a no."""
    if reference in ("T", "F") and row.asks(row.lexicon.questions.true_or_false):
        return reference == "T", ""
    text = wording_of(reference, row.lexicon).text.lstrip('"“(')
    opening = opening_yes_or_no(text[:_LONGEST_OPENING], row.lexicon)
    if opening and (stop := _GOES_ON.match(text, opening.end)):
        return True in opening.values, text[stop.end() :]
    return None


def compare_yes_no(row: Row, expected: bool, rest: str) -> Finding:
    finding = _compare_words(row, expected)
    if wording_of(rest, row.lexicon).vocabulary - {NOT} <= row.question.vocabulary or not rest:
        return finding  # The rest only repeats the question: "No, they cannot fly."
    must_explain = finding.rule.passes and row.asks(row.lexicon.questions.explanation)
    if finding.rule is Rule.NO_YES_NO or must_explain:
        return compare_wording(row, {0: rest})
    if not finding.rule.passes:
        return finding
    facts = facts_of(row, rest)
    if contradicted := contradiction(finding._replace(theirs=rest, read=row.answer.text), facts):
        return contradicted
    if are_all_stated(facts) or finding.rule is Rule.IMPLIED_SAME:
        return finding
    return finding._replace(rule=Rule.ONLY_YES_NO, doubt="The reference says more than yes or no.")


def _compare_words(row: Row, expected: bool) -> Finding:
    text, lexicon, theirs = row.answer.text, row.lexicon, _word(expected)
    letter = {"t": True, "y": True, "f": False, "n": False}.get(text.lower().removesuffix("."))
    said = yes_or_no(text, lexicon)
    span = said.claim.span if said.claim else None
    if len(said.chosen) > 1 or said.hedged or (not said.chosen and _is_undecided(row.answer)):
        return Finding(Rule.HEDGED, text, theirs, span, text)
    says_yes = next(iter(said.chosen), letter)
    if says_yes is None and len(said.rejected) == 1:  # "I wouldn't say yes."
        return _implied_finding(True not in said.rejected, expected)
    if says_yes is not None:
        rule = Rule.SAME_YES_NO if says_yes == expected else Rule.OTHER_YES_NO
        return Finding(rule, _word(says_yes), theirs, span, text)
    if row.refuses:
        return Finding(Rule.REFUSAL, text, theirs)
    sentences = [text[start:end] for start, end in sentences_of(text, lexicon)]
    for sentence in dict.fromkeys(sentences[:_SENTENCES_READ] + sentences[-1:]):
        if (implied := _implied(Wording(sentence, lexicon), row)) is not None:
            return _implied_finding(implied, expected)
    return Finding(Rule.NO_YES_NO, text, theirs)


def _implied_finding(implied: bool, expected: bool) -> Finding:
    rule = Rule.IMPLIED_SAME if implied == expected else Rule.IMPLIED_OTHER
    return Finding(rule, _word(implied), _word(expected))


def _is_undecided(answer: Wording) -> bool:
    outline = "".join(answer.roles)
    is_a_maybe = frames.between(frames.ONLY_MAYBE, outline, 0, len(outline))
    return is_a_maybe or has(answer.lexicon.replies.undecided, answer.text[:_LONGEST_OPENING])


def _implied(sentence: Wording, row: Row) -> bool | None:
    """A reply may repeat the question as a statement, with or without a "not"."""
    outline, lexicon = "".join(sentence.roles), row.lexicon
    if frames.between(frames.SHORT_STATEMENT, outline, 0, len(outline)):
        return not sentence.is_negative
    asked = pattern_of(lexicon.questions.either_way).sub("", row.question.text)
    question = wording_of(
        next(filter(None, reversed(asked.split("?")[:-1])), asked).rpartition(". ")[2], lexicon
    )
    share = len(sentence.vocabulary & question.vocabulary) / max(len(question.vocabulary), 1)
    if sentence.is_negative != question.is_negative or frames.after(
        frames.CALLS_IT_WRONG, outline, 0
    ):
        return False if share >= _REPEATED_IN_A_DENIAL else None
    adds_nothing = sentence.vocabulary <= question.vocabulary and share >= _REPEATED_BY_A_PRONOUN
    return True if share >= _REPEATED_IN_AN_ASSENT or adds_nothing else None


def _word(says_yes: bool) -> str:
    return "yes" if says_yes else "no"
