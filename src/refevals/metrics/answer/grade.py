"""Telling what kind of answer each reference is, and so which rules compare the reply with it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from refevals._errors import require
from refevals.kinds.choice.letters import bare_letters, reference_choices, reply_choices
from refevals.kinds.choice.mentions import words
from refevals.kinds.literal import is_code, is_literal
from refevals.kinds.quantity.expected import expected_quantities
from refevals.kinds.query.recognition import is_query
from refevals.metrics.answer.formulas import compare_formulas, is_bare_formula, is_formula, is_prose
from refevals.metrics.answer.free_text import compare_literal, compare_wording
from refevals.metrics.answer.quantities import compare_quantities
from refevals.metrics.answer.row import Row
from refevals.metrics.answer.rules import Finding, Rule
from refevals.metrics.answer.yes_no import compare_yes_no, expected_yes
from refevals.reading.markers import marked_answer

# A reference that opens with its letter: "B. Paris".
_LETTER_FIRST = re.compile(r"\s*\(?[A-Z][.。:)、 ]")
# The stop in "at 9 pm. It is" and "七天。运费".
_SENTENCE_END = re.compile(r"[.!](?= [A-ZÀ-ÝА-Я가-힣])|。")
_LONGEST_LETTERS = 40
_LONGEST_REFERENCE = 10_000
_TOO_LONG = (
    f"answer_match is for short answers, and this reference has over {_LONGEST_REFERENCE:,} "
    "characters. Give only the answer, or use a metric for long texts, such as fact_f1."
)
_UNKNOWN_LANGUAGE = "The row is in a language that refevals does not read."
_MORE_THAN_YES_NO = Rule.ONLY_YES_NO, Rule.CONTRADICTED
# These need no word of the reply to be understood.
_WITHOUT_WORDS = Rule.SAME_TEXT, Rule.SAME_WORDS, Rule.SAME_QUERY


def grade(row: Row, references: Sequence[Any]) -> Finding:
    """The finding for the reference that suits the reply best."""
    findings = list(_findings(row, references))
    finding = max(findings, key=_merit)
    if finding.rule is Rule.SAME_YES_NO and row.answer.size > 1:
        # Of the references "No" and "No, it is flat", the second shows that the rest counts too.
        finding = next((each for each in findings if each.rule in _MORE_THAN_YES_NO), finding)
    if row.is_cut and not row.final[1]:
        return finding._replace(doubt="The middle of the reply was not read.")
    if row.languages.is_known or finding.rule in _WITHOUT_WORDS:
        return finding
    has_other_words = re.search(r"[^\W\d]{2}", row.final[0].replace(finding.ours, ""))
    return (
        finding._replace(doubt=_UNKNOWN_LANGUAGE)
        if has_other_words or finding.features
        else finding
    )


def _findings(row: Row, references: Sequence[Any]) -> Iterator[Finding]:
    answer, free_texts = row.final[0].strip(), {}
    for at, reference in enumerate(references):
        text = (marked_answer(str(reference)) or str(reference)).strip()
        require(len(text) <= _LONGEST_REFERENCE, _TOO_LONG)
        if finding := _choice(row, reference):
            yield finding._replace(reference=at)
        elif answer == text:
            yield Finding(Rule.SAME_TEXT, answer, text, (0, len(answer)), answer, reference=at)
            return
        elif finding := _of_a_kind(row, text):
            yield finding._replace(reference=at)
        else:
            free_texts[at] = text
    if free_texts:
        yield compare_wording(row, free_texts)


def _merit(finding: Finding) -> float:
    """It does not use the weights, so that the fit can learn them from the findings."""
    if finding.rule is Rule.WORDING and finding.features:
        return 0.01 + 0.8 * finding.features.recall
    return finding.rule.prior


def _choice(row: Row, reference: Any) -> Finding | None:
    expected = _expected_letters(row, reference)
    if not expected:
        return None
    said, read = reply_choices(row.reply, row.options, row.lexicon)
    theirs, span = ", ".join(sorted(expected)), said.claim.span if said.claim else None
    if said.chosen:
        rule = Rule.SAME_CHOICE if said.chosen == expected else Rule.OTHER_CHOICE
        return Finding(rule, ", ".join(sorted(said.chosen)), theirs, span, read)
    if said.hedged:
        return Finding(Rule.SEVERAL_CHOICES, " or ".join(sorted(said.hedged)), theirs, span, read)
    if not row.options and not said.rejected:
        return None  # The letter may be that of a vitamin or a language.
    return Finding(Rule.REFUSAL if row.refuses else Rule.NO_CHOICE, row.reply, theirs)


def _expected_letters(row: Row, reference: Any) -> frozenset[str] | None:
    text, options = str(reference).strip(), row.options
    letters = bare_letters(text, row.lexicon) if len(text) <= _LONGEST_LETTERS else ""
    if re.fullmatch(r"[a-z]|[A-Z]{1,10}", letters):
        could_be_options = (
            letters.isupper() and [*letters] == sorted(letters) and letters[-1] <= "J"
        )
        return reference_choices(text, options) if options or could_be_options else None
    if not options:
        return None
    # Lettered lines may also be the parts of a question, whose answer "1" is no index.
    is_an_index = len(options) > 2 and text.isdecimal()
    is_a_text = words(text)[:20] in (words(each)[:20] for each in options.values())
    is_choice = is_an_index or is_a_text or _LETTER_FIRST.match(text) or isinstance(reference, int)
    return reference_choices(reference, options) if is_choice else None


def _of_a_kind(row: Row, reference: str) -> Finding | None:
    """The finding, unless the reference is free text."""
    answer = row.final[0]
    if is_query(reference):
        return _query(row, reference)
    if is_literal(reference) or is_code(reference):
        return compare_literal(row, reference)
    if opening := expected_yes(row, reference):
        return compare_yes_no(row, *opening)
    if _has_several_sentences(reference):
        return None
    expected = expected_quantities(reference, row.languages.theirs)
    if expected is None and is_formula(reference):
        return compare_formulas(row, reference)
    if expected is None:  # The reference may put a formula into words: "less than zero".
        is_symbolic = is_bare_formula(answer) and is_prose(reference)
        return compare_formulas(row, reference) if is_symbolic else None
    if len(expected.quantities) > 1 and is_formula(reference):
        finding = compare_formulas(row, reference)
        if finding.rule.passes or not (expected.has_measures or is_prose(answer)):
            return finding
    finding = compare_quantities(row, expected)
    is_unread = finding.rule in (Rule.OTHER_NUMBER, Rule.OTHER_QUANTITY, Rule.NO_QUANTITY)
    if is_unread and not expected.quantities[0].unit and is_formula(answer):
        as_formula = compare_formulas(row, reference)  # Such as 2^3 - 1 for 7.
        return as_formula if as_formula.rule is Rule.SAME_FORMULA else finding
    return finding


def _has_several_sentences(reference: str) -> bool:
    """Then it is facts, whatever numbers it has."""
    sentences = _SENTENCE_END.split(reference)
    return len(sentences) > 1 and sum(map(is_prose, sentences)) > 1


def _query(row: Row, reference: str) -> Finding:
    from refevals.kinds.query.comparison import compare_reply  # It loads sqlglot.

    verdict = compare_reply(row.written, reference)
    rules = {True: Rule.SAME_ROWS, False: Rule.OTHER_ROWS, None: Rule.HARD_QUERY}
    rule = Rule.SAME_QUERY if verdict.alike else rules[verdict.same]
    ours, note = verdict.query or row.reply, None if verdict.same else verdict.reason
    return Finding(rule, ours, reference, verdict.span, row.written, note=note)
