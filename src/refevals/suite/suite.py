"""Several metrics with weights."""

import asyncio
import math
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Executor
from numbers import Real
from typing import Any

from refevals._errors import require
from refevals.data.table import Rows, as_list
from refevals.evaluators.row import EvaluatorResult, scorer_of
from refevals.evaluators.suite_adapters import Group
from refevals.report.report import Report
from refevals.report.results import Results
from refevals.scoring.column import WEIGHTED_AVERAGE
from refevals.scoring.scorer import MetricScorer, RowsScorer
from refevals.suite.foreign import ForeignScorer
from refevals.suite.run import Columns, Run


class MetricSuite:
    """Metrics that are run together, on lists or in an experiment, and averaged by weight."""

    def __init__(self, evaluators: Iterable[Callable[..., Any]] = ()) -> None:
        """Register each evaluator under its own key, with a weight of 1."""
        self._scorers: dict[str, RowsScorer] = {}
        self._weights: dict[str, float] = {}
        for evaluator in as_list(evaluators, "evaluators"):
            own_name = getattr(evaluator, "__name__", type(evaluator).__name__)
            self.register(getattr(scorer_of(evaluator), "key", own_name), evaluator)

    def register(
        self, name: str, evaluator: Callable[..., Any], weight: float = 1.0
    ) -> "MetricSuite":
        """Add one of our evaluators, an OpenEvals one, or a function of (prediction, reference).

        A member of weight 0 is reported but stays out of the weighted average.
        """
        require(isinstance(name, str) and name, "The first argument must be the member's name.")
        require(
            name not in (*self._scorers, WEIGHTED_AVERAGE),
            f"The name {name!r} is already in use. Register this member under another.",
        )
        require(callable(evaluator), f"{name!r} must be an evaluator or a function.")
        require(
            isinstance(weight, Real) and 0 <= weight < math.inf,
            f"The weight of {name!r} must be a finite number that is not negative, not {weight!r}.",
        )
        scorer = scorer_of(evaluator)

        self._scorers[name] = (
            scorer if isinstance(scorer, MetricScorer) else ForeignScorer(name, evaluator)
        )
        self._weights[name] = float(weight)
        return self

    def evaluate(
        self,
        predictions: Iterable[Any],
        references: Iterable[Any],
        inputs: Iterable[Any] | None = None,
        executor: Executor | None = None,
    ) -> Report:
        """Score each prediction against its reference, in shards if an executor is given."""
        self._check(is_sync=True)
        run = Run(self._scorers, Rows.of(predictions, references, inputs))
        return self._report(run, run.score() if executor is None else run.score_on(executor))

    async def aevaluate(
        self,
        predictions: Iterable[Any],
        references: Iterable[Any],
        inputs: Iterable[Any] | None = None,
        executor: Executor | None = None,
    ) -> Report:
        """As `evaluate`, with concurrent requests and without holding up the event loop."""
        if executor is not None:
            return await asyncio.to_thread(self.evaluate, predictions, references, inputs, executor)
        self._check(is_sync=False)
        run = Run(self._scorers, Rows.of(predictions, references, inputs))
        return self._report(run, await run.ascore())

    def as_evaluator(self) -> Callable[..., list[EvaluatorResult]]:
        """One LangSmith evaluator that gives each member's feedback and `weighted_average`."""
        self._check(is_sync=True)
        return Group(self._scorers, self._weights).evaluator()

    def as_async_evaluator(self) -> Callable[..., Coroutine[Any, Any, list[EvaluatorResult]]]:
        """As `as_evaluator`, for `aevaluate`. A row's members run concurrently."""
        self._check(is_sync=False)
        return Group(self._scorers, self._weights).async_evaluator()

    def as_summary_evaluator(self) -> Callable[..., list[EvaluatorResult]]:
        """For `summary_evaluators=`: scores all rows, and gives keys such as `corpus_bleu`."""
        self._check(is_sync=True)
        return Group(self._scorers, self._weights).summary_evaluator()

    def __repr__(self) -> str:
        return f"MetricSuite({self._weights})"

    def _check(self, *, is_sync: bool) -> None:
        require(self._scorers, "The suite is empty. Register a metric first.")
        require(any(self._weights.values()), "All weights are 0. Give a member a weight above 0.")
        for scorer in self._scorers.values():
            if is_sync and isinstance(scorer, ForeignScorer) and scorer.is_async:
                raise scorer.needs_a_loop()

    def _report(self, run: Run, columns: Columns) -> Report:
        return Report(Results(run.texts, columns, dict(self._weights)), dict(self._scorers))
