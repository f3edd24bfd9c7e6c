"""Adapters for several scorers at once, which give each one's feedback and their average."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from refevals.data.table import Rows
from refevals.evaluators.experiment import summary_feedback
from refevals.evaluators.row import (
    EvaluatorResult,
    aattempt,
    attempt,
    direct_result,
    error_feedback,
    feedback,
    named,
    require_outputs,
)
from refevals.scoring.column import (
    WEIGHTED_AVERAGE,
    Column,
    failed_rows,
    weighted,
    weighted_average,
)
from refevals.scoring.scorer import Result, RowsScorer, score_column

_NAME = "metric_suite"
_DOC = "Each member's result, and their weighted average."


class Group:
    def __init__(self, scorers: Mapping[str, RowsScorer], weights: Mapping[str, float]) -> None:
        self._scorers, self._weights = dict(scorers), dict(weights)

    def evaluator(self) -> Callable[..., list[EvaluatorResult]]:
        def evaluate(
            *,
            outputs: Any,
            reference_outputs: Any = None,
            inputs: Any = None,
            run: Any = None,
            **kwargs: Any,
        ) -> list[EvaluatorResult]:
            require_outputs(outputs)
            values = outputs, reference_outputs, inputs
            return self._results([attempt(s, *values) for s in self._scorers.values()], run)

        return named(evaluate, _NAME, _DOC)

    def async_evaluator(self) -> Callable[..., Coroutine[Any, Any, list[EvaluatorResult]]]:
        async def evaluate(
            *,
            outputs: Any,
            reference_outputs: Any = None,
            inputs: Any = None,
            run: Any = None,
            **kwargs: Any,
        ) -> list[EvaluatorResult]:
            require_outputs(outputs)
            values = outputs, reference_outputs, inputs
            outcomes = await asyncio.gather(*(aattempt(s, *values) for s in self._scorers.values()))
            return self._results(outcomes, run)

        return named(evaluate, _NAME, _DOC)

    def summary_evaluator(self) -> Callable[..., list[EvaluatorResult]]:
        def summarise(*, outputs: Any, reference_outputs: Any, inputs: Any = None) -> list[Any]:
            rows = Rows.of(outputs, reference_outputs, inputs)
            columns = {name: score_column(scorer, rows) for name, scorer in self._scorers.items()}
            results = [summary_feedback(f"corpus_{name}", c) for name, c in columns.items()]
            return [*results, self._corpus_average(columns)]

        return named(summarise, f"corpus_{_NAME}", _DOC)

    def _results(self, outcomes: list[Result | Exception], run: Any) -> list[Any]:
        results, goodness = [], {}
        for (name, scorer), outcome in zip(self._scorers.items(), outcomes, strict=True):
            if isinstance(outcome, Result):
                goodness[name] = scorer.spec.goodness(outcome.score)
            if run is not None:
                results.append(feedback(name, scorer, outcome))
            elif isinstance(outcome, Exception):
                raise outcome
            else:
                results.append(direct_result(name, outcome))
        return [*results, self._average(WEIGHTED_AVERAGE, goodness, None)]

    def _corpus_average(self, columns: dict[str, Column]) -> Any:
        goodness = {name: c.mean_goodness for name, c in columns.items() if c.scored.any()}
        failed = failed_rows(weighted(columns, self._weights))
        comment = f"Errors in {len(failed):,} rows are left out." if failed else None
        return self._average(f"corpus_{WEIGHTED_AVERAGE}", goodness, comment)

    def _average(self, key: str, goodness: dict[str, Any], comment: str | None) -> Any:
        if missing := [name for name, w in self._weights.items() if w and name not in goodness]:
            return error_feedback(key, f"There is no score for {', '.join(missing)}.")
        return direct_result(key, Result(float(weighted_average(goodness, self._weights)), comment))
