"""Members that are not ours: OpenEvals and LangSmith evaluators, and functions of two texts."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

from refevals._errors import InputError, require
from refevals.data.case import NO_OUTPUT, Case, Pair, State, is_crash
from refevals.data.reading import TextReading
from refevals.evaluators.experiment_table import with_run_and_example
from refevals.scoring.column import Spec
from refevals.scoring.judge import Judge
from refevals.scoring.member import Member, Result
from refevals.scoring.metric import Measurement
from refevals.scoring.signature import sign

_ROUNDING = 1e-6  # A cosine in float32 can come out a little above 1.
_SCORE = attrgetter("score")


def foreign_member(
    name: str, evaluator: Any, *, is_weighted: bool, lower_is_better: bool
) -> Member:
    if not callable(evaluator):  # LangSmith's RunEvaluator is an object with this method.
        evaluator = getattr(evaluator, "evaluate_run", None)
    require(callable(evaluator), f"{name!r} must be an evaluator or a function.")
    judge = Judge(name, evaluator)
    return (JudgeMember if judge.takes_values else FunctionMember)(
        judge, is_weighted, lower_is_better
    )


@dataclass(eq=False)
class _ForeignMember(Member):
    judge: Judge
    is_weighted: bool
    lower_is_better: bool

    def __post_init__(self) -> None:
        self.key = self.judge.name

    @property
    def needs_a_loop(self) -> bool:
        return self.judge.is_async

    @property
    def definition(self) -> object:
        return self.judge.function

    def describe(self) -> Spec:
        return self._spec_with({})

    def _spec_with(self, options: Mapping[str, Any]) -> Spec:
        direction = {"higher_is_better": False} if self.lower_is_better else {}
        signature = sign("function", {"name": self.judge.function, **options, **direction})
        return Spec(signature=signature, best=1 - self._worst, worst=self._worst)

    @property
    def _worst(self) -> float:
        return 1.0 if self.lower_is_better else 0.0

    def _in_range(self, result: Result) -> Result:
        if self.is_weighted and not -_ROUNDING <= result.score <= 1 + _ROUNDING:
            raise InputError(
                f"{self.key!r} gave {result.score}, but the weighted average needs scores from 0 "
                "to 1. Scale its scores to that range, or register it with weight=0."
            )
        return result


class JudgeMember(_ForeignMember):
    """An evaluator, which is given the row's values as they came."""

    def score(self, case: Case) -> Result:
        if is_crash(case.outputs):
            return Result(self._worst, NO_OUTPUT, state=State.CRASHED)
        return self._in_range(self.judge.ask(self._completed(case)))

    async def ascore(self, case: Case) -> Result:
        if is_crash(case.outputs):
            return self.score(case)
        return self._in_range(await self.judge.aask(self._completed(case)))

    def _completed(self, case: Case) -> Case:
        return with_run_and_example(case) if self.judge.takes_a_run else case


@dataclass(eq=False)
class FunctionMember(_ForeignMember):
    """A function of (prediction, reference), which is called with texts for each reference."""

    defaults: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            if self.judge.parameters:
                inspect.signature(self.judge.function).bind("prediction", "reference")
        except TypeError:
            raise InputError(
                f"{self.key!r} must be an evaluator that takes outputs, or a function of "
                "(prediction, reference). If it is a factory, call it first."
            ) from None

    @cached_property
    def reading(self) -> TextReading:
        return TextReading(**self.defaults)

    def describe(self) -> Spec:
        chosen = {name: value for name, value in self.defaults.items() if value != "reply"}
        return self._spec_with(chosen)

    def with_defaults(self, defaults: Mapping[str, Any]) -> "FunctionMember":
        return replace(self, defaults=defaults)

    def score(self, case: Case) -> Result:
        pair = self.reading(case)
        return self._best(pair, [self.judge.call(case, *texts) for texts in _calls(pair)])

    async def ascore(self, case: Case) -> Result:
        pair = self.reading(case)
        return self._best(pair, [await self.judge.acall(case, *texts) for texts in _calls(pair)])

    def _best(self, pair: Pair[str], results: list[Result]) -> Result:
        choose = min if self.lower_is_better else max
        best = choose(results, key=_SCORE) if results else Result(self._worst)
        winner = results.index(best) if len(results) > 1 else None
        measurement = Measurement((best.score,), reference=winner)
        comment = best.comment or pair.comment
        return self._in_range(Result(best.score, comment, best.metadata, pair.state, measurement))


def _calls(pair: Pair[str]) -> list[tuple[str, str]]:
    return [(pair.output, reference) for reference in pair.references] if pair.answered else []
