"""Whether an answer is right: by rules, then by a model and a judge where the rules are unsure."""

from dataclasses import dataclass, replace
from typing import Any

from refevals._errors import require
from refevals.data.case import Pair
from refevals.data.choice_options import listed_options, options_of
from refevals.data.replies import ReplyReading
from refevals.metrics.answer.grade import grade
from refevals.metrics.answer.row import END, Row
from refevals.metrics.answer.rules import Finding, Rule
from refevals.metrics.answer.weights import Inference, log_odds, shipped_weights
from refevals.metrics.calls import about_wrong_calls
from refevals.metrics.second_opinion import Doubt, Draft, SecondOpinionMetric
from refevals.reading.clean import traced
from refevals.scoring.explain import quote
from refevals.scoring.metric import Measurement
from refevals.text.normalize import as_typed

_LONGEST_SHOWN = 200


def finding_of(pair: Pair[str]) -> Finding:
    if pair.calls and (fault := about_wrong_calls(*pair.calls)):
        return Finding(Rule.OTHER_CALLS, pair.output, pair.references[0], note=fault)
    if pair.calls and not any(pair.references):
        return Finding(Rule.SAME_CALLS, pair.output, "")
    texts = list(map(as_typed, pair.references))
    question, inputs = pair.question, pair.case.inputs
    options = listed_options(inputs) or options_of(inputs if question is None else question)
    row = Row(pair.output, texts, question or "", options)
    return grade(row, texts if pair.reference_value is None else [pair.reference_value])


@dataclass(frozen=True, kw_only=True)
class AnswerMatch(SecondOpinionMetric):
    """Whether the answer is right, be it a name, a number, a date, a choice or a formula.

    How likely it is to be right is `probability` in the metadata. Pass the question as `inputs`:
    it tells what is asked for, and its words count for little in a reply.

    Options:
        model: The hub name or folder of a model for natural language inference, which reads the
            doubtful rows of free text. Needs the extra [local].
        judge: An OpenEvals judge, sync or async, which decides the rows that are still doubtful.
        threshold: The probability from which an answer passes.
    """

    name = "answer_match"
    best, worst = True, False
    parts = ("probability",)
    reads = ReplyReading

    threshold: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.threshold <= 1, "threshold is a probability: above 0, and at most 1.")

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"weights": shipped_weights().version}

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        return Measurement((False, 0.0))

    def draft(self, pair: Pair[str]) -> Draft:
        return _Answer(self, pair, finding_of(pair))


class _Answer(Draft, Doubt):
    """A row has one answer, so it is its own only doubt."""

    def __init__(self, metric: AnswerMatch, pair: Pair[str], finding: Finding) -> None:
        self.metric, self.pair, self.finding = metric, pair, finding
        self.probability = shipped_weights().probability(finding)
        self.notes = [finding.note] if finding.note else []
        if shipped_weights().is_doubtful(finding, self.probability):
            Doubt.__init__(self, pair.case, claim_of(pair, finding) if metric.model else None)
            self.doubts = [self]

    def take_inference(self, entailment: float, contradiction: float) -> bool:
        weights = shipped_weights()
        read = weights.with_model(Inference(log_odds(self.probability), entailment, contradiction))
        # A model easily overlooks one other number or name, which is what the rules found.
        is_contradicted = self.finding.rule is Rule.CONTRADICTED
        self.probability = min(read, self.probability) if is_contradicted else read
        self.notes.append("The rules were unsure, so the model read it.")
        return not weights.is_doubtful(self.finding, self.probability)

    def take_verdict(self, score: float, comment: str | None) -> None:
        self.probability = score
        self.notes.append(f"The judge decided this doubtful row. {comment or ''}".strip())

    def measurement(self) -> Measurement:
        finding, notes, output = self.finding, self.notes, self.pair.output
        if len(output) > 2 * END:
            notes = [f"Only the reply's first and last {END:,} characters were read.", *notes]
        if self.metric.explain:
            compared = f"Compared {quote(finding.ours)} with {quote(finding.theirs)}."
            chance = f"The probability that it is right is {self.probability:.0%}."
            notes = [compared, f"{finding.rule.sentence}.", *notes, finding.doubt or "", chance]
        elif finding.rule.is_unusual:
            notes = [f"{finding.rule.sentence}.", *notes]
        is_a_part = finding.ours.strip() != output.strip()
        return Measurement(
            (self.probability >= self.metric.threshold, self.probability),
            " ".join(filter(None, notes)) or None,
            finding.ours if len(finding.ours) <= _LONGEST_SHOWN and is_a_part else None,
            self.details_of_doubt() or None,
            traced(finding.span, finding.read, output),
            finding.reference,
        )


def claim_of(pair: Pair[str], finding: Finding) -> Pair[str] | None:
    """What a model is to read of a row of free text."""
    return replace(pair, output=finding.ours) if finding.features else None
