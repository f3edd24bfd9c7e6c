"""What leaves a row in doubt although no rule fails it: differences that words cannot weigh."""

import re

from refevals.kinds.literal import literals_in
from refevals.kinds.phrase.overlap import Overlap
from refevals.kinds.phrase.terms import NOT, is_character
from refevals.kinds.phrase.wording import Wording
from refevals.metrics.answer.objections import (
    LIKELY_MENTION,
    is_a_name,
    is_a_sentence,
    is_identifier,
)
from refevals.metrics.answer.row import Row
from refevals.reading.roles import symbols
from refevals.text.phrases import has

_TURNS = symbols("NOT NOT_BEFORE WRONG SUPPOSES")
# The > of "a > b", and the minus of "a - b" but not the hyphen of "well-known".
_OPERATOR = re.compile(r"[<>=≠≤≥+*^%&|]|(?<= )[-/](?= )")
# A new word inside the name, or three around it. After a single word, one is enough: "Oslo Fjord".
_LONGER_NAME = re.compile("xn+x|n.*n.*n")
_LONGER_THAN_ONE_WORD = re.compile("xn|n.*n.*n")


def difference(overlap: Overlap, references: list[Wording], row: Row) -> str | None:
    """What the two texts differ in, where that is more than shared words can weigh."""
    reply, reference = overlap.reply, overlap.reference
    lacking = {reference.terms[at] for at in overlap.missing} - row.question.vocabulary
    names = reference.vocabulary if is_a_name(reference) else reference.names
    if not lacking.isdisjoint(names - reference.known.kinds):
        return "The texts differ in a name."
    literals = literals_in(reference.text)
    if any(map(is_identifier, lacking)) or any(each not in reply.text for each in literals):
        return "The texts differ in a number or an identifier."
    if any(sign not in reply.text for sign in _OPERATOR.findall(reference.text)):
        return "The texts differ in an operator."
    if NOT in lacking or not reply.vocabulary.isdisjoint(map(reply.known.opposite.get, lacking)):
        return "One text may say the opposite of the other."
    if _may_swap_roles(overlap):
        return "The texts may differ in who does what."
    if _adds_a_claim(overlap):
        return "The reply has a denial, a name or a number that the reference lacks."
    if overlap.recall == 1:
        return _of_a_whole_mention(overlap, references)
    is_partly_there = overlap.recall > LIKELY_MENTION and overlap.is_short
    if is_partly_there and lacking and overlap.precision < 1:
        return "The reply lacks a word of a short reference, and has others."
    return None


def _of_a_whole_mention(overlap: Overlap, references: list[Wording]) -> str | None:
    if not overlap.has_telling_words and overlap.reply.vocabulary != overlap.reference.vocabulary:
        return "The question has all the words of the reference."
    if overlap.is_short and _is_in_other_words(overlap, references):
        return "The reply has the reference inside a longer name, or among other names."
    return None


def _may_swap_roles(overlap: Overlap) -> bool:
    reply, reference = overlap.reply, overlap.reference
    has_a_subject = not is_a_name(reference) and (reference.names or is_a_sentence(reference))
    if has_a_subject and overlap.recall == 1 and _differ_in_voice(reply, reference):
        return True
    order_matters = has_a_subject or _OPERATOR.search(reference.text)
    return bool(order_matters) and _is_reordered(reply, reference)


def _adds_a_claim(overlap: Overlap) -> bool:
    """Beside a statement, whose sense one more word can change."""
    reply, reference, asked = overlap.reply, overlap.reference, overlap.question.vocabulary
    is_a_statement = is_a_sentence(reference) or len(reference.vocabulary & asked) > 1
    if overlap.recall < LIKELY_MENTION or not is_a_statement:
        return False
    known = reference.vocabulary | asked
    added = set("".join(reply.roles)) - set("".join(reference.roles))
    has_a_number = any(map(is_identifier, reply.vocabulary - known))
    return has_a_number or not _TURNS.isdisjoint(added) or not reply.names <= known


def _differ_in_voice(reply: Wording, reference: Wording) -> bool:
    """As "A bought B" and "A was bought by B" do, although their words are in one order."""
    doer = reply.lexicon.words.doer
    return has(doer, reply.text) != has(doer, reference.text)


def _is_reordered(reply: Wording, reference: Wording) -> bool:
    """Whether the words that they share cannot be read off the reply in the reference's order."""
    ours = iter(reply.terms)
    return not all(term in ours for term in reference.terms if term in reply.vocabulary)


def _is_in_other_words(overlap: Overlap, references: list[Wording]) -> bool:
    """As "John Quincy Adams" has "John Adams", and 東京都 has 京都."""
    reply, wanted = overlap.reply, overlap.reference.vocabulary
    known = overlap.question.vocabulary.union(
        reply.known.kinds, *(r.vocabulary for r in references)
    )

    def letter(term: str) -> str:
        is_a_part_of_a_name = is_character(term) or (len(term) > 1 and term in reply.capitalised)
        return "x" if term in wanted else "n" if is_a_part_of_a_name and term not in known else " "

    # Each name of the reply, with x for a word of the reference and n for a new one.
    names = [each for each in "".join(map(letter, reply.terms)).split() if "x" in each]
    if any(map(is_character, wanted)):
        whole = [each for each in names if each.count("x") >= len(wanted)]
        return bool(whole) and all(each.count("n") == 1 for each in whole)
    longer = _LONGER_NAME if len(wanted) > 1 else _LONGER_THAN_ONE_WORD
    return bool(names) and all(map(longer.search, names))
