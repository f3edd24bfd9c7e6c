"""The base of metrics that read by rules, and where those are unsure ask a model, then a judge."""

import asyncio
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from refevals._errors import InputError, require
from refevals.data.case import Case, Pair
from refevals.metrics.entailment import Entailment
from refevals.scoring.judge import Judge
from refevals.scoring.member import Result
from refevals.scoring.metric import Measurement, Metric, Outcomes, only
from refevals.scoring.options import SIGNED_IF_SET

_JUDGED_AT_ONCE = 8


class Doubt:
    """Something that the rules could not settle: a row's answer, or one fact."""

    def __init__(self, case: Case, claim: Pair[str] | None) -> None:
        self.case = case
        """What the judge is given."""
        self.claim = claim
        """What the model is given. None if words are not what is in doubt."""
        self.is_open = True
        self.asked: list[str] = []
        self.error: Exception | None = None

    def take_inference(self, entailment: float, contradiction: float) -> bool:
        """Take in the model's probabilities. Whether that settles it."""
        raise NotImplementedError

    def take_verdict(self, score: float, comment: str | None) -> None:
        raise NotImplementedError


class Draft:
    """What the rules make of a row."""

    doubts: Sequence[Doubt] = ()

    def measurement(self) -> Measurement:
        raise NotImplementedError

    def details_of_doubt(self) -> dict[str, Any]:
        asked = [each for each in ("model", "judge") if any(each in d.asked for d in self.doubts)]
        return ({"doubtful": True} if self.doubts else {}) | ({"asked": asked} if asked else {})


@dataclass(frozen=True, kw_only=True)
class SecondOpinionMetric(Metric):
    model: str | None = field(default=None, metadata=SIGNED_IF_SET)
    judge: Callable[..., Any] | None = field(default=None, metadata=SIGNED_IF_SET)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.model != "", "model must not be empty. Leave it out to use no model.")
        require(
            self._judge is None or self._judge.takes_values,
            "judge must take `outputs` and `reference_outputs`, as OpenEvals' evaluators do.",
        )

    def draft(self, pair: Pair[str]) -> Draft:
        raise NotImplementedError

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
        model = self._entailment
        return super().settings() | ({"revision": model.settings()["revision"]} if model else {})

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        return only(self.measure_pairs([pair]))

    def measure_pairs(self, pairs: Sequence[Pair[str]]) -> Outcomes:
        if self.is_quick:  # Drafts are large, and many at once keep the garbage collector busy.
            return [_outcome(*self._without_the_judge([pair])) for pair in pairs]
        if self._judge and self._judge.is_async:
            measuring = self.ameasure_pairs(pairs)
            return asyncio.run_coroutine_threadsafe(measuring, _lasting_loop(os.getpid())).result()
        drafts = self._without_the_judge(pairs)
        for doubt in _open_doubts(drafts) if self._judge else ():
            try:
                _take_verdict(doubt, self._judge.ask(doubt.case))  # type: ignore[union-attr]
            except Exception as error:  # A judge can raise anything.
                doubt.error = error
        return list(map(_outcome, drafts))

    async def ameasure_pairs(self, pairs: Sequence[Pair[str]]) -> Outcomes:
        drafts = await asyncio.to_thread(self._without_the_judge, pairs)
        limit = asyncio.Semaphore(_JUDGED_AT_ONCE)

        async def ask(judge: Judge, doubt: Doubt) -> None:
            try:
                async with limit:
                    _take_verdict(doubt, await judge.aask(doubt.case))
            except Exception as error:
                doubt.error = error

        if self._judge:
            await asyncio.gather(*(ask(self._judge, doubt) for doubt in _open_doubts(drafts)))
        return list(map(_outcome, drafts))

    def _without_the_judge(self, pairs: Sequence[Pair[str]]) -> list[Draft | InputError]:
        drafts: list[Draft | InputError] = []
        for pair in pairs:
            try:
                drafts.append(self.draft(pair))
            except InputError as error:
                drafts.append(error)
        if self._entailment:
            found = [(doubt, doubt.claim) for doubt in _open_doubts(drafts) if doubt.claim]
            # A checkpoint takes them a few at a time, and those of like length need least padding.
            claims = dict(sorted(found, key=lambda each: len(each[1].output)))
            inferences = self._entailment.measure_pairs(list(claims.values()))
            for doubt, inference in zip(claims, inferences, strict=True):
                if isinstance(inference, Exception):
                    doubt.error = inference
                else:
                    doubt.is_open = not doubt.take_inference(*inference.statistics)
                    doubt.asked.append("model")
        return drafts


def _open_doubts(drafts: list[Draft | InputError]) -> list[Doubt]:
    doubts = (doubt for draft in drafts if isinstance(draft, Draft) for doubt in draft.doubts)
    return [doubt for doubt in doubts if doubt.is_open and doubt.error is None]


def _take_verdict(doubt: Doubt, verdict: Result) -> None:
    require(
        0 <= verdict.score <= 1,
        f"The judge must give True, False or a number from 0 to 1, but gave {verdict.score}.",
    )
    doubt.take_verdict(float(verdict.score), verdict.comment)
    doubt.asked.append("judge")


def _outcome(draft: Draft | InputError) -> Measurement | Exception:
    if isinstance(draft, InputError):
        return draft
    return next((doubt.error for doubt in draft.doubts if doubt.error), None) or draft.measurement()


@cache
def _lasting_loop(process: int) -> asyncio.AbstractEventLoop:
    """Where sync code awaits a judge. An async client works only in the loop that first used it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="refevals judge", daemon=True).start()
    return loop
