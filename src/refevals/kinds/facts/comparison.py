"""A reply beside a reference: the verdict on each fact, and the statements that are extra."""

from collections.abc import Mapping
from itertools import islice

from refevals._errors import require
from refevals.kinds.facts.statements import Statement, sentences_of
from refevals.kinds.facts.support import Passage, Support, Verdict, support
from refevals.kinds.facts.written import Written
from refevals.kinds.quantity.answer import row_languages

MOST_FACTS = 1_000
_TOO_MANY = f"The reference has over {MOST_FACTS:,} facts. Split it, and score each part as a row."


class Comparison:
    def __init__(self, reply: str, reference: str | list[str], question: str) -> None:
        is_a_list = isinstance(reference, list)
        parts = reference if isinstance(reference, list) else reference.split("\n")
        require(sum(map(bool, parts)) <= MOST_FACTS, _TOO_MANY)
        self.reply, self.reference = Written(reply.split("\n")), Written(parts)
        languages = row_languages(self.reply.plain, self.reference.plain, question)
        lexicon = languages.ours
        spans = self.reference.parts() if is_a_list else sentences_of(self.reference.plain, lexicon)
        spans = list(islice(spans, MOST_FACTS + 1))
        require(len(spans) <= MOST_FACTS, _TOO_MANY)
        self._theirs = Passage(self.reference.plain, lexicon, languages.theirs, spans)
        self._ours = Passage(self.reply.plain, lexicon, lexicon)
        self.facts = {f: support(f, self._theirs, self._ours) for f in self._theirs.claims()}

    def evidence(self, found: Support) -> str:
        return " ".join(self.reply.quoted(self._ours.spans[at]) for at in sorted(found.sentences))

    def deciding(self, found: Support, verdict: Verdict) -> Statement | None:
        return None if verdict is Verdict.MISSING else found.said

    def statements(
        self, verdicts: Mapping[Statement, Verdict]
    ) -> tuple[list[Statement], list[Statement]]:
        supported, extra = [], []
        for each in self._ours.claims():
            found = support(each, self._ours, self._theirs)
            (supported if found.verdict is Verdict.STATED else extra).append(each)
        return supported, extra
