"""A long answer, scored fact by fact."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from refevals._errors import require
from refevals.data.case import Case, Pair
from refevals.data.replies import FactsReading
from refevals.kinds.facts.comparison import Comparison
from refevals.kinds.facts.statements import Statement
from refevals.kinds.facts.support import Support, Verdict
from refevals.metrics.second_opinion import Doubt, Draft, SecondOpinionMetric
from refevals.scoring.explain import quote
from refevals.scoring.formulas import FactsFormula, Formula
from refevals.scoring.metric import Measurement

_FACTS_QUOTED = 5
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


class _Fact(Doubt):
    def __init__(self, fact: Statement, found: Support, text: str) -> None:
        self.fact, self.found, self.text, self.verdict = fact, found, text, found.verdict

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
        self.comparison, self.explain = comparison, metric.explain
        self.facts = [
            _Fact(fact, found, comparison.reference.quoted(fact.span))
            for fact, found in comparison.facts.items()
        ]
        self.doubts = doubtful = [each for each in self.facts if each.found.is_doubtful]
        for each in doubtful:
            claim = self._claim(each, pair) if metric.model else None
            Doubt.__init__(each, pair.case._replace(reference_outputs=each.text), claim)

    def _claim(self, each: _Fact, pair: Pair[str]) -> Pair[str]:
        premise = self.comparison.evidence(each.found)
        is_short = each.fact.wording.size < _SHORTEST_CLAIM
        return Pair(premise, [each.text], pair.case if is_short else Case(premise, each.text))

    def measurement(self) -> Measurement:
        reply, verdicts = self.comparison.reply, {each.fact: each.verdict for each in self.facts}
        supported, extra = self.comparison.statements(verdicts)
        counts = Counter(verdicts.values())
        is_empty = not (self.facts or extra)
        facts = [
            {
                "text": each.text,
                "verdict": each.verdict.value,
                "span": said and list(reply.place(said.span)),
                "doubtful": each.found.is_doubtful,
            }
            for each in self.facts
            for said in [self.comparison.deciding(each.found, each.verdict)]
        ]
        details = {"facts": facts, "extra": [list(reply.place(each.span)) for each in extra]}
        return Measurement(
            (is_empty, *(counts[each] for each in Verdict), len(extra), len(supported)),
            self._comment(extra),
            details=self.details_of_doubt() | details,
        )

    def _comment(self, extra: list[Statement]) -> str | None:
        def quoted(said: Statement) -> str:
            return quote(self.comparison.reply.quoted(said.span))

        groups: dict[str, list[str]] = {"Contradicted": [], "Missing": []}
        for each in self.facts:
            said = self.comparison.deciding(each.found, each.verdict)
            if each.verdict is Verdict.CONTRADICTED and said:
                groups["Contradicted"].append(f"{quote(each.text)} by {quoted(said)}")
            elif each.verdict is Verdict.MISSING:
                groups["Missing"].append(quote(each.text))
        if self.explain:
            groups["Stated"] = [quote(f.text) for f in self.facts if f.verdict is Verdict.STATED]
            groups["Extra"] = list(map(quoted, extra))
            groups["Doubtful"] = [quote(f.text) for f in self.facts if f.found.is_doubtful]
        return " ".join(_listed(*group) for group in groups.items() if group[1]) or None


def _listed(heading: str, quotes: list[str]) -> str:
    rest = len(quotes) - _FACTS_QUOTED
    ending = f" and {rest:,} more" if rest > 0 else ""
    return f"{heading}: {'; '.join(quotes[:_FACTS_QUOTED])}{ending}."
