"""Free text: the reference that a reply is closest to, and whether any rule objects."""

import re
from collections.abc import Iterator, Sequence

from refevals.metrics.answer.objections import objection
from refevals.metrics.answer.rules import Finding, Rule
from refevals.metrics.answer.shared_words import Overlap
from refevals.text.wording import stance
from refevals.text.wording.terms import Wording

# A remark at the end of a reference, as in "Mercury (planet)", but not in "iron (III)" or "O(n)".
_REMARK = re.compile(
    r"(?<=\S)(?!(?<=\b[A-Za-zΘΩ])\() ?[(（](?![IVX\d]{1,3}[)）])([^()（）]+)[)）][.。]?\s*\Z"
)
# A remark that is another name: "(CPI)" or "(Cu)".
_ABBREVIATION = re.compile(r"[A-Z][a-z]?|[A-Z][A-Za-z\d]*[A-Z\d]")
# What parts the alternatives in "cobalt or nickel" and "散射/瑞利散射", but not in "km/h".
_ALTERNATIVE = re.compile(r" or |或者?|(?<=[\u4e00-\u9fff])/")
# The name that opens a sentence: "Jupiter" in "Jupiter is larger than Saturn".
_SUBJECT = re.compile(
    r"(?!(?:The|An?|It|He|She|This|That|There) )"
    r"(?:[A-Z]\w+ ){1,3}(?=(?:will|is|was|has|won|\w{3,}ed) [a-z])"
)
_ASKS_WHO = re.compile(r"\bwho\b|\bwhich\b.{0,200} or ")
_LONGEST_ALTERNATIVES = 30


def compare_wording(reply: str, references: Sequence[str], question: Wording) -> Finding:
    ours = Wording(reply)
    forms = dict.fromkeys(form for reference in references for form in _forms(reference, question))
    theirs = list(map(Wording, forms))
    # With many aliases, those that the reply has whole spare the work on the rest.
    likely = [
        each
        for each in theirs
        if each.text.isascii() and each.has_content and each.vocabulary <= ours.vocabulary
    ]
    best = max((Overlap(ours, each, question) for each in likely or theirs), key=_closeness)
    rule = objection(best, theirs)
    if rule is None:
        rule = Rule.SAME_WORDS if best.recall == 1 == best.precision else Rule.WORDING
    return Finding(rule, reply, best.reference.written, best.features())


def _closeness(overlap: Overlap) -> tuple[float, float]:
    """Of references that the reply has whole, the longest says most. Of others, the shortest."""
    return overlap.recall, overlap.size if overlap.recall == 1 else -overlap.size


def _forms(reference: str, question: Wording) -> Iterator[str]:
    """The reference, and each shorter answer that it allows."""
    if (subject := _SUBJECT.match(reference)) and _ASKS_WHO.search(question.text):
        yield subject[0]
        return
    yield reference
    if remark := _REMARK.search(reference):
        reference = reference[: remark.start()]
        yield reference
        if _ABBREVIATION.fullmatch(remark[1]):
            yield remark[1]
    if len(reference) <= _LONGEST_ALTERNATIVES and not stance.has_negation(reference):
        yield from filter(str.strip, _ALTERNATIVE.split(reference))
