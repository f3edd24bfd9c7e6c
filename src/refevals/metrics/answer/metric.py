"""Whether an answer is right: by rules, then by a model and a judge where the rules are unsure."""

import asyncio
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from refevals._errors import InputError, require
from refevals.data.case import Pair
from refevals.data.choice_options import listed_options, options_of
from refevals.metrics.answer.grade import grade
from refevals.metrics.answer.model_reading import infer
from refevals.metrics.answer.rules import Finding, Rule
from refevals.metrics.answer.weights import shipped_weights
from refevals.metrics.entailment import Entailment
from refevals.scoring.explain import quote
from refevals.scoring.judge import Judge
from refevals.scoring.member import Result
from refevals.scoring.metric import Measurement, Metric, Outcomes, only
from refevals.scoring.options import SIGNED_IF_SET
from refevals.text.markdown import without_citations, without_markdown
from refevals.text.normalize import as_typed

DOUBT = 0.25, 0.8
_LONGEST_NAME_IN_BYTES = 100
_END = 10_000
_LONGEST_SHOWN = 200
_JUDGED_AT_ONCE = 8


def is_doubtful(finding: Finding, probability: float) -> bool:
    """A short reply that shares no word with the reference may still be another name for it."""
    low, high = DOUBT
    if probability <= low and finding.rule is Rule.WORDING:
        return len(finding.ours.encode(errors="replace")) <= _LONGEST_NAME_IN_BYTES
    return low < probability < high


def finding_of(pair: Pair[str]) -> Finding:
    texts = list(map(as_typed, pair.references))
    references = texts if pair.reference_value is None else [pair.reference_value]
    reply = without_markdown(without_citations(_read(pair.output), texts))
    question, inputs = pair.question, pair.case.inputs
    options = listed_options(inputs) or options_of(inputs if question is None else question)
    return grade(reply, references, _read(question or ""), options)


def _read(text: str) -> str:
    """An answer stands at the start or at the end. Leaving out the middle bounds the time."""
    return as_typed(text if len(text) <= 2 * _END else f"{text[:_END]}\n{text[-_END:]}")


@dataclass
class _Row:
    pair: Pair[str]
    finding: Finding
    probability: float
    is_doubtful: bool
    asked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: Exception | None = None

    @property
    def is_open(self) -> bool:
        if self.asked:
            return self.error is None and DOUBT[0] < self.probability < DOUBT[1]
        return self.error is None and self.is_doubtful


