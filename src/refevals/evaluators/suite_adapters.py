"""Evaluators of several members at once, which give each one's feedback and their average."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar

from refevals.evaluators.experiment import summary_feedback, summary_keys
from refevals.evaluators.experiment_table import case_of, table_of_summary
from refevals.evaluators.feedback_keys import declare_keys
from refevals.evaluators.row import (
    ASYNC_FACTORY,
    SYNC_FACTORY,
    EvaluatorResult,
    direct_result,
    error_feedback,
    feedback,
    named,
    refuse_misplaced,
    require_outputs,
)
from refevals.running.job import Job
from refevals.scoring.average import WEIGHTED_AVERAGE, weighted_average
from refevals.scoring.column import Column, failed_rows
from refevals.scoring.member import Member, Result, aattempt, attempt
from refevals.scoring.whole_table import score_whole

_Function = TypeVar("_Function", bound=Callable[..., Any])
_NAME = "metric_suite"
_DOC = "Each member's result, and their weighted average."


class SuiteAdapters:
    def __init__(
        self, members: Mapping[str, Member], weights: Mapping[str, float], limits: Job
    ) -> None:
        self._members, self._weights, self._limits = dict(members), dict(weights), limits

    def evaluator(self) -> Callable[..., list[EvaluatorResult]]:
        def evaluate(
            *,
            outputs: Any,
            reference_outputs: Any = None,
            inputs: Any = None,
            run: Any = None,
            example: Any = None,
            **kwargs: Any,
        ) -> list[EvaluatorResult]:
            if kwargs:
                refuse_misplaced(kwargs, reference_outputs, self._members.values(), SYNC_FACTORY)
            require_outputs(outputs)
            case = case_of(outputs, reference_outputs, inputs, run, example)
            outcomes = [attempt(member, case, self._limits) for member in self._members.values()]
            return self._results(outcomes, run)

        return self._of_rows(evaluate)

    def async_evaluator(self) -> Callable[..., Coroutine[Any, Any, list[EvaluatorResult]]]:
        async def evaluate(
            *,
            outputs: Any,
            reference_outputs: Any = None,
            inputs: Any = None,
            run: Any = None,
            example: Any = None,
            **kwargs: Any,
        ) -> list[EvaluatorResult]:
            members = self._members.values()
            if kwargs:
                refuse_misplaced(kwargs, reference_outputs, members, ASYNC_FACTORY)
            require_outputs(outputs)
            case = case_of(outputs, reference_outputs, inputs, run, example)
            attempts = (aattempt(member, case, self._limits) for member in members)
            if all(member.is_quick for member in members):  # Tasks would cost more than scoring.
                return self._results([await each for each in attempts], run)
            outcomes = await asyncio.gather(*attempts)
            return self._results(outcomes, run)

        return self._of_rows(evaluate)

    def summary_evaluator(self) -> Callable[..., list[EvaluatorResult]]:
        def summarise(
            *,
            outputs: Any,
            reference_outputs: Any,
            inputs: Any = None,
            runs: Any = None,
            examples: Any = None,
        ) -> list[Any]:
            table = table_of_summary(outputs, reference_outputs, inputs, runs, examples)
            results, columns = [], {}
            for name, member in self._members.items():
                columns[name] = score_whole(name, member, table, self._limits)
                results += summary_feedback(f"corpus_{name}", member, columns[name])
            return [*results, self._corpus_average(columns)]

        keys = [key for n, m in self._members.items() for key in summary_keys(f"corpus_{n}", m)]
        declare_keys(summarise, [*keys, f"corpus_{WEIGHTED_AVERAGE}"])
        return named(summarise, f"corpus_{_NAME}", _DOC)

    def _of_rows(self, evaluate: _Function) -> _Function:
        declare_keys(evaluate, [*self._members, WEIGHTED_AVERAGE])
        return named(evaluate, _NAME, _DOC)

    def _results(self, outcomes: list[Result | Exception], run: Any) -> list[Any]:
        results, goodness = [], {}
        for (name, member), outcome in zip(self._members.items(), outcomes, strict=True):
            if isinstance(outcome, Result):
                goodness[name] = member.spec.goodness(outcome.score)
            is_direct = run is None
            results.append(
                direct_result(name, outcome) if is_direct else feedback(name, member, outcome)
            )
        return [*results, self._average(WEIGHTED_AVERAGE, goodness, None)]

    def _corpus_average(self, columns: dict[str, Column]) -> Any:
        goodness = {name: c.mean_goodness for name, c in columns.items() if c.scored.any()}
        failed = failed_rows({name: c for name, c in columns.items() if self._weights[name]})
        comment = f"Errors in {len(failed):,} rows are left out." if failed else None
        return self._average(f"corpus_{WEIGHTED_AVERAGE}", goodness, comment)

    def _average(self, key: str, goodness: dict[str, Any], comment: str | None) -> Any:
        if missing := [name for name, w in self._weights.items() if w and name not in goodness]:
            return error_feedback(key, f"There is no score for {', '.join(missing)}.")
        return direct_result(key, Result(float(weighted_average(goodness, self._weights)), comment))
