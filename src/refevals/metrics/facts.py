"""A long answer, scored fact by fact."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from refevals._errors import require
from refevals.data.case import Case, Pair
from refevals.data.replies import FactsReading
from refevals.kinds.facts.comparison import Comparison, Fact
from refevals.kinds.facts.statements import Statement
from refevals.kinds.facts.support import Support, Verdict
from refevals.metrics.second_opinion import Doubt, Draft, SecondOpinionMetric
from refevals.scoring.explain import listing, quote
from refevals.scoring.formulas import FactsFormula, Formula
from refevals.scoring.metric import Measurement

# A fact of fewer terms, such as "Oslo", means little without the question.
_SHORTEST_CLAIM = 2
_ONLY_CALLS = "The reference has only tool calls, and so no facts. Use tool_call_match."


@dataclass(frozen=True, kw_only=True)
class FactF1(SecondOpinionMetric):
    """F1 of the reference's facts that the reply states, and of its statements that are supported.

    The reference is a text, or a list of facts. The metadata has precision, recall, and how many
    facts are stated, missing and contradicted, and how many statements are extra.

    Options:
        model: The hub name or folder of a model for natural language inference, which reads the
            facts that words cannot settle. Needs the extra [local].
        judge: An OpenEvals judge, sync or async, which decides the facts that are still doubtful.
            It gets one fact as `reference_outputs`.
        measure: Which of "f1", "precision" and "recall" is the score.
    """

    name = "fact_f1"
    reads = FactsReading

    measure: Literal["f1", "precision", "recall"] = "f1"

    @cached_property
    def formula(self) -> Formula:
        return FactsFormula(measure=self.measure)

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        measurement = self.draft(pair).measurement()
        return measurement._replace(statistics=(0, *measurement.statistics[1:]), comment=None)

    def draft(self, pair: Pair[str]) -> Draft:
        require(not pair.calls or pair.references[0], _ONLY_CALLS)
        listed = pair.reference_value if isinstance(pair.reference_value, list) else None
        comparison = Comparison(pair.output, listed or pair.references[0], pair.question or "")
        return _Row(comparison, pair, self)


class _Finding(Doubt):
    """What is known of one fact. A model or a judge may change its verdict."""

    def __init__(self, fact: Fact, found: Support, case: Case, claim: Pair[str] | None) -> None:
        super().__init__(case._replace(reference_outputs=fact.text), claim)
        self.fact, self.found, self.verdict = fact, found, found.verdict

    @property
    def said(self) -> Statement | None:
        """The statement that decided it."""
        return None if self.verdict is Verdict.MISSING else self.found.said

    def take_inference(self, entailment: float, contradiction: float) -> bool:
        self.verdict, is_sure = self.found.with_inference(entailment, contradiction)
        return is_sure

    def take_verdict(self, score: float, comment: str | None) -> None:
        if score >= 0.5:
            self.verdict = Verdict.STATED
        elif self.verdict is Verdict.STATED:
            self.verdict = Verdict.MISSING


class _Row(Draft):
    def __init__(self, comparison: Comparison, pair: Pair[str], metric: FactF1) -> None:
        self.comparison, self.explain, self.findings = comparison, metric.explain, []
        for fact, found in comparison.facts:
            claim = self._claim(fact, found, pair) if metric.model and found.is_doubtful else None
            self.findings.append(_Finding(fact, found, pair.case, claim))
        self.doubts = [each for each in self.findings if each.found.is_doubtful]

    def _claim(self, fact: Fact, found: Support, pair: Pair[str]) -> Pair[str]:
        evidence = self.comparison.evidence(fact, found)
        needs_the_question = sum(each.wording.size for each in fact.clauses) < _SHORTEST_CLAIM
        return Pair(evidence, [fact.text], pair.case if needs_the_question else Case(None, None))

    def measurement(self) -> Measurement:
        verdicts = {each.fact: each.verdict for each in self.findings}
        supported, extra = self.comparison.statements(verdicts)
        counts = Counter(verdicts.values())
        facts = [
            {
                "text": each.fact.text,
                "verdict": each.verdict.value,
                "span": each.said and self._place(each.said),
                "doubtful": each.found.is_doubtful,
            }
            for each in self.findings
        ]
        return Measurement(
            (not (facts or extra), *(counts[each] for each in Verdict), len(extra), supported),
            self._comment(extra),
            details=self.details_of_doubt() | {"facts": facts, "extra": [*map(self._place, extra)]},
        )

    def _place(self, said: Statement) -> list[int]:
        return list(self.comparison.reply.place(said.span))

    def _quoted(self, said: Statement) -> str:
        return quote(self.comparison.reply.quoted(said.span))

    def _comment(self, extra: list[Statement]) -> str | None:
        quotes: dict[Verdict, list[str]] = {verdict: [] for verdict in reversed(Verdict)}
        for each in self.findings:
            against = each.verdict is Verdict.CONTRADICTED and each.said
            ending = f" by {self._quoted(against)}" if against else ""
            quotes[each.verdict].append(quote(each.fact.text) + ending)
        groups = {verdict.value.title(): listed for verdict, listed in quotes.items()}
        if self.explain:
            groups["Extra"] = list(map(self._quoted, extra))
            groups["In doubt"] = [quote(f.fact.text) for f in self.findings if f.found.is_doubtful]
        else:
            del groups["Stated"]
        notes = (f"{heading}: {listing(listed)}." for heading, listed in groups.items() if listed)
        return " ".join(notes) or None