@dataclass(frozen=True, kw_only=True)
class AnswerMatch(Metric):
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

    model: str | None = field(default=None, metadata=SIGNED_IF_SET)
    judge: Callable[..., Any] | None = field(default=None, metadata=SIGNED_IF_SET)
    threshold: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.threshold <= 1, "threshold is a probability: above 0, and at most 1.")
        require(self.model != "", "model must not be empty. Leave it out to use no model.")
        require(
            self._judge is None or self._judge.takes_values,
            "judge must take `outputs` and `reference_outputs`, as OpenEvals' evaluators do.",
        )

    @property
    def is_quick(self) -> bool:  # type: ignore[override]
        return self.model is None and self.judge is None

    @property
    def chunk_rows(self) -> int:  # type: ignore[override]
        return 1_024 if self.is_quick else 64

    @cached_property
    def _judge(self) -> Judge | None:
        return None if self.judge is None else Judge("judge", self.judge)

    @cached_property
    def _entailment(self) -> Entailment | None:
        return None if self.model is None else Entailment(model=self.model)

    def settings(self) -> dict[str, Any]:
        settings = super().settings() | {"weights": shipped_weights().version}
        if self._entailment:
            settings["revision"] = self._entailment.settings()["revision"]
        return settings

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        return Measurement((False, 0.0))

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        return only(self.measure_pairs([pair]))

    def measure_pairs(self, pairs: Sequence[Pair[str]]) -> Outcomes:
        if self._judge and self._judge.is_async:
            measuring = self.ameasure_pairs(pairs)
            return asyncio.run_coroutine_threadsafe(measuring, _lasting_loop(os.getpid())).result()
        rows = self._without_the_judge(pairs)
        for row in rows:
            if self._judge and row.is_open:
                try:
                    _take_verdict(row, self._judge.ask(row.pair.case))
                except Exception as error:  # A judge can raise anything.
                    row.error = error
        return [row.error or self._measurement(row) for row in rows]

    async def ameasure_pairs(self, pairs: Sequence[Pair[str]]) -> Outcomes:
        rows = await asyncio.to_thread(self._without_the_judge, pairs)
        limit = asyncio.Semaphore(_JUDGED_AT_ONCE)

        async def ask(judge: Judge, row: _Row) -> None:
            try:
                async with limit:
                    _take_verdict(row, await judge.aask(row.pair.case))
            except Exception as error:
                row.error = error

        if self._judge:
            await asyncio.gather(*(ask(self._judge, row) for row in rows if row.is_open))
        return [row.error or self._measurement(row) for row in rows]

    def _without_the_judge(self, pairs: Sequence[Pair[str]]) -> list[_Row]:
        weights, rows = shipped_weights(), []
        for pair in pairs:
            try:
                finding = finding_of(pair)
            except InputError as error:
                rows.append(_Row(pair, Finding(Rule.REFUSAL, "", ""), 0, False, error=error))
                continue
            probability = weights.probability(finding)
            rows.append(_Row(pair, finding, probability, is_doubtful(finding, probability)))
        if self._entailment:
            read = [row for row in rows if row.is_open and row.finding.features]
            claims = [(row.pair, row.finding, row.probability) for row in read]
            for row, inference in zip(read, infer(self._entailment, claims), strict=True):
                if isinstance(inference, Exception):
                    row.error = inference
                else:
                    row.probability = weights.with_model(inference)
                    row.asked.append("model")
                    row.notes.append("The rules were unsure, so the model read it.")
        return rows

    def _measurement(self, row: _Row) -> Measurement:
        finding, notes = row.finding, row.notes
        if len(row.pair.output) > 2 * _END:
            notes = [f"Only the reply's first and last {_END:,} characters were read.", *notes]
        if self.explain:
            compared = f"Compared {quote(finding.ours)} with {quote(finding.theirs)}."
            chance = f"The probability that it is right is {row.probability:.0%}."
            notes = [compared, f"{finding.rule.sentence}.", *notes, chance]
        elif finding.rule.is_unusual:
            notes = [f"{finding.rule.sentence}.", *notes]
        is_a_part = finding.ours.strip() != row.pair.output.strip()
        return Measurement(
            (row.probability >= self.threshold, row.probability),
            " ".join(notes) or None,
            finding.ours if len(finding.ours) <= _LONGEST_SHOWN and is_a_part else None,
            self._details(row) or None,
        )

    def _details(self, row: _Row) -> dict[str, Any]:
        details: dict[str, Any] = {"doubtful": True} if row.is_doubtful else {}
        if row.asked:
            details["asked"] = row.asked
        references = row.pair.references
        if len(references) > 1 and not self.is_quick:  # A page cannot ask again which was best.
            texts = enumerate(map(as_typed, references))
            holders = (at for at, each in texts if row.finding.theirs in each)
            details["reference"] = next(holders, 0)
        return details


def _take_verdict(row: _Row, verdict: Result) -> None:
    require(
        0 <= verdict.score <= 1,
        f"The judge must give True, False or a number from 0 to 1, but gave {verdict.score}.",
    )
    row.probability = float(verdict.score)
    row.asked.append("judge")
    row.notes.append(f"The judge decided this doubtful row. {verdict.comment or ''}".strip())


@cache
def _lasting_loop(process: int) -> asyncio.AbstractEventLoop:
    """Where sync code awaits a judge. An async client works only in the loop that first used it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="refevals judge", daemon=True).start()
    return loop
