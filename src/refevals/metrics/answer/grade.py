"""Telling what kind of answer each reference is, and so which rules compare the reply with it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from refevals._errors import require
from refevals.kinds.choice.letters import reference_choices, reply_choices
from refevals.kinds.choice.option_lists import Options
from refevals.metrics.answer.expected import expected_quantities
from refevals.metrics.answer.formula import compare_formulas, is_bare_formula, is_formula, is_prose
from refevals.metrics.answer.numeric import compare_quantities
from refevals.metrics.answer.rules import Finding, Rule
from refevals.metrics.answer.wording import compare_wording
from refevals.metrics.answer.yes_no import compare_yes_no, expected_yes
from refevals.reading.markers import marked_answer
from refevals.text.wording import stance
from refevals.text.wording.terms import Wording, fold

# A reference that is letters alone: "B", "(b)", "A, C" or "ABD".
_LETTERS = re.compile(r"\W*(?:[Oo]ption |选项)?(?:[a-z]|[A-Z](?:(?:\W{0,3}| and )[A-Z]){0,9})\W*")
# A reference that opens with its letter: "B. Paris".
_LETTER_FIRST = re.compile(r"\s*\(?[A-Z][.。:)、 ]")
_SHORTEST_ECHO = 10
_LONGEST_REFERENCE = 10_000
_TOO_LONG = (
    f"answer_match is for short answers, and this reference has over {_LONGEST_REFERENCE:,} "
    "characters. Give only the answer, or use a metric for long texts, such as rouge_l."
)


def grade(reply: str, references: Sequence[Any], question: str, options: Options) -> Finding:
    """The finding for the reference that suits the reply best."""
    return max(_findings(reply, references, question, options), key=_merit)


def _findings(
    reply: str, references: Sequence[Any], question: str, options: Options
) -> Iterator[Finding]:
    marked = marked_answer(reply)
    answer, asked = marked or reply, Wording(question)
    free_texts = []
    for reference in references:
        text = marked_answer(str(reference)) or str(reference)
        require(len(text) <= _LONGEST_REFERENCE, _TOO_LONG)
        if finding := _choice(reply, reference, options):
            yield finding
        elif answer.strip() == text.strip():
            yield Finding(Rule.SAME_WORDS, answer, text)
            return
        elif finding := _of_a_kind(reply, marked, text, asked):
            yield finding
        else:
            free_texts.append(text)
    if free_texts:
        yield compare_wording(_without_echo(answer, question), free_texts, asked)


def _merit(finding: Finding) -> float:
    """It does not use the weights, so that the fit can learn them from the findings."""
    if finding.rule is Rule.WORDING and finding.features:
        return 0.01 + 0.8 * finding.features.recall
    return finding.rule.prior


def _choice(reply: str, reference: Any, options: Options) -> Finding | None:
    expected = _expected_letters(reference, options)
    if not expected:
        return None
    said, theirs = reply_choices(reply, options), ", ".join(sorted(expected))
    if said.chosen:
        rule = Rule.SAME_CHOICE if said.chosen == expected else Rule.OTHER_CHOICE
        return Finding(rule, ", ".join(sorted(said.chosen)), theirs)
    if said.hedged:
        return Finding(Rule.SEVERAL_CHOICES, " or ".join(sorted(said.hedged)), theirs)
    if not options and not said.rejected:
        return None  # The letter may be that of a vitamin or a language.
    is_refusal = not reply.strip() or stance.refuses(fold(reply))
    return Finding(Rule.REFUSAL if is_refusal else Rule.NO_CHOICE, reply, theirs)


def _expected_letters(reference: Any, options: Options) -> frozenset[str] | None:
    text = str(reference).strip()
    if _LETTERS.fullmatch(text):
        letters = re.findall(r"[A-Z]", text.removeprefix("Option"))
        could_be_options = letters and letters == sorted(letters) and letters[-1] <= "J"
        return reference_choices(text, options) if options or could_be_options else None
    if not options:
        return None
    # Lettered lines may also be the parts of a question, whose answer "1" is no index.
    is_an_index = len(options) > 2 and text.isdecimal()
    is_a_text = any(
        Wording(text).terms[:20] == Wording(each).terms[:20] for each in options.values()
    )
    is_choice = is_an_index or is_a_text or _LETTER_FIRST.match(text) or isinstance(reference, int)
    return reference_choices(reference, options) if is_choice else None


def _of_a_kind(reply: str, marked: str | None, reference: str, question: Wording) -> Finding | None:
    """The finding, if the reference is a yes or a no, a quantity or a formula."""
    answer = marked or reply
    if (says_yes := expected_yes(reference, question)) is not None:
        return compare_yes_no(_without_echo(answer, question.written), says_yes, question)
    expected = expected_quantities(reference)
    if expected is None and is_formula(reference):
        return compare_formulas(reply, answer, reference)
    if expected is None:  # The reference may put a formula into words: "less than zero".
        is_symbolic = is_prose(reference) and is_bare_formula(answer)
        return compare_formulas(reply, answer, reference) if is_symbolic else None
    if len(expected.quantities) > 1 and is_formula(reference):
        finding = compare_formulas(reply, answer, reference)
        if finding.rule.passes or not (expected.has_measures or is_prose(answer)):
            return finding
    finding = compare_quantities(reply, marked, expected, question)
    is_unread = finding.rule in (Rule.OTHER_QUANTITY, Rule.NO_QUANTITY)
    if is_unread and not expected.quantities[0].unit and is_formula(answer):
        as_formula = compare_formulas(reply, answer, reference)  # Such as 2^3 - 1 for 7.
        return as_formula if as_formula.rule is Rule.SAME_FORMULA else finding
    return finding


def _without_echo(reply: str, question: str) -> str:
    """A reply that repeats "Oslo or Bergen?" has not said Oslo by that."""
    is_echo = len(question) > _SHORTEST_ECHO and question.rstrip()[-1:] in "?？.。"
    return reply.replace(question, "", 1) if is_echo else reply
